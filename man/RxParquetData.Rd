\name{RxParquetData}
\alias{RxParquetData}
\alias{RxOrcData}
\alias{RxArrowData}
\alias{RxParquetData-class}
\alias{RxOrcData-class}
\alias{RxArrowData-class}
\alias{RxColumnarData-class}
\alias{RxSparkData-class}
\title{Parquet, ORC and Arrow Files as Data Sources}
\description{
Describes a Parquet, ORC or Arrow IPC file, or a folder of such files. All three are read, with no need for Spark or
the \pkg{arrow} package. Parquet and Arrow IPC are also written, and in a \link[=RxSpark]{Spark context} so is ORC.
}
\usage{
RxParquetData(file, colInfo = NULL, fileSystem = "hdfs", cache = FALSE,
              writeFactorsAsIndexes = FALSE, varsToKeep = NULL,
              varsToDrop = NULL, stringsAsFactors = FALSE,
              colClasses = NULL, rowsPerRead = 500000)

RxOrcData(file, colInfo = NULL, fileSystem = "hdfs", cache = FALSE,
          writeFactorsAsIndexes = FALSE, varsToKeep = NULL,
          varsToDrop = NULL, stringsAsFactors = FALSE,
          colClasses = NULL, rowsPerRead = 500000)

RxArrowData(file, colInfo = NULL, writeFactorsAsIndexes = FALSE,
            varsToKeep = NULL, varsToDrop = NULL, stringsAsFactors = FALSE,
            colClasses = NULL, rowsPerRead = 500000)
}
\arguments{
\item{file}{The path of a file or a folder. Or a data source, whose settings are the starting point.}
\item{colInfo}{A list with a named list for each column to describe, as for \code{\link{RxTextData}}.}
\item{fileSystem}{A \link[=RxFileSystem]{file system}. The string \code{"hdfs"} means Hadoop's in a Spark context, and the
  option \code{fileSystem} in any other.}
\item{cache}{Has no effect: the files are read where they are.}
\item{writeFactorsAsIndexes}{Whether factors are written as the numbers of their levels, counted from 0.}
\item{varsToKeep}{\argVarsToKeep}
\item{varsToDrop}{\argVarsToDrop}
\item{stringsAsFactors}{Whether text is read as factors, with levels in order of first appearance. Each use of the
  source then reads the text once more, to find them.}
\item{colClasses}{The types of some columns, as a named character vector.}
\item{rowsPerRead}{How many rows make one chunk.}
}
\details{
A plain path that ends in \file{.parquet}, \file{.orc}, \file{.arrow}, \file{.feather} or \file{.arrows} stands for
the source of that format. \file{.arrows} is written in Arrow's stream format, and both are read under any name.

Only the columns that a job uses are read. In Parquet and ORC, groups of rows are skipped where their statistics show
that \code{rowSelection} keeps none.
}
\section{Types}{
Dictionaries of text are factors. Dates are \code{Date}, timestamps \code{POSIXct}, and durations and times of day
\code{difftime}. A timestamp without a zone is read as UTC. Times are written to the microsecond.

A 64-bit integer is read as an integer where the file's statistics show that it fits, and otherwise as a double, as a
decimal is. If a double would lose digits of any value, the column is read as text, with a message. Give it the type
\code{"numeric"} in \code{colInfo} to round it instead.

A list, map or struct can't be read, and using it is an error that names it. Leave it out with \code{varsToDrop}.
}
\section{Folders}{
All files in the folder and below it are one data set, but for names that start with a dot or an underscore. A folder
named \file{key=value} gives the rows within it a column \code{key}. Columns are matched by name. Their types widen,
and they are missing in the rows of a file that lacks them.

Writing to a folder that exists adds a file to it. With \code{overwrite = TRUE} and no \code{append}, its earlier files
are then removed. In a Spark context, a new Parquet or ORC output is always a folder.
}
\section{Writing}{
A file is written beside its target and then renamed, so a failure leaves the old one as it was. \code{append} writes
the whole file anew; to append often, write to a folder.

For Parquet, \code{xdfCompressionLevel} 0 means no compression, 1 Snappy, and 2 to 9 Zstandard at levels 1 to 8.
Arrow IPC is compressed, with Zstandard, from 2 up.
}
\value{
An object of the S4 class of the same name, which extends \code{RxColumnarData} and so
\code{\linkS4class{RxFileData}}. Those for Parquet and ORC also extend \code{RxSparkData}. It has a slot for each
argument; that of \code{rowsPerRead} is \code{rowsOrBlocksPerRead}.
}
\seealso{\code{\link{rxImport}}, \code{\link{rxDataStep}}, \code{\link{rxAsArrowStream}}}
\examples{
flowers <- RxParquetData(tempfile(fileext = ".parquet"))
rxDataStep(iris, flowers)

rxGetVarInfo(flowers)
rxSummary(~ Petal.Width:Species, flowers, rowSelection = Sepal.Length > 5)

unlink(flowers@file)
}
