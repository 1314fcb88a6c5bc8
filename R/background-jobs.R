# Calls that don't wait. Each runs in a fork of this process, which starts a Spark application of its own.
#
# A job's record has the `process`, the file with its `output`, and once it has ended its `status` and `outcome`.

background <- list2env(list(records = list(), count = 0, is_inside = FALSE), parent = emptyenv())

does_not_wait <- function(context) {
  isFALSE(context_setting(context, "wait")) && !isTRUE(context_setting(context, "persistentRun")) &&
    !background$is_inside
}

# Starts the call whose frame is `frame` anew, in the background.
submitted_call <- function(context, frame) {
  if (.Platform$OS.type != "unix") abort("unsupported", "`wait = FALSE` needs Linux or macOS.")
  if (!is.null(context_setting(context, "connection"))) {
    abort("argument", "A job that does not wait can't share a `connection`. Give `master`, or set `wait = TRUE`.")
  }
  at <- frame_number(frame)
  call <- replace(sys.call(at), 1, list(sys.function(at)))
  if (is.name(sys.call(at)[[1]])) call[[1]] <- sys.call(at)[[1]]
  caller <- do.call(parent.frame, list(), envir = frame)
  output <- tempfile("rxscale-job-", fileext = ".txt")
  file.create(output)
  process <- parallel::mcparallel(in_background(call, caller, output), mc.set.seed = FALSE)
  background$count <- background$count + 1
  id <- sprintf("%d-%d", Sys.getpid(), background$count)
  background$records[[id]] <- list2env(list(process = process, output = output, status = "running"))
  info <- structure(list(id = id, computeContext = context, startTime = Sys.time()), class = "rxJobInfo")
  background$records[[id]]$info <- info
  # Scripts look for it there.
  list2env(list(rxgLastPendingJob = info), globalenv())
  info
}

in_background <- function(call, caller, output) {
  background$is_inside <- TRUE
  log <- file(output, "w")
  sink(log)
  on.exit({
    stop_clusters()
    close(log)
  })
  to_log <- function(condition) {
    cat(if (inherits(condition, "warning")) "Warning: ", trimws(conditionMessage(condition)), "\n", sep = "")
    tryInvokeRestart(if (inherits(condition, "warning")) "muffleWarning" else "muffleMessage")
  }
  tryCatch(
    list(status = "finished", value = withCallingHandlers(eval(call, caller), message = to_log, warning = to_log)),
    error = function(problem) list(status = "failed", error = sent_error(problem)),
    interrupt = function(signal) list(status = "canceled")
  )
}

# NULL for a job that is gone. It looks for the job's end for as many `seconds`.
job_record <- function(info, seconds = 0) {
  if (is.null(rxGetJobInfo(info))) abort_argument("jobInfo", "the result of a call that did not wait", class(info))
  record <- background$records[[info$id]]
  if (identical(record$status, "running")) {
    ended <- suppressWarnings(parallel::mccollect(record$process, wait = FALSE, timeout = seconds))
    if (!is.null(ended)) {
      lost <- list(status = "failed", error = list(class = "task", message = "Its process ended without an answer."))
      list2env(if (is.list(ended[[1]])) ended[[1]] else lost, record)
    }
  }
  record
}

rxGetJobInfo <- function(object) if (inherits(object, "rxJobInfo")) object

print.rxJobInfo <- function(x, ...) {
  cat("Job ", x$id, ", started at ", format(x$startTime), ": ", rxGetJobStatus(x), "\n", sep = "")
  invisible(x)
}

rxGetJobStatus <- function(jobInfo) job_record(jobInfo)$status %||% "missing"

rxWaitForJob <- function(jobInfo) {
  while (identical(job_record(jobInfo, 0.2)$status, "running")) Sys.sleep(0)
  invisible(rxGetJobStatus(jobInfo))
}

rxGetJobOutput <- function(jobInfo) {
  record <- job_record(jobInfo)
  if (!is.null(record)) writeLines(readLines(record$output, warn = FALSE))
  invisible()
}

job_flag <- function(value, info, name) check_flag(value %||% context_setting(info$computeContext, name), name)

rxGetJobResults <- function(jobInfo, consoleOutput = NULL, autoCleanup = NULL) {
  record <- job_record(jobInfo)
  if (job_flag(consoleOutput, jobInfo, "consoleOutput")) rxGetJobOutput(jobInfo)
  switch(record$status %||% "missing",
    running = abort("task", "The job is still running. `rxWaitForJob()` waits for its end."),
    failed = abort(record$error$class, "The job failed: ", record$error$message),
    canceled = abort("task", "The job was canceled, so it has no results."),
    missing = abort("task", "The job is gone. Its results are kept for more than one call if `autoCleanup = FALSE`.")
  )
  if (job_flag(autoCleanup, jobInfo, "autoCleanup")) forget_job(record)
  record$value
}

forget_job <- function(record) {
  unlink(record$output)
  background$records[[record$info$id]] <- NULL
}

# An interrupt lets the job undo what it has begun to write.
rxCancelJob <- function(jobInfo, consoleOutput = NULL) {
  was_running <- rxGetJobStatus(jobInfo) == "running"
  if (was_running) tools::pskill(job_record(jobInfo)$process$pid, tools::SIGINT)
  is_canceled <- was_running && rxWaitForJob(jobInfo) != "finished"
  if (is_canceled) assign("status", "canceled", job_record(jobInfo))
  if (job_flag(consoleOutput, jobInfo, "consoleOutput")) rxGetJobOutput(jobInfo)
  is_canceled
}

rxGetJobs <- function(computeContext, exactMatch = FALSE, startTime = NULL, endTime = NULL, states = NULL,
                      verbose = TRUE) {
  is_wanted <- function(info) {
    is_in_time <- !isTRUE(info$startTime < startTime) && !isTRUE(info$startTime > endTime)
    is_in_state <- is.null(states) || rxGetJobStatus(info) %in% states
    is_in_time && is_in_state && rxCompareContexts(info$computeContext, computeContext, exactMatch)
  }
  infos <- Filter(is_wanted, lapply(background$records, function(record) record$info))
  if (check_flag(verbose)) lapply(infos, print)
  invisible(infos)
}

rxCleanupJobs <- function(jobInfoList, force = FALSE, verbose = TRUE) {
  for (info in if (is.null(rxGetJobInfo(jobInfoList))) jobInfoList else list(jobInfoList)) {
    status <- rxGetJobStatus(info)
    if (status %in% c("running", "finished") && !check_flag(force)) {
      warn("Job ", info$id, " is ", status, ". Get its results, or set `force = TRUE`.")
    } else if (status != "missing") {
      rxCancelJob(info, consoleOutput = FALSE)
      forget_job(job_record(info))
      if (check_flag(verbose)) message("Removed job ", info$id, ".")
    }
  }
}
