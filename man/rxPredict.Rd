\name{rxPredict}
\alias{rxPredict}
\alias{rxPredict.default}
\title{Score Data with a Model}
\description{
Computes a model's predictions for each row of some data, in memory that does not grow with the rows. The default method
is for linear, logistic and generalized linear models. Other models have methods on their own pages.
}
\usage{
rxPredict(modelObject, data = NULL, ...)

\method{rxPredict}{default}(modelObject, data = NULL, outData = NULL,
          computeStdErrors = FALSE, interval = "none", confLevel = 0.95,
          computeResiduals = FALSE, type = c("response", "link"),
          writeModelVars = FALSE, extraVarsToWrite = NULL,
          removeMissings = FALSE, append = c("none", "rows"),
          overwrite = FALSE, checkFactorLevels = TRUE, predVarNames = NULL,
          residVarNames = NULL, intervalVarNames = NULL,
          stdErrorsVarNames = NULL, predNames = NULL,
          blocksPerRead = rxGetOption("blocksPerRead"),
          reportProgress = rxGetOption("reportProgress"), verbose = 0,
          xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...)
}
\arguments{
\item{modelObject}{A model with one response.}
\item{data}{\argData It needs no response, unless for residuals.}
\item{outData}{Where the predictions go: a data frame, the path of a file, a data source, or \code{NULL}. See below.}
\item{computeStdErrors}{Whether to add \code{y_StdErr}, the standard error of each prediction. A model of more than 100
  coefficients needs \code{covCoef = TRUE} for this and for intervals.}
\item{interval}{\code{"confidence"} adds \code{y_Lower} and \code{y_Upper} for the mean. For a linear model,
  \code{"prediction"} adds them for a new observation of weight 1.}
\item{confLevel}{The confidence level of the intervals.}
\item{computeResiduals}{Whether to add \code{y_Resid}, the response less its predicted mean. Where the response is
  missing, all results then are.}
\item{type}{Whether predictions, errors and intervals are on the scale of the response or of the linear predictor.}
\item{writeModelVars}{\argWriteModelVars}
\item{extraVarsToWrite}{\argExtraVarsToWrite}
\item{removeMissings}{\argScoreRemoveMissings}
\item{append}{\argScoreAppend}
\item{overwrite}{\argScoreOverwrite}
\item{checkFactorLevels}{\argCheckFactorLevels}
\item{predVarNames, residVarNames, intervalVarNames, stdErrorsVarNames}{Other names for the columns. The predictions are
  \code{y_Pred} by default, after the response.}
\item{predNames}{An older way to name the predictions, and perhaps the residuals.}
\item{blocksPerRead}{\argBlocksPerRead}
\item{reportProgress}{\argReportProgress}
\item{verbose}{Has no effect.}
\item{xdfCompressionLevel}{\argXdfCompressionLevel}
\item{\dots}{The arguments of a method. Others are ignored, with a warning.}
}
\section{Where predictions go}{
\tabular{ll}{
\code{outData} \tab \cr
\code{NULL} \tab An \file{.xdf} file gains the columns itself. Other data gives a data frame of them. \cr
A data frame \tab A copy of it with the new columns is returned. \cr
A new file or table \tab It gets the new columns. \cr
An \file{.xdf} file that exists \tab It gains the columns, so several models can score into one file. If it has another
  number of rows, it is replaced with \code{overwrite = TRUE}, and else that is an error.
}
}
\section{New data}{
The model's transforms are computed again, but not its \code{rowSelection}. A figure of a whole column keeps its value
from the training data: a mean or a quantile, and those within \code{scale()}, \code{cut()} and \code{factor()}. The
variables and functions that the transforms name are kept in the model. A transform that depends on other rows in any
other way, such as \code{rank()}, would mean something else in new data, so such a model scores only its training data:
make the column with \code{\link{rxDataStep}} and fit the model to that. A \code{transformFunc} runs as it is
written, with \code{.rxIsPrediction} set to \code{TRUE}.

Where the breaks of \code{cut()} come from the data, a value beyond the training range counts as its nearest end.

Levels are matched by label, whether the new column is a factor, text or numbers. A row gets a missing prediction if it
has a missing value. It also does, with a warning, if it has an infinite value, a value beyond the range that \code{F()}
found, or a level for which the training data had no rows.
}
\value{A data frame, or invisibly the data source that was written.}
\seealso{\code{\link{rxLinMod}}, \code{\link{rxGlm}}, \code{\link{rxKmeans}}, \code{\link{rxNaiveBayes}}}
\examples{
fit <- rxLinMod(mpg ~ heavier + hp, mtcars,
                transforms = list(heavier = wt - mean(wt)))
rxPredict(fit, data.frame(wt = 2:4, hp = 110), interval = "confidence")

cars <- rxImport(mtcars, tempfile(fileext = ".xdf"))
rxPredict(fit, cars, computeResiduals = TRUE)
head(cars, 3)
}
