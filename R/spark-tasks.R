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
  lifeline <- open_hub(job, cluster)
  setup <- c(executor_setup(job, cluster), list(lifeline = lifeline[c("host", "port")]))
  common <- paste(packed(setup), packed(portable(f), job), sep = ",")
  future <- from_spark("Can't start Spark's tasks", {
    # The product pairs the common line with each input, so that it is sent to Spark only once.
    pairs <- sparklyr::invoke(lines(common), "cartesian", lines(vapply(unname(inputs), packed, "", job)))
    sparklyr::invoke(sparklyr::invoke(pairs, "pipe", java_list(executor_command(cluster))), "collectAsync")
  })
  tasks <- list2env(list(cluster = cluster, future = future, count = length(inputs), lifeline = lifeline$id))
  on_close(job, function() if (!is.null(tasks$lifeline)) quietly(sparklyr::invoke(future, "cancel", TRUE)))
  tasks
}

# A port of the driver's that executors can connect to. It closes with the job, and the tasks then stop.
open_hub <- function(job, cluster) {
  host <- spark_property(cluster, "spark.driver.host")
  c(unwrap(rs_open_hub(job$id, spark_property(cluster, "spark.driver.bindAddress", host))), host = host)
}

executor_command <- function(cluster) {
  own <- if (is_one_machine(spark_property(cluster, "spark.master"))) file.path(R.home("bin"), "Rscript")
  code <- ".libPaths(c(commandArgs(TRUE),.libPaths()));rxscale:::serve_task()"
  c(spark_property(cluster, "spark.r.command", own %||% "Rscript"), "--no-init-file", "-e", code, .libPaths())
}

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
  release(job, tasks$lifeline)
  tasks$lifeline <- NULL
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
