# What rxCube() and rxCrossTabs() both do: count and sum in each combination of some factors.

# `frame` is that of either function. The result has the cells' `factors` and `counts`, the `sums` and `means` of each
# response, the numbers of `valid` and `missing` observations, and what a result keeps of its call, in `params`.
tabulated <- function(frame, call, env, sparse) {
  enter_context(frame)
  check_flag(frame$cube, "cube")
  check_flag(frame$useSparseCube, "useSparseCube")
  formula <- check_formula(frame$formula, env)
  data <- as_data(frame$data, "data")
  request <- c(table_variables(formula), list(
    transforms = transform_arguments(frame), weight = weight_variable(frame$pweights, frame$fweights),
    has_pweights = !is.null(frame$pweights), sparse = sparse
  ))
  reading <- list(blocks_merged = check_limit(frame$blocksPerRead, name = "blocksPerRead"))
  cells <- with_job(frame$reportProgress, function(job) tabulate_input(open_input(job, data, reading), request))
  cells$params <- c(result_header(call, data, frame$pweights, frame$fweights), list(
    formula = portable(formula), responses = names(cells$sums), valid = cells$valid, missing = cells$missing,
    labels = vapply(request$groups, function(variable) variable$label, "")
  ))
  cells
}

table_variables <- function(formula) {
  terms <- split_terms(formula[[length(formula)]])
  if (length(terms) != 1 || any(vapply(terms[[1]], is_dot, NA))) {
    abort("argument", "A table needs factors joined by `:`, as in `y ~ a:b`, not `", brief(formula), "`.")
  }
  left <- if (length(formula) == 3) formula[[2]]
  responses <- if (is_call_to(left, "cbind")) as.list(left)[-1] else c(left)
  variables <- function(exprs) lapply(unname(unique(exprs)), formula_variable, environment(formula))
  list(groups = variables(terms[[1]]), responses = variables(responses))
}

tabulate_input <- function(input, request) {
  variables <- c(request$groups, request$responses, weight_variables(request$weight))
  plan <- analysis_plan(input, request$transforms, variables)
  plan <- with_text_as_factors(plan, request$groups, variables[-seq_along(request$groups)])
  groups <- NULL
  describe_tally <- function(stream) {
    groups <<- lapply(request$groups, table_group, stream, plan)
    if (!request$sparse) check_cell_count(prod(vapply(groups, known_levels, 0, stream, plan)), term_label(groups))
    for (response in request$responses) check_measurable(response, stream, "difftime")
    measured <- vapply(request$responses, position_in, 0, stream = stream)
    list(list(
      keys = lapply(groups, function(variable) variable$key), weights = weight_position(stream, request$weight),
      measures = if (length(measured) > 0) as.list(measured) else list(double()),
      required = if (length(measured) > 1) measured
    ))
  }
  pick <- function(names, types) unique(columns_of(variables))
  pass <- run_pass(plan, tally_sink(input$job, pick, describe_tally, only_sums = TRUE))
  table_cells(groups, pass$result[[1]], pass$rows, request)
}

table_group <- function(variable, stream, plan) {
  type <- type_in(stream, variable)
  if (!is_grouping(variable, stream)) {
    if (!type %in% c("logical", "Date")) {
      abort(
        "type", backticks(variable$label), " holds numbers, and a table needs factors. Use `F(", variable$label,
        ")` for a level for each whole number, or `as.factor(", variable$label, ")` for one for each value."
      )
    }
    variable$sorts <- TRUE
  }
  with_key(c(variable, type = type), stream, plan)
}

# How many levels a group is sure to have, as far as is known before reading.
known_levels <- function(variable, stream, plan) {
  if (!is.null(variable$floor)) {
    max(variable$floor$high - variable$floor$low + 1, 1)
  } else if (variable$type %in% factor_types && !isTRUE(variable$drops_empty)) {
    max(length(levels_of(plan$input$job, stream$id, variable$key$column)[[1]]), 1)
  } else {
    1
  }
}

table_cells <- function(groups, tally, rows, request) {
  cells <- group_cells(groups, tally$keys, request$sparse)
  all <- tally$moments[[1]]
  counts <- cell_moments(all["weight"], cells)$weight
  sums <- lapply(tally$moments[seq_along(request$responses)], function(it) cell_moments(it["sum"], cells)$sum)
  names(sums) <- vapply(request$responses, function(variable) variable$name, "")
  factors <- cells$factors
  if (request$sparse && min(counts, Inf) == 0) {
    used <- which(counts > 0)
    factors <- lapply(factors, `[`, used)
    sums <- lapply(sums, `[`, used)
    counts <- counts[used]
  }
  valid_rows <- sum(without(all$count, cells$left_out))
  list(
    factors = factors, counts = counts, sums = sums, means = lapply(sums, `/`, counts),
    valid = if (request$has_pweights) valid_rows else sum(counts), missing = rows - valid_rows
  )
}

print_table_header <- function(kind, params, statistic) {
  responses <- if (length(params$responses) > 0) list(`Dependent variable(s)` = toString(params$responses))
  print_header(kind, params$formula, params, params$valid, params$missing, responses, shows_no_missing = TRUE)
  if (!is.null(statistic)) cat("Statistic:", statistic, "\n")
  cat(" \n")
}
