\name{rxGetEnableThreadPool}
\alias{rxGetEnableThreadPool}
\alias{rxSetEnableThreadPool}
\alias{rxIsExpressEdition}
\title{Settings with No Meaning Here}
\description{
These exist so that old scripts run, and change nothing. The package manages its threads in one way, which is safe when R
forks; \code{\link{rxOptions}} sets their number. It has no limited edition.
}
\usage{
rxGetEnableThreadPool()

rxSetEnableThreadPool(enable)

rxIsExpressEdition()
}
\arguments{
\item{enable}{What \code{rxGetEnableThreadPool} returns from now on.}
}
\value{The setting before the call. \code{rxIsExpressEdition} returns \code{FALSE}.}
\examples{
before <- rxSetEnableThreadPool(TRUE)
rxSetEnableThreadPool(before)
}
