rxExec <- function(FUN, ..., elemArgs, elemType = "nodes", oncePerElem = FALSE, timesToRun = -1L,
                   packagesToLoad = NULL, execObjects = NULL, taskChunkSize = NULL, quote = FALSE,
                   consoleOutput = NULL, autoCleanup = NULL, continueOnFailure = TRUE, RNGseed = NULL,
                   RNGkind = NULL, foreachOpts = NULL) {
  context <- rxGetComputeContext()
  for (name in names(drop_null(mget(c("consoleOutput", "autoCleanup"))))) {
    if (methods::.hasSlot(context, name)) methods::slot(context, name) <- check_flag(get(name), name)
  }
  enter_context(environment(), context)
  each <- if (!missing(elemArgs)) elemArgs
  arguments <- task_arguments(list(...), each, check_limit(timesToRun), worker_count(context))
  f <- with_exec_objects(match.fun(FUN), execObjects, parent.frame())
  outcomes <- run_tasks(context, calling(f, check_flag(quote)), arguments, list(
    packages = package_names(packagesToLoad, "packagesToLoad"), chunk_size = check_limit(taskChunkSize),
    seed = task_seed(RNGseed, RNGkind), foreach = foreachOpts
  ))
  failed <- which(vapply(outcomes, function(outcome) !is.null(outcome$error), NA))
  if (length(failed) > 0) {
    problem <- paste0("Task ", listing(failed), " failed: ", conditionMessage(outcomes[[failed[1]]]$error))
    if (check_flag(continueOnFailure %||% TRUE, "continueOnFailure")) warn(problem) else abort("task", problem)
  }
  lapply(outcomes, function(outcome) outcome$error %||% outcome$value)
}

rxElemArg <- function(x) structure(list(values = x), class = "rxElemArg")

# Made here, so that the function carries nothing else to the workers.
calling <- function(f, quote) {
  force(f)
  force(quote)
  function(arguments) do.call(f, arguments, quote = quote, envir = globalenv())
}

# A named list, with the arguments of each task.
task_arguments <- function(common, each, times, usual_times) {
  varies <- vapply(common, inherits, NA, "rxElemArg")
  counts <- vapply(common[varies], function(argument) length(argument$values), 0)
  counts <- unique(c(times, counts, if (length(each) > 1) length(each)))
  if (length(counts) > 1) {
    abort("argument", "The arguments ask for ", paste(counts, collapse = " and "), " tasks.")
  }
  tasks <- seq_len(c(counts, if (length(each) == 1) 1, usual_times)[1])
  arguments <- lapply(tasks, function(task) {
    own <- if (length(each) > 0) each[[min(task, length(each))]]
    common[varies] <- lapply(common[varies], function(argument) argument$values[[task]])
    c(if (length(each) > 0 && (!is.list(own) || is.object(own))) list(own) else own, common)
  })
  stats::setNames(arguments, if (length(names(each)) == length(tasks)) names(each) else sprintf("rxElem%d", tasks))
}

with_exec_objects <- function(f, objects, env) {
  if (is.null(objects) || !is_users_function(f)) {
    return(f)
  }
  unknown <- if (!is.environment(objects)) Find(function(name) !exists(name, env), check_names(objects, "execObjects"))
  if (!is.null(unknown)) abort("argument", "Can't find ", backticks(unknown), ", which `execObjects` names.")
  values <- if (is.environment(objects)) as.list(objects, all.names = TRUE) else mget(objects, env, inherits = TRUE)
  home <- list2env(values, parent = environment(f))
  # Global functions among the objects must find the others too, in a process that has no such globals.
  for (name in names(Filter(function(it) is_users_function(it) && identical(environment(it), globalenv()), values))) {
    environment(home[[name]]) <- list2env(values, parent = globalenv())
  }
  `environment<-`(f, home)
}

task_seed <- function(seed, kind) {
  if (identical(seed, "auto") || is.null(seed) && !is.null(kind)) {
    drawn_seed()
  } else if (!is.null(seed)) {
    check_number(seed, "RNGseed")
  }
}
