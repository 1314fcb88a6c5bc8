rxCompressXdf <- function(inFile, outFile = NULL, xdfCompressionLevel = 1, overwrite = FALSE,
                          reportProgress = rxGetOption("reportProgress")) {
  inputs <- files_to_compress(inFile)
  outputs <- compressed_outputs(outFile, inputs)
  overwrite <- check_flag(overwrite)
  # Refusing now leaves no job half done.
  for (i in seq_along(inputs)) {
    check_overwrite(outputs[[i]]@file, overwrite || is_same_file(inputs[i], outputs[[i]]@file))
  }
  use_context(environment())
  results <- Map(function(input, output) {
    rxDataStep(
      RxXdfData(input, blocksPerRead = 1), full_path(output@file),
      overwrite = TRUE, blocksPerRead = 1, reportProgress = reportProgress, xdfCompressionLevel = xdfCompressionLevel
    )
  }, inputs, outputs, USE.NAMES = FALSE)
  invisible(if (length(results) == 1) results[[1]] else results)
}

files_to_compress <- function(files) {
  paths <- xdf_paths(files, "inFile")
  if (is_plain_folder(paths)) paths <- list.files(paths, "[.]xdf$", full.names = TRUE, ignore.case = TRUE)
  if (length(paths) == 0) abort("file", "`inFile` names no .xdf files.")
  vapply(paths, find_file, "", "xdf", USE.NAMES = FALSE)
}

compressed_outputs <- function(files, inputs) {
  paths <- if (is.null(files)) full_path(inputs) else xdf_paths(files, "outFile")
  if (is_plain_folder(paths)) paths <- file.path(paths, basename(inputs))
  outputs <- lapply(paths, as_output, "outFile")
  targets <- vapply(outputs, function(output) output@file, "")
  targets <- full_path(file.path(full_path(dirname(targets)), basename(targets)))
  if (length(targets) != length(inputs) || anyDuplicated(targets)) {
    abort("argument", "`outFile` must be a folder, or a different file for each of the ", length(inputs), " inputs.")
  }
  lost <- targets[targets %in% full_path(inputs) & targets != full_path(inputs)]
  if (length(lost) > 0) abort("argument", "'", lost[1], "' is one of `inFile`, and would be replaced by another.")
  outputs
}

is_plain_folder <- function(paths) isTRUE(dir.exists(paths)) && !is_composite_set(paths)

xdf_paths <- function(files, name) {
  path_of <- function(file) {
    if (methods::is(file, "RxXdfData")) file <- file@file
    if (is_string(file)) file else abort_argument(name, ".xdf files or a folder", file)
  }
  vapply(if (isS4(files)) list(files) else files, path_of, "", USE.NAMES = FALSE)
}
