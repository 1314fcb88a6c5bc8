# The R process that Spark starts for a task (see spark-tasks.R).

# Holds the driver's `hadoop` settings, and the folder for `temporary` files, in a process that serves a task.
executor <- new.env(parent = emptyenv())

serve_task <- function() {
  input <- file("stdin")
  parts <- strsplit(chartr("()", "  ", readLines(input)), "[ ,]+")[[1]][-1]
  close(input)
  job <- open_job()
  outcome <- tryCatch(
    list(value = noting_warnings(job, {
      set_up_executor(job, unpacked(parts[1]))
      unpacked(parts[2], job)(unpacked(parts[3], job))
    })),
    error = function(problem) list(error = sent_error(problem))
  )
  close_job(job)
  cat("\n", outcome_mark, packed(c(outcome, list(messages = job$messages, warnings = job$warnings))), "\n", sep = "")
}

sent_error <- function(problem) {
  class <- if (inherits(problem, "rxscale_error")) sub("^rxscale_error_", "", class(problem)[1]) else "task"
  list(class = class, message = conditionMessage(problem))
}

# A new folder on this machine, which lasts as long as the job.
private_folder <- function(job) {
  folder <- tempfile("rxscale-", executor$temporary %||% tempdir(check = TRUE))
  make_folders(folder)
  on_close(job, function() unlink(folder, recursive = TRUE, expand = FALSE))
  folder
}

# A path of the driver's machine may be absent here, or stand for another file.
check_reachable <- function(paths, sizes = NULL) {
  is_reached <- if (is.null(sizes)) file.exists(paths) else (file.size(paths) == sizes) %in% TRUE
  if (!all(is_reached)) {
    abort("unreachable", "The executor on ", Sys.info()[["nodename"]], " can't reach '", paths[!is_reached][1], "'.")
  }
}
