\name{rxHadoopCommand}
\alias{rxHadoopCommand}
\alias{rxHadoopCopy}
\alias{rxHadoopCopyFromClient}
\alias{rxHadoopCopyFromLocal}
\alias{rxHadoopCopyToLocal}
\alias{rxHadoopFileExists}
\alias{rxHadoopListFiles}
\alias{rxHadoopMakeDir}
\alias{rxHadoopMove}
\alias{rxHadoopRemove}
\alias{rxHadoopRemoveDir}
\alias{rxHadoopVersion}
\title{Work with Files on Hadoop}
\description{
These run the commands of \command{hadoop fs} through Hadoop's own client. That is the one inside a running Spark
application, or else the program \command{hadoop}, or else the client among the jars of \env{SPARK_HOME}.
}
\usage{
rxHadoopListFiles(path = "", recursive = FALSE, print,
                  computeContext = rxGetComputeContext(), ...)
rxHadoopFileExists(path)
rxHadoopMakeDir(path, ...)
rxHadoopCopy(source, dest, ...)
rxHadoopMove(source, dest, ...)
rxHadoopRemove(path, skipTrash = FALSE, ...)
rxHadoopRemoveDir(path, skipTrash = FALSE, ...)
rxHadoopCopyFromLocal(source, dest, ...)
rxHadoopCopyToLocal(source, dest, ...)
rxHadoopCopyFromClient(source, nativeTarget = "/tmp", hdfsDest, computeContext,
                       sshUsername = NULL, sshHostname = NULL,
                       sshSwitches = NULL, sshProfileScript = NULL)
rxHadoopCommand(cmd, computeContext, sshUsername = NULL, sshHostname = NULL,
                sshSwitches = NULL, sshProfileScript = NULL, intern = FALSE)
rxHadoopVersion()
}
\arguments{
\item{path, source}{Paths or URLs. They may have patterns such as \code{*}.}
\item{dest, hdfsDest}{The target, which must be a folder for more than one source.}
\item{recursive}{Whether to list what is in the folders too.}
\item{print}{\code{FALSE} returns the paths instead of printing the listing.}
\item{skipTrash}{Whether to delete at once, where Hadoop keeps a trash folder.}
\item{cmd}{What follows \command{hadoop} in a command. No shell sees it. Commands other than \code{fs} and \code{version}
  need the program \command{hadoop}.}
\item{computeContext}{The context whose settings say where the files are.}
\item{intern}{Whether to return the lines of output instead of printing them.}
\item{sshHostname}{Any host but this machine is an error.}
\item{nativeTarget, sshUsername, sshSwitches, sshProfileScript}{They concern a remote client, and have no meaning here.}
\item{\dots}{Arguments of \code{rxHadoopCommand}.}
}
\value{
\code{TRUE}, invisibly; a command that fails is an error. \code{rxHadoopFileExists} gives a logical value for each path,
and \code{rxHadoopVersion} a string.
}
\seealso{\code{\link{RxHdfsFileSystem}}}
\examples{
\dontrun{
rxHadoopMakeDir("/share/flights")
rxHadoopCopyFromLocal("flights-*.csv", "/share/flights")
rxHadoopListFiles("/share/flights")
}
}
