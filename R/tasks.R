# Runs independent tasks as a compute context says.

worker_count <- function(context) {
  if (is_spark_context(context)) {
    return(usual_task_count(cluster_of(context)))
  }
  switch(class(context), RxLocalParallel = thread_count(), RxForeachDoPar = foreach_package()$getDoParWorkers(), 1L)
}

foreach_package <- function() {
  if (!requireNamespace("foreach", quietly = TRUE)) abort("argument", "`RxForeachDoPar` needs the package foreach.")
  asNamespace("foreach")
}

drawn_seed <- function() sample.int(.Machine$integer.max, 1)

# For each of `inputs`, the `value` of `f` or its `error`. `settings` may have `packages` to attach, a `seed`, the
# `chunk_size` in which tasks are handed out, and options for `foreach`.
run_tasks <- function(context, f, inputs, settings) {
  is_parallel <- inherits(context, c("RxLocalParallel", "RxForeachDoPar", "RxHadoopMR"))
  # Without streams of their own, workers would draw the same numbers, or other ones each time.
  seed <- settings$seed %||% if (is_parallel) drawn_seed()
  streams <- if (is.null(seed)) list(NULL) else random_streams(seed, length(inputs))
  tasks <- Map(function(input, stream) list(input = input, stream = stream), inputs, rep_len(streams, length(inputs)))
  workers <- worker_count(context)
  size <- settings$chunk_size %||% max(1, length(tasks) %/% (4 * workers))
  chunks <- unname(split(tasks, (seq_along(tasks) - 1) %/% size))
  packages <- c(if (inherits(context, "RxInDatabase")) context@packagesToLoad, settings$packages)
  threads <- max(1, thread_count() %/% min(workers, length(chunks)))
  run <- chunk_runner(f, packages, if (is_spark_context(context)) task_threads(cluster_of(context)) else threads)
  done <- switch(class(context),
    RxLocalParallel = in_processes(chunks, run, workers),
    RxForeachDoPar = in_foreach(chunks, run, settings$foreach),
    RxSpark = , RxHadoopMR = in_spark(chunks, run, context),
    lapply(chunks, run)
  )
  lost <- list(error = simpleError("its process ended without an answer"))
  outcomes <- Map(function(chunk, done) if (is.list(done)) done else rep(list(lost), length(chunk)), chunks, done)
  stats::setNames(c(list(), unlist(outcomes, recursive = FALSE)), names(inputs))
}

# Each task has its own stream, so its draws don't depend on which worker runs it.
random_streams <- function(seed, count) {
  first <- with_random_state(NULL, {
    set.seed(seed, kind = "L'Ecuyer-CMRG")
    globalenv()[[".Random.seed"]]
  })
  Reduce(function(stream, task) parallel::nextRNGStream(stream), seq_len(count), first, accumulate = TRUE)[-1]
}

# Evaluates `code` from the generator's `state`, and then puts back the user's.
with_random_state <- function(state, code) {
  if (is.null(globalenv()[[".Random.seed"]])) stats::runif(1)
  own <- globalenv()[[".Random.seed"]]
  on.exit(restore_seed(own))
  restore_seed(state)
  code
}

chunk_runner <- function(f, packages, threads) {
  force(f)
  force(packages)
  force(threads)
  function(tasks) {
    # What a task calls runs where the task does.
    previous <- rxOptions(numCoresToUse = threads, computeContext = RxLocalSeq(rxGetComputeContext()))
    on.exit(do.call(rxOptions, previous[c("numCoresToUse", "computeContext")]))
    lapply(tasks, function(task) {
      attempt <- function() {
        for (package in c("rxscale", packages)) library(package, character.only = TRUE)
        list(value = if (is.null(task$stream)) f(task$input) else with_random_state(task$stream, f(task$input)))
      }
      tryCatch(attempt(), error = function(problem) list(error = simpleError(conditionMessage(problem))))
    })
  }
}

in_processes <- function(chunks, run, workers) {
  if (.Platform$OS.type == "unix") {
    return(suppressWarnings(parallel::mclapply(chunks, run, mc.preschedule = FALSE, mc.cores = workers)))
  }
  cluster <- parallel::makeCluster(workers)
  on.exit(parallel::stopCluster(cluster))
  parallel::clusterApplyLB(cluster, chunks, run)
}

in_spark <- function(chunks, run, context) {
  if (length(chunks) > 0) {
    with_job(0, function(job) on_executors(job, cluster_of(context), run, portable_arguments(chunks)))
  }
}

in_foreach <- function(chunks, run, options) {
  foreach <- foreach_package()
  loop <- do.call(foreach$foreach, c(list(chunk = chunks), options))
  eval(as.call(list(foreach$`%dopar%`, loop, quote(run(chunk)))), list2env(list(run = run), parent = baseenv()))
}
