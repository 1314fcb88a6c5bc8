# File systems say where the path of a source is: on this machine, or on one of Hadoop's.

RxNativeFileSystem <- function() {
  structure(list(fileSystemType = "native"), class = c("RxNativeFileSystem", "RxFileSystem"))
}

RxHdfsFileSystem <- function(object, hostName = rxGetOption("hdfsHost"), port = rxGetOption("hdfsPort"),
                             useWebHdfs = FALSE, oAuthParameters = NULL, verbose = FALSE) {
  if (!is.null(oAuthParameters)) abort("unsupported", "Give OAuth settings to Hadoop itself, in core-site.xml.")
  settings <- list(
    fileSystemType = "hdfs", hostName = check_string(hostName), port = as.numeric(checked_option(port, "hdfsPort")),
    useWebHdfs = check_flag(useWebHdfs)
  )
  if (!missing(object)) {
    if (!inherits(object, "RxHdfsFileSystem")) abort_argument("object", "the result of `RxHdfsFileSystem()`", object)
    inherited <- setdiff(names(settings), names(match.call()))
    settings[inherited] <- unclass(object)[inherited]
  }
  structure(settings, class = c("RxHdfsFileSystem", "RxFileSystem"))
}

RxFileSystem <- function(fileSystem, ...) {
  system <- as_file_system(fileSystem)
  if (is_native(system)) warn_unknown_arguments(dots_names(...)) else system <- RxHdfsFileSystem(system, ...)
  system
}

as_file_system <- function(system) {
  if (inherits(system, "RxFileSystem")) {
    return(system)
  }
  switch(if (is_string(system)) tolower(system) else "",
    native = , rxnativefilesystem = RxNativeFileSystem(),
    hdfs = , rxhdfsfilesystem = RxHdfsFileSystem(),
    abort_argument("fileSystem", "a file system, \"native\" or \"hdfs\"", system)
  )
}

is_native <- function(system) system$fileSystemType == "native"

file_system_lines <- function(system) {
  shown <- unclass(system)[intersect(c("fileSystemType", "hostName", "port"), names(system))]
  paste0(names(shown), ": ", shown)
}

print.RxFileSystem <- function(x, ...) {
  writeLines(file_system_lines(x))
  invisible(x)
}

print.RxHdfsFileSystem <- print.RxFileSystem

rxSetFileSystem <- function(fileSystem, ...) {
  previous <- rxGetFileSystem()
  rxOptions(fileSystem = RxFileSystem(fileSystem, ...))
  invisible(previous)
}

rxGetFileSystem <- function(x = NULL) {
  if (!is.null(x) && !is_source(x) && !inherits(x, "RxFileSystem")) {
    abort_argument("x", "a data source or a file system", x)
  }
  own <- if (is_file_source(x)) x@fileSystem else if (!is_source(x)) x
  invisible(as_file_system(own %||% usual_file_system(x)))
}

# RevoScaleR kept Parquet and ORC on Hadoop's file system only, so that is where they are in a Spark context.
usual_file_system <- function(source = NULL) {
  context <- current_context()
  if (!is_spark_context(context)) {
    return(option_values$fileSystem)
  }
  context@fileSystem %||% if (inherits(source, "RxSparkData")) "hdfs" else option_values$fileSystem
}

is_on_hadoop <- function(source) !is_native(rxGetFileSystem(source))

# The source with the URL of its file, or with a path that the engine can open.
located <- function(source) {
  if (is_string(source@file)) {
    if (startsWith(source@file, "file:/")) source@fileSystem <- RxNativeFileSystem()
    source@file <- located_path(source@file, source@fileSystem %||% usual_file_system(source))
  }
  source
}

located_path <- function(path, system) {
  if (is_url(path)) {
    return(hadoop_path(path))
  }
  system <- as_file_system(system)
  if (is_native(system)) {
    return(path)
  }
  root <- named_file_system(system$hostName, system$port)
  if (system$useWebHdfs && !is.null(root)) root <- sub("^hdfs:", "webhdfs:", root)
  context <- current_context()
  hadoop_path(path, root %||% default_file_system(if (is_spark_context(context)) cluster_of(context)))
}
