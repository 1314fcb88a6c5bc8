\name{rxRngNewStream}
\alias{rxRngNewStream}
\alias{rxRngGetStream}
\alias{rxRngSetStream}
\alias{rxRngDelStream}
\title{Independent Streams of Random Numbers}
\description{
Switches R's random numbers to one of many streams that don't overlap, and saves or restores the generator's state.
\code{\link{rxExec}} gives each task such a stream by itself.
}
\usage{
rxRngNewStream(kind = "MT2203", subStream = 0, seed = NULL, normalKind = NULL)

rxRngGetStream()

rxRngSetStream(streamState)

rxRngDelStream(kind = "default", normalKind = "default")
}
\arguments{
\item{kind}{For \code{rxRngNewStream}, one of RevoScaleR's generators. All of them stand for R's \code{"L'Ecuyer-CMRG"},
  so a seed gives other numbers than it did there; \code{"SOBOL"} is refused. For \code{rxRngDelStream}, the
  \code{\link{RNGkind}} to go back to.}
\item{subStream}{The number of the stream, from 0 to 6023.}
\item{seed}{A number. By default one is drawn.}
\item{normalKind}{For \code{rxRngNewStream}, \code{"BOXMULLER"}, \code{"BOXMULLER2"}, \code{"ICDF"}, or \code{NULL} for no
  change. For \code{rxRngDelStream}, the \code{normal.kind} of \code{RNGkind}.}
\item{streamState}{A result of \code{rxRngGetStream}.}
}
\value{
\code{rxRngNewStream} returns the two kinds that were in use, invisibly. The others return the state that they found.
}
\examples{
before <- rxRngNewStream(subStream = 3, seed = 17)
state <- rxRngGetStream()
runif(2)
rxRngSetStream(state)
runif(2)
rxRngDelStream(before[1], before[2])
}
