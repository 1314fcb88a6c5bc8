\name{rxGetNodeInfo}
\alias{rxGetNodeInfo}
\alias{rxGetAvailableNodes}
\alias{rxIsDistributedContext}
\alias{rxCompareContexts}
\title{Ask About a Compute Context}
\description{
The nodes of a Spark context are the machines on which it has executors at the moment. Any other context has this machine
alone.
}
\usage{
rxGetNodeInfo(computeContext = NULL, ..., namesOnly = FALSE,
              makeRNodeNames = FALSE, getWorkersOnly = TRUE)
rxGetAvailableNodes(computeContext, makeRNodeNames = FALSE)

rxIsDistributedContext(computeContext = NULL, data = NULL)
rxCompareContexts(context1, context2, exactMatch = FALSE)
}
\arguments{
\item{computeContext, context1, context2}{Compute contexts. \code{NULL} is the current one. For the nodes, a job stands
  for its context.}
\item{\dots}{Settings of the context to change.}
\item{namesOnly}{Whether to give only the nodes' names.}
\item{makeRNodeNames}{Whether those go through \code{\link{rxMakeRNodeNames}}.}
\item{getWorkersOnly}{\code{FALSE} adds the driver's machine.}
\item{data}{Work on a data frame is not distributed in any context.}
\item{exactMatch}{Whether all settings must agree, or only the class and the cluster or database.}
}
\value{
\code{rxGetNodeInfo} gives for each node a list of its \code{nodeName}, the \code{numCores} in use and the
\code{nodeState}. \code{rxGetAvailableNodes} gives the names. The others give \code{TRUE} or \code{FALSE}.
}
\examples{
rxGetNodeInfo()
rxIsDistributedContext(RxSpark())
}
