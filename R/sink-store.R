# The sinks that write files, and the one for an .xdf file.

seconds_to_wait_for_lock <- 30

locked_paths <- new.env(parent = emptyenv())

# A writer locks its file before it reads anything, so that a step in place sees the rows that it replaces.
lock_file <- function(job, path) {
  key <- paste(Sys.getpid(), file.path(full_path(dirname(path)), basename(path)))
  if (!is.null(locked_paths[[key]])) {
    abort("busy", "'", path, "' is already being written by a call that has not finished.")
  }
  deadline <- now() + seconds_to_wait_for_lock
  repeat {
    target <- rs_lock(job$id, path_bytes(path))
    if (!inherits(target, "rxscale_failure") || target$class != "busy" || now() > deadline) break
    Sys.sleep(0.01)
  }
  unwrap(target)
  locked_paths[[key]] <- TRUE
  on_close(job, function() rm(list = key, envir = locked_paths))
  target
}

# `append` is "none", "rows" or "cols". With "cols", `file_columns(names)` gives all columns that the file will have.
# `target` comes from lock_file() or lock_composite_set().
store_sink <- function(job, target, pick, append = "none", compression = 1L, file_columns = function(names) names,
                       may_be_idle = append != "none") {
  new_sink <- if (is.list(target)) rs_set_sink else rs_store_sink
  mirror <- if (is.list(target)) target$mirror
  sink <- file_sink(job, pick, may_be_idle = may_be_idle, function(stream) {
    if (append == "cols") fetch(mirror)
    new_sink(job$id, stream$id, target, append, file_columns(stream$names), compression)
  })
  if (is.list(target)) sink$set <- mget(c("target", "append", "compression", "file_columns"))
  finish <- sink$finish
  sink$finish <- function() {
    finish()
    if (!is.null(mirror)) push_set(mirror)
  }
  sink
}

# `make(stream)` makes the engine's sink, for the first stream. One that `may_be_idle` leaves the file as it is if no
# chunk comes.
file_sink <- function(job, pick, make, may_be_idle = FALSE) {
  sink <- NULL
  start <- function(stream) {
    sink <<- sink %||% unwrap(make(stream))
    unwrap(rs_drain(job$id, stream$id, sink))
  }
  finish <- function() {
    if (is.null(sink) && may_be_idle) {
      return(invisible())
    }
    if (is.null(sink)) await(job, start(open_stream(job, new_table(job, list(), 0), list())))
    await(job, unwrap(rs_settle_store(job$id, sink)))
    unwrap(rs_publish_store(job$id, sink))
  }
  list(pick = pick, start = start, finish = finish)
}

check_overwrite <- function(path, overwrite, exists = file.exists(path)) {
  if (!overwrite && exists) {
    abort("file", "'", path, "' exists already. Set `overwrite = TRUE` to replace it.")
  }
}

check_new_columns <- function(names, held, path, overwrite) {
  clashes <- backticks(intersect(names, held)[1])
  if (any(names %in% held) && !overwrite) {
    abort("column", "'", path, "' has a column ", clashes, " already. Set `overwrite = TRUE` to replace it.")
  }
}
