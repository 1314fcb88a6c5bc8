\name{RxFileSystem}
\alias{RxFileSystem}
\alias{RxNativeFileSystem}
\alias{RxHdfsFileSystem}
\alias{rxSetFileSystem}
\alias{rxGetFileSystem}
\alias{print.RxFileSystem}
\alias{print.RxHdfsFileSystem}
\title{File Systems}
\description{
Say where the path of a source is: on this machine, or on a file system of Hadoop's. A path that is a URL, such as
\file{hdfs://...} or \file{s3a://...}, needs neither.
}
\usage{
RxNativeFileSystem()

RxHdfsFileSystem(object, hostName = rxGetOption("hdfsHost"),
                 port = rxGetOption("hdfsPort"), useWebHdfs = FALSE,
                 oAuthParameters = NULL, verbose = FALSE)

RxFileSystem(fileSystem, ...)

rxSetFileSystem(fileSystem, ...)

rxGetFileSystem(x = NULL)

\method{print}{RxFileSystem}(x, ...)
}
\arguments{
\item{object}{A file system of Hadoop's, whose settings hold where none are given.}
\item{hostName, port}{The name node, or the URL of any file system. \code{"default"} is the one that Hadoop is set up with.}
\item{useWebHdfs}{Whether a named host is reached through \file{webhdfs://}.}
\item{oAuthParameters}{Must be \code{NULL}. Hadoop takes these from its own settings.}
\item{verbose}{Has no meaning here.}
\item{fileSystem}{\code{"native"}, \code{"hdfs"}, the name of a class, or a file system object.}
\item{x}{A file system object. For \code{rxGetFileSystem}, also a data source or \code{NULL}.}
\item{...}{Arguments for \code{RxHdfsFileSystem}.}
}
\details{
Files on Hadoop are copied to and from this machine by Hadoop's client (see \code{\link{rxHadoopCommand}}), or in a
\link[=RxSpark]{Spark context} to and from the executors. An \file{.xdf} output there is a composite set.
}
\value{
An object that extends \code{RxFileSystem}, which is a list with the element
\code{fileSystemType}.

\code{rxSetFileSystem} sets the option \code{fileSystem}, and returns the earlier file system. \code{rxGetFileSystem}
returns that of \code{x}, or else that of the Spark context or the option. Both do so invisibly.
}
\examples{
previous <- rxSetFileSystem(RxNativeFileSystem())
print(rxGetFileSystem())
rxSetFileSystem(previous)
}
