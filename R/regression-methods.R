# R's usual accessors, and RevoScaleR's, for the results of rxLinMod(), rxLogit() and rxGlm().

coef.rxLinMod <- function(object, ...) {
  table <- object$coefficients
  if (ncol(table) == 1) stats::setNames(table[, 1], rownames(table)) else table
}

# Inf where tests use the normal distribution.
test_df <- function(model) {
  if (has_fixed_dispersion(stats::family(model))) Inf else if (model$df[2] > 0) model$df[2] else NaN
}

unscaled_covariances <- function(model) {
  if (length(model$params$unscaled_covariances) == 0) {
    abort(
      "argument",
      "This needs the covariances of the coefficients. Fit the model with `covCoef = TRUE` and `cube = FALSE`."
    )
  }
  matrix(model$params$unscaled_covariances, model$params$width)
}

# The model has them for columns less their origins, which the constant's coefficients make up for.
coefficient_covariances <- function(model) {
  params <- model$params
  covariances <- unscaled_covariances(model)
  origins <- rep(params$origins, vapply(params$terms, function(term) length(term$columns), 0))
  constant <- constant_columns(params, params$rules)
  covariances[constant, ] <- sweep(covariances[constant, , drop = FALSE], 2, origins %*% covariances)
  covariances[, constant] <- covariances[, constant] - drop(covariances %*% origins)
  covariances <- covariances[params$shown, params$shown, drop = FALSE]
  covariances[model$aliased, ] <- covariances[, model$aliased] <- NA
  dimnames(covariances) <- rep(list(names(model$aliased)), 2)
  scaled <- lapply(stats::setNames(params$dispersion, model$y.names), `*`, covariances)
  if (length(scaled) == 1) scaled[[1]] else scaled
}

vcov.rxLinMod <- function(object, complete = TRUE, ...) {
  check_one_response(object)
  kept <- check_flag(complete) | !object$aliased
  coefficient_covariances(object)[kept, kept, drop = FALSE]
}

check_one_response <- function(model) {
  if (length(model$y.names) > 1) abort("unsupported", "This needs a model with one response.")
}

confint.rxLinMod <- function(object, parm, level = 0.95, ...) {
  check_one_response(object)
  tails <- (1 + c(-1, 1) * check_share(level)) / 2
  bounds <- c(object$coefficients) + outer(c(object$coef.std.error), stats::qt(tails, test_df(object)))
  dimnames(bounds) <- list(names(object$aliased), paste(format(100 * tails, trim = TRUE, digits = 3), "%"))
  if (missing(parm)) bounds else bounds[parm, , drop = FALSE]
}

nobs.rxLinMod <- function(object, ...) object$nValidObs

df.residual.rxLinMod <- function(object, ...) object$df[2]

logLik.rxLinMod <- function(object, ...) {
  check_one_response(object)
  count <- object$nValidObs
  value <- (object$params$log_weights - count * (log(2 * pi * object$deviance / count) + 1)) / 2
  structure(value, nobs = count, df = object$rank + 1, class = "logLik")
}

logLik.rxGlm <- function(object, ...) {
  df <- object$params$parameters
  structure(df - object$aic / 2, nobs = object$nValidObs, df = df, class = "logLik")
}

residuals.rxLinMod <- function(object, ...) {
  abort("unsupported", "A model keeps no fitted values or residuals. `rxPredict()` computes them.")
}

rxResultsDF.rxLinMod <- function(object, output = "counts", integerLevels = NULL, integerCounts = TRUE, ...) {
  check_choice(output, "counts")
  if (is.null(object$countDF)) abort("argument", "Only a model fitted with `cube = TRUE` has a table of counts.")
  factors <- cell_factors(object$params, object$params$terms[[2]])
  counts <- `names<-`(object$countDF, replace(names(object$countDF), seq_along(factors), names(factors)))
  results_frame(counts, object$formula, integerLevels, integerCounts)
}

rxCovCoef <- function(x) {
  if (!is_regression(x)) abort_argument("x", "a model from rxLinMod(), rxLogit() or rxGlm()", class(x))
  coefficient_covariances(x)
}

rxCorCoef <- function(x) as_correlations(rxCovCoef(x))

rxCovData <- function(x) {
  if (!is_regression(x) || is.null(x$covData)) {
    abort(
      "argument", "`x` must be from rxLinMod() or rxLogit(), with an intercept, `covData = TRUE` and `cube = FALSE`."
    )
  }
  x$covData
}

rxCorData <- function(x) as_correlations(rxCovData(x))

# Unlike cov2cor(), this passes over the rows of dropped coefficients in silence.
as_correlations <- function(covariances) {
  if (is.list(covariances)) lapply(covariances, as_correlations) else covariances / tcrossprod(sqrt(diag(covariances)))
}

vcov.rxLogit <- vcov.rxLinMod
vcov.rxGlm <- vcov.rxLinMod
confint.rxLogit <- confint.rxLinMod
confint.rxGlm <- confint.rxLinMod
nobs.rxLogit <- nobs.rxLinMod
nobs.rxGlm <- nobs.rxLinMod
df.residual.rxLogit <- df.residual.rxLinMod
df.residual.rxGlm <- df.residual.rxLinMod
logLik.rxLogit <- logLik.rxGlm
residuals.rxLogit <- residuals.rxLinMod
residuals.rxGlm <- residuals.rxLinMod
fitted.rxLinMod <- residuals.rxLinMod
fitted.rxLogit <- residuals.rxLinMod
fitted.rxGlm <- residuals.rxLinMod
rxResultsDF.rxLogit <- rxResultsDF.rxLinMod
rxResultsDF.rxGlm <- rxResultsDF.rxLinMod
