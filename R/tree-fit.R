# The steps from a request (see tree-request.R) to grown trees, which the three kinds of model share. tree_rows() finds
# the variables, binned_rows() makes the two passes after which the engine holds the bins, and grown_trees() grows.
#
# `learning` tells the engine what to grow: `folds` for a tree, or the settings of an ensemble.

most_tree_classes <- 1000

# In bytes: for the binned rows, beyond which they go to a temporary file, and for the histograms of one pass.
tree_budgets <- function() list(rows = 256 * 2^20, histograms = 64 * 2^20)

# Fits within a job, and writes the results for the fitted rows. `fit(job)` returns the `model` and its `rows`, and
# `fitted_scorer(model, rows)` the `scorer` of those results and the `plan` that it reads.
run_tree_fit <- function(request, fit, fitted_scorer) {
  writing <- request$writing
  model <- with_job(request$report, function(job) {
    claimed <- if (!is.null(writing)) claim_in_place(job, writing)
    if (!is.null(claimed) && !is.null(request$transforms$selection$expr)) {
      abort("argument", "With `rowSelection`, `outFile` can't be the file that is read, which has more rows.")
    }
    found <- despite_lost_members(job, function() fit(job))
    if (!is.null(writing)) {
      scoring <- fitted_scorer(found$model, found$rows)
      copied <- list(optional = if (writing$writes_variables) found$rows$data$columns, required = writing$extras)
      write_scores(scoring$plan, scoring$scorer, copied, writing, claimed, selects = TRUE)
    }
    found$model
  })
  if (request$is_verbose) print(model)
  model
}

# The model's `data`, and its variables by their roles. With the method "class", any response is made a factor.
tree_rows <- function(job, request, method) {
  model <- request$model
  response <- formula_variable(model$responses[[1]], model$env)
  if (identical(method, "class")) request$model$responses <- list(as_factor_call(model$responses[[1]]))
  strata <- if (!is.null(request$strata)) list(as_factor_call(as.name(request$strata)))
  # The strata get their levels as a last term, which is no predictor.
  if (!is.null(strata)) request$model$terms[[length(model$terms) + 1]] <- strata
  data <- model_data(open_input(job, request$data, request$reading), request)
  predictors <- setdiff(unlist(term_positions(model$terms, data, model$env)), data$responses)
  if (length(predictors) == 0) abort("argument", "The formula has no variables to model with.")
  rows <- list(
    job = job, data = data, predictors = data$variables[predictors],
    response = replace(data$variables[[data$responses]], c("name", "label"), response[c("name", "label")]),
    strata = if (!is.null(strata)) data$variables[[variable_positions(strata, data, model$env)]]
  )
  if (identical(method, "anova")) check_numbers(list(rows$response), "The response of a regression")
  check_level_counts(rows)
  c(rows, list(classes = rows$response$coding$levels))
}

as_factor_call <- function(expr) if (is_call_to(expr, c("F", "factor", "as.factor"))) expr else call("as.factor", expr)

level_count <- function(variable) variable$coding$count %||% 0

check_level_counts <- function(rows) {
  check <- function(variable, most, what) {
    if (level_count(variable) > most) {
      found <- paste(whole_number(level_count(variable)), what)
      abort("limit", backticks(variable$label), " has ", found, ", and the limit is ", whole_number(most), ".")
    }
  }
  check(rows$response, most_tree_classes, "classes")
  for (variable in c(rows$predictors, list(rows$strata))) check(variable, most_tree_bins, "levels")
}

is_ordered_variable <- function(variable) {
  is_categorical(variable) && (variable$type == "ordered" || !is.null(variable$coding$first_floor))
}

check_unordered_levels <- function(rows, most) {
  has_too_many <- function(variable) level_count(variable) > most && !is_ordered_variable(variable)
  odd <- if (length(rows$classes) > 2) Find(has_too_many, rows$predictors)
  if (!is.null(odd)) {
    abort(
      "limit", backticks(odd$label), " has ", whole_number(level_count(odd)), " levels, and with more than two ",
      "classes the limit is ", most, ". Raise `maxUnorderedLevels`, or make it an ordered factor."
    )
  }
}

# Variables as the engine reads them from a stream of `columns`.
engine_variables <- function(variables, columns) {
  described <- engine_design(list(variables = variables), columns)$variables
  Map(function(one, variable) c(one, is_ordered = is_ordered_variable(variable)), described, variables)
}

row_reader <- function(rows, complete) {
  data <- rows$data
  outcomes <- drop_null(list(rows$response, rows$strata))
  variables <- c(outcomes, data$variables[data$weights])
  outcome <- list(
    # Each of these variables gets a copy of its column.
    variables = Map(replace, engine_variables(variables, data$columns), "column", seq_along(variables)),
    responses = seq_along(outcomes), weights = length(outcomes) + seq_along(data$weights),
    frequency = if (!is.null(data$frequency)) length(variables)
  )
  list(
    predictors = engine_variables(rows$predictors, data$columns), outcome = outcome,
    outcome_columns = match(columns_of(variables), data$columns), complete = complete
  )
}

# Adds the `counts`, the engine's `store`, the `totals` of the response, and the predictors' `cost`.
binned_rows <- function(rows, request, learning) {
  job <- rows$job
  count <- length(rows$predictors)
  rows$cost <- check_positives(request$cost %||% rep(1, count), count, "predictor", "cost")
  reader <- row_reader(rows, request$complete)
  finest <- request$bins %||% 1001
  data <- rows$data
  data$plan$shares <- gang_shares(data$plan)
  survey <- model_pass(data, function() rs_tree_survey(job$id, reader, finest))
  rows$counts <- unwrap(rs_tree_counts(job$id, survey$sink))
  if (rows$counts$rows == 0) abort_no_rows()
  bins <- request$bins %||% floor(min(1001, max(101, sqrt(rows$counts$valid))))
  features <- unwrap(rs_take_bytes(job$id, await(job, unwrap(rs_tree_features(job$id, survey$sink, bins)))))
  binning <- list(reader = reader, features = features, learning = learning, classes = length(rows$classes))
  if (!is.null(data$plan$shares)) start_gang(data, binning, survey)
  rows$store <- binned_store(data, binning, job$gang$id)
  rows$totals <- unwrap(rs_tree_totals(job$id, rows$store))
  is_present <- rows$totals$class_weights > 0
  if (sum(is_present) == 1) abort_single_class(rows$response, rows$classes[is_present])
  rows
}

# The engine's store of this process's rows. The driver of a `gang` has none.
binned_store <- function(data, binning, gang = NULL, rows_before = 0) {
  job <- data$plan$input$job
  room <- list(budget = tree_budgets()$rows, gang = gang, rows_before = rows_before)
  folder <- path_bytes(executor$temporary %||% tempdir(check = TRUE))
  make <- function() rs_tree_bin_sink(job$id, binning$reader, binning$features, binning$learning, folder, room)
  sink <- if (is.null(job$gang)) model_pass(data, make)$sink else unwrap(make())
  await(job, unwrap(rs_finish_tree_bins(job$id, sink, binning$classes)))
}

abort_single_class <- function(response, class) {
  abort("value", "The response ", backticks(response$label), " has only the class ", brief(class), " in these rows.")
}

# The control with the sizes that the user left open.
sized_control <- function(control, rows, least_to_split = 20) {
  control$minsplit <- control$minsplit %||% max(least_to_split, sqrt(rows$counts$valid))
  control$minbucket <- control$minbucket %||% round(control$minsplit / 3)
  control
}

# The `parms` of a tree or a forest, which are NULL for regression.
tree_parms <- function(parms, rows) {
  if (!is.null(rows$classes)) {
    return(class_parms(parms, rows$totals$class_weights))
  }
  if (!is.null(parms)) abort("argument", "`parms` is for classification. Use a factor, or `method = \"class\"`.")
}

# The engine's results, with `trees` in rpart's layout. Without `parms` they are regression trees.
grown_trees <- function(rows, learning, control, parms = NULL) {
  job <- rows$job
  tries <- learning$tries %||% length(rows$predictors)
  settings <- c(control, list(cost = rows$cost, tries = tries, histogram_budget = tree_budgets()$histograms))
  orders <- list(learning = learning, settings = settings, parms = parms)
  if (!is.null(job$gang)) announced(job, job$gang$id, serialize(orders, NULL))
  task <- unwrap(rs_grow_trees(job$id, rows$store, learning, settings, parms))
  fit <- unwrap(rs_grown_trees(job$id, await(job, task)))
  replace(fit, "trees", list(lapply(fit$trees, tree_object, tree_layout(rows, parms))))
}

# What a model needs to print itself and to score.
tree_params <- function(rows, request) {
  c(request$header[names(request$header) != "call"], list(
    Formula = deparse1(request$formula), recipe = rows$data$recipe, variables = rows$data$variables,
    response = rows$response, predictors = match(labels_of(rows$predictors), labels_of(rows$data$variables))
  ))
}
