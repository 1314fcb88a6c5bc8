rxSetInfo <- function(data, description = "") {
  if (!is.data.frame(data)) {
    return(rxSetInfoXdf(data, description))
  }
  with_description(data, check_string(description))
}

rxSetInfoXdf <- function(file, description = "") {
  description <- as_utf8(check_string(description), "description")
  amend_file(file, function(input) list(description = description))
}

rxXdfFileName <- function(x) {
  if (is_file_source(x)) x@file else check_string(x)
}

# `changes_for(input)` gives new `fields` for some columns, a new `description`, or both.
amend_file <- function(file, changes_for) {
  source <- as_data(file, "data")
  if (!inherits(source, "RxXdfData")) abort_argument("data", "a data frame or an .xdf file", class(source)[[1]])
  path <- find_file(source@file, "xdf")
  if (is_url(path)) {
    abort("unsupported", "A set on Hadoop can't be changed where it is. Give `colInfo` to `rxImport()` for a new one.")
  }
  use_context(environment(), RxLocalSeq(rxGetComputeContext()))
  if (is_original_xdf(path)) rxDataStep(path, full_path(path), overwrite = TRUE, reportProgress = 0)
  with_job(0, function(job) {
    # This finds out whether the file can be read. What it holds only counts once it is locked.
    open_source(source, job, list())
    target <- lock_file(job, if (dir.exists(path)) manifest_path(path) else path)
    await(job, unwrap(rs_amend(job$id, path_bytes(path), target, changes_for(stored_input(job, path)))))
  })
  invisible(written_source(source))
}
