# Data sources only describe data, so they stay valid when their file is rewritten, and through saveRDS().
#
# Each class has a constructor of its name, a slot for each argument of that, and methods for these generics.

check_settings <- function(source) UseMethod("check_settings")

# Returns an input (see input.R). `reading` is that of open_input().
open_source <- function(source, job, reading) UseMethod("open_source")

# Claims the place that `output` names, before any input is read. `writing` has `append`, `overwrite` and
# `compression`. The result has `sink(pick)`, which makes the sink; the `append` that applies, which is "none" where
# there is nothing to append to; and perhaps the fields that are `held` there already.
open_output <- function(output, job, writing) {
  route <- output_route(output, job, writing)
  if (is.null(route)) UseMethod("open_output") else route(output, job, writing)
}

open_output.default <- function(output, job, writing) {
  abort("unsupported", "An ", class(output), " source can be read, but not written.")
}

setClass("RxDataSource", representation(
  "VIRTUAL",
  varsToKeep = "ANY", varsToDrop = "ANY", colClasses = "ANY", colInfo = "ANY", colNames = "ANY",
  stringsAsFactors = "ANY", returnDataFrame = "ANY", rowsOrBlocksPerRead = "ANY",
  # The settings that the user chose, where a default means "detect it".
  chosen = "character",
  # Holds the state of rxOpen().
  cursor = "environment"
))

setClass("RxFileData", representation("VIRTUAL", file = "character", fileSystem = "ANY"), contains = "RxDataSource")

setClass("RxSparkData", representation("VIRTUAL", cache = "ANY"), contains = "RxDataSource")

RxDataSource <- function(class = NULL, dataSource = NULL, ...) {
  if (!is.null(dataSource) && !is_source(dataSource)) abort_argument("dataSource", "a data source", dataSource)
  if (is.null(class) && is.null(dataSource)) abort("argument", "Give `class`, `dataSource` or both.")
  if (is.null(class) || identical(class, class(dataSource)[[1]])) {
    return(with_settings(dataSource, list(...)))
  }
  constructor <- get(check_choice(class, source_classes()))
  inherited <- if (!is.null(dataSource)) intersect(setting_names(dataSource), names(formals(constructor)))
  settings <- sapply(inherited, setting, source = dataSource, simplify = FALSE)
  do.call(constructor, utils::modifyList(settings, list(...), keep.null = TRUE))
}

rxNewDataSource <- function(name, ...) get(check_choice(name, source_classes()))(...)

is_source <- function(x) isS4(x) && inherits(x, "RxDataSource")

is_file_source <- function(x) isS4(x) && inherits(x, "RxFileData")

source_classes <- function() {
  intersect(names(methods::getClass("RxDataSource")@subclasses), getNamespaceExports("rxscale"))
}

# The arguments of the source's constructor, and what any source can be told about its columns.
setting_names <- function(source) {
  # Other packages derive classes from ours.
  own_class <- Find(function(class) is.function(get0(class, topenv(), inherits = FALSE)), .class2(source))
  union(setdiff(names(formals(get(own_class))), "..."), c("colClasses", "colInfo", "stringsAsFactors"))
}

slot_for <- function(names) replace(names, names %in% c("rowsPerRead", "blocksPerRead"), "rowsOrBlocksPerRead")

setting <- function(source, name) methods::slot(source, slot_for(name))

# A copy of the source, closed, with other settings. Their names may be abbreviated, as arguments can.
with_settings <- function(source, settings, chosen = NULL) {
  known <- setting_names(source)
  given <- names(settings) %||% character(length(settings))
  names <- known[pmatch(given, known)]
  warn_unknown_arguments(given[is.na(names)])
  for (i in which(!is.na(names))) methods::slot(source, slot_for(names[i]), check = FALSE) <- settings[[i]]
  source@chosen <- union(source@chosen, chosen %||% names[!is.na(names)])
  source@cursor <- new.env(parent = emptyenv())
  check_source(source)
  if (is_database(source)) without_passwords(source) else source
}

# `frame` is that of a constructor, whose arguments become the settings. `file` may be a source to start from.
new_source <- function(class, frame, call) {
  chosen <- names(call)[-1]
  if (is_source(frame$file)) {
    return(do.call(RxDataSource, c(list(class, frame$file), mget(setdiff(chosen, "file"), frame))))
  }
  with_settings(methods::new(class), as.list(frame), chosen)
}

# Scripts assign to slots, so a source is checked again whenever it is used.
check_source <- function(source) {
  if (is_file_source(source)) {
    if (!is_string(source@file) || !nzchar(source@file)) abort_argument("file", "the path of one file", source@file)
    if (!is.null(source@fileSystem)) checked_option(source@fileSystem, "fileSystem")
  }
  check_keep_and_drop(source@varsToKeep, source@varsToDrop)
  check_flag(source@stringsAsFactors %||% FALSE, "stringsAsFactors")
  check_flag(source@returnDataFrame %||% TRUE, "returnDataFrame")
  check_settings(source)
}

check_keep_and_drop <- function(keep, drop) {
  names <- list(keep = check_names(keep, "varsToKeep"), drop = check_names(drop, "varsToDrop"))
  if (length(keep) > 0 && length(drop) > 0) abort("argument", "Give `varsToKeep` or `varsToDrop`, not both.")
  names
}

# A data frame or a source, from whatever a user may pass as data.
as_data <- function(data, name, class = NULL) {
  if (is.data.frame(data) || is_source(data)) {
    return(if (is_file_source(data)) located(data) else data)
  }
  if (is.matrix(data) && !is.character(data) || inherits(data, "rxCube")) {
    return(as.data.frame(data))
  }
  if (!is_string(data)) abort_argument(name, "a data frame, the path of a file or a data source", data)
  path <- located_path(data, usual_file_system())
  get(class %||% if (is_url(path)) class_of_url(path) else class_to_read(path))(path)
}

setMethod("show", "RxFileData", function(object) {
  cat(class(object), " Source\n", dQuote(object@file, FALSE), "\n", sep = "")
  usual <- if (methods::is(object, "RxTextData")) c("centuryCutoff", "rowsToSniff", "rowsToSkip")
  for (name in setdiff(union(object@chosen, usual), c("file", "fileSystem"))) {
    value <- setting(object, name)
    if (!is.null(value)) cat(name, ": ", if (is.numeric(value)) format(value) else brief(value), "\n", sep = "")
  }
  cat("fileSystem: ", paste0("    ", file_system_lines(rxGetFileSystem(object))), sep = "\n")
})
