\name{rxFindPackage}
\alias{rxFindPackage}
\alias{rxInstalledPackages}
\title{Find Installed Packages}
\description{
Finds packages in the libraries of this R process. To ask the workers of a cluster, call these through
\code{\link{rxExec}}.
}
\usage{
rxFindPackage(package, computeContext = NULL, allNodes = FALSE, lib.loc = NULL,
              quiet = TRUE, verbose = getOption("verbose"))

rxInstalledPackages(computeContext = NULL, allNodes = FALSE, lib.loc = NULL,
                    priority = NULL, noCache = FALSE, fields = "Package",
                    subarch = NULL)
}
\arguments{
\item{package, lib.loc, quiet, verbose}{As in \code{\link{find.package}}.}
\item{computeContext, allNodes}{Have no meaning here: the packages are those of this process. To ask Spark's executors,
  use \code{\link{rxExec}}.}
\item{priority, noCache, subarch}{As in \code{\link[utils]{installed.packages}}.}
\item{fields}{The fields of \file{DESCRIPTION} to return, or \code{NULL} for the usual ones.}
}
\value{
\code{rxFindPackage} gives folders. \code{rxInstalledPackages} gives names, or with other \code{fields} a matrix that
has a row for each package.
}
\examples{
rxFindPackage("lattice")
rxInstalledPackages(priority = "base", fields = c("Package", "Version"))
}
