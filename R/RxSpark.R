# The compute contexts that run on Spark.

RxHadoopMR <- function(object, hdfsShareDir = paste("/user/RevoShare", Sys.info()[["user"]], sep = "/"),
                       shareDir = paste("/var/RevoShare", Sys.info()[["user"]], sep = "/"), clientShareDir = NULL,
                       hadoopRPath = rxGetOption("unixRPath"), hadoopSwitches = "", revoPath = rxGetOption("unixRPath"),
                       sshUsername = Sys.info()[["user"]], sshHostname = NULL, sshSwitches = "",
                       sshProfileScript = NULL, sshClientDir = "", usingRunAsUserMode = FALSE,
                       nameNode = rxGetOption("hdfsHost"), jobTrackerURL = NULL, port = rxGetOption("hdfsPort"),
                       onClusterNode = NULL, wait = TRUE, consoleOutput = FALSE, showOutputWhileWaiting = TRUE,
                       autoCleanup = TRUE, workingDir = NULL, dataPath = NULL, outDataPath = NULL, fileSystem = NULL,
                       packagesToLoad = NULL, resultsTimeout = 15, ...) {
  warn_unknown_arguments(dots_names(...))
  checked_spark_context(new_compute_context("RxHadoopMR", environment(), match.call()))
}

RxSpark <- function(object, hdfsShareDir = paste("/user/RevoShare", Sys.info()[["user"]], sep = "/"),
                    shareDir = paste("/var/RevoShare", Sys.info()[["user"]], sep = "/"), clientShareDir = NULL,
                    sshUsername = Sys.info()[["user"]], sshHostname = NULL, sshSwitches = "", sshProfileScript = NULL,
                    sshClientDir = "", nameNode = rxGetOption("hdfsHost"), master = "yarn", jobTrackerURL = NULL,
                    port = rxGetOption("hdfsPort"), onClusterNode = NULL, wait = TRUE,
                    numExecutors = rxGetOption("spark.numExecutors"),
                    executorCores = rxGetOption("spark.executorCores"), executorMem = rxGetOption("spark.executorMem"),
                    driverMem = "4g", executorOverheadMem = rxGetOption("spark.executorOverheadMem"),
                    extraSparkConfig = "", persistentRun = FALSE, sparkReduceMethod = "auto", idleTimeout = 3600,
                    suppressWarning = TRUE, consoleOutput = FALSE, showOutputWhileWaiting = TRUE, autoCleanup = TRUE,
                    workingDir = NULL, dataPath = NULL, outDataPath = NULL, fileSystem = NULL, packagesToLoad = NULL,
                    resultsTimeout = 15, tmpFSWorkDir = NULL, ..., connection = NULL) {
  warn_unknown_arguments(dots_names(...))
  checked_spark_context(new_compute_context("RxSpark", environment(), match.call()))
}

setClass("RxHadoopMR", contains = "RxComputeContext", prototype = list(description = "HadoopMR"), slots = local({
  own <- setdiff(names(formals(RxHadoopMR)), c("object", "...", methods::slotNames("RxComputeContext")))
  stats::setNames(rep("ANY", length(own)), own)
}))

setClass("RxSpark", contains = "RxHadoopMR", prototype = list(description = "Spark"), slots = local({
  own <- setdiff(names(formals(RxSpark)), c("object", "...", methods::slotNames("RxHadoopMR")))
  stats::setNames(rep("ANY", length(own)), own)
}))

is_spark_context <- function(context) inherits(context, "RxHadoopMR")

checked_spark_context <- function(context) {
  for (name in c("hdfsShareDir", "shareDir", "nameNode")) check_string(methods::slot(context, name), name)
  for (name in c("wait", "consoleOutput", "autoCleanup")) check_flag(methods::slot(context, name), name)
  package_names(context@packagesToLoad, "packagesToLoad")
  if (!is.null(context@fileSystem)) context@fileSystem <- as_file_system(context@fileSystem)
  connection <- context_setting(context, "connection")
  if (!is.null(connection) && !inherits(connection, "spark_connection")) {
    abort_argument("connection", "a connection of sparklyr's", class(connection))
  }
  spark_properties(context)
  context
}

rxSparkConnect <- function(hdfsShareDir = paste("/user/RevoShare", Sys.info()[["user"]], sep = "/"),
                           shareDir = paste("/var/RevoShare", Sys.info()[["user"]], sep = "/"), clientShareDir = NULL,
                           sshUsername = Sys.info()[["user"]], sshHostname = NULL, sshSwitches = "",
                           sshProfileScript = NULL, sshClientDir = "", nameNode = rxGetOption("hdfsHost"),
                           master = "yarn", jobTrackerURL = NULL, port = rxGetOption("hdfsPort"), onClusterNode = NULL,
                           numExecutors = rxGetOption("spark.numExecutors"),
                           executorCores = rxGetOption("spark.executorCores"),
                           executorMem = rxGetOption("spark.executorMem"), driverMem = "4g",
                           executorOverheadMem = rxGetOption("spark.executorOverheadMem"), extraSparkConfig = "",
                           sparkReduceMethod = "auto", idleTimeout = 10000, suppressWarning = TRUE,
                           consoleOutput = FALSE, showOutputWhileWaiting = TRUE, autoCleanup = TRUE, workingDir = NULL,
                           dataPath = NULL, outDataPath = NULL, fileSystem = NULL, packagesToLoad = NULL,
                           resultsTimeout = 15, reset = FALSE, interop = NULL, tmpFSWorkDir = NULL, ...,
                           connection = NULL) {
  warn_unknown_arguments(dots_names(...))
  if (!is.null(interop)) check_choice(interop, "sparklyr")
  settings <- mget(setdiff(names(formals()), c("reset", "interop", "...")))
  context <- do.call(RxSpark, c(settings, persistentRun = TRUE))
  if (check_flag(reset)) stop_clusters()
  cluster_of(context)
  rxSetComputeContext(context)
  context
}

rxSparkDisconnect <- function(computeContext = rxGetOption("computeContext")) {
  rxStopEngine(computeContext)
  if (is_spark_context(rxGetComputeContext())) rxSetComputeContext("local")
  invisible()
}

rxStopEngine <- function(computeContext, ...) {
  stop_clusters(cluster_key(spark_context_in(computeContext)))
}

rxGetSparklyrConnection <- function(computeContext = rxGetOption("computeContext")) {
  cluster_of(spark_context_in(computeContext))$connection
}

spark_context_in <- function(context, what = "This function") {
  context <- as_compute_context(context)
  if (!is_spark_context(context)) abort("argument", what, " needs a Spark context. Call `rxSparkConnect()` first.")
  context
}
