most_probabilities <- 1e5

rxQuantile <- function(varName, data, pweights = NULL, fweights = NULL, probs = seq(0, 1, 0.25), names = TRUE,
                       maxIntegerBins = 500000, multiple = NA, numericBins = FALSE, numNumericBreaks = 1000,
                       blocksPerRead = rxGetOption("blocksPerRead"), reportProgress = rxGetOption("reportProgress"),
                       verbose = 0) {
  enter_context(environment())
  variable <- formula_variable(check_string(varName))
  weight <- weight_variable(pweights, fweights)
  probs <- check_probabilities(probs)
  data <- as_data(data, "data")
  reading <- list(blocks_merged = check_limit(blocksPerRead))
  quantiles <- with_job(reportProgress, function(job) {
    plan <- column_plan(open_input(job, data, reading), c(list(variable), weight_variables(weight)))
    found <- plan_quantiles(plan, variable$column, probs[!is.na(probs)], weight, is.null(pweights))
    at <- match(variable$column, plan$input$fields$name)
    like <- prototype_of(plan$input$fields$type[at], plan$input$fields$unit[at])
    `attributes<-`(replace(probs, !is.na(probs), found), attributes(like))
  })
  if (check_flag(names)) names(quantiles) <- base::names(stats::quantile(0, probs))
  if (isTRUE(verbose > 0)) print(quantiles)
  quantiles
}

# A plan for several passes over variables that need no transforms.
column_plan <- function(input, variables) {
  repeatable_plan(analysis_plan(input, no_transforms, variables), unique(columns_of(variables)))
}

# As in quantile(), rounding may take a probability a little past its bounds.
check_probabilities <- function(probs) {
  if (!is.numeric(probs) || any(abs(probs - 0.5) > 0.5 + 100 * .Machine$double.eps, na.rm = TRUE)) {
    abort_argument("probs", "numbers from 0 to 1", probs)
  }
  if (length(probs) > most_probabilities) {
    abort("limit", "`probs` can have at most ", whole_number(most_probabilities), " values.")
  }
  pmax(0, pmin(1, as.double(probs)))
}
