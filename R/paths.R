# Where files are looked for and written.

path_bytes <- function(path) {
  charToRaw(if (.Platform$OS.type == "windows") enc2utf8(path) else enc2native(path))
}

extension_of <- function(path) tolower(tools::file_ext(path))

is_absolute <- function(path) grepl("^([/\\\\]|[A-Za-z]:|[A-Za-z0-9+.-]+:/)", path, useBytes = TRUE)

in_folders <- function(file, folders) {
  file <- path.expand(file)
  if (is_absolute(file)) file else ifelse(folders == ".", file, file.path(path.expand(folders), file))
}

# The file in the first folder of the option `dataPath` that has it, or else the path as given.
find_file <- function(file, extension = NULL) {
  places <- in_folders(file, union(search_folders("dataPath"), "."))
  candidates <- c(rbind(places, if (!is.null(extension)) paste0(places, ".", extension)))
  is_data <- utils::file_test("-f", candidates) | is_composite_set(candidates)
  sets <- if (identical(extension, "xdf")) Filter(is_composite_set, composite_folder(places))
  found <- c(candidates[is_data], sets, candidates[file.exists(candidates)])
  if (length(found) > 0) found[1] else path.expand(file)
}

classes_by_extension <- c(
  xdf = "RxXdfData", csv = "RxTextData", tsv = "RxTextData", txt = "RxTextData", sas7bdat = "RxSasData",
  sd7 = "RxSasData", sav = "RxSpssData", zsav = "RxSpssData", parquet = "RxParquetData", orc = "RxOrcData",
  arrow = "RxArrowData", arrows = "RxArrowData", feather = "RxArrowData"
)

class_by_extension <- function(path) as.list(classes_by_extension)[[extension_of(sub("[.]gz$", "", path))]]

is_xdf_file <- function(path) rs_is_store(path_bytes(path)) || is_original_xdf(path)

class_to_read <- function(file) {
  path <- find_file(file, "xdf")
  is_stored <- is_xdf_file(path) || is_composite_set(path) || is_original_set(path)
  if (is_stored) "RxXdfData" else class_by_extension(path) %||% class_of_folder(path) %||% "RxTextData"
}

# NULL unless the folder's first file, at whatever depth, is of a format that comes in folders.
class_of_folder <- function(path) {
  first <- c(visible_files(path), if (dir.exists(path)) list.dirs(path, recursive = FALSE))[1]
  class <- if (!is.na(first)) class_by_extension(first) %||% class_of_folder(first)
  if (isTRUE(class %in% c("RxParquetData", "RxOrcData", "RxArrowData"))) class
}

source_to_write <- function(output) {
  if (is_string(output) && nzchar(output)) get(class_by_extension(output) %||% "RxXdfData")(output) else output
}

# The source for an output. The path of a file is then final.
as_output <- function(output, name) {
  output <- source_to_write(output)
  if (!is_source(output)) abort_argument(name, "the path of a file or a data source", output)
  check_source(output)
  if (inherits(output, "RxXdfData") && (is_url(output@file) || is_on_hadoop(output))) {
    output@createCompositeSet <- output@createCompositeSet %||% TRUE
  }
  if (is_file_source(output)) output <- located(output)
  if (is_file_source(output)) output@file <- in_folders(output@file, output_folder())
  if (inherits(output, "RxXdfData")) output@file <- stored_path(output)
  output
}

# It is absolute, or a source that one call returns would get the folder once more as the output of the next.
output_folder <- function() {
  folders <- search_folders("outDataPath")
  folder <- path.expand(c(folders[dir.exists(folders)], folders)[1])
  if (folder == "." || is_absolute(folder)) folder else file.path(getwd(), folder)
}

stored_path <- function(output) {
  path <- output@file
  if (writes_composite_set(output)) {
    return(composite_folder(path))
  }
  if (nzchar(extension_of(path)) || is_xdf_file(path)) path else paste0(path, ".xdf")
}

full_path <- function(path) normalizePath(path, winslash = "/", mustWork = FALSE)

is_same_file <- function(a, b) file.exists(a) && full_path(a) == full_path(b)
