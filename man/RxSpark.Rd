\name{RxSpark}
\alias{RxSpark}
\alias{RxHadoopMR}
\alias{rxSparkConnect}
\alias{rxSparkDisconnect}
\alias{rxStopEngine}
\alias{rxGetSparklyrConnection}
\alias{RxSpark-class}
\alias{RxHadoopMR-class}
\title{Run on a Spark Cluster}
\description{
In these contexts, Spark's executors read and write the data, and this R process merges what they find. The answers are
those of one machine. \code{rxSparkConnect} starts a Spark application and sets the context. With \code{RxSpark}, the
application starts when it is first needed.

\code{RxHadoopMR} does not use MapReduce: it runs as Spark on YARN.
}
\usage{
rxSparkConnect(
  hdfsShareDir = paste("/user/RevoShare", Sys.info()[["user"]], sep = "/"),
  shareDir = paste("/var/RevoShare", Sys.info()[["user"]], sep = "/"),
  clientShareDir = NULL, sshUsername = Sys.info()[["user"]],
  sshHostname = NULL, sshSwitches = "", sshProfileScript = NULL,
  sshClientDir = "", nameNode = rxGetOption("hdfsHost"), master = "yarn",
  jobTrackerURL = NULL, port = rxGetOption("hdfsPort"), onClusterNode = NULL,
  numExecutors = rxGetOption("spark.numExecutors"),
  executorCores = rxGetOption("spark.executorCores"),
  executorMem = rxGetOption("spark.executorMem"), driverMem = "4g",
  executorOverheadMem = rxGetOption("spark.executorOverheadMem"),
  extraSparkConfig = "", sparkReduceMethod = "auto", idleTimeout = 10000,
  suppressWarning = TRUE, consoleOutput = FALSE,
  showOutputWhileWaiting = TRUE, autoCleanup = TRUE, workingDir = NULL,
  dataPath = NULL, outDataPath = NULL, fileSystem = NULL,
  packagesToLoad = NULL, resultsTimeout = 15, reset = FALSE, interop = NULL,
  tmpFSWorkDir = NULL, ..., connection = NULL)

RxSpark(object,
  hdfsShareDir = paste("/user/RevoShare", Sys.info()[["user"]], sep = "/"),
  shareDir = paste("/var/RevoShare", Sys.info()[["user"]], sep = "/"),
  clientShareDir = NULL, sshUsername = Sys.info()[["user"]],
  sshHostname = NULL, sshSwitches = "", sshProfileScript = NULL,
  sshClientDir = "", nameNode = rxGetOption("hdfsHost"), master = "yarn",
  jobTrackerURL = NULL, port = rxGetOption("hdfsPort"), onClusterNode = NULL,
  wait = TRUE, numExecutors = rxGetOption("spark.numExecutors"),
  executorCores = rxGetOption("spark.executorCores"),
  executorMem = rxGetOption("spark.executorMem"), driverMem = "4g",
  executorOverheadMem = rxGetOption("spark.executorOverheadMem"),
  extraSparkConfig = "", persistentRun = FALSE, sparkReduceMethod = "auto",
  idleTimeout = 3600, suppressWarning = TRUE, consoleOutput = FALSE,
  showOutputWhileWaiting = TRUE, autoCleanup = TRUE, workingDir = NULL,
  dataPath = NULL, outDataPath = NULL, fileSystem = NULL,
  packagesToLoad = NULL, resultsTimeout = 15, tmpFSWorkDir = NULL, ...,
  connection = NULL)

RxHadoopMR(object,
  hdfsShareDir = paste("/user/RevoShare", Sys.info()[["user"]], sep = "/"),
  shareDir = paste("/var/RevoShare", Sys.info()[["user"]], sep = "/"),
  clientShareDir = NULL, hadoopRPath = rxGetOption("unixRPath"),
  hadoopSwitches = "", revoPath = rxGetOption("unixRPath"),
  sshUsername = Sys.info()[["user"]], sshHostname = NULL, sshSwitches = "",
  sshProfileScript = NULL, sshClientDir = "", usingRunAsUserMode = FALSE,
  nameNode = rxGetOption("hdfsHost"), jobTrackerURL = NULL,
  port = rxGetOption("hdfsPort"), onClusterNode = NULL, wait = TRUE,
  consoleOutput = FALSE, showOutputWhileWaiting = TRUE, autoCleanup = TRUE,
  workingDir = NULL, dataPath = NULL, outDataPath = NULL, fileSystem = NULL,
  packagesToLoad = NULL, resultsTimeout = 15, ...)

rxSparkDisconnect(computeContext = rxGetOption("computeContext"))
rxStopEngine(computeContext, ...)
rxGetSparklyrConnection(computeContext = rxGetOption("computeContext"))
}
\arguments{
\item{object}{A context whose settings hold where none are given.}
\item{master}{Any master URL of Spark's. \code{"local"} uses all cores, and \code{"standalone"} is a master on this
  machine.}
\item{connection}{An open connection of \pkg{sparklyr}'s, to use instead of starting Spark. It is never closed.}
\item{numExecutors, executorCores, executorMem, executorOverheadMem, driverMem}{Spark's settings of those names. R and
  the engine use an executor's overhead memory. The default \code{numExecutors} leaves the number to Spark, and with a
  local master so do the other defaults for executors.}
\item{extraSparkConfig}{More of Spark's properties, as in \code{"--conf spark.yarn.queue=research"}.}
\item{hadoopSwitches}{Hadoop's properties, as in \code{"-D dfs.replication=2"}.}
\item{nameNode, port}{The default file system, if it is not the one that Hadoop is set up with.}
\item{hdfsShareDir, shareDir}{Folders for temporary rows, which all machines must reach. The first is used if it is a URL
  or Hadoop's default file system is not the local one. A local master otherwise uses \code{\link{tempdir}}.}
\item{tmpFSWorkDir}{A folder on each executor's machine for its own temporary files.}
\item{fileSystem}{The \link[=RxFileSystem]{file system} of the sources that don't name one.}
\item{dataPath, outDataPath}{Folders of this machine, as in \code{\link{RxLocalSeq}}.}
\item{workingDir}{The executors' working folder. By default it is the driver's, where they have it.}
\item{packagesToLoad}{Packages to attach on the executors.}
\item{consoleOutput}{Whether to show what code prints on the executors.}
\item{wait, autoCleanup}{With \code{wait = FALSE}, a call returns a job at once. See \code{\link{rxGetJobResults}}.}
\item{persistentRun}{\code{TRUE} makes calls wait, whatever \code{wait} is.}
\item{sshHostname, onClusterNode}{R must run on a machine from which Spark can be started. Any other host is an error,
  unless \code{onClusterNode} is \code{TRUE}.}
\item{reset}{Whether to stop the applications that this R process has started.}
\item{interop}{\code{NULL} or \code{"sparklyr"}. The connection is always one of \pkg{sparklyr}'s.}
\item{clientShareDir, sshUsername, sshSwitches, sshProfileScript, sshClientDir, jobTrackerURL, sparkReduceMethod,
  idleTimeout, suppressWarning, showOutputWhileWaiting, resultsTimeout, hadoopRPath, revoPath, usingRunAsUserMode}{They
  concern Microsoft's launcher, and have no meaning here.}
\item{computeContext}{A Spark context.}
\item{\dots}{\argUnknown}
}
\details{
This machine needs \pkg{sparklyr} and Spark, with \env{SPARK_HOME} set. Each executor's machine needs R and the same
version of this package. Spark's property \code{spark.r.command} names \command{Rscript} there, if it is not on the path.

An application lasts until \code{rxSparkDisconnect} or \code{rxStopEngine} stops it, or R ends. The first also sets the
local context.

Executors read composite sets, \file{.xdf} files, text, Parquet, ORC and \link[=RxHiveData]{Hive tables}. They run
\code{\link{rxImport}}, \code{\link{rxDataStep}}, all summaries, tables and models, \code{\link{rxHistogram}},
\code{\link{rxQuantile}}, \code{\link{rxPredict}}, \code{\link{rxExec}}, \code{\link{rxExecBy}} and
\code{\link{pemaCompute}}. A message tells when work runs on the driver instead: for data frames and databases, for
sorting, merging and splitting, and for code that needs all rows in one process.
}
\value{A compute context. \code{rxGetSparklyrConnection} gives its connection.}
\seealso{\code{\link{rxSetComputeContext}}, \code{\link{rxHadoopCommand}}, \code{\link{rxGetNodeInfo}}}
\examples{
RxSpark(master = "local[2]")

\dontrun{
rxSparkConnect(master = "yarn", numExecutors = 20)
flights <- rxImport("hdfs:///data/flights", "hdfs:///data/flightsXdf",
                    stringsAsFactors = TRUE)
rxLinMod(ArrDelay ~ DayOfWeek, flights)
rxSparkDisconnect()
}
}
