# The rows that a model is fitted to, ready for any number of passes.
#
# `request` has the `model` from model_formula(), `transforms` from transform_arguments(), perhaps `pweights` and
# `fweights`, and `others`, further columns to carry. The result has:
#   plan       a plan that the engine runs alone, and that gives the same rows each time
#   variables  as in formula.R, with the code as `written` only, a `type`, and a `coding` if they are categorical
#   terms      for each, the positions of its variables; `responses`, `offsets`, `weights` and `frequency` likewise
#   columns    the columns that a pass picks
#   recipe     what makes those columns of new data (see model-recipe.R)
model_data <- function(input, request) {
  model <- request$model
  named <- list(
    responses = model$responses, offsets = model$offsets,
    weights = c(model$trials, lapply(c(request$pweights, request$fweights), as.name))
  )
  variables_of <- function(terms) {
    exprs <- Filter(Negate(is_dot), unique(unlist(c(unname(named), terms), recursive = FALSE)))
    variables <- lapply(exprs, model_variable, model$env)
    variables[!duplicated(labels_of(variables))]
  }
  has_dot <- any(vapply(unlist(model$terms, recursive = FALSE), is_dot, NA))
  data <- prepared_rows(input, request, variables_of(model$terms), has_dot)
  data$dot <- setdiff(data$dot, unlist(lapply(unlist(named), all.vars)))
  data$variables <- variables_of(expanded_terms(model$terms, data$dot))
  data$columns <- unique(columns_of(data$variables))
  data$recipe$inputs <- union(data$recipe$inputs, intersect(data$dot, input$fields$name))
  data[names(named)] <- lapply(named, variable_positions, data, model$env)
  data$variables <- with_codings(data, data$stream, data$source)
  data$frequency <- if (!is.null(request$fweights)) data$weights[length(data$weights)]
  data$terms <- term_positions(model$terms, data, model$env)
  check_numbers(data$variables[data$weights], "Weights")
  check_numbers(data$variables[data$offsets], "An offset")
  data[setdiff(names(data), c("stream", "source"))]
}

# The `source` plan with its `recipe`, the `plan` for the passes with its `stream`, and the columns for a `dot`.
prepared_rows <- function(input, request, variables, has_dot) {
  source <- training_plan(input, request$transforms, variables, c(if (has_dot) input$columns, request$others))
  dot <- picked <- NULL
  pick <- function(names, types) {
    if (is.null(picked)) {
      dot <<- if (has_dot) dot_columns(input, variables, names, types)
      picked <<- unique(c(columns_of(variables), dot, request$others))
    }
    picked
  }
  plan <- engine_plan(source, pick)
  stream <- stream_of(plan, pick)
  list(source = source, recipe = source$recipe, plan = plan, stream = stream, dot = dot)
}

variable_positions <- function(exprs, data, env) {
  match(labels_of(lapply(exprs, formula_variable, env)), labels_of(data$variables))
}

# `a:b` and `b:a` are the same term.
term_positions <- function(terms, data, env) {
  terms <- expanded_terms(terms, data$dot)
  positions <- variable_positions(unlist(terms, recursive = FALSE), data, env)
  terms <- unname(split(positions, rep(seq_along(terms), lengths(terms))))
  terms[!duplicated(lapply(terms, sort))]
}

model_variable <- function(expr, env) c(formula_variable(expr, env), list(written = without_source(expr)))

labels_of <- function(variables) vapply(variables, function(variable) variable$label, "")

is_categorical <- function(variable) !is.null(variable$coding)

check_numbers <- function(variables, what) {
  odd <- Find(is_categorical, variables)
  if (!is.null(odd)) abort("type", what, " must be numbers, and ", backticks(odd$label), " is a factor or text.")
}

# What `.` stands for: the columns that the source shows and those of the transforms, but no text.
dot_columns <- function(input, variables, names, types) {
  is_shown <- names %in% input$columns | !names %in% input$fields$name
  terms <- columns_of(Filter(function(variable) !is.null(variable[["expr"]]), variables))
  setdiff(names[is_shown & !types %in% c("character", NA)], terms)
}

# Like repeatable_plan(), for columns that are only chosen once the transforms have run.
engine_plan <- function(plan, pick) {
  if (is_at_hand(plan$input) && !needs_r(plan, compiled_plan(plan))) {
    return(plan)
  }
  input <- spooled_input(plan, pick, selects = TRUE)
  if (length(input$columns) == 0) abort_no_rows()
  make_plan(input)
}

# The stream that a pass would have, without reading it.
stream_of <- function(plan, pick) planned_stream(plan, compiled_plan(plan), list(pick = pick), selects = TRUE)

# One pass over the model's rows into the engine's sink that `make()` gives. The result has that as its `sink`.
model_pass <- function(data, make, plan = data$plan) {
  job <- plan$input$job
  accumulator <- new_accumulator(function(stream) make())
  sink <- list(pick = function(names, types) data$columns, finish = function() NULL, accumulates = TRUE)
  c(run_pass(plan, c(sink, start = function(stream) drain_into(job, stream, accumulator))), sink = accumulator$id)
}

abort_no_rows <- function() {
  abort("value", "There are no rows to use: none is selected, or each has a missing value or no weight.")
}

optional_name <- function(name, argument) if (!is.null(name)) enc2utf8(check_string(name, argument))

# As result_header(), with a call that holds no environments.
model_header <- function(call, request) {
  header <- result_header(call, request$data, request$pweights, request$fweights)
  replace(header, "call", list(portable_call(header$call)))
}
