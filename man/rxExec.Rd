\name{rxExec}
\alias{rxExec}
\alias{rxElemArg}
\title{Run a Function Many Times}
\description{
Calls a function once for each task, in sequence or in parallel as the compute context says.
}
\usage{
rxExec(FUN, ..., elemArgs, elemType = "nodes", oncePerElem = FALSE,
       timesToRun = -1L, packagesToLoad = NULL, execObjects = NULL,
       taskChunkSize = NULL, quote = FALSE, consoleOutput = NULL,
       autoCleanup = NULL, continueOnFailure = TRUE, RNGseed = NULL,
       RNGkind = NULL, foreachOpts = NULL)

rxElemArg(x)
}
\arguments{
\item{FUN}{A function, or its name.}
\item{\dots}{Its arguments. One that is wrapped in \code{rxElemArg} has a value for each task.}
\item{elemArgs}{A vector or list with an element for each task: the first argument, or a list of arguments. Its names
  name the results.}
\item{elemType, oncePerElem}{They have no meaning here: a task goes to any core that is free.}
\item{consoleOutput, autoCleanup}{If given, they replace the context's settings of those names.}
\item{timesToRun}{The number of tasks. By default there is one for each value of the arguments that vary, or else one for
  each worker.}
\item{packagesToLoad}{Packages to attach for the tasks.}
\item{execObjects}{The names of the caller's objects that \code{FUN} needs, or an environment that holds them.}
\item{taskChunkSize}{How many tasks a worker takes at a time.}
\item{quote}{Whether arguments that are expressions stay unevaluated, as in \code{\link[base]{do.call}}.}
\item{continueOnFailure}{If \code{TRUE}, a task that fails has its error in the place of its result, and there is a
  warning. If \code{FALSE}, the call fails.}
\item{RNGseed}{A number, or \code{"auto"} to draw one. Each task then has a random stream of its own, the same in every
  context and on any number of workers. Tasks in parallel always have such streams, which follow \code{set.seed}.}
\item{RNGkind}{Any value acts as \code{RNGseed = "auto"}. The generator is always \code{"L'Ecuyer-CMRG"}.}
\item{foreachOpts}{A list of arguments for \code{foreach::foreach}, in \code{\link{RxForeachDoPar}}.}
\item{x}{A vector or a list, with a value for each task.}
}
\details{
\code{\link{RxLocalParallel}} forks R, so its tasks see all of the session's objects, and what they change is lost. The
cores are shared among the workers. On \link[=RxSpark]{Spark}, the function takes along the objects that it names.
}
\value{A list with the result of each task, named \code{rxElem1}, \code{rxElem2} and so on.}
\seealso{\code{\link{rxSetComputeContext}}, \code{\link{rxExecBy}}}
\examples{
unlist(rxExec(function(n, df) mean(rt(n, df)), n = 1000, df = rxElemArg(2:4), RNGseed = 1))
}
