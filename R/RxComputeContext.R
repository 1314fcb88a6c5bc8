# Compute contexts say where work runs. The local ones differ only in how rxExec() runs its tasks.

setClass("RxComputeContext", representation(
  "VIRTUAL",
  description = "character", dataPath = "ANY", outDataPath = "ANY"
))
setClass("RxLocalSeq", contains = "RxComputeContext", prototype = list(description = "local"))
setClass("RxLocalParallel", contains = "RxComputeContext", prototype = list(description = "LocalParallel"))
setClass("RxForeachDoPar", contains = "RxComputeContext", prototype = list(description = "ForeachDoPar"))
setClass("RxInDatabase", contains = "RxComputeContext", representation(
  "VIRTUAL",
  connectionString = "ANY", shareDir = "ANY", wait = "ANY", consoleOutput = "ANY", autoCleanup = "ANY",
  packagesToLoad = "ANY"
))
setClass("RxInSqlServer", contains = "RxInDatabase", prototype = list(description = "SQL Server"), representation(
  numTasks = "ANY", executionTimeoutSeconds = "ANY", server = "ANY", databaseName = "ANY", user = "ANY",
  password = "ANY"
))
setClass("RxInTeradata", contains = "RxInDatabase", prototype = list(description = "Teradata"), representation(
  remoteShareDir = "ANY", revoPath = "ANY", controlDB = "ANY"
))

RxLocalSeq <- function(object, dataPath = NULL, outDataPath = NULL) {
  new_compute_context("RxLocalSeq", environment(), match.call())
}

RxLocalParallel <- function(object, dataPath = NULL, outDataPath = NULL) {
  new_compute_context("RxLocalParallel", environment(), match.call())
}

RxForeachDoPar <- function(object, dataPath = NULL, outDataPath = NULL) {
  new_compute_context("RxForeachDoPar", environment(), match.call())
}

RxInSqlServer <- function(object, connectionString = "", numTasks = rxGetOption("numTasks"), autoCleanup = TRUE,
                          consoleOutput = FALSE, executionTimeoutSeconds = 0, wait = TRUE, packagesToLoad = NULL,
                          shareDir = NULL, server = NULL, databaseName = NULL, user = NULL, password = NULL, ...) {
  warn_unknown_arguments(dots_names(...))
  new_compute_context("RxInSqlServer", environment(), match.call())
}

RxInTeradata <- function(object, remoteShareDir = "/tmp", connectionString = "", shareDir = "/tmp", revoPath = NULL,
                         controlDB = "revoAnalytics_Zqht2", wait = TRUE, consoleOutput = FALSE, autoCleanup = TRUE,
                         packagesToLoad = NULL, ...) {
  warn_unknown_arguments(dots_names(...))
  new_compute_context("RxInTeradata", environment(), match.call())
}

is_compute_context <- function(x) isS4(x) && inherits(x, "RxComputeContext")

# `frame` is that of a constructor. Its `object` may be a context, whose settings hold unless others are given.
new_compute_context <- function(class, frame, call) {
  context <- methods::new(class)
  settings <- mget(intersect(methods::slotNames(class), names(frame)), frame)
  if ("object" %in% names(call)) {
    if (!is_compute_context(frame$object)) abort("argument", "`object` must be a compute context. Name the others.")
    inherited <- setdiff(intersect(names(settings), methods::slotNames(frame$object)), names(call))
    settings[inherited] <- lapply(inherited, methods::slot, object = frame$object)
  }
  for (name in names(settings)) methods::slot(context, name, check = FALSE) <- settings[[name]]
  for (name in names(drop_null(settings[c("dataPath", "outDataPath")]))) check_folders(settings[[name]], name)
  if (is_string(settings$connectionString)) context@connectionString <- with_stand_ins(settings$connectionString)
  if (is_string(settings$password)) context@password <- stand_in_for(settings$password)
  context
}

context_classes <- c(
  local = "RxLocalSeq", localseq = "RxLocalSeq", localpar = "RxLocalParallel", dopar = "RxForeachDoPar",
  sqlserver = "RxInSqlServer", teradata = "RxInTeradata", spark = "RxSpark", hadoopmr = "RxHadoopMR"
)

as_compute_context <- function(context, ...) {
  if (is_compute_context(context)) {
    return(if (...length() == 0) context else get(class(context))(context, ...))
  }
  names <- c(names(context_classes), context_classes)
  class <- if (is_string(context)) rep(context_classes, 2)[match(tolower(context), tolower(names))] else NA
  if (is.na(class)) abort_argument("computeContext", "a compute context, or a name such as \"local\"", context)
  get(class)(...)
}

RxComputeContext <- function(computeContext, ...) as_compute_context(computeContext, ...)

rxSetComputeContext <- function(computeContext, ...) {
  previous <- rxGetComputeContext()
  rxOptions(computeContext = as_compute_context(computeContext, ...))
  invisible(previous)
}

rxGetComputeContext <- function() rxGetOption("computeContext")

# The first step of a function that can run on a cluster, whose frame is `frame`. If the context does not wait, that
# function returns from here, with a job that makes the call again.
enter_context <- function(frame, context = frame$computeContext) {
  context <- as_compute_context(context %||% rxGetComputeContext())
  if (does_not_wait(context) && is.null(entered_call())) {
    do.call(return, list(submitted_call(context, frame)), envir = frame)
  }
  use_context(frame, context)
}

# The jobs of the call then use the context, and the functions that it calls wait for theirs. Jobs outside such a call
# run on this machine.
use_context <- function(frame, context = rxGetComputeContext()) {
  frame$.rxEntered <- list(context = context, is_nested = !is.null(entered_call()))
}

# What use_context() noted in the innermost running call, or NULL.
entered_call <- function() {
  for (frame in rev(sys.frames())) {
    if (!is.null(entered <- frame$.rxEntered)) {
      return(entered)
    }
  }
}

current_context <- function() entered_call()$context %||% option_values$computeContext

# The folders of `dataPath` or `outDataPath`: the context's, if it has any.
search_folders <- function(name) {
  context <- option_values$computeContext
  (if (!is.null(context)) methods::slot(context, name)) %||% rxGetOption(name)
}

setMethod("show", "RxComputeContext", function(object) {
  cat(class(object), "Compute Context\n")
  if (inherits(object, "RxInDatabase")) cat("Data streams from the server, and the work is done on this machine.\n")
  if (is_spark_context(object)) {
    cat("master: ", context_setting(object, "connection")$master %||% spark_master(object), "\n", sep = "")
  }
  for (name in c("dataPath", "outDataPath")) {
    if (!is.null(folders <- methods::slot(object, name))) cat(name, ": ", toString(folders), "\n", sep = "")
  }
})
