\name{rxGetJobResults}
\alias{rxGetJobResults}
\alias{rxGetJobStatus}
\alias{rxGetJobOutput}
\alias{rxGetJobInfo}
\alias{rxGetJobs}
\alias{rxWaitForJob}
\alias{rxCancelJob}
\alias{rxCleanupJobs}
\alias{print.rxJobInfo}
\title{Jobs That Run in the Background}
\description{
In a context with \code{wait = FALSE}, a data step, an analysis or \code{\link{rxExec}} returns a job at once, and also
stores it as \code{rxgLastPendingJob} in the global environment. Plots, sorts and merges still wait.
}
\usage{
rxGetJobStatus(jobInfo)
rxWaitForJob(jobInfo)
rxGetJobResults(jobInfo, consoleOutput = NULL, autoCleanup = NULL)
rxGetJobOutput(jobInfo)
rxCancelJob(jobInfo, consoleOutput = NULL)

rxGetJobs(computeContext, exactMatch = FALSE, startTime = NULL, endTime = NULL,
          states = NULL, verbose = TRUE)
rxCleanupJobs(jobInfoList, force = FALSE, verbose = TRUE)
rxGetJobInfo(object)

\method{print}{rxJobInfo}(x, ...)
}
\arguments{
\item{jobInfo, x}{A job.}
\item{consoleOutput}{Whether to print the job's output, messages and warnings. By default the context says.}
\item{autoCleanup}{Whether the job is forgotten once its results are returned. By default the context says.}
\item{computeContext, exactMatch}{The jobs are those of contexts that match, as in \code{\link{rxCompareContexts}}.}
\item{startTime, endTime, states}{Limits on when the jobs started, and on their status.}
\item{verbose}{Whether to print a line for each job.}
\item{jobInfoList}{A job, or a list of them.}
\item{force}{Whether to remove jobs that are running, or whose results are still there.}
\item{object}{Anything.}
\item{\dots}{Ignored.}
}
\details{
A job runs in a fork of R, so it needs Linux or macOS, and it ends when R does. In a Spark context it starts an
application of its own, which sees no temporary tables of another. A job that is canceled leaves its output as it was.
}
\value{
\code{rxGetJobStatus} and, invisibly, \code{rxWaitForJob} give \code{"running"}, \code{"finished"}, \code{"failed"},
\code{"canceled"} or \code{"missing"}. \code{rxGetJobResults} gives the call's value, and is an error unless the job has
finished. \code{rxCancelJob} tells whether it stopped the job. \code{rxGetJobs} gives a list of jobs, and
\code{rxGetJobInfo} its argument if that is a job, or else \code{NULL}.
}
\examples{
\dontrun{
rxSetComputeContext(RxSpark(wait = FALSE))
job <- rxLogit(Late ~ DayOfWeek, "hdfs:///data/flightsXdf")
rxWaitForJob(job)
summary(rxGetJobResults(job))
}
}
