# Runs an R function on Spark's executors. Spark schedules the tasks, and repeats those whose executor is lost.
#
# Each task is an R process that Spark's `pipe()` starts. It reads one line with the function and its input, and
# writes one with the outcome. Code that refers to the driver's job finds the executor's own in its place.

outcome_mark <- "rxscale-outcome:"

packed <- function(value, job = NULL) {
  bytes <- serialize(value, NULL, xdr = FALSE, refhook = function(env) if (identical(env, job)) "job")
  rs_to_base64(memCompress(bytes, "gzip"))
}

unpacked <- function(text, job = NULL) {
  unserialize(memDecompress(rs_from_base64(text), "gzip"), refhook = function(name) job)
}

# The value of `f` for each of `inputs`. `f` takes along the variables that it names.
on_executors <- function(job, cluster, f, inputs) task_values(job, start_tasks(job, cluster, f, inputs))

start_tasks <- function(job, cluster, f, inputs) {
  spark <- cluster$connection
  java_list <- function(items) sparklyr::invoke_static(spark, "java.util.Arrays", "asList", as.list(items))
  lines <- function(items) {
    sparklyr::invoke(sparklyr::java_context(spark), "parallelize", java_list(items), length(items))
  }
  common <- paste(packed(executor_setup(job, cluster)), packed(portable(f), job), sep = ",")
  future <- from_spark("Can't start Spark's tasks", {
    # The product pairs the common line with each input, so that it is sent to Spark only once.
    pairs <- sparklyr::invoke(lines(common), "cartesian", lines(vapply(unname(inputs), packed, "", job)))
    sparklyr::invoke(sparklyr::invoke(pairs, "pipe", java_list(executor_command(cluster))), "collectAsync")
  })
  tasks <- list2env(list(cluster = cluster, future = future, count = length(inputs), is_running = TRUE))
  on_close(job, function() if (tasks$is_running) quietly(sparklyr::invoke(future, "cancel", TRUE)))
  tasks
}

executor_command <- function(cluster) {
  own <- if (is_one_machine(spark_property(cluster, "spark.master"))) file.path(R.home("bin"), "Rscript")
  code <- ".libPaths(c(commandArgs(TRUE),.libPaths()));rxscale:::serve_task()"
  c(spark_property(cluster, "spark.r.command", own %||% "Rscript"), "--no-init-file", "-e", code, .libPaths())
}

# What an executor needs to give the answers that the driver would.
executor_setup <- function(job, cluster) {
  context <- cluster$context
  options <- stored_options()[names(option_defaults)]
  categories <- c("LC_COLLATE", "LC_CTYPE", "LC_TIME")
  list(
    version = getNamespaceVersion("rxscale"), packages = context@packagesToLoad, attached = attached_names(),
    options = utils::modifyList(options, list(
      computeContext = NULL, fileSystem = "native", numCoresToUse = task_threads(cluster), reportProgress = 0
    )),
    folder = context@workingDir %||% getwd(), temporary = context_setting(context, "tmpFSWorkDir"),
    zone = session_zone(), locales = sapply(categories, Sys.getlocale), hadoop = hadoop_settings(cluster),
    lessons = mget(job_remedies[c("rxscale_error_retype", "rxscale_error_declined")], job)
  )
}

# The names that each package on the search path provides, but for those that an executor has anyway.
attached_names <- function() {
  usual <- c("base", "datasets", "graphics", "grDevices", "methods", "rxscale", "stats", "utils")
  sapply(setdiff(.packages(), usual), function(package) ls(paste0("package:", package)), simplify = FALSE)
}

session_zone <- function() if (nzchar(Sys.getenv("TZ"))) Sys.getenv("TZ") else suppressWarnings(Sys.timezone())

# Waits for the tasks, and raises the first error that one of them met.
task_values <- function(job, tasks) {
  outcomes <- task_outcomes(job, tasks)
  errors <- drop_null(lapply(outcomes, function(outcome) outcome$error))
  # One member of a gang that fails takes the others with it.
  error <- Find(function(error) error$class != "lost", errors) %||% if (length(errors) > 0) errors[[1]]
  if (!is.null(error)) abort(error$class, error$message)
  for (outcome in outcomes) add_notes(job, outcome$messages, outcome$warnings)
  lapply(outcomes, function(outcome) outcome$value)
}

task_outcomes <- function(job, tasks) {
  pause <- 0.01
  while (!sparklyr::invoke(tasks$future, "isDone")) {
    draw_progress(job$progress, list(share = finished_tasks(tasks) / tasks$count))
    Sys.sleep(pause <- min(pause * 1.05, 0.25))
  }
  tasks$is_running <- FALSE
  failure <- "Spark could not run R on its executors, which each need R and rxscale"
  lines <- as.character(unlist(from_spark(failure, sparklyr::invoke(tasks$future, "get"))))
  is_outcome <- startsWith(lines, outcome_mark)
  if (tasks$cluster$context@consoleOutput) writeLines(lines[!is_outcome & nzchar(lines)])
  if (sum(is_outcome) != tasks$count) abort("spark", "An executor's R process ended without an answer.")
  tasks$cluster$bytes_received <- sum(tasks$cluster$bytes_received, nchar(lines, "bytes"))
  lapply(substring(lines[is_outcome], nchar(outcome_mark) + 1, .Machine$integer.max), unpacked)
}

finished_tasks <- function(tasks) {
  tracker <- sparklyr::invoke(sparklyr::java_context(tasks$cluster$connection), "statusTracker")
  infos <- function(ids, getter) drop_null(lapply(unlist(ids), function(id) sparklyr::invoke(tracker, getter, id)))
  jobs <- infos(sparklyr::invoke(tasks$future, "jobIds"), "getJobInfo")
  stages <- infos(lapply(jobs, sparklyr::invoke, "stageIds"), "getStageInfo")
  sum(vapply(stages, sparklyr::invoke, 0, "numCompletedTasks"))
}
