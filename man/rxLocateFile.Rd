\name{rxLocateFile}
\alias{rxLocateFile}
\alias{rxFindFileInPath}
\title{Find a File}
\description{
Looks for a file or a folder in the working directory, and then in other folders.
}
\usage{
rxLocateFile(file, pathsToSearch = NULL, fileSystem = NULL,
             isOutFile = FALSE, defaultExt = ".xdf", verbose = 0)

rxFindFileInPath(path, fileName)
}
\arguments{
\item{file}{A path, or a data source that has one. An absolute path is only checked.}
\item{pathsToSearch}{The folders to look in, in order. By default, those of an option.}
\item{fileSystem}{\code{NULL}, or see \code{\link{RxFileSystem}}.}
\item{isOutFile}{Whether that option is \code{outDataPath}, and not \code{dataPath}.}
\item{defaultExt}{The extension to try first if \code{file} has none.}
\item{verbose}{If above 0, a message lists the paths that are tried.}
\item{path}{Folders, as a vector or as one string like that of \env{PATH}; or a compute context, for its
  \code{dataPath}.}
\item{fileName}{The name to look for in those folders alone.}
}
\value{
\code{rxLocateFile} gives the absolute path of the first match, and an error if there is none. \code{rxFindFileInPath}
gives the first folder that has the file, or \code{NULL}.
}
\seealso{\code{\link{rxOptions}}}
\examples{
file <- rxDataStep(cars, tempfile(fileext = ".xdf"))@file
rxLocateFile(sub("[.]xdf$", "", basename(file)), pathsToSearch = tempdir())

unlink(file)
}
