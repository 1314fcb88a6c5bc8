\name{rxDataStep}
\alias{rxDataStep}
\title{Transform, Subset and Copy Data}
\description{
Reads data chunk by chunk, computes columns, selects rows, and writes the result to a file or returns it as a data
frame.
}
\usage{
rxDataStep(inData = NULL, outFile = NULL, varsToKeep = NULL,
           varsToDrop = NULL, rowSelection = NULL, transforms = NULL,
           transformObjects = NULL, transformFunc = NULL,
           transformVars = NULL, transformPackages = NULL,
           transformEnvir = NULL, append = "none", overwrite = FALSE,
           rowVarName = NULL, removeMissingsOnRead = FALSE,
           removeMissings = FALSE, computeLowHigh = TRUE,
           maxRowsByCols = 3000000, rowsPerRead = -1, startRow = 1,
           numRows = -1, returnTransformObjects = FALSE,
           blocksPerRead = rxGetOption("blocksPerRead"),
           reportProgress = rxGetOption("reportProgress"),
           xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...)
}
\arguments{
\item{inData}{\argData If \code{NULL}, the step makes \code{numRows} new rows, numbered in a column \code{.rxRowNums}.}
\item{outFile}{\argOutFile}
\item{varsToKeep}{\argVarsToKeep Columns that the transforms or the selection use are kept too.}
\item{varsToDrop}{\argVarsToDrop A transform can still use them; they stay out of the result.}
\item{rowSelection}{\argRowSelection}
\item{transforms}{\argTransforms \code{name = NULL} removes a column.}
\item{transformObjects}{\argTransformObjects}
\item{transformFunc}{\argTransformFunc}
\item{transformVars}{\argTransformVars}
\item{transformPackages}{\argTransformPackages}
\item{transformEnvir}{\argTransformEnvir}
\item{append}{\code{"none"} writes a new file. \code{"rows"}, or \code{TRUE}, adds rows to a file with the same column
  names. \code{"cols"} adds columns to a file with the same number of rows. A file that does not exist is created.}
\item{overwrite}{\argOverwrite With \code{append = "cols"}, whether columns of the file may be replaced.}
\item{rowVarName}{The name of a column for row names. Those of an input data frame go into it, and a data frame that
  is returned takes its row names from it. If \code{NULL}, only an \file{.xdf} file keeps row names, and only those
  that are text. They come back when it is read into a data frame.}
\item{removeMissingsOnRead}{Whether to leave out rows with a missing value in any column read, before the transforms.}
\item{removeMissings}{Whether to leave out rows with a missing value in any column of the result.}
\item{computeLowHigh}{Has no meaning here: a file always records the range of each column.}
\item{maxRowsByCols}{The most cells in a data frame that is returned. Further rows are left out, with a warning. The
  limit applies only if the call gives it; otherwise, or with \code{NULL}, all rows are returned.}
\item{rowsPerRead}{The rows in each chunk, and so the most in each block written. -1 follows the input's own blocks.}
\item{startRow}{The first row of the input to read.}
\item{numRows}{How many rows of the input to read, counted before any selection. -1 reads all.}
\item{returnTransformObjects}{If \code{TRUE}, nothing is written, and the result is the list of
  \code{transformObjects} as the last chunk left them. This is how to write a chunking algorithm of your own.}
\item{blocksPerRead}{\argBlocksPerRead \code{rowsPerRead} overrides both.}
\item{reportProgress}{\argReportProgress}
\item{xdfCompressionLevel}{\argXdfCompressionLevel}
\item{\dots}{Settings of the input's source, such as \code{colInfo} or \code{delimiter}. Other arguments are ignored,
  with a warning.}
}
\details{
The output changes only when the whole step has succeeded. After an error, an interrupt or a killed process, it is as
it was.

Appended rows are matched to the file's columns by name, and factor levels by label. New levels go at the end. A column
widens from logical to integer to numeric where the new values need it.
}
\section{Writing in place}{
\code{outFile} may be the \file{.xdf} file that is read, with \code{overwrite = TRUE} or \code{append}. A step that only
adds columns by \code{transforms} reads only the columns that it uses, and writes only the new ones.
\itemize{
\item Columns are removed only by the step's own \code{varsToKeep} or \code{varsToDrop}, or by \code{name = NULL}.
  Those that the source hides stay. So do those that \code{transformFunc} does not return, unless it changes the number
  of rows.
\item \code{startRow} and \code{numRows} are errors, as they would delete the other rows.
\item With \code{append}, every row and column stays, once, and the new columns are added. Selecting rows is then an
  error.
}
}
\value{
A data frame if \code{outFile} is \code{NULL}. Otherwise a data source for the output, invisibly. With
\code{returnTransformObjects = TRUE}, a named list, invisibly.
}
\seealso{\link{rxTransform}, \code{\link{rxImport}}}
\examples{
file <- tempfile(fileext = ".xdf")
air <- rxDataStep(airquality, file, rowsPerRead = 50)

# Add a column in place
rxDataStep(air, air, transforms = list(Celsius = (Temp - 32) / 1.8),
           overwrite = TRUE)

# The mean is that of all rows, although the file has four blocks
rxDataStep(air, varsToKeep = c("Month", "Day"),
           rowSelection = Celsius > mean(Celsius) + 9)

unlink(file)
}
