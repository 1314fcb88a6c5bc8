# A job holds the engine's objects and threads for one call of the user's. Closing it undoes all that is uncommitted.

thread_count <- function() {
  wanted <- rxGetOption("numCoresToUse")
  as.integer(min(if (wanted > 0) wanted, rs_cores()))
}

open_job <- function(progress = new_progress(0)) {
  job <- new.env(parent = emptyenv())
  job$threads <- thread_count()
  job$id <- rs_open_job(job$threads)
  job$progress <- progress
  # What an earlier attempt showed to be needed.
  job$settles_types <- job$avoids_engine <- job$stays_on_driver <- FALSE
  entered <- entered_call()
  job$context <- if (is_spark_context(entered$context)) entered$context
  job$is_nested <- isTRUE(entered$is_nested)
  # Whether users' code with side effects has run, which rules out another attempt.
  job$has_effects <- FALSE
  job
}

close_job <- function(job) {
  if (is.null(job$id)) {
    return(invisible())
  }
  rs_close_job(job$id)
  job$id <- NULL
  for (undo in job$on_close) undo()
}

on_close <- function(job, undo) job$on_close <- c(undo, job$on_close)

# `commit()` runs if the work ends without an error, while the job still holds its locks.
on_success <- function(job, commit) job$on_success <- c(job$on_success, commit)

# A job starts again if a guessed type proves wrong, if only R can evaluate an expression, or if Spark's executors
# can't reach a file.
job_remedies <- c(
  rxscale_error_retype = "settles_types", rxscale_error_declined = "avoids_engine",
  rxscale_error_unreachable = "stays_on_driver"
)

# Returns work(job).
with_job <- function(report, work) {
  progress <- new_progress(check_count(report, 0, "reportProgress"))
  seed <- globalenv()[[".Random.seed"]]
  job <- open_job(progress)
  # Jobs that this one starts are steps of it, which say nothing of where they run.
  if (!is.null(job$context)) use_context(environment(), job$context)
  result <- NULL
  on.exit({
    close_job(job)
    erase_bar(progress)
  })
  repeat {
    # A calling handler leaves other errors where they arose, for traceback() and recover().
    remedy <- callCC(function(retry) {
      result <<- withCallingHandlers(work(job), rxscale_error = function(problem) {
        remedy <- job_remedies[class(problem)[1]]
        if (!is.na(remedy) && !job[[remedy]] && !job$has_effects) retry(remedy)
      })
      NULL
    })
    if (is.null(remedy)) break
    learnt <- replace(mget(c(job_remedies, "is_nested"), job), remedy, TRUE)
    close_job(job)
    job <- list2env(learnt, open_job(progress))
    if (job$stays_on_driver) {
      note_on_driver(job, "the executors can't reach its files")
      job$context <- NULL
    }
    restore_seed(seed)
  }
  for (commit in job$on_success) commit()
  close_job(job)
  finish_progress(progress)
  tell_notes(job)
  result
}

restore_seed <- function(seed) if (!is.null(seed)) assign(".Random.seed", seed, globalenv())

# Returns the task's result. `watched` is the stream whose progress is shown meanwhile, and `check()` may end the
# wait with an error.
await <- function(job, task, watched = NULL, check = NULL) {
  force(task)
  repeat {
    result <- unwrap(rs_wait(job$id, task, feed_tables(job)))
    if (!is.null(watched)) show_progress(job, watched)
    if (!is.null(result)) {
      return(result)
    }
    if (!is.null(check)) check()
    # This is where R notices Ctrl-C.
    Sys.sleep(0)
  }
}

release <- function(job, ...) unwrap(rs_release(job$id, as.integer(c(...))))

# Notes wait for the end of the job, so that each is told once however many chunks and passes there are.
add_notes <- function(job, messages = NULL, warnings = NULL) {
  job$messages <- union(job$messages, messages)
  job$warnings <- union(job$warnings, warnings)
}

noting_warnings <- function(job, code) {
  withCallingHandlers(code, warning = function(problem) {
    add_notes(job, warnings = conditionMessage(problem))
    tryInvokeRestart("muffleWarning")
  })
}

add_stream_notes <- function(job, stream) {
  notes <- unwrap(rs_notes(job$id, stream$id))
  add_notes(job, notes$messages, notes$warnings)
}

tell_notes <- function(job) {
  for (text in job$messages) message(text)
  for (text in job$warnings) warn(text)
  job$messages <- job$warnings <- NULL
}
