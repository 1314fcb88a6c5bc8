\name{rxSetComputeContext}
\alias{rxSetComputeContext}
\alias{rxGetComputeContext}
\alias{RxComputeContext}
\alias{RxLocalSeq}
\alias{RxLocalParallel}
\alias{RxForeachDoPar}
\alias{RxComputeContext-class}
\alias{RxLocalSeq-class}
\alias{RxLocalParallel-class}
\alias{RxForeachDoPar-class}
\alias{show,RxComputeContext-method}
\title{Compute Contexts}
\description{
A compute context says where \code{\link{rxExec}} and \code{\link{rxExecBy}} run their tasks: one after another
(\code{RxLocalSeq}, the default), in a process for each core (\code{RxLocalParallel}), or through the back end that is
registered with \pkg{foreach} (\code{RxForeachDoPar}). Data steps and analyses use all cores of this machine in all
three. \code{\link{RxSpark}} moves them to a cluster.
}
\usage{
rxSetComputeContext(computeContext, ...)
rxGetComputeContext()
RxComputeContext(computeContext, ...)

RxLocalSeq(object, dataPath = NULL, outDataPath = NULL)
RxLocalParallel(object, dataPath = NULL, outDataPath = NULL)
RxForeachDoPar(object, dataPath = NULL, outDataPath = NULL)
}
\arguments{
\item{computeContext}{A context, the name of its class, or \code{"local"}, \code{"localpar"}, \code{"dopar"},
  \code{"spark"} or \code{"hadoopmr"}.}
\item{\dots}{Arguments for the context's constructor.}
\item{object}{A context whose settings hold where none are given.}
\item{dataPath, outDataPath}{Folders that take the place of those in \code{\link{rxOptions}} while the context is set.}
}
\value{A context. \code{rxSetComputeContext} returns the one that was set before, invisibly.}
\seealso{\code{\link{RxInSqlServer}}, \code{\link{RxSpark}}, \code{\link{rxGetNodeInfo}}}
\examples{
previous <- rxSetComputeContext("localpar")
rxGetComputeContext()
rxSetComputeContext(previous)
}
