\name{rxMakeRNodeNames}
\alias{rxMakeRNodeNames}
\title{Names of Computers as Names in R}
\description{
Drops white space and the domain, changes hyphens to underscores, and writes the rest in capitals.
}
\usage{
rxMakeRNodeNames(nodeNames)
}
\arguments{
\item{nodeNames}{Host names.}
}
\value{A character vector.}
\examples{
rxMakeRNodeNames(c("head-node", "worker1.example.org"))
}
