\name{RxInSqlServer}
\alias{RxInSqlServer}
\alias{RxInTeradata}
\alias{RxInDatabase-class}
\alias{RxInSqlServer-class}
\alias{RxInTeradata-class}
\title{Contexts of Scripts Written for a Database Server}
\description{
These contexts are accepted so that scripts run. No work is done in the server: a source such as
\code{\link{RxSqlServerData}} streams the columns that are needed, and this machine does the rest, as in
\code{\link{RxLocalSeq}}.
}
\usage{
RxInSqlServer(object, connectionString = "", numTasks = rxGetOption("numTasks"),
              autoCleanup = TRUE, consoleOutput = FALSE,
              executionTimeoutSeconds = 0, wait = TRUE, packagesToLoad = NULL,
              shareDir = NULL, server = NULL, databaseName = NULL, user = NULL,
              password = NULL, ...)

RxInTeradata(object, remoteShareDir = "/tmp", connectionString = "",
             shareDir = "/tmp", revoPath = NULL,
             controlDB = "revoAnalytics_Zqht2", wait = TRUE,
             consoleOutput = FALSE, autoCleanup = TRUE, packagesToLoad = NULL,
             ...)
}
\arguments{
\item{object}{A context whose settings hold where none are given.}
\item{connectionString, server, databaseName, user, password}{Kept in slots of the same names, with a stand-in for the
  password, so that a script can pass them to a source. The context itself never connects.}
\item{packagesToLoad}{Packages that \code{\link{rxExec}} attaches for its tasks.}
\item{wait, autoCleanup, consoleOutput}{With \code{wait = FALSE}, a call returns a job at once. See
  \code{\link{rxGetJobResults}}.}
\item{numTasks, executionTimeoutSeconds, shareDir, remoteShareDir, revoPath, controlDB}{They
  concern R on the server, and have no meaning here.}
\item{\dots}{\argUnknown}
}
\value{A compute context.}
\examples{
RxInSqlServer(connectionString = "Driver=SQL Server;Server=.;Database=sales")
}
