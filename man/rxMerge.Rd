\name{rxMerge}
\alias{rxMerge}
\alias{rxMergeXdf}
\title{Join or Combine Data Sets of Any Size}
\description{
Joins data sets by their keys, puts them side by side, or puts one below the other. A join that does not fit
\code{bufferLimit} goes through temporary files, with the same result.
}
\usage{
rxMerge(inData1, inData2 = NULL, outFile = NULL, matchVars = NULL,
        type = "inner", missingsLow = TRUE, autoSort = TRUE,
        duplicateVarExt = NULL, varsToKeep1 = NULL, varsToDrop1 = NULL,
        newVarNames1 = NULL, varsToKeep2 = NULL, varsToDrop2 = NULL,
        newVarNames2 = NULL, rowsPerOutputBlock = -1, decreasing = FALSE,
        overwrite = FALSE, maxRowsByCols = 3000000, bufferLimit = -1,
        reportProgress = rxGetOption("reportProgress"), verbose = 0,
        xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...)

rxMergeXdf(inFile1, inFile2, outFile, matchVars = NULL, type = "inner",
           missingsLow = TRUE, duplicateVarExt = NULL, varsToKeep1 = NULL,
           varsToDrop1 = NULL, newVarNames1 = NULL, varsToKeep2 = NULL,
           varsToDrop2 = NULL, newVarNames2 = NULL,
           rowsPerOutputBlock = -1, decreasing = FALSE, overwrite = FALSE,
           bufferLimit = -1,
           reportProgress = rxGetOption("reportProgress"), verbose = 0,
           xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...)
}
\arguments{
\item{inData1, inFile1}{\argData It may also be a list of those, which are merged from left to right.}
\item{inData2, inFile2}{The second data set, or the one that follows those of a list.}
\item{outFile}{\argOutFile It may be an \file{.xdf} file that is merged.}
\item{matchVars}{The names of the key columns, after any renaming. Keys are always kept. \code{"oneToOne"} and
  \code{"union"} have none.}
\item{type}{\code{"inner"} has a row for each pair of rows with equal keys. \code{"left"} adds the first data set's
  rows that have no match, \code{"right"} those of the second, and \code{"full"} both. \code{"oneToOne"} puts data
  sets of equal length side by side. \code{"union"} puts data sets with the same columns one below the other.}
\item{missingsLow}{Whether missing keys count as lower than all others in the order of the result, or as higher.}
\item{autoSort}{Has no effect: the inputs never need to be sorted beforehand.}
\item{duplicateVarExt}{A string for each data set. It is added, after a dot, to the names of columns that several have;
  \code{""} adds nothing. By default these are the names of the list, the files or the data frames, and if those don't
  all differ, \code{1}, \code{2} and so on.}
\item{varsToKeep1, varsToDrop1}{The columns of the first data set to keep, or to leave out, by their old names.}
\item{newVarNames1}{New names for columns of the first data set, as \code{c(old = "new")}.}
\item{varsToKeep2, varsToDrop2, newVarNames2}{The same for each of the other data sets.}
\item{rowsPerOutputBlock}{The rows in each block of an \file{.xdf} output. By default it is the largest block size of
  the inputs, where one that is not an \file{.xdf} file of several blocks counts as 500,000.}
\item{decreasing}{Whether the result goes from high keys to low: one value for all keys, or one for each.}
\item{overwrite}{\argOverwrite}
\item{maxRowsByCols}{If given, a data frame is cut to so many cells, with a warning. By default all rows are returned.}
\item{bufferLimit}{The memory that a join may use, in megabytes, as for \code{\link{rxSort}}.}
\item{reportProgress}{\argReportProgress}
\item{verbose}{If above 0, a line for each join says whether temporary files were needed.}
\item{xdfCompressionLevel}{\argXdfCompressionLevel}
\item{...}{\argUnknown}
}
\details{
A join is in the order of its keys, and rows with equal keys are in the order of the first data set and then of the
second. It has the first data set's columns, and then the others of the second.

Numbers match by value, whether they are integers or doubles. Text and factors match by their exact labels. Missing keys
match each other. Other mixtures, such as text with numbers or dates with times, are an error. A key that is a factor in
the first data set stays one, and is ordered by its levels; a right or full join adds the second's further labels.

A union matches columns by name. If the inputs have equally many, and the names that they share are in the same places,
the others are matched by position, with a warning. Numbers take the wider type, factors have the levels of all inputs, and a factor with
text gives text.
}
\value{
\code{rxMerge} returns a data frame, or with \code{outFile} a data source for the output. \code{rxMergeXdf} returns
\code{TRUE}.
}
\seealso{
\code{\link{rxSort}}, \code{\link{rxDataStep}}, \code{\link[base]{merge}}
}
\examples{
orders <- data.frame(customer = c(3L, 1L, 3L, 4L), total = c(20, 15, 8, 31))
customers <- data.frame(id = 1:3, town = c("Ely", "Rye", "Wells"))

rxMerge(orders, customers, matchVars = "customer", type = "left",
        newVarNames2 = c(id = "customer"))

file <- tempfile(fileext = ".xdf")
rxMerge(orders, orders, file, type = "union")
rxGetInfo(file)$numRows

unlink(file)
}
