# A plan says what a pass does to an input: a `func`, then `steps`, each of which makes or removes a column.
# No step of a plan needs more than one chunk at a time. `carried` names the input's columns that the result may need.
#
# A step has a `name`, the `expr` as written, its `env`, the columns that it `uses`, and a `sort`:
#   "drop"      removes the column
#   "row"       is row-wise, and has a `node`
#   "chunk"     is evaluated on each chunk as it is written
#   "running"   makes a running total of the column of its name
#   "values"    has the `values` of all rows
#   "unproven"  would need whole columns, but they are too large
# One that `is_impure` may give another answer the next time. One that `has_effects` must not run twice.

# `arguments` come from transform_arguments(), and `last_steps` follow the transforms and the selection. The
# `func_rules` among them may say that the function `skips_trial`, that its result `is_ignored`, or that it
# `keeps_all` columns that it does not return. They may have an `add_step` to use instead of with_step().
make_plan <- function(input, arguments = no_transforms, carried = input$columns, last_steps = list()) {
  context <- new_context(input$job, arguments, input$path)
  plan <- list(input = input, steps = list(), carried = carried, context = context)
  if (!is.null(arguments[["func"]])) {
    check_columns(arguments$func_columns, input$fields$name, paste0(input$place, ", which `transformVars` names"))
    columns <- arguments$func_columns %||% input$columns
    plan$func <- list(call = in_context(arguments[["func"]], plan$context), columns = columns)
    plan$func[names(arguments$func_rules)] <- arguments$func_rules
  }
  names <- c(input$fields$name, step_names(arguments$steps))
  selection <- selection_step(arguments$selection, names, arguments$objects)
  steps <- c(arguments$steps, if (!is.null(selection)) list(selection), last_steps)
  mentioned <- c(plan$func$columns, unlist(lapply(steps, function(step) variables_in(step$expr))))
  plan$mentioned <- intersect(mentioned, input$fields$name)
  plan$hints <- hints_for(input$fields)
  add_step <- arguments$add_step %||% with_step
  for (step in steps) plan <- add_step(plan, step)
  plan
}

step_names <- function(steps) vapply(steps, function(step) step$name, "")

hints_for <- function(fields) {
  list2env(stats::setNames(as.list(hint_of(fields$type)), fields$name), parent = emptyenv())
}

with_step <- function(plan, written) {
  step <- analysed_step(plan, written)
  streaming <- if (step$sort == "whole" && !is_one_chunk(plan$input)) with_running_step(plan, step, written)
  streaming %||% with_analysed_step(plan, step, written)
}

with_analysed_step <- function(plan, step, written) {
  if (step$sort == "whole" || isTRUE(step$node$has_totals)) {
    can_repeat_pass <- is_repeatable(plan, step$uses)
    if (is_one_chunk(plan$input) && (step$sort == "whole" || !can_repeat_pass)) {
      step[c("sort", "node")] <- list("chunk", NULL)
    } else if (can_repeat_pass) {
      step <- settled_step(plan, step)
    } else {
      return(with_step(spooled_plan(plan), written))
    }
  }
  with_settled_step(plan, step)
}

with_settled_step <- function(plan, step) {
  if (step$sort == "drop") {
    if (is.null(plan$func)) check_columns(step$name, names(plan$hints), plan$input$place)
    plan$hints[[step$name]] <- NULL
    rm(list = step$name, envir = plan$hints)
  } else {
    plan$hints[[step$name]] <- step$node$hint %||% if (step$sort == "values") hint_of(type_of(step$values)) else ""
  }
  plan$steps <- c(plan$steps, list(step))
  plan
}

# The names with which code changes objects.
effect_names <- c("<<-", ".rxSet", ".rxModify", ".rxTransformEnvir")

analysed_step <- function(plan, step) {
  if (is.null(step$expr)) {
    return(c(step, sort = "drop"))
  }
  step$env <- context_layer(plan$context, plan$context$envir %||% step$env)
  names <- names_reached(step$expr, step$env)
  step$has_effects <- any(effect_names %in% names)
  # Objects may change from chunk to chunk once any code has effects.
  reads_objects <- any(names %in% names(plan$context$objects))
  sees_changes <- reads_objects && has_effects(plan) && changes_objects(plan)
  per_chunk <- c(step, list(sort = "chunk", is_impure = TRUE, uses = columns_used(plan, step$expr)))
  chunk_names <- intersect(c(chunk_variables, ".rxGet"), names)
  if (step$has_effects || sees_changes) {
    per_chunk
  } else if (length(chunk_names) > 0) {
    (if (identical(chunk_names, ".rxNumRows")) drawing_step(plan, step)) %||% per_chunk
  } else {
    with_node(plan, step, analysed(plan, step))
  }
}

# `.rxNumRows` as the size of a random draw does not ask for the means and the like beside it to be those of a chunk.
drawing_step <- function(plan, step) {
  node <- if (any(names(reducing_functions) %in% all.names(step$expr))) analysed(plan, step)
  if (identical(node$reach, "row") && isTRUE(node$has_totals)) with_node(plan, step, node)
}

analysed <- function(plan, step, reduce = NULL) {
  noting_warnings(plan$input$job, analyse(step$expr, step$env, plan$hints, !is.null(plan$func), reduce))
}

with_node <- function(plan, step, node) {
  if (is.function(node$value)) abort_unknown_column(brief(step$expr), names(plan$hints), "the data")
  step$sort <- if (node$reach == "whole") "whole" else "row"
  step$node <- node
  step$is_impure <- isTRUE(node$is_random)
  # A column that transformFunc makes may have the name of a variable, which the node took for a constant.
  if (!is.null(plan$func)) step$node[c("expr", "value")] <- list(step$expr, NULL)
  step$uses <- columns_used(plan, step$node$expr)
  step
}

columns_used <- function(plan, expr) if (looks_up_names(expr)) names(plan$hints) else variables_in(expr)

has_effects <- function(plan) !is.null(plan$func) || any_step(plan$steps, "has_effects")

any_step <- function(steps, flag) any(vapply(steps, function(step) isTRUE(step[[flag]]), NA))

changes_objects <- function(plan) any(effect_names %in% names_in_code(plan))

names_in_code <- function(plan) {
  func <- plan$func$call
  in_func <- if (!is.null(func)) names_reached(body(func), environment(func) %||% baseenv())
  c(in_func, unlist(lapply(plan$steps, function(step) names_reached(step$expr, step$env))))
}

# The steps that `wanted` columns depend on, and those that `keeps` picks, with the input columns that they read.
needed_steps <- function(steps, wanted, keeps = function(step) FALSE) {
  is_needed <- logical(length(steps))
  for (i in rev(seq_along(steps))) {
    is_needed[i] <- steps[[i]]$name %in% wanted || keeps(steps[[i]])
    if (is_needed[i]) wanted <- union(setdiff(wanted, steps[[i]]$name), steps[[i]]$uses)
  }
  list(steps = steps[is_needed], columns = wanted)
}

# Whether a pass for these columns can be made beforehand, and give the values that the main pass will.
is_repeatable <- function(plan, columns) {
  is_impure <- any_step(needed_steps(plan$steps, columns)$steps, "is_impure")
  is.null(plan$func) && !is_impure && !isTRUE(plan$input$may_change)
}

# The plan that only makes `columns`, for every row.
plan_for <- function(plan, columns) {
  replace(plan, c("steps", "carried"), list(needed_steps(plan$steps, columns)$steps, columns))
}

# Runs the plan into a temporary file, and returns that as an input. A selection is stored, not applied.
# `around(sink)` may give a sink that works on the rows before they are stored.
spooled_input <- function(plan, pick = function(names, types) names, selects = FALSE, around = identity) {
  if (is_for_executors(plan)) {
    input <- shared_spool(plan, selects, around)
    picked <- if (length(input$columns) > 0) picked_names(list(pick = pick), input$columns, input$fields$type, plan)
    return(replace(input, "columns", list(as.character(picked))))
  }
  job <- plan$input$job
  path <- tempfile("rxscale-", fileext = ".xdf")
  on_close(job, function() unlink(path))
  run_pass(plan, around(store_sink(job, lock_file(job, path), pick)), selects)
  replace(stored_input(job, path), c("first_row", "place"), plan$input[c("first_row", "place")])
}

spooled_plan <- function(plan) {
  plan$carried <- union(plan$carried, plan$mentioned)
  input <- spooled_input(plan)
  list(
    input = input, steps = list(), carried = input$columns, context = plan$context, mentioned = plan$mentioned,
    hints = hints_for(input$fields)
  )
}

# A plan for several passes over `columns`. They all see the same rows, and users' code and parsers run only once.
repeatable_plan <- function(plan, columns) {
  if (is_at_hand(plan$input) && !needs_r(plan, compiled_plan(plan))) {
    return(plan)
  }
  make_plan(spooled_input(plan, function(names, types) columns, selects = TRUE))
}
