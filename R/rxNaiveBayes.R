rxNaiveBayes <- function(formula, data, smoothingFactor = 0, ..., byTerm = TRUE, pweights = NULL, fweights = NULL,
                         rowSelection = NULL, transforms = NULL, transformObjects = NULL, transformFunc = NULL,
                         transformVars = NULL, transformPackages = NULL, transformEnvir = NULL,
                         blocksPerRead = rxGetOption("blocksPerRead"), reportProgress = rxGetOption("reportProgress"),
                         verbose = 0, computeContext = rxGetOption("computeContext")) {
  warn_unknown_arguments(setdiff(dots_names(...), c("useSparseCube", "removeZeroCounts", "xdfCompressionLevel")))
  enter_context(environment())
  if (check_number(smoothingFactor) < 0) abort_argument("smoothingFactor", "0 or more", smoothingFactor)
  formula <- check_formula(formula, parent.frame())
  request <- list(
    model = model_formula(formula), data = as_data(data, "data"), transforms = transform_arguments(environment()),
    pweights = optional_name(pweights, "pweights"), fweights = optional_name(fweights, "fweights"),
    by_term = check_flag(byTerm), smoothing = smoothingFactor
  )
  check_responses(request$model)
  check_single_terms(request$model)
  response <- request$model$responses[[1]]
  y_name <- formula_variable(response, request$model$env)$label
  # Logicals and numbers are classes too.
  if (!is_call_to(response, "F")) request$model$responses <- list(call("as.factor", response))
  header <- model_header(match.call(), request)
  reading <- list(blocks_merged = check_limit(blocksPerRead))
  model <- with_job(reportProgress, function(job) {
    fit_bayes(model_data(open_input(job, request$data, reading), request), request, y_name)
  })
  model$params <- c(header, model$params, list(Formula = deparse1(formula)))
  model <- structure(c(model, list(formula = portable(formula), call = header$call)), class = "rxNaiveBayes")
  if (isTRUE(verbose > 0)) print(model)
  model
}

most_classes <- 10000

fit_bayes <- function(data, request, y_name) {
  response <- data$variables[[data$responses]]
  classes <- response$coding$levels
  if (length(classes) > most_classes) {
    abort(
      "limit", "The response ", backticks(y_name), " has ", whole_number(length(classes)),
      " classes, and the limit is 10,000."
    )
  }
  predictors <- data$variables[unlist(data$terms)]
  for (variable in predictors) check_coefficient_count(length(classes) * (variable$coding$count %||% 2), variable$label)
  tallies <- class_tallies(data, c(list(NULL), predictors), request)
  counts <- drop(weight_table(tallies[[1]], list(response)))
  if (sum(counts) == 0) abort_no_rows()
  table_of <- function(variable, tally) {
    if (!is_categorical(variable)) {
      return(moment_table(tally, response, variable, is_repeated = is.null(request$pweights)))
    }
    weights <- weight_table(tally, list(response, variable)) + request$smoothing
    dimnames(weights) <- stats::setNames(list(classes, variable$coding$levels), c(y_name, variable$name))
    as.table(weights / rowSums(weights))
  }
  tables <- stats::setNames(Map(table_of, predictors, tallies[-1]), vapply(predictors, function(it) it$name, ""))
  list(
    apriori = as.table(array(counts / sum(counts), length(classes), stats::setNames(list(classes), y_name))),
    tables = tables, levels = classes,
    params = list(variables = c(list(response), predictors), recipe = data$recipe, y_name = y_name)
  )
}

# For each of `variables`, its levels' weights or its moments within each class. NULL stands for the classes alone.
class_tallies <- function(data, variables, request) {
  position <- function(variable) match(variable$column, data$columns)
  key <- function(variable) {
    first <- variable$coding$first_floor
    range <- if (!is.null(first)) list(low = first + 1, high = first + length(variable$coding$codes) - 2)
    c(list(column = position(variable)), range)
  }
  weight <- weight_variable(request$pweights, request$fweights)
  plan <- if (is.null(weight[["expr"]])) {
    data$plan
  } else {
    with_step(data$plan, c(weight[c("expr", "env")], name = weight$column))
  }
  columns <- union(data$columns, weight$column)
  tally <- function(variable) {
    list(
      keys = lapply(c(data$variables[data$responses], if (is_categorical(variable)) list(variable)), key),
      measures = list(if (is.null(variable) || is_categorical(variable)) double() else position(variable)),
      weights = match(weight$column, columns), required = if (!request$by_term) seq_along(columns)
    )
  }
  sink <- tally_sink(plan$input$job, function(names, types) columns, function(stream) lapply(variables, tally))
  run_pass(plan, sink)$result
}

# The factor of each key of a tally's groups, with the model's levels.
group_levels <- function(tally, variables) {
  as_levels <- function(key, variable) {
    factor(coded_levels(as_vector(key), variable$coding), seq_len(variable$coding$count))
  }
  Map(as_levels, tally$keys, variables)
}

weight_table <- function(tally, variables) {
  unname(tapply(tally$moments[[1]]$weight, group_levels(tally, variables), sum, default = 0))
}

# As in cov.wt(), probability weights do not add to the number of observations.
moment_table <- function(tally, response, variable, is_repeated) {
  groups <- split(seq_along(tally$moments[[1]]$count), group_levels(tally, list(response))[[1]])
  figures <- vapply(groups, function(at) {
    moments <- pooled(lapply(tally$moments[[1]], `[`, at))
    if (moments$weight > 0 && !is.finite(moments$sum)) {
      abort("value", "Column ", backticks(variable$label), " has infinite values.")
    }
    divisor <- moments$weight - if (is_repeated) 1 else moments$squared_weight / moments$weight
    c(if (moments$weight > 0) moments$mean else NA, if (isTRUE(divisor > 0)) sqrt(moments$deviations / divisor) else NA)
  }, c(0, 0))
  matrix(t(figures), ncol = 2, dimnames = list(response$coding$levels, c("Means", "StdDev")))
}

print.rxNaiveBayes <- function(x, ...) {
  print_call(x$call)
  is_factor <- vapply(x$params$variables[-1], is_categorical, NA)
  types <- data.frame(Variable = names(x$tables), Type = ifelse(is_factor, "factor", "numeric"))
  cat("A priori probabilities:\n")
  print(x$apriori, ...)
  print_parts(list(`Predictor types` = types, `Conditional probabilities` = x$tables), ...)
  invisible(x)
}
