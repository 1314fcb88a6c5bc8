\name{rxLinMod}
\alias{rxLinMod}
\title{Linear Regression}
\description{
Fits a linear model by least squares, in one pass over the data and in memory that does not grow with the rows.
}
\usage{
rxLinMod(formula, data, pweights = NULL, fweights = NULL, cube = FALSE,
         cubePredictions = FALSE, variableSelection = list(),
         rowSelection = NULL, transforms = NULL, transformObjects = NULL,
         transformFunc = NULL, transformVars = NULL,
         transformPackages = NULL, transformEnvir = NULL, dropFirst = FALSE,
         dropMain = rxGetOption("dropMain"), covCoef = FALSE, covData = FALSE,
         coefLabelStyle = rxGetOption("coefLabelStyle"),
         blocksPerRead = rxGetOption("blocksPerRead"),
         reportProgress = rxGetOption("reportProgress"), verbose = 0,
         computeContext = rxGetOption("computeContext"), ...)
}
\arguments{
\item{formula}{The model, as a formula or a string. See \sQuote{Formulas}.}
\item{data}{\argData}
\item{pweights}{\argPweights}
\item{fweights}{\argFweights}
\item{cube}{\argCube}
\item{cubePredictions}{\argCubePredictions}
\item{variableSelection}{\argVariableSelection}
\item{rowSelection}{\argRowSelection}
\item{transforms}{\argTransforms}
\item{transformObjects}{\argTransformObjects}
\item{transformFunc}{\argTransformFunc}
\item{transformVars}{\argTransformVars}
\item{transformPackages}{\argTransformPackages}
\item{transformEnvir}{\argTransformEnvir}
\item{dropFirst}{\argDropFirst}
\item{dropMain}{\argDropMain}
\item{covCoef}{\argCovCoef}
\item{covData}{\argCovData}
\item{coefLabelStyle}{\argCoefLabelStyle}
\item{blocksPerRead}{\argBlocksPerRead}
\item{reportProgress}{\argReportProgress}
\item{verbose}{If above 0, the steps of a selection and the model's summary are printed.}
\item{computeContext}{\argComputeContext}
\item{\dots}{\argUnknown}
}
\section{Formulas}{
\tabular{ll}{
\code{y ~ x + g} \tab A slope for the number or logical \code{x}, and a coefficient for each level of the factor or
  text \code{g}. \cr
\code{y ~ x:g} \tab A slope for each level. \code{g:h} has a coefficient for each pair of levels, and \code{x:z} is a
  product. \cr
\code{y ~ a * b} \tab The same as \code{a + b + a:b}. \code{(a + b + c)^2} has all pairs. \cr
\code{y ~ x - 1} \tab No intercept. \cr
\code{y ~ .} \tab All other columns but text and the weights. \cr
\code{y ~ F(x) + N(g)} \tab A number as a factor, and a factor as a number. See \code{\link{rxSummary}}. \cr
\code{y ~ log(x) + offset(z)} \tab Any call that gives one column is a term. An offset has a slope of 1. \cr
\code{y ~ poly(x, 3)} \tab The columns that \code{lm} would make, each a term of its own. \code{bs} and \code{ns} of
  \pkg{splines} work too. \cr
\code{cbind(y1, y2) ~ x} \tab A model for each response, from the rows that have them all.
}
Terms stay in the order written. Every level has a row among the coefficients. Those that the others make redundant
are \code{NA}, and print as \code{Dropped}: one level of each factor, levels without rows, and any column that depends
on earlier ones. With \code{dropFirst = TRUE, dropMain = FALSE} the others are those of \code{\link{lm}}.

A row with a missing value in any variable is left out. An infinite value is an error.
}
\value{
A list of class \code{rxLinMod}. It holds no rows of the data, and can be saved. See \link{regression-methods} for what
takes it, and \code{\link{rxPredict}} for fitted values.
\item{coefficients, coef.std.error, coef.t.value, coef.p.value}{Matrices with a column for each response.}
\item{aliased}{Whether each coefficient was dropped.}
\item{rank, df}{The number of coefficients that were fitted. \code{df} has that, the residual degrees of freedom, and
  that again.}
\item{deviance, residual.squares, residual.variance, sigma}{The residual sum of squares, twice; its mean; and the root
  of that.}
\item{total.squares, y.var}{The response's sum of squares about zero, and about its mean.}
\item{r.squared, adj.r.squared, fstatistics, f.pvalue}{As in \code{\link{summary.lm}}. A cube counts as having an
  intercept.}
\item{condition.number}{The ratio of the greatest to the least eigenvalue of the correlations of the fitted columns,
  apart from the intercept and a cube's. \code{NA} for more than 500 of them.}
\item{nValidObs, nMissingObs}{The observations used, counted with their frequency weights, and the rows left out.}
\item{y.names, formula, call}{The names of the responses, the formula and the call.}
\item{covCoef, covData}{On request.}
\item{countDF, partitions}{For a cube: a data frame of its cells with their predictions and \code{Counts}, which are
  sums of weights; and the positions of the \code{cube}'s coefficients and of the \code{others}.}
\item{anova, formulaBase, stepCoefs}{After a selection. See \code{\link{rxStepControl}}.}
\item{params}{What printing and scoring need. \code{params$Formula} is the formula as text; the rest may change.}
}
\seealso{\code{\link{rxLogit}}, \code{\link{rxGlm}}, \code{\link{as.lm}}}
\examples{
fit <- rxLinMod(Sepal.Length ~ Petal.Length + Species, iris)
summary(fit)

# The mean ozone of each month, at the average wind
rxLinMod(Ozone ~ F(Month) + Wind, airquality, cube = TRUE,
         cubePredictions = TRUE)$countDF
}
