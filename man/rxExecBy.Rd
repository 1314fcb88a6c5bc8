\name{rxExecBy}
\alias{rxExecBy}
\title{Run a Function on Each Group of Rows}
\description{
Sorts the data by some keys into temporary files, and calls a function on the rows of each combination of them. On
Spark, the executors do both.
}
\usage{
rxExecBy(inData, keys, func, funcParams = NULL, filterFunc = NULL,
         computeContext = rxGetOption("computeContext"), ...)
}
\arguments{
\item{inData}{\argData}
\item{keys}{The names of the columns that make the groups. Missing values make groups too.}
\item{func}{A function of \code{keys}, a list of the group's values, and \code{data}, an \file{.xdf} source with its rows
  that lasts for the call.}
\item{funcParams}{A list of further arguments for \code{func}. If that has an argument \code{params}, it gets the list.}
\item{filterFunc}{A function that takes a data frame with a row for each group, and returns the rows to be used. Besides
  the keys it has \code{.rxRows}, the size of the group, and its number \code{.rxGroup}.}
\item{computeContext}{Where the calls run, as in \code{\link{rxExec}}.}
\item{\dots}{\argUnknown}
}
\value{
For each group, a list of its \code{keys}, the \code{result} and a \code{status} of \code{"OK"}. If the function failed,
the status is \code{"Error"}, the result is \code{NULL} and a warning has the message.
}
\examples{
widths <- rxExecBy(iris, "Species", function(keys, data) rxQuantile("Petal.Width", data))
widths[[1]]
}
