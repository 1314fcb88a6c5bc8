\name{RxTextData}
\alias{RxTextData}
\alias{RxTextData-class}
\title{A Text File as a Data Source}
\description{
Describes a text file, or a folder of them, and how to read or write it. Nothing is read until the source is used. The
delimiter, the header, the decimal mark and the types are detected unless they are given.
}
\usage{
RxTextData(file, stringsAsFactors = FALSE, colClasses = NULL,
           colInfo = NULL, varsToKeep = NULL, varsToDrop = NULL,
           missingValueString = "NA", rowsPerRead = 500000,
           delimiter = NULL, combineDelimiters = FALSE, quoteMark = "\"",
           decimalPoint = ".", thousandsSeparator = NULL,
           readDateFormat = "[\%y[-][/]\%m[-][/]\%d]",
           readPOSIXctFormat = "\%y[-][/]\%m[-][/]\%d [\%H:\%M[:\%S]][\%p]",
           centuryCutoff = 20, firstRowIsColNames = NULL,
           rowsToSniff = 10000, rowsToSkip = 0, returnDataFrame = TRUE,
           defaultReadBufferSize = 10000,
           defaultDecimalColType = rxGetOption("defaultDecimalColType"),
           defaultMissingColType = rxGetOption("defaultMissingColType"),
           writePrecision = 7, stripZeros = FALSE,
           quotedDelimiters = FALSE, isFixedFormat = NULL,
           useFastRead = NULL, createFileSet = NULL, rowsPerOutFile = NULL,
           verbose = 0, checkVarsToKeep = FALSE, fileSystem = NULL,
           inputEncoding = "utf-8", writeFactorsAsIndexes = FALSE)
}
\arguments{
\item{file}{The path of the file, which may be compressed with gzip; of a folder of such files; or of an \file{.sts}
  schema. Or a data source, whose settings are the starting point.}
\item{stringsAsFactors}{Whether text of no declared type becomes factors, with levels in order of first appearance.}
\item{colClasses}{Types, named by column: \code{"logical"}, \code{"integer"}, \code{"int16"}, \code{"uint16"},
  \code{"numeric"}, \code{"float32"}, \code{"character"}, \code{"factor"}, \code{"ordered"}, \code{"Date"} or
  \code{"POSIXct"}. Without names, give one for all columns or one for each; \code{NA} leaves a type to be detected. A
  value that does not fit is an error.}
\item{colInfo}{A list with a list for each column to declare. It overrides \code{colClasses}. See \sQuote{Declaring
  columns}.}
\item{varsToKeep}{\argVarsToKeep}
\item{varsToDrop}{\argVarsToDrop}
\item{missingValueString}{One or more codes for a missing value, besides \code{NA} and the empty field. The first is
  the one that is written.}
\item{rowsPerRead}{The rows in each chunk, and so in each block of an import.}
\item{delimiter}{The ASCII character between fields. \code{NULL} detects a comma, tab, semicolon, pipe or spaces.}
\item{combineDelimiters}{Whether a run of delimiters counts as one. A run of spaces always does.}
\item{quoteMark}{The ASCII character that quotes a field, or \code{""} if quotes are plain text.}
\item{decimalPoint}{The decimal mark. If it is not given, a decimal comma is detected.}
\item{thousandsSeparator}{The mark that groups digits, if any. \code{"."} implies a decimal comma.}
\item{readDateFormat, readPOSIXctFormat}{The formats of columns declared \code{"Date"} and \code{"POSIXct"}. See
  \sQuote{Dates and times}.}
\item{centuryCutoff}{Two-digit years below this are in the 2000s, and the others in the 1900s. Such years are read only
  if this argument is given, or a format other than the default. With a format alone the cutoff is 69, as in R.}
\item{firstRowIsColNames}{Whether the first row is a header. \code{NULL} detects it. Without a header, the columns are
  \code{V1}, \code{V2} and so on.}
\item{rowsToSniff}{The most rows read for the first guess at the types. A column still widens if later rows need it.}
\item{rowsToSkip}{The lines to skip at the start of the file.}
\item{returnDataFrame}{Whether \code{\link{rxReadNext}} returns a data frame or a list.}
\item{defaultReadBufferSize}{Has no meaning here: the reader sizes its own buffers.}
\item{defaultDecimalColType}{The type of undeclared columns of decimals: \code{"numeric"}, or \code{"float32"}, which
  keeps about 7 digits.}
\item{defaultMissingColType}{The type of undeclared columns in whose first rows all values are missing:
  \code{"logical"}, \code{"numeric"}, \code{"float32"} or \code{"character"}.}
\item{writePrecision}{The significant digits of decimals that are written. Unless it is given, they get as many as
  read back exactly.}
\item{stripZeros}{Whether a whole number in a numeric column is written as \code{2}, and not \code{2.0}.}
\item{quotedDelimiters}{Has no meaning here: a delimiter inside quotes is always part of the value.}
\item{isFixedFormat}{Whether the columns have fixed widths. \code{NULL} tells from \code{file} and \code{colInfo}.}
\item{useFastRead}{Has no meaning here: there is one reader.}
\item{createFileSet}{Whether to write a folder of text files, named as \code{file} without its extension. \code{NULL}
  does so if \code{rowsPerOutFile} is given, if \code{file} is a folder, or if it has no extension and the input is a
  folder.}
\item{rowsPerOutFile}{The rows in each file of such a folder. By default a file takes three chunks, or the input's
  \code{blocksPerCompositeFile}.}
\item{verbose}{If above 0, a message says how the file is read.}
\item{checkVarsToKeep}{Has no meaning here: an unknown name is always an error.}
\item{fileSystem}{A \link[=RxFileSystem]{file system}. \code{NULL} means that of the Spark context or of
  \code{\link{rxOptions}}.}
\item{inputEncoding}{The file's encoding, such as \code{"latin1"}, \code{"windows-1252"} or \code{"gb18030"}. A byte
  order mark overrides it.}
\item{writeFactorsAsIndexes}{Whether factors are written as the indexes of their levels, counted from 0.}
}
\details{
An undeclared column is logical if it has only the words true and false, integer or numeric if it has only numbers, and
else text. Numbers with leading zeros, whole numbers above \eqn{2^{53}}{2^53}, dates and times are text. The type suits
all rows read, not only the first.

Unquoted text is trimmed. Text and names are otherwise kept as written. A short row is filled with \code{NA}, with a
warning. An extra value, an unclosed quote or an invalid byte is an error that names the line.
}
\section{Declaring columns}{
Each element of \code{colInfo} is named as the column is in the file, and may hold:
\describe{
\item{\code{type}}{One of the types of \code{colClasses}, or \code{"factorIndex"} for indexes into \code{levels},
  counted from 0.}
\item{\code{newName}}{The name that everything else then uses, \code{varsToKeep} and transforms included.}
\item{\code{description}}{A description, which an \file{.xdf} file keeps.}
\item{\code{levels}}{The levels of a factor, in order. Other values become \code{NA}, with a warning.}
\item{\code{newLevels}}{A new label for each of \code{levels}. Levels with the same new label are merged.}
\item{\code{low}, \code{high}}{The range that \code{F()} uses and \code{\link{rxGetVarInfo}} shows. Values outside it
  are kept.}
\item{\code{width}}{The characters to which text is cut, or the width of a fixed-width field.}
\item{\code{start}, \code{decimalPlaces}}{The first byte and the implied decimals of a fixed-width field.}
\item{\code{tzone}}{The time zone in which times are shown. It does not change how they are read.}
\item{\code{index}, \code{name}}{The column's position or name, for an element that has no name.}
}
The result of \code{\link{rxGetVarInfo}} can serve as \code{colInfo}.
}
\section{Folders}{
The files of a folder are read in the order of their names, with numbers by value. Empty files, and those whose names
start with \file{.} or \file{_}, are skipped. All must have the same columns, in any order.
}
\section{Fixed-width text}{
Give each column a \code{start} and a \code{width}, in bytes. Only those columns are read, as text unless they have a
type. Spaces around a value are removed, a blank field is missing, and empty lines are skipped.

Or give the path of a schema, which \code{colInfo} may then change. Columns without \code{(A)} are numbers:
\preformatted{FILE claims.dat
FIRST LINE 2
VARIABLES
  id 1-3
  age 4-8 (A)
}
}
\section{Writing}{
As the \code{outFile} of \code{\link{rxDataStep}}, the source writes delimited text that it reads back exactly, given
the types of dates, times and factors. Text is quoted, and times have their zone's offset unless that is UTC. A name
that ends in \file{.gz} is compressed. Appended rows take the delimiter and the column order of the file.

Writing follows \code{delimiter}, \code{quoteMark}, \code{decimalPoint}, \code{missingValueString},
\code{firstRowIsColNames} and \code{inputEncoding}. The other arguments about reading have no effect on it.
}
\section{Dates and times}{
The default formats read \code{2024-03-01}, \code{2024/3/1}, \code{20240301}, \code{1 Mar 2024} and
\code{March 1, 2024}, and after any of them a time such as \code{14:30}, \code{T14:30:05.25} or \code{2:30 PM}. Times
are in UTC unless they end with an offset such as \code{+02:00}. Other spellings need a format, made of these codes:
\tabular{ll}{
\code{\%Y}, \code{\%y} \tab The year. \code{\%y} applies \code{centuryCutoff} to two digits. \cr
\code{\%m}, \code{\%b}, \code{\%B} \tab The month, by its English name; for \code{\%m} also by its number. \cr
\code{\%d} \tab The day of the month. \cr
\code{\%H}, \code{\%I}, \code{\%p} \tab The hour, in either code, and AM or PM. \cr
\code{\%M}, \code{\%S} \tab Minutes and seconds. \cr
\code{\%n}, \code{\%N} \tab Milliseconds, and the digits of a fraction of a second. \cr
\code{\%c}, \code{\%3c}, \code{\%$c}, \code{\%w} \tab Skip one character, three, all the rest, or a word. \cr
\code{[...]} \tab An optional part. \cr
\code{\%\%}, \code{\%[}, \code{\%]} \tab Those characters themselves.
}
}
\value{
An object of the S4 class \code{RxTextData}, which extends \code{\linkS4class{RxFileData}}. It has a slot for each
argument; that of \code{rowsPerRead} is \code{rowsOrBlocksPerRead}.
}
\seealso{\code{\link{rxImport}}, \code{\link{rxXdfToText}}, \link{RxDataSource-methods}}
\examples{
file <- tempfile(fileext = ".txt")
writeLines(c("day;shop;sales", "01.03.2024;1;10,5", "02.03.2024;2;7,25"), file)

sales <- RxTextData(file, readDateFormat = "\%d.\%m.\%Y", colInfo = list(
  day = list(type = "Date"),
  shop = list(levels = c("1", "2"), newLevels = c("North", "South"))
))
head(sales)

copy <- rxDataStep(sales, RxTextData(tempfile(), delimiter = "|"))
writeLines(readLines(copy@file))

writeLines(c("ab 1250", "c    75"), file)
rxImport(RxTextData(file, colInfo = list(
  name = list(start = 1, width = 2),
  price = list(start = 3, width = 5, decimalPlaces = 2)
)))

unlink(c(file, copy@file))
}
