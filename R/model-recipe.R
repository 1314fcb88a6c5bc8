# A recipe is what a model keeps of its transforms, to make the same columns from new data.
#
#   steps     each with a `name`, an `expr` whose figures are fixed, an `env`, and the columns that it `uses`
#   func, func_columns, objects, packages    as transform_arguments() has them
#   inputs    the columns of the training data that the steps and the function use, and their `input_types`

# Like analysis_plan(), and the plan has the `recipe`.
training_plan <- function(input, transforms, variables, others = NULL) {
  # The function is copied before it runs, and perhaps gathers rows in its closure.
  recipe <- list(func = portable(transforms[["func"]]), func_columns = transforms$func_columns, steps = list())
  transforms$add_step <- function(plan, written) {
    if (written$name == selection_name) {
      return(with_step(plan, written))
    }
    added <- with_fixed_step(plan, written)
    recipe$steps <<- c(recipe$steps, list(added$kept))
    added$plan
  }
  plan <- analysis_plan(input, transforms, variables, others)
  uses <- c(recipe$func_columns, unlist(lapply(recipe$steps, function(step) step$uses)))
  plan$recipe <- c(recipe, list(
    objects = recipe_objects(recipe, transforms), packages = transforms$packages,
    inputs = intersect(c(columns_of(variables), uses), input$fields$name)
  ))
  plan$recipe$input_types <- types_of(input, plan$recipe$inputs)
  plan
}

types_of <- function(input, columns) stats::setNames(input$fields$type[match(columns, input$fields$name)], columns)

# The `plan` with the step, and the step as it is `kept`.
with_fixed_step <- function(plan, written) {
  step <- analysed_step(plan, written)
  if (!step$sort %in% c("drop", "chunk")) {
    fixed <- with_fixed_figures(plan, step)
    if (is.null(fixed)) {
      return(with_fixed_step(spooled_plan(plan), written))
    }
    written["expr"] <- fixed
  }
  spans_rows <- !step$sort %in% c("drop", "chunk") && depends_on_other_rows(plan, analysed_step(plan, written))
  columns <- names(plan$hints)
  env <- plan$context$envir %||% written$env
  kept <- list(
    name = written$name, expr = without_source(written$expr), is_term = written$is_term,
    rows_spanned = if (spans_rows) rows_signature(plan, written$expr),
    env = captured_env(written$expr, env, c(columns, names(plan$context$objects))),
    uses = if (is.null(plan$func)) intersect(columns_used(plan, written$expr), columns) else variables_in(written$expr)
  )
  list(plan = with_step(plan, written), kept = kept)
}

# Those of `transformObjects` and of `transformEnvir` that the code can reach.
recipe_objects <- function(recipe, transforms) {
  envir <- if (!identical(transforms$envir, globalenv())) transforms$envir
  objects <- c(transforms$objects, if (!is.null(envir)) as.list(envir, all.names = TRUE))
  objects <- objects[!duplicated(names(objects))]
  func <- if (is_users_function(recipe$func)) list(list(expr = body(recipe$func), env = environment(recipe$func)))
  reached <- function(code) names_reached(code$expr, list2env(objects, parent = code$env))
  names <- unlist(lapply(c(recipe$steps, func), reached))
  finds_any <- any(c(".rxGet", ".rxModify", ".rxTransformEnvir", "get", "get0", "mget", "eval") %in% names)
  portable(objects[finds_any | names(objects) %in% names])
}

# The columns of new data that making `columns` takes.
recipe_inputs <- function(recipe, columns) needed_steps(recipe$steps, columns)$columns

# Those of `columns` that the recipe can make from an input, as far as can be told before its function runs.
makeable_columns <- function(recipe, input, columns) {
  lacks <- function(column) {
    lacking <- setdiff(recipe_inputs(recipe, column), input$fields$name)
    if (is.null(recipe$func)) lacking else intersect(lacking, recipe$inputs)
  }
  Filter(function(column) length(lacks(column)) == 0, columns)
}

# The plan that makes `columns` of new data. Steps that they don't need are left out, so it needs no response.
replayed_plan <- function(input, recipe, columns) {
  if (is.null(recipe$func)) check_columns(recipe_inputs(recipe, columns), input$fields$name, input$place)
  check_time_types(recipe$input_types[intersect(recipe_inputs(recipe, columns), recipe$inputs)], input)
  steps <- Filter(function(step) !is.null(step$expr), needed_steps(recipe$steps, columns)$steps)
  # Code may assign to its variables, and the model must stay as it is.
  for (i in seq_along(steps)) steps[[i]]$env <- captured_env(steps[[i]]$expr, steps[[i]]$env)
  arguments <- list(
    steps = lapply(steps, `[`, c("name", "expr", "env", "is_term", "rows_spanned")), selection = list(expr = NULL),
    objects = portable(recipe$objects), func = portable(recipe$func), packages = recipe$packages,
    func_columns = if (!is.null(recipe$func_columns)) intersect(recipe$func_columns, input$fields$name),
    func_rules = list(keeps_all = TRUE), is_prediction = TRUE, add_step = with_replayed_step
  )
  make_plan(input, arguments, intersect(columns, input$fields$name))
}

# Dates count days and times seconds, so one can't stand for the other.
check_time_types <- function(trained, input) {
  found <- types_of(input, names(trained))
  odd <- which(trained %in% c("Date", "POSIXct") & found %in% c("Date", "POSIXct") & trained != found)[1]
  if (!is.na(odd)) {
    name <- backticks(names(trained)[odd])
    abort("type", name, " is ", found[odd], " in ", input$place, ", but the model was fitted to ", trained[odd], ".")
  }
}

# A step that still needs whole columns, such as a rank, means something else among other rows.
with_replayed_step <- function(plan, written) {
  if (!is.null(written$rows_spanned) && !identical(written$rows_spanned, rows_signature(plan, written$expr))) {
    abort(
      "transform", step_label(written), " depends on the other rows, so only the training data can be scored. ",
      "Make that column with `rxDataStep()`, for each data set, and fit the model to it."
    )
  }
  with_step(plan, written)
}

depends_on_other_rows <- function(plan, step) {
  if (step$sort != "whole" || !is_repeatable(plan, step$uses)) {
    return(FALSE)
  }
  columns <- whole_columns(first_rows_plan(plan), step$uses)
  values <- quietly(eval(step$expr, columns, step$env))
  proof <- function() check_proof(c(step, state = new.env()), columns, values, list(number = 1))
  length(values) > 1 && isTRUE(tryCatch(proof(), rxscale_error_transform = function(problem) TRUE))
}

# Recognises the columns that `expr` reads, in a source of any kind: their length, and a digest of their first rows.
rows_signature <- function(plan, expr) {
  names <- intersect(columns_used(plan, expr), names(plan$hints))
  path <- tempfile("rxscale-")
  on.exit(unlink(path))
  first <- lapply(whole_columns(first_rows_plan(plan), names), function(x) if (is.numeric(x)) as.double(x) else x)
  writeLines(enc2utf8(as.character(unlist(lapply(first, as.character)))), path, useBytes = TRUE)
  # A vector that is written out, with a value for each row, reads no column.
  rows <- if (length(names) == 0) count_rows(plan$input) else column_moments(plan_for(plan, names[1]))$rows
  paste(whole_number(rows), tools::md5sum(path))
}
