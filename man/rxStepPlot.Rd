\name{rxStepPlot}
\alias{rxStepPlot}
\title{Plot the Coefficients of a Stepwise Selection}
\description{
Draws a line for each coefficient across the steps. Its name is in the right margin.
}
\usage{
rxStepPlot(x, plotStepBreaks = TRUE, omitZeroCoefs = TRUE,
           eps = .Machine$double.eps, main = deparse(substitute(x)),
           xlab = "Step", ylab = "Stepwise Coefficients", type = "b",
           pch = "*", ...)
}
\arguments{
\item{x}{A model fitted with \code{\link{rxStepControl}(keepStepCoefs = TRUE)}.}
\item{plotStepBreaks}{Whether to draw a vertical line at each step.}
\item{omitZeroCoefs}{Whether to leave out the coefficients that are zero or dropped at every step.}
\item{eps}{Absolute values that add up to less than this count as zero.}
\item{main, xlab, ylab, type, pch, \dots}{Passed to \code{\link{matplot}}.}
}
\value{The rows of \code{x$stepCoefs} that were drawn, invisibly.}
\examples{
control <- rxStepControl(scope = ~ wt + hp + qsec + am, keepStepCoefs = TRUE)
rxStepPlot(rxLinMod(mpg ~ 1, mtcars, variableSelection = control), main = "mpg")
}
