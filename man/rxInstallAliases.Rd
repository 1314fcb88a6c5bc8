\name{rxInstallAliases}
\alias{rxInstallAliases}
\title{Make library(RevoScaleR) Work}
\description{
Installs tiny packages named \pkg{RevoScaleR}, \pkg{RevoPemaR} and \pkg{RevoTreeView} that export our functions. Scripts
that call \code{library(RevoScaleR)} or \code{RevoScaleR::rxImport} then run unchanged. They need no update when
\pkg{rxscale} gets one, and \code{\link[utils]{remove.packages}} removes them.
}
\usage{
rxInstallAliases(lib = .libPaths()[1])
}
\arguments{
\item{lib}{The library to install into.}
}
\details{
\pkg{RevoScaleR} gets a copy of the sample data, for \code{system.file("SampleData", package = "RevoScaleR")}.

If a real package of such a name is in \code{lib} or in \code{.libPaths()}, nothing is installed.

Most old scripts load no package at all, because it was attached at start-up. For those, put this line in your
\file{.Rprofile}:
\preformatted{options(defaultPackages = c(getOption("defaultPackages"), "rxscale"))}
}
\value{The folders of the packages, invisibly.}
\examples{
lib <- tempfile()
dir.create(lib)
basename(rxInstallAliases(lib))
}
