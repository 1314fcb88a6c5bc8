setClass("RxXdfData", contains = "RxFileData", representation(
  createCompositeSet = "ANY", createPartitionSet = "ANY", blocksPerCompositeFile = "ANY"
))

RxXdfData <- function(file, varsToKeep = NULL, varsToDrop = NULL, returnDataFrame = TRUE, stringsAsFactors = FALSE,
                      blocksPerRead = rxGetOption("blocksPerRead"), fileSystem = NULL, createCompositeSet = NULL,
                      createPartitionSet = NULL, blocksPerCompositeFile = 3) {
  new_source("RxXdfData", environment(), match.call())
}

check_settings.RxXdfData <- function(source) {
  check_limit(source@rowsOrBlocksPerRead, name = "blocksPerRead")
  check_flag(source@createCompositeSet %||% FALSE, "createCompositeSet")
  check_count(source@blocksPerCompositeFile, name = "blocksPerCompositeFile")
  if (check_flag(source@createPartitionSet %||% FALSE, "createPartitionSet")) {
    abort(
      "unsupported", "`createPartitionSet` is only for the output of rxPartition(), which rxscale does not have. ",
      "rxSplit() writes a file for each group."
    )
  }
}

open_source.RxXdfData <- function(source, job, reading) {
  input <- with_hidden_row_names(stored_input(job, find_file(source@file, "xdf")))
  input$blocking <- list(blocks_merged = check_limit(source@rowsOrBlocksPerRead, name = "blocksPerRead") %||% 1)
  input
}

open_output.RxXdfData <- function(output, job, writing) {
  path <- output@file
  is_set <- writes_composite_set(output)
  target <- if (is_set) lock_composite_set(job, output) else lock_file(job, path)
  append <- if (file.exists(if (is_set) manifest_path(path) else path)) writing$append else "none"
  is_vacant <- is_set && length(list.files(path, recursive = TRUE)) == 0
  if (append == "none" && !is_vacant) check_overwrite(path, writing$overwrite)
  if (is_original_xdf(path)) target <- lock_draft(job, path, append, writing$compression)
  held <- if (append != "none") stored_input(job, path)$fields
  overwrite <- writing$overwrite
  list(target = target, append = append, held = held, sink = function(pick) {
    store_sink(job, target, pick, append, writing$compression, function(names) {
      if (append == "cols") check_new_columns(names, held$name, path, overwrite)
      union(held$name, names)
    })
  })
}

stored_input <- function(job, path) {
  if (dir.exists(path)) {
    return(composite_input(job, path))
  }
  if (is_original_xdf(path)) {
    return(original_input(job, path))
  }
  new_input(job, "xdf", unwrap(rs_open_store(job$id, path_bytes(path))), path, list(blocks_merged = 1))
}

# The number of `blocks`, the `compression` level, and the `moments` of each column.
store_facts <- function(input) input$manifest %||% unwrap(rs_store_facts(input$job$id, input$table))
