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

set_up_executor <- function(job, setup) {
  own <- getNamespaceVersion("rxscale")
  if (own != setup$version) {
    abort("spark", Sys.info()[["nodename"]], " has rxscale ", own, ", and the driver has ", setup$version, ".")
  }
  for (package in c("rxscale", setup$packages)) suppressPackageStartupMessages(library(package, character.only = TRUE))
  attach_on_demand(setup$attached)
  list2env(setup$options, option_values)
  list2env(c(setup$lessons, threads = thread_count()), job)
  close_job(job)
  job$id <- rs_open_job(job$threads)
  list2env(setup[c("hadoop", "temporary")], executor)
  if (dir.exists(setup$folder)) setwd(setup$folder)
  if (!is.na(setup$zone)) Sys.setenv(TZ = setup$zone)
  for (category in names(setup$locales)) Sys.setlocale(category, setup$locales[[category]])
}

# Code finds what it does on the driver, and only the packages that it uses are loaded, or need to be installed.
attach_on_demand <- function(attached) {
  promise <- function(name, package) {
    force(package)
    delayedAssign(name, getExportedValue(package, name), assign.env = globalenv())
  }
  for (package in rev(names(attached))) mapply(promise, attached[[package]], MoreArgs = list(package = package))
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
