\name{rxCrossTabs}
\alias{rxCrossTabs}
\alias{print.rxCrossTabs}
\alias{summary.rxCrossTabs}
\alias{print.summary.rxCrossTabs}
\alias{as.list.rxCrossTabs}
\alias{as.data.frame.rxCrossTabs}
\alias{mean.rxCrossTabs}
\title{Counts and Sums by Groups, as Tables}
\description{
Does the work of \code{\link{rxCube}}, and arranges the cells as two-way tables: the first factor in rows, the second in
columns, and a table for each response and each combination of any further factors.
}
\usage{
rxCrossTabs(formula, data, pweights = NULL, fweights = NULL, means = FALSE,
            marginals = FALSE, cube = FALSE, rowSelection = NULL,
            transforms = NULL, transformObjects = NULL, transformFunc = NULL,
            transformVars = NULL, transformPackages = NULL,
            transformEnvir = NULL,
            useSparseCube = rxGetOption("useSparseCube"),
            removeZeroCounts = useSparseCube, returnXtabs = FALSE,
            na.rm = FALSE, blocksPerRead = rxGetOption("blocksPerRead"),
            reportProgress = rxGetOption("reportProgress"), verbose = 0,
            computeContext = rxGetOption("computeContext"), ...)

\method{print}{rxCrossTabs}(x, output = NULL, header = TRUE, marginals = FALSE,
    na.rm = FALSE, ...)

\method{summary}{rxCrossTabs}(object, output = NULL, type = "\%",
    na.rm = FALSE, ...)

\method{print}{summary.rxCrossTabs}(x, header = TRUE, ...)

\method{as.list}{rxCrossTabs}(x, output = NULL, marginals = FALSE,
    na.rm = FALSE, ...)

\method{as.data.frame}{rxCrossTabs}(x, row.names = NULL, optional = FALSE, ...,
    output = NULL)

\method{mean}{rxCrossTabs}(x, marginals = TRUE, na.rm = FALSE, ...)
}
\arguments{
\item{formula}{As in \code{\link{rxCube}}.}
\item{data}{\argData}
\item{pweights}{\argPweights}
\item{fweights}{\argFweights}
\item{means}{Whether to keep tables of means too. They are then what is printed.}
\item{marginals}{Whether each table gets its margins (see \code{\link{rxMarginals}}): from \code{rxCrossTabs} as the
  attribute \code{"marginals"}, and from the methods as a last row and column.}
\item{cube}{Has no meaning here.}
\item{rowSelection}{\argRowSelection}
\item{transforms}{\argTransforms}
\item{transformObjects}{\argTransformObjects}
\item{transformFunc}{\argTransformFunc}
\item{transformVars}{\argTransformVars}
\item{transformPackages}{\argTransformPackages}
\item{transformEnvir}{\argTransformEnvir}
\item{useSparseCube}{The default of \code{removeZeroCounts}.}
\item{removeZeroCounts}{Whether to leave out the levels that have no rows.}
\item{returnXtabs}{Whether to return the sums, or the counts if there is no response, as \code{\link[stats]{xtabs}} does.}
\item{na.rm}{Whether the margins of a table of means pass over its empty cells.}
\item{blocksPerRead}{\argBlocksPerRead}
\item{reportProgress}{\argReportProgress}
\item{verbose}{If above 0, the result is also printed.}
\item{computeContext}{\argComputeContext}
\item{\dots}{For \code{rxCrossTabs}, ignored with a warning. The print methods pass them on to \code{print}.}
\item{x, object}{A cross tabulation, or its summary.}
\item{output}{\code{"sums"}, \code{"counts"} or \code{"means"}. By default the means if they were kept, else the sums if
  there is a response, else the counts.}
\item{row.names}{The row names of the data frame.}
\item{optional}{Has no meaning here.}
\item{header}{Whether to print the call and the numbers of observations.}
\item{type}{\code{"\%"} or \code{"percentages"} shows each cell as a share of its row, its column and the table; a mean
  is shown as a share of the grand mean. \code{"chisquare"} shows the tests of independence.}
}
\value{
A list of class \code{"rxCrossTabs"}. \code{sums}, \code{counts} and \code{means} are lists of matrices, with names such
as \code{"Freq"} or \code{"Freq, Dept = A"}; without a response there are only \code{counts}. \code{chisquare} has the
\code{\link[base]{summary.table}} of each table. \code{depvars} names the responses. \code{as.list} and \code{mean} give
a list of matrices. \code{as.data.frame} gives a row for each cell, as \code{\link{rxCube}} does.

The tables may have 20 million cells in all, and there may be 100,000 of them for each response.
}
\seealso{\code{\link{rxChiSquaredTest}}, \code{\link{rxResultsDF}}}
\examples{
tables <- rxCrossTabs(Freq ~ Gender:Admit, as.data.frame(UCBAdmissions))
tables
summary(tables)
tables$sums$Freq / tables$counts$Freq
}
