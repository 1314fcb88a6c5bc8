\name{RxXdfData}
\alias{RxXdfData}
\alias{RxXdfData-class}
\title{An .xdf File as a Data Source}
\description{
Describes an \file{.xdf} file to read or to write. The file need not exist yet.
}
\usage{
RxXdfData(file, varsToKeep = NULL, varsToDrop = NULL,
          returnDataFrame = TRUE, stringsAsFactors = FALSE,
          blocksPerRead = rxGetOption("blocksPerRead"), fileSystem = NULL,
          createCompositeSet = NULL, createPartitionSet = NULL,
          blocksPerCompositeFile = 3)
}
\arguments{
\item{file}{The path of the file, with or without \file{.xdf}. Or a data source, whose settings are the starting point.}
\item{varsToKeep}{\argVarsToKeep}
\item{varsToDrop}{\argVarsToDrop}
\item{returnDataFrame}{Whether \code{\link{rxReadNext}} returns a data frame or a list.}
\item{stringsAsFactors}{Whether text is read as factors, with levels in order of first appearance. Each use of the
  source then makes a temporary copy of the data.}
\item{blocksPerRead}{How many blocks make one chunk.}
\item{fileSystem}{A \link[=RxFileSystem]{file system}. \code{NULL} means that of the Spark context or of
  \code{\link{rxOptions}}.}
\item{createCompositeSet}{Whether to write a composite set instead of one file. \code{NULL} does so if \code{file} is
  one already.}
\item{createPartitionSet}{Must not be \code{TRUE}: it serves only RevoScaleR's \code{rxPartition}, which this package
  does not have.}
\item{blocksPerCompositeFile}{The blocks in each file of a composite set.}
}
\details{
The file stores each column by itself, compressed and with checksums, so a job reads only the columns that it uses. It
also records each column's range and mean, its levels and its description. The files that rxscale writes have a format
of their own, which RevoScaleR can't read.

A column is logical, integer, int16, uint16, numeric, float32, character, factor, ordered, \code{Date}, \code{POSIXct}
or \code{difftime}. Other attributes are not stored. A factor level that is \code{NA} is stored as \code{"<NA>"}.

\code{varsToKeep} and \code{varsToDrop} only hide columns. These stay in the file when it is changed in place.
}
\section{Composite sets}{
A composite set is a folder, named as \code{file} without \file{.xdf}, whose rows are spread over several files. It is
read, appended to and changed in place as one file is, and a write that fails leaves it as it was. Overwriting a set
deletes only the files that belonged to it.
}
\section{Files that RevoScaleR wrote}{
These are read as they are, in versions 3.1 and 4.2. Their format was never published, so only integer, float32, numeric,
character and factor columns compressed with zlib are read. Any other column is refused by name, and \code{varsToDrop}
leaves it out. RevoScaleR's composite sets can't be read.

Writing to such a file turns it into rxscale's format. The original is kept beside it, with \file{.original} added to
its name, and a message says so.

Row names, which are stored as a hidden column \code{.rxRowNames}, become the row names of a data frame.
}
\value{
An object of the S4 class \code{RxXdfData}, which extends \code{\linkS4class{RxFileData}}. It has a slot for each
argument; that of \code{blocksPerRead} is \code{rowsOrBlocksPerRead}.
}
\seealso{\code{\link{rxDataStep}}, \code{\link{rxGetInfo}}, \link{RxDataSource-methods}}
\examples{
flowers <- RxXdfData(tempfile(fileext = ".xdf"))
rxDataStep(iris, flowers)

head(RxXdfData(flowers, varsToKeep = c("Species", "Petal.Width")), 3)

unlink(flowers@file)
}
