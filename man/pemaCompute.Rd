\name{pemaCompute}
\alias{pemaCompute}
\alias{setPemaClass}
\alias{PemaBaseClass}
\alias{PemaBaseClass-class}
\title{Custom Chunking Algorithms}
\description{
Runs an algorithm that is written as a reference class in the shape of RevoPemaR's, one chunk at a time. On
\link[=RxSpark]{Spark}, each executor works on a copy of the object.
}
\usage{
setPemaClass(Class, fields = character(), contains = character(),
             methods = list(), where = topenv(parent.frame()),
             includeMethods = TRUE, ...)

pemaCompute(pemaObj, data = NULL, outData = NULL, overwrite = FALSE,
            append = "none", computeContext = NULL, initPema = TRUE, ...)
}
\arguments{
\item{Class, fields, contains, methods, where}{As in \code{\link[methods]{setRefClass}}. The class derives from
  \code{"PemaBaseClass"}.}
\item{includeMethods}{Has no meaning here.}
\item{\dots}{For \code{setPemaClass}, passed to \code{setRefClass}. For \code{pemaCompute}, the arguments of the object's
  \code{initialize}; or fields to set, if \code{initPema} is \code{FALSE}.}
\item{pemaObj}{An object of such a class. It is changed in place.}
\item{data}{\argData}
\item{outData, overwrite, append}{Where to write the columns that \code{processData} returns, as in
  \code{\link{rxDataStep}}.}
\item{computeContext}{\argComputeContext}
\item{initPema}{Whether the object starts afresh, or adds this data to what it has seen.}
}
\section{Methods to write}{
\describe{
\item{\code{initialize(...)}}{Calls \code{callSuper(...)} and sets the fields.}
\item{\code{getVarsToUse()}}{Names the columns to read. By default all are read.}
\item{\code{initIteration(iter)}}{Is called before each pass over the data.}
\item{\code{processData(dataList)}}{Updates the fields from one chunk, a list of columns.}
\item{\code{processResults()}}{Gives the result after a pass.}
\item{\code{hasConverged()}}{Whether no more passes are needed; by default \code{TRUE}. There are at most
  \code{maxIters}.}
\item{\code{createReturnObject()}}{Gives the final result, if that is not the one of \code{processResults}.}
\item{\code{updateResults(pemaObj)}}{Merges the fields of an executor's copy. Without it, or with
  \code{initPema = FALSE}, the work stays on the driver.}
}
The base class has the fields \code{iter}, \code{maxIters}, \code{reportProgress} and \code{traceLevel}, and the methods
\code{getFieldList()}, \code{setFieldList(fieldList)} and \code{outputTrace(text, outTraceLevel)}.
}
\value{\code{setPemaClass} gives a generator of objects, and \code{pemaCompute} the algorithm's result.}
\examples{
Total <- setPemaClass("Total", fields = list(total = "numeric"), methods = list(
  initialize = function(...) {
    callSuper(...)
    total <<- 0
  },
  processData = function(dataList) total <<- total + sum(dataList$height),
  processResults = function() total
))
pemaCompute(Total(), women)
}
