\name{rxPairwiseCrossTab}
\alias{rxPairwiseCrossTab}
\alias{print.rxPairwiseCrossTabList}
\alias{print.rxPairwiseCrossTabTable}
\title{Compare the Levels of a Table in Pairs}
\description{
Cuts a table of counts into two-by-two tables, and tests each. Further factors give a result for each of their levels.
}
\usage{
rxPairwiseCrossTab(x, pooled = TRUE, FUN = rxRiskRatio, ...)

\method{print}{rxPairwiseCrossTabList}(x, ...)

\method{print}{rxPairwiseCrossTabTable}(x, digits = 3, scientific = FALSE,
      p.value.digits = 3, ...)
}
\arguments{
\item{x}{A table of counts, or such a result of \code{\link{rxCrossTabs}} or \code{\link{rxCube}}. For \code{print}, a
  result of this function.}
\item{pooled}{Whether each level is compared with all others together, and not with each in turn.}
\item{FUN}{A function of a two-by-two table that returns an \code{"htest"}. For \sQuote{b vs a}, that table has \code{a}
  first.}
\item{digits, p.value.digits}{The significant digits of the figures, and of the p-values.}
\item{scientific}{Whether the figures are written with exponents.}
\item{\dots}{Passed to \code{FUN}, or to the printing of a data frame.}
}
\value{
A list of data frames, one for each two-way table. A row has the rows and the columns that are compared, and the figures
of the test. The p-values are not adjusted for their number: see \code{\link{p.adjust}}. RevoScaleR's manual does not
give the layout of its result, which may differ.
}
\seealso{\code{\link{rxRiskRatio}}, \code{\link{rxChiSquaredTest}}}
\examples{
counts <- rxCrossTabs(Freq ~ Class:Survived:Sex, as.data.frame(Titanic))
rxPairwiseCrossTab(counts)
}
