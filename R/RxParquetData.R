# The sources for Parquet, ORC and Arrow IPC, which differ in little but the name of their format.

setClass("RxColumnarData", representation("VIRTUAL", writeFactorsAsIndexes = "ANY"), contains = "RxFileData")

setClass("RxParquetData", contains = c("RxColumnarData", "RxSparkData"))

setClass("RxOrcData", contains = c("RxColumnarData", "RxSparkData"))

setClass("RxArrowData", contains = "RxColumnarData")

RxParquetData <- function(file, colInfo = NULL, fileSystem = "hdfs", cache = FALSE, writeFactorsAsIndexes = FALSE,
                          varsToKeep = NULL, varsToDrop = NULL, stringsAsFactors = FALSE, colClasses = NULL,
                          rowsPerRead = 500000) {
  fileSystem <- without_hdfs(fileSystem)
  new_source("RxParquetData", environment(), match.call())
}

RxOrcData <- function(file, colInfo = NULL, fileSystem = "hdfs", cache = FALSE, writeFactorsAsIndexes = FALSE,
                      varsToKeep = NULL, varsToDrop = NULL, stringsAsFactors = FALSE, colClasses = NULL,
                      rowsPerRead = 500000) {
  fileSystem <- without_hdfs(fileSystem)
  new_source("RxOrcData", environment(), match.call())
}

RxArrowData <- function(file, colInfo = NULL, writeFactorsAsIndexes = FALSE, varsToKeep = NULL, varsToDrop = NULL,
                        stringsAsFactors = FALSE, colClasses = NULL, rowsPerRead = 500000) {
  new_source("RxArrowData", environment(), match.call())
}

# RevoScaleR allowed nothing else, so "hdfs" says nothing about where a file is. Its path or the context does.
without_hdfs <- function(file_system) if (!is_string(file_system) || tolower(file_system) != "hdfs") file_system

columnar_format <- function(source) {
  if (inherits(source, "RxParquetData")) "Parquet" else if (inherits(source, "RxOrcData")) "ORC" else "Arrow"
}

check_settings.RxColumnarData <- function(source) {
  if (inherits(source, "RxSparkData")) check_flag(source@cache, "cache")
  check_flag(source@writeFactorsAsIndexes, "writeFactorsAsIndexes")
  check_limit(source@rowsOrBlocksPerRead, name = "rowsPerRead")
}

open_source.RxColumnarData <- function(source, job, reading) {
  path <- find_file(source@file)
  format <- columnar_format(source)
  dataset <- open_dataset(job, columnar_files(path, format, reading$parts), format)
  place <- paste0("'", path, "'")
  declared <- declarations_with_factors(source, describe(job, dataset_table(job, dataset)), place, reading$shared_types)
  if (length(declared) > 0 || job$settles_types) {
    dataset <- await(job, unwrap(rs_declare_dataset(job$id, dataset, declared, job$settles_types)))
  }
  rows <- check_limit(source@rowsOrBlocksPerRead, name = "rowsPerRead") %||% usual_block_rows
  input <- new_input(job, format, dataset_table(job, dataset), path, list(block_rows = rows))
  replace(with_other_types(with_hidden_row_names(input), source, declared), "is_declared", TRUE)
}

open_dataset <- function(job, files, format) await(job, unwrap(rs_open_dataset(job$id, files, format)))

dataset_table <- function(job, dataset) unwrap(rs_dataset_table(job$id, dataset))

# The reader gives columns the declared types that are another way to read the same values. R converts the others.
with_other_types <- function(input, source, declared) {
  is_pending <- function(it) !is.null(it$width) || isTRUE(it$type != input$fields$type[it$position])
  pending <- Filter(is_pending, declared)
  if (length(pending) > 0) converted_input(input, source, pending) else input
}
