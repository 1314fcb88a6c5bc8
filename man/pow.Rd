\name{pow}
\alias{pow}
\title{Powers in Formulas}
\description{
The same as \code{x^exponent}. In a formula, where \code{^} crosses terms, it saves writing \code{I()}.
}
\usage{
pow(x, exponent)
}
\arguments{
\item{x, exponent}{Numbers.}
}
\value{The powers.}
\examples{
coef(rxLinMod(dist ~ pow(speed, 2), cars))
}
