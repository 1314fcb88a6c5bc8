# Composite sets: a folder of .xdf parts, and a manifest that lists them.

manifest_path <- function(folder) file.path(folder, "metadata", "manifest.xdfm")

is_composite_set <- function(path) file.exists(manifest_path(path))

# A set has the name of the file that it stands in for, without the extension.
composite_folder <- function(path) ifelse(dir.exists(path), path, sub("[.]xdf$", "", path, ignore.case = TRUE))

writes_composite_set <- function(output) {
  check_flag(output@createCompositeSet %||% is_composite_set(output@file), "createCompositeSet")
}

# RevoScaleR's manifests are named after their folder.
is_original_set <- function(folder) {
  !is_composite_set(folder) && length(list.files(file.path(folder, "metadata"), "[.]xdf[mp]$")) > 0
}

composite_input <- function(job, folder) {
  if (is_original_set(folder)) {
    abort("format", "'", folder, "' is a composite set that RevoScaleR wrote. The layout of those is not known.")
  }
  if (!is_composite_set(folder)) {
    abort("format", "'", folder, "' is a folder, but not a composite set: it has no 'metadata/manifest.xdfm'.")
  }
  set <- unwrap(rs_open_set(job$id, path_bytes(folder)))
  c(new_input(job, "xdf", set$table, folder, list(blocks_merged = 1)), list(manifest = set$facts))
}

# The `target` of store_sink() for a set.
lock_composite_set <- function(job, output) {
  folder <- output@file
  if (is_original_set(folder)) {
    abort("file", "'", folder, "' holds a set that RevoScaleR wrote, which is never changed. Give another folder.")
  }
  for (made in c(folder, file.path(folder, c("data", "metadata")))) claim_folder(job, made)
  lock <- lock_file(job, manifest_path(folder))
  mirror <- Find(function(mirror) mirror$path == folder, job$mirrors)
  list(path = folder, folder = path_bytes(folder), lock = lock, blocks = output@blocksPerCompositeFile, mirror = mirror)
}

# rxImport() has these two arguments of RxXdfData() as its own.
with_composite_settings <- function(output, settings) {
  if (length(settings) == 0 || is.null(output)) {
    return(output)
  }
  output <- source_to_write(output)
  if (inherits(output, "RxXdfData")) {
    return(with_settings(output, settings))
  }
  if (check_flag(settings$createCompositeSet %||% FALSE, "createCompositeSet")) {
    abort("argument", "`createCompositeSet` needs an .xdf `outFile`. For text, RxTextData() has `createFileSet`.")
  }
  output
}
