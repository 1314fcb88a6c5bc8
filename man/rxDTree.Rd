\name{rxDTree}
\alias{rxDTree}
\alias{print.rxDTree}
\title{Classification and Regression Trees}
\description{
Fits a decision tree to data of any size. Splits are found from histograms of the predictors. Where each value has a
bin of its own, the tree is the one that \pkg{rpart} grows.
}
\usage{
rxDTree(formula, data, outFile = NULL, outColName = ".rxNode",
        writeModelVars = FALSE, extraVarsToWrite = NULL, overwrite = FALSE,
        pweights = NULL, fweights = NULL, method = NULL, parms = NULL,
        cost = NULL, minSplit = NULL, minBucket = NULL, maxDepth = 10, cp = 0,
        maxCompete = 0, maxSurrogate = 0, useSurrogate = 2, surrogateStyle = 0,
        xVal = 2, maxNumBins = NULL, maxUnorderedLevels = 32,
        removeMissings = FALSE, computeObsNodeId = NULL,
        useSparseCube = rxGetOption("useSparseCube"),
        findSplitsInParallel = TRUE, pruneCp = 0, rowSelection = NULL,
        transforms = NULL, transformObjects = NULL, transformFunc = NULL,
        transformVars = NULL, transformPackages = NULL, transformEnvir = NULL,
        blocksPerRead = rxGetOption("blocksPerRead"),
        reportProgress = rxGetOption("reportProgress"), verbose = 0,
        computeContext = rxGetOption("computeContext"),
        xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...,
        control = NULL)

\method{print}{rxDTree}(x, digits = getOption("digits"), ...)
}
\arguments{
\item{formula}{\argTreeFormula}
\item{data}{\argData}
\item{outFile}{An \file{.xdf} file or a data source that gets the node of each selected row, as in \code{where} below.
  It may be the input, unless there is a \code{rowSelection}.}
\item{outColName}{The name of that column.}
\item{writeModelVars}{\argTreeWriteModelVars}
\item{extraVarsToWrite}{The names of other columns to copy to \code{outFile}.}
\item{overwrite}{\argTreeOverwrite}
\item{pweights}{\argPweights}
\item{fweights}{\argFweights}
\item{method}{\argTreeMethod}
\item{parms}{\argTreeParms}
\item{cost}{\argTreeCost}
\item{minSplit}{\argTreeMinSplit{20}}
\item{minBucket}{\argTreeMinBucket}
\item{maxDepth}{\argTreeMaxDepth}
\item{cp}{\argTreeCp}
\item{maxCompete}{\argTreeMaxCompete}
\item{maxSurrogate}{\argTreeMaxSurrogate}
\item{useSurrogate}{\argTreeUseSurrogate}
\item{surrogateStyle}{\argTreeSurrogateStyle}
\item{xVal}{The number of folds for cross-validation, to which the rows are dealt in turn. Each fold grows one more
  tree. With 0 or 1 there is none.}
\item{maxNumBins}{\argTreeMaxNumBins}
\item{maxUnorderedLevels}{\argTreeMaxUnorderedLevels}
\item{removeMissings}{\argTreeRemoveMissings}
\item{computeObsNodeId}{Whether the model has \code{where}. By default it does for a data frame of fewer than 1,000
  rows.}
\item{useSparseCube}{Has no effect.}
\item{findSplitsInParallel}{Has no effect.}
\item{pruneCp}{Above 0, the tree is pruned at this complexity. With \code{"auto"}, it is pruned at that of
  \code{\link{rxDTreeBestCp}}.}
\item{rowSelection}{\argRowSelection}
\item{transforms}{\argTransforms}
\item{transformObjects}{\argTransformObjects}
\item{transformFunc}{\argTransformFunc}
\item{transformVars}{\argTransformVars}
\item{transformPackages}{\argTransformPackages}
\item{transformEnvir}{\argTransformEnvir}
\item{blocksPerRead}{\argBlocksPerRead}
\item{reportProgress}{\argReportProgress}
\item{verbose}{\argTreeVerbose}
\item{computeContext}{\argComputeContext}
\item{xdfCompressionLevel}{\argXdfCompressionLevel}
\item{\dots}{\argUnknown}
\item{control}{A result of \code{rpart::rpart.control}. Its settings stand in for the arguments that are not given.}
\item{x}{A tree.}
\item{digits}{The significant digits to print.}
}
\details{
A row that has the weight 0 is left out. Frequency weights count towards \code{minSplit} and \code{minBucket}, and
probability weights do not. In cross-validation a row stays whole, whatever its frequency.

A predictor whose values are all missing is never used. A response with only one class is an error.
}
\value{
A list of class \code{rxDTree}. Most of its parts are as in \code{\link[rpart]{rpart.object}}:
\item{frame}{A row for each node, named by its number. The children of node \eqn{n} are \eqn{2n} and \eqn{2n + 1}.}
\item{where}{For each selected row, the row of \code{frame} in which it ends, or \code{NULL}.}
\item{cptable}{A row for each way to prune the tree: \code{CP}, \code{nsplit}, \code{rel error}, and after
  cross-validation \code{xerror} and \code{xstd}.}
\item{splits, csplit}{The splits, their competitors and their surrogates, if there are any.}
\item{variable.importance}{The fall in impurity that each predictor brings about.}
\item{valid.obs, missing.obs}{The observations that were used, and those that were left out for missing values.}
\item{call, formula, method, parms, control, params}{How the model was fitted.}
}
\references{Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984) \emph{Classification and Regression
Trees}. Wadsworth.}
\seealso{\code{\link{rxPredict.rxDTree}}, \code{\link{prune.rxDTree}}, \code{\link{createTreeView}},
\code{\link{as.rpart}}, \code{\link{rxDForest}}, \code{\link{rxBTrees}}}
\examples{
rxDTree(Species ~ ., iris)

ozone <- rxDTree(Ozone ~ Temp + Wind + Solar.R, airquality, maxSurrogate = 2,
                 xVal = 5)
ozone$cptable
head(rxPredict(ozone, airquality))
}
