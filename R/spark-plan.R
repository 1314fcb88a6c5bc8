# Which plans executors can run, and how they get them.

is_for_executors <- function(plan) {
  if (is.null(plan$input$spread$cluster)) {
    return(FALSE)
  }
  # Looks at the first rows, which planning takes, are not worth a word.
  if (is.null(plan$input$spread$rows) && (plan$input$skip > 0 || !is.null(plan$input$limit))) {
    return(FALSE)
  }
  obstacle <- sharing_obstacle(plan)
  if (!is.null(obstacle)) note_on_driver(plan$input$job, obstacle)
  is.null(obstacle)
}

# NULL, or why rows that are split among processes would give another answer.
sharing_obstacle <- function(plan) {
  spanning <- Find(function(step) step$sort %in% c("values", "running", "unproven"), plan$steps)
  if (!is.null(spanning)) {
    advice <- if (spanning$sort != "running") ". If it works row by row, a `transformFunc` can run it on executors"
    return(paste0(sub("^The", "the", step_label(spanning)), " may need all rows at once", advice))
  }
  if (!is.null(plan$func$gather)) {
    return(NULL)
  }
  counters <- intersect(names_in_code(plan), c(".rxChunkNum", if (is.null(plan$input$spread$rows)) ".rxStartRow"))
  if (length(counters) > 0) {
    paste("its code uses", backticks(counters[1]))
  } else if (isTRUE(plan$func$needs_one_process) || has_effects(plan) && keeps_state(plan)) {
    "its code keeps what it finds from chunk to chunk"
  }
}

# Without `<<-`, code can still change the global environment, or one that it or a function of its names.
keeps_state <- function(plan) {
  reached <- new.env()
  portable(plan$func$call, reached)
  named <- unlist(lapply(reached$functions, function(it) as.list(environment(it$copy))), recursive = FALSE)
  is_changeable <- function(it) is.environment(it) && !identical(it, plan$input$job)
  any(c(effect_names, ".GlobalEnv", "globalenv") %in% names_in_code(plan)) || any(vapply(named, is_changeable, NA))
}

# The plan without its input, and with the variables that its code names in place of the frames that hold them.
portable_plan <- function(plan) {
  context <- plan$context
  columns <- union(plan$input$fields$name, step_names(plan$steps))
  portable_step <- function(step) {
    code <- as.call(c(as.name("{"), step$expr, step$node$expr))
    c(portable(step[names(step) != "env"]), list(env = if (!is.null(step$env)) captured_env(code, step$env, columns)))
  }
  objects <- list(objects = as.list(context$objects, all.names = TRUE), envir = context$envir)
  c(plan[intersect(c("carried", "mentioned", "hints", "fields"), names(plan))], list(
    steps = lapply(plan$steps, portable_step), func = portable(plan$func[names(plan$func) != "gather"]),
    arguments = list(
      objects = recipe_objects(list(steps = plan$steps, func = plan$func$call), objects), packages = context$packages,
      is_prediction = context$chunk$.rxIsPrediction
    )
  ))
}

# On an executor.
plan_on <- function(input, plan) {
  context <- new_context(input$job, plan$arguments, input$path)
  for (i in which(!vapply(plan$steps, function(step) is.null(step$env), NA))) {
    plan$steps[[i]]$env <- context_layer(context, plan$steps[[i]]$env)
  }
  if (!is.null(plan$func)) plan$func$call <- in_context(plan$func$call, context)
  c(plan, list(input = input, context = context))
}

# For each share, the rows `read` and `kept` and the `value` of `work(plan, share)`, which makes a pass there.
# The rules of its function may have `prepare()` and `report()`, which run there before and after, and `gather()`, which
# gets the reports on the driver.
run_plan_on_shares <- function(plan, work, shares = usual_shares(plan$input)) {
  job <- plan$input$job
  if (!is.null(plan$func) || any_step(plan$steps, "is_impure")) {
    seeds <- random_streams(drawn_seed(), length(shares))
    shares <- Map(function(share, seed) c(share, list(seed = seed)), shares, seeds)
  }
  start_pass(job$progress)
  results <- for_each_share(job, plan$input, share_worker(job, plan, work), shares)
  if (!is.null(plan$func$gather)) plan$func$gather(lapply(results, function(result) result$report))
  end_pass(job$progress, total_of(results, "read"), total_of(results, "kept"))
  results
}

share_worker <- function(job, plan, work) {
  # In an environment, portable() leaves it as it is.
  sent <- list2env(portable_plan(plan), parent = emptyenv())
  function(input, share) {
    restore_seed(share$seed)
    own <- plan_on(input, as.list(sent))
    if (!is.null(own$func$prepare)) own$func$prepare()
    value <- work(own, share)
    list(
      value = value, read = job$progress$rows_read %||% 0, kept = job$progress$rows_kept %||% 0,
      report = if (!is.null(own$func$report)) own$func$report()
    )
  }
}

total_of <- function(results, name) sum(vapply(results, function(result) result[[name]], 0))
