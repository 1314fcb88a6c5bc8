# The engine can't open Hadoop's file systems, so it works on mirrors: folders of this machine, with a stand-in for
# each remote file until that is fetched.
#
# A mirror has its `path`, the `url`, the `names` and `sizes` of the files below that, and those that are `fetched`.

mirror_of <- function(job, url, files = if (path_exists(url)) files_at(url)) {
  mirror <- Find(function(it) it$url == url, job$mirrors)
  if (is.null(mirror)) {
    mirror <- list2env(list(url = url, path = file.path(private_folder(job), basename(url))))
    add_stand_ins(mirror, files$name, files$size)
    job$mirrors <- c(job$mirrors, mirror)
  }
  mirror
}

# Readers pass over empty files, so the others get a byte.
add_stand_ins <- function(mirror, names, sizes) {
  paths <- inner_path(mirror$path, names)
  make_folders(unique(dirname(as.character(paths))))
  for (i in seq_along(paths)) writeBin(raw(min(sizes[i], 1)), paths[i])
  mirror$names <- c(mirror$names, names)
  mirror$sizes <- c(mirror$sizes, sizes)
}

# Does nothing without a mirror, when the files are at hand.
fetch <- function(mirror, names = mirror$names) {
  wanted <- setdiff(intersect(names, mirror$names), mirror$fetched)
  if (length(wanted) > 0) {
    download(mirror$url, wanted, mirror$path)
    mirror$fetched <- c(mirror$fetched, wanted)
  }
}

manifest_name <- "metadata/manifest.xdfm"

# The mirror of a source. An .xdf source may name its file or set with or without the extension.
source_mirror <- function(job, source) {
  url <- source@file
  others <- if (inherits(source, "RxXdfData")) c(composite_folder(url), paste0(url, ".xdf"))
  others <- c(others, if (inherits(source, "RxTextData") && isTRUE(wants_file_set(source))) file_set_folder(url))
  found <- Find(path_exists, unique(c(url, others))) %||% abort("file", "Can't find '", url, "'.")
  mirror_of(job, found, files_at(found))
}

class_of_url <- function(url) {
  class_by_extension(url) %||% with_job(0, function(job) class_to_read(source_mirror(job, RxXdfData(url))$path))
}

# Makes a remote set what its mirror has become. Until the manifest is replaced, readers see the old one.
push_set <- function(mirror) {
  parts <- file.path("data", list.files(file.path(mirror$path, "data")))
  make_folders(file.path(mirror$url, c("data", "metadata")))
  upload(file.path(mirror$path, setdiff(parts, mirror$names)), file.path(mirror$url, "data"))
  suspendInterrupts(upload(file.path(mirror$path, manifest_name), file.path(mirror$url, "metadata")))
  remove_paths(file.path(mirror$url, setdiff(grep("^data/part-[0-9]+[.]xdfd$", mirror$names, value = TRUE), parts)))
  mirror$fetched <- c(mirror$fetched, setdiff(c(parts, manifest_name), mirror$names))
  mirror$names <- c(parts, manifest_name)
}

# The result of open_output() for a URL.
mirrored_output <- function(output, job, writing) {
  url <- output@file
  mirror <- mirror_of(job, url)
  output@file <- mirror$path
  is_set <- inherits(output, "RxXdfData") && writes_composite_set(output)
  if (writing$append == "none" && length(mirror$names) > 0) check_overwrite(url, writing$overwrite, TRUE)
  if (is_set) {
    fetch(mirror, manifest_name)
  } else {
    # What is there may be extended, or must be looked at before it is replaced.
    if (writing$append != "none" || dir.exists(mirror$path)) fetch(mirror)
    on_success(job, function() push_files(job, mirror, writing$overwrite))
  }
  open_output(output, job, writing)
}

# The writer may have chosen another name, as a set of text files does.
push_files <- function(job, mirror, overwrite) {
  written <- list.files(dirname(mirror$path), full.names = TRUE)
  staging <- staging_beside(job, mirror$url)
  upload(written, staging)
  for (name in basename(written)) {
    url <- file.path(dirname(mirror$url), name)
    if (url != mirror$url) check_overwrite(url, overwrite, path_exists(url))
    swap_in(file.path(staging, name), url, file.path(staging, paste0(".old-", name)))
  }
}

# A hidden folder from which a rename reaches `path`.
staging_beside <- function(job, path) {
  scratch_folder(job, current_cluster(), file.path(full_path(dirname(path)), unique_name(".rx-")))
}
