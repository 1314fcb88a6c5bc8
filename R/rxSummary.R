rxSummary <- function(formula, data, byGroupOutFile = NULL,
                      summaryStats = c("Mean", "StdDev", "Min", "Max", "ValidObs", "MissingObs"), byTerm = TRUE,
                      pweights = NULL, fweights = NULL, rowSelection = NULL, transforms = NULL,
                      transformObjects = NULL, transformFunc = NULL, transformVars = NULL, transformPackages = NULL,
                      transformEnvir = NULL, overwrite = FALSE, useSparseCube = rxGetOption("useSparseCube"),
                      removeZeroCounts = useSparseCube, blocksPerRead = rxGetOption("blocksPerRead"),
                      rowsPerBlock = 100000, reportProgress = rxGetOption("reportProgress"), verbose = 0,
                      computeContext = rxGetOption("computeContext"), ...) {
  warn_unknown_arguments(dots_names(...))
  enter_context(environment())
  formula <- check_formula(formula, parent.frame())
  header <- result_header(match.call(), data <- as_data(data, "data"), pweights, fweights)
  request <- list(
    terms = summary_terms(formula), env = environment(formula), transforms = transform_arguments(environment()),
    weight = weight_variable(pweights, fweights), pweights = pweights, fweights = fweights,
    by_term = check_flag(byTerm), statistics = check_statistics(summaryStats), sparse = check_flag(removeZeroCounts)
  )
  check_flag(useSparseCube)
  reading <- list(blocks_merged = check_limit(blocksPerRead))
  result <- with_job(reportProgress, function(job) summarise(open_input(job, data, reading), request))
  if (!is.null(byGroupOutFile)) {
    result$categorical <- write_group_tables(result, byGroupOutFile, check_flag(overwrite), check_count(rowsPerBlock))
  }
  result <- structure(class = "rxSummary", c(
    result[c("nobs.valid", "nobs.missing", "sDataFrame", "categorical", "categorical.type")],
    list(formula = portable(formula), call = header$call, params = c(header, result["layout"]))
  ))
  if (isTRUE(verbose > 0)) print(result)
  result
}

# A response is crossed with the first term.
summary_terms <- function(formula) {
  terms <- split_terms(formula[[length(formula)]])
  if (length(formula) == 3) {
    response <- formula[[2]]
    if (is_call_to(response, c("cbind", "+"))) {
      abort("argument", "A summary takes one response, not `", brief(response), "`.")
    }
    terms[[1]] <- unique(c(list(response), if (length(terms) > 0) terms[[1]]))
  }
  if (length(terms) == 0) abort("argument", "The formula has no variables to summarise.")
  terms
}

check_statistics <- function(statistics) {
  known <- c("Mean", "StdDev", "Min", "Max", "Sum", "ValidObs", "MissingObs", "SumOfWeights", "MissingWeights")
  chosen <- match(vapply(statistics, check_choice, "", known, "summaryStats"), known)
  unique(known[ifelse(chosen > 7, chosen - 2, chosen)])
}

is_dot <- function(expr) identical(expr, quote(.))

summarise <- function(input, request) {
  written <- unique(unlist(request$terms, recursive = FALSE))
  dots <- vapply(written, is_dot, NA)
  variables <- c(lapply(written[!dots], formula_variable, request$env), weight_variables(request$weight))
  has_dot <- any(dots)
  is_usable <- function(types) !types %in% c("character", NA)
  others <- if (has_dot) input$columns[is_usable(input$fields$type[match(input$columns, input$fields$name)])]
  plan <- analysis_plan(input, request$transforms, variables, others)
  if (!has_dot) plan <- with_text_as_factors(plan, variables, weight_variables(request$weight))
  terms <- dot <- NULL
  pick <- function(names, types) {
    if (has_dot) {
      computed <- Filter(function(it) !is.null(it[["expr"]]), variables)
      hidden <- c(columns_of(computed), request$pweights, request$fweights, setdiff(input$fields$name, input$columns))
      dot <<- setdiff(names[is_usable(types)], hidden)
    }
    union(dot, columns_of(variables))
  }
  pass <- run_pass(plan, tally_sink(input$job, pick, function(stream) {
    terms <<- resolved_terms(expanded_terms(request$terms, dot), stream, plan, request)
    summary_tallies(terms, stream, request)
  }))
  summary_result(terms, pass, request)
}

# `dot` names the columns that `.` stands for, and is NULL if the formula has none.
expanded_terms <- function(terms, dot) {
  removed <- attr(terms, "removed")
  expand <- function(term) {
    at <- Position(is_dot, term)
    with_name <- function(name) replace(term, at, list(as.name(name)))
    if (is.na(at)) list(term) else lapply(setdiff(dot, as.character(Filter(is.name, term))), with_name)
  }
  if (!is.null(dot)) terms <- unlist(lapply(terms, expand), recursive = FALSE)
  if (length(removed) > 0) setdiff(terms, removed) else unique(terms)
}

# A term has a `label`, the `groups` that it counts by, and the `positions` of the numbers whose product it measures,
# which have the label `measured`. A summary may have thousands that are just a column of numbers.
resolved_terms <- function(terms, stream, plan, request) {
  bare_name <- function(term) if (length(term) == 1 && is.name(term[[1]])) as.character(term[[1]]) else NA_character_
  positions <- as.double(match(vapply(terms, bare_name, ""), stream$names))
  is_column <- stream$types[positions] %in% number_types
  column_term <- function(at) list(label = stream$names[at], positions = at)
  terms[is_column] <- lapply(positions[is_column], column_term)
  terms[!is_column] <- lapply(terms[!is_column], summary_term, stream, plan, request)
  terms
}

summary_term <- function(exprs, stream, plan, request) {
  variables <- lapply(exprs, formula_variable, request$env)
  groups <- vapply(variables, is_grouping, NA, stream)
  numbers <- variables[!groups]
  at <- vapply(numbers, position_in, 0, stream = stream)
  is_time <- isTRUE(stream$types[at] %in% c("Date", "POSIXct"))
  list(
    label = term_label(variables), measured = term_label(numbers), positions = at,
    groups = lapply(variables[groups], function(it) with_key(c(it, type = type_in(stream, it)), stream, plan)),
    prototype = if (is_time) prototype_of(stream$types[at], stream$fields$unit[at])
  )
}

# First a tally that counts the rows and measures all terms without groups, then one for each other term. With both
# kinds of weight, a second series sums the probability weights again, as the variance needs their squares.
summary_tallies <- function(terms, stream, request) {
  common <- list(
    weights = weight_position(stream, request$weight),
    required = if (!request$by_term) seq_along(stream$names)
  )
  keys <- function(term) lapply(term$groups, function(variable) variable$key)
  is_plain <- part_lengths(terms, "groups") == 0
  measures <- lapply(terms, `[[`, "positions")
  grouped <- function(term, measure) c(common, list(keys = keys(term), measures = list(measure)))
  squares <- function(term, measure) {
    list(
      keys = keys(term), measures = list(match(request$pweights, stream$names)),
      weights = common$weights, required = c(common$required, measure)
    )
  }
  c(
    list(c(common, list(measures = c(list(double()), measures[is_plain])))),
    Map(grouped, terms[!is_plain], measures[!is_plain]),
    if (!is.null(request$pweights) && !is.null(request$fweights)) Map(squares, terms, measures)
  )
}
