\name{RxDataSource-methods}
\alias{RxDataSource-methods}
\alias{names.RxDataSource}
\alias{length.RxDataSource}
\alias{dim.RxDataSource}
\alias{dimnames.RxDataSource}
\alias{head.RxDataSource}
\alias{tail.RxDataSource}
\alias{summary.RxDataSource}
\alias{str.RxDataSource}
\alias{as.data.frame.RxDataSource}
\alias{formula.RxDataSource}
\alias{names<-.RxXdfData}
\alias{[.RxDataSource}
\alias{[[.RxDataSource}
\alias{$.RxDataSource}
\alias{show,RxFileData-method}
\title{Look at a Data Source as at a Data Frame}
\description{
Base R's functions for inspecting a data frame also work on a data source, and so do those built on them, such as
\code{nrow}, \code{ncol} and \code{colnames}. Printing a source shows its path and settings, and reads no data. A source
can't be indexed with \code{[} or \code{$}: \code{\link{rxDataStep}} reads a part of it.
}
\usage{
\method{names}{RxDataSource}(x)
\method{length}{RxDataSource}(x)
\method{dim}{RxDataSource}(x)
\method{dimnames}{RxDataSource}(x)
\method{head}{RxDataSource}(x, n = 6L, reportProgress = 0L, ...)
\method{tail}{RxDataSource}(x, n = 6L, addrownums = TRUE,
     reportProgress = 0L, ...)
\method{summary}{RxDataSource}(object, ...)
\method{str}{RxDataSource}(object, ...)
\method{as.data.frame}{RxDataSource}(x, row.names = NULL, optional = FALSE, ...)
\method{formula}{RxDataSource}(x, depVars = NULL, varsToDrop = NULL,
        inter = NULL, env = parent.frame(), ...)
\method{names}{RxXdfData}(x) <- value
}
\arguments{
\item{x, object}{A data source.}
\item{depVars, varsToDrop, inter, env}{The formula has the responses \code{depVars}, a term for each other column that
  is not in \code{varsToDrop}, and an interaction for each vector of names in the list \code{inter}. \code{env} is its
  environment.}
\item{value}{A new name for each column. They are renamed in the file itself.}
\item{n}{The number of rows. If negative, all but so many.}
\item{addrownums}{Whether the rows are named by their numbers in the source. Otherwise they count from 1.}
\item{reportProgress}{\argReportProgress}
\item{row.names}{Row names for the result, or \code{NULL}.}
\item{optional}{Has no meaning here: column names are never changed.}
\item{\dots}{\code{summary} passes them to \code{\link{rxSummary}}, \code{as.data.frame} to \code{\link{rxDataStep}} and
  \code{str} to \code{\link[utils]{str}}. \code{head} and \code{tail} ignore them.}
}
\details{
An \file{.xdf} file knows its number of rows. For a text file, \code{dim} and \code{tail} read it all to count them.
}
\value{
\item{names, dimnames}{The names of the columns. \code{dimnames} gives a list of \code{NULL} and those.}
\item{length}{The number of columns, or 0 if the file does not exist.}
\item{dim}{The numbers of rows and columns: integers, or doubles if there are too many rows.}
\item{head, tail, as.data.frame}{A data frame of the first, the last or all rows.}
\item{summary}{The result of \code{rxSummary(~ ., object)}.}
\item{str}{\code{NULL}. It prints the structure of the first 100 rows.}
}
\seealso{\code{\link{rxGetInfo}}}
\examples{
flowers <- rxDataStep(iris, tempfile(fileext = ".xdf"))
flowers
dim(flowers)
tail(flowers, 3)
str(flowers)
summary(flowers)

unlink(flowers@file)
}
