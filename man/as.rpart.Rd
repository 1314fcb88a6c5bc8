\name{as.rpart}
\alias{as.rpart}
\alias{as.rpart.rxDTree}
\alias{rxAddInheritance}
\alias{rxAddInheritance.default}
\alias{rxAddInheritance.rxDTree}
\title{Use a Tree with rpart's Functions}
\description{
Both functions make a tree fit for \code{plot}, \code{text}, \code{summary}, \code{predict}, \code{printcp} and
\code{plotcp} of the \pkg{rpart} package, which must be installed. \code{as.rpart} gives a plain \code{rpart} object.
\code{rxAddInheritance} gives one that is still an \code{rxDTree} too.
}
\usage{
as.rpart(x, ...)

\method{as.rpart}{rxDTree}(x, ...)

rxAddInheritance(x, inheritanceClass, ...)

\method{rxAddInheritance}{default}(x, inheritanceClass, ...)

\method{rxAddInheritance}{rxDTree}(x, inheritanceClass = "rpart", ...)
}
\arguments{
\item{x}{A tree from \code{\link{rxDTree}} or \code{\link{rxGetTree}}. \code{rxAddInheritance} takes any object.}
\item{inheritanceClass}{The class to add after the object's own.}
\item{\dots}{\argUnknown}
}
\details{
\code{predict} knows nothing of \code{transforms}, so its new data must have the columns that the formula
names. The tree has no response, which \code{residuals} would need. \code{\link{rxPredict}} does both.
}
\value{The object, with its new class.}
\examples{
if (requireNamespace("rpart", quietly = TRUE)) {
  tree <- rxAddInheritance(rxDTree(Species ~ ., iris))
  plot(tree, margin = 0.1)
  text(tree)
  rpart::printcp(tree)
}
}
