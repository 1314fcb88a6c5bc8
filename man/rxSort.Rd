\name{rxSort}
\alias{rxSort}
\alias{rxSortXdf}
\title{Sort Data of Any Size}
\description{
Sorts the rows of a data set by one or more columns, and can keep just one row for each key. Data that does not fit
\code{bufferLimit} is sorted through temporary files, with the same result.
}
\usage{
rxSort(inData, outFile = NULL, sortByVars, decreasing = FALSE,
       type = "auto", missingsLow = TRUE, caseSensitive = FALSE,
       removeDupKeys = FALSE, varsToKeep = NULL, varsToDrop = NULL,
       dupFreqVar = NULL, overwrite = FALSE, maxRowsByCols = 3000000,
       bufferLimit = -1, reportProgress = rxGetOption("reportProgress"),
       verbose = 0,
       xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...)

rxSortXdf(inFile, outFile, sortByVars, decreasing = FALSE,
          type = "auto", missingsLow = TRUE, caseSensitive = FALSE,
          removeDupKeys = FALSE, varsToKeep = NULL, varsToDrop = NULL,
          dupFreqVar = NULL, overwrite = FALSE, bufferLimit = -1,
          reportProgress = rxGetOption("reportProgress"), verbose = 0,
          xdfCompressionLevel = rxGetOption("xdfCompressionLevel"),
          blocksPerRead = -1, ...)
}
\arguments{
\item{inData, inFile}{\argData}
\item{outFile}{\argOutFile It may be the \file{.xdf} file that is sorted.}
\item{sortByVars}{The names of the key columns. Each later key orders the rows that the earlier ones leave tied.}
\item{decreasing}{Whether to sort from high to low: one value for all keys, or one for each.}
\item{type}{\code{"auto"}, \code{"mergeSort"} or \code{"varByVar"}. There is one method for all three;
  \code{"varByVar"} also puts the keys before the other columns.}
\item{missingsLow}{Whether missing values count as lower than all others, or as higher. Low ones come last in a
  decreasing sort.}
\item{caseSensitive}{If \code{FALSE}, text is compared in lower case, so \code{"a"} and \code{"A"} are one key.}
\item{removeDupKeys}{Whether to keep only the first row of each key.}
\item{varsToKeep, varsToDrop}{The names of the columns to keep, or to leave out. With either, the keys are kept and come
  first. If both are given, \code{varsToKeep} counts.}
\item{dupFreqVar}{With \code{removeDupKeys}, the name of a new column for the number of rows that each key had.}
\item{overwrite}{\argOverwrite}
\item{maxRowsByCols}{If given, a data frame is cut to so many cells, with a warning. By default all rows are returned.}
\item{bufferLimit}{The memory to use, in megabytes. \code{-1} is 1500, or a quarter of the memory that the machine,
  a container or \code{ulimit} allows, if that is less.}
\item{reportProgress}{\argReportProgress}
\item{verbose}{If above 0, a line says whether temporary files were needed.}
\item{xdfCompressionLevel}{\argXdfCompressionLevel}
\item{blocksPerRead}{Has no effect.}
\item{...}{\argUnknown}
}
\details{
The sort is stable: rows with equal keys keep their order. A factor is sorted in the order of its levels. Text is sorted
by Unicode code point, so the order is the same in every locale. \code{NA} and \code{NaN} are one missing value.

Temporary files go in the folder \code{getOption("rxscale.spillDir")}, which is \code{\link{tempdir}()} by default.
They take about as much space as the data does in an \file{.xdf} file, and are gone when the call ends, however it ends.
}
\value{
A data frame, or with \code{outFile} a data source for the output.
}
\seealso{
\code{\link{rxMerge}}, \code{\link{rxSplit}}
}
\examples{
head(rxSort(iris, sortByVars = c("Species", "Sepal.Length"),
            decreasing = c(FALSE, TRUE)))

file <- tempfile(fileext = ".xdf")
rxDataStep(mtcars, file)
rxSort(file, file, "mpg", overwrite = TRUE)

# One row for each combination, and how many cars have it
rxSort(file, sortByVars = c("cyl", "gear"), varsToKeep = "cyl",
       removeDupKeys = TRUE, dupFreqVar = "cars")

unlink(file)
}
