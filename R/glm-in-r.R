# The pass of a generalized linear model whose family the engine lacks.

# Like cross_products() with the engine's `family`: the engine gives each chunk's linear predictor, R works out the
# weights and the working response, and the engine multiplies. The third of the `totals` is the family's own AIC.
products_through_r <- function(data, design, origins, pass, family) {
  found <- list2env(list(totals = 0), parent = emptyenv())
  columns <- data["columns"]
  reweigh <- function(chunk) {
    working <- tryCatch(working_values(chunk, columns, design, pass, family), error = function(error) {
      found$problem <- found$problem %||% error
    })
    if (is.null(found$problem)) found$totals <- found$totals + working$totals
    if (is.null(found$problem)) c(chunk, working$columns)
  }
  gather <- function(reports) {
    found$totals <- Reduce(`+`, lapply(reports, function(report) report$totals))
    found$problem <- Find(Negate(is.null), lapply(reports, function(report) report$problem))
  }
  rules <- list(skips_trial = TRUE, report = function() as.list(found), gather = gather)
  plan <- make_plan(data$plan$input, c(no_transforms, list(func = reweigh, func_rules = rules)))
  added <- c(".rxWorkingResponse", ".rxWorkingWeight")
  at <- length(design$variables) + 1:2
  working <- design
  working$variables[at] <- lapply(added, formula_variable)
  working[c("responses", "weights", "offsets")] <- list(at[1], c(at[2], design$frequency), integer())
  products <- cross_products(
    replace(data, "columns", list(c(data$columns, added))), working, origins, pass["is_wide"], plan
  )
  problem <- found$problem
  if (inherits(problem, "rxscale_error")) stop(problem)
  if (!is.null(problem)) abort("value", "The family ", family$family, " failed: ", conditionMessage(problem))
  replace(products, "totals", list(found$totals))
}

working_values <- function(chunk, data, design, pass, family) {
  values <- function(at) lapply(design$variables[at], function(variable) numbers_of(chunk[[variable$column]], variable))
  priors <- Reduce(`*`, values(design$weights), rep(1, length(chunk[[1]])))
  predictors <- chunk_predictors(chunk, data, design, pass$coefficients %||% numeric(design$width))
  rows <- which(!is.na(predictors))
  columns <- list(.rxWorkingResponse = predictors, .rxWorkingWeight = replace(priors * NA, which(priors == 0), 0))
  if (length(rows) == 0) {
    return(list(columns = columns, totals = 0))
  }
  of_rows <- function(at, otherwise) Reduce(`+`, lapply(values(at), `[`, rows)) %||% otherwise
  step <- reweighted(of_rows(design$responses), priors[rows], if (!is.null(pass$coefficients)) predictors[rows], family)
  whole <- if (isTRUE(pass$gives_change)) 0 else step$eta - of_rows(design$offsets, 0)
  # The pass of a step that went too far only has to tell that it did.
  is_valid <- is.finite(step$totals[1])
  columns$.rxWorkingResponse[rows] <- if (is_valid) step$residuals + whole else 0
  columns$.rxWorkingWeight[rows] <- if (is_valid) step$weights / of_rows(design$frequency, 1) else 1
  list(columns = columns, totals = step$totals)
}

numbers_of <- function(values, variable) {
  if (is_categorical(variable)) coded_levels(values, variable$coding) - 1 else as.double(values)
}

chunk_predictors <- function(chunk, data, design, coefficients) {
  model <- list(coefficients = coefficients, outputs = "prediction")
  scorer <- list(columns = data$columns, names = "eta", open = function(job) {
    unwrap(rs_linear_scorer(job$id, engine_design(design, data$columns), model))
  })
  with_job(0, function(job) {
    plan <- make_plan(frame_input(job, as_frame(chunk, length(chunk[[1]]))))
    run_pass(plan, scoring_sink(job, scorer, list(), frame_sink(job, all_names)))$result$eta
  })
}

# One step of iteratively reweighted least squares. Without `eta`, it starts where the family says.
reweighted <- function(y, weights, eta, family) {
  if (is.null(eta)) {
    start <- list2env(
      list(y = y, weights = weights, nobs = length(y), etastart = NULL, start = NULL, mustart = NULL, family = family)
    )
    eval(family$initialize, start)
    eta <- family$linkfun(start$mustart)
  }
  mu <- family$linkinv(eta)
  holds <- function(test, values) is.null(test) || isTRUE(test(values))
  if (!holds(family$valideta, eta) || !holds(family$validmu, mu)) {
    return(list(eta = eta, totals = rep(NaN, 5)))
  }
  slopes <- family$mu.eta(eta)
  precisions <- weights / family$variance(mu)
  deviance <- sum(family$dev.resids(y, mu, weights))
  aic <- if (has_fixed_dispersion(family)) family$aic(y, rep(1, length(y)), mu, weights, deviance) else NA
  list(
    eta = eta, residuals = (y - mu) / slopes, weights = precisions * slopes^2,
    totals = c(deviance, sum(precisions * (y - mu)^2), aic, sum(weights * y^2), sum(weights))
  )
}
