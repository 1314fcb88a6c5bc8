rxPredict.default <- function(modelObject, data = NULL, outData = NULL, computeStdErrors = FALSE, interval = "none",
                              confLevel = 0.95, computeResiduals = FALSE, type = c("response", "link"),
                              writeModelVars = FALSE, extraVarsToWrite = NULL, removeMissings = FALSE,
                              append = c("none", "rows"), overwrite = FALSE, checkFactorLevels = TRUE,
                              predVarNames = NULL, residVarNames = NULL, intervalVarNames = NULL,
                              stdErrorsVarNames = NULL, predNames = NULL, blocksPerRead = rxGetOption("blocksPerRead"),
                              reportProgress = rxGetOption("reportProgress"), verbose = 0,
                              xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...) {
  if (!is_regression(modelObject)) {
    abort("argument", "`modelObject` must be a model from an rx function, not of class ", class(modelObject)[1], ".")
  }
  warn_unknown_arguments(dots_names(...))
  if (length(modelObject$y.names) > 1) abort("unsupported", "A model with several responses can't score data.")
  interval <- check_choice(interval, c("none", "confidence", "prediction"))
  usual <- function(...) paste0(modelObject$y.names, "_", c(...))
  names <- c(
    prediction = output_names(predVarNames %||% predNames[1], usual("Pred"), "predVarNames"),
    error = if (check_flag(computeStdErrors)) output_names(stdErrorsVarNames, usual("StdErr")),
    if (interval != "none") {
      stats::setNames(output_names(intervalVarNames, usual("Lower", "Upper")), c("lower", "upper"))
    },
    residual = if (check_flag(computeResiduals)) {
      output_names(residVarNames %||% if (length(predNames) > 1) predNames[2], usual("Resid"), "residVarNames")
    }
  )
  settings <- list(
    is_on_link_scale = check_choice(type[1], c("response", "link"), "type") == "link",
    checks_levels = check_flag(checkFactorLevels)
  )
  if (computeStdErrors || interval != "none") {
    settings <- c(settings, uncertainty_of(modelObject, interval, check_share(confLevel)))
  }
  score_data(modelObject$params, regression_scorer(modelObject, names, settings), scoring_request(environment()))
}

is_regression <- function(x) inherits(x, c("rxLinMod", "rxLogit", "rxGlm"))

uncertainty_of <- function(model, interval, level) {
  if (interval == "prediction" && !inherits(model, "rxLinMod")) {
    abort("argument", "Only a model from rxLinMod() has prediction intervals. Use `interval = \"confidence\"`.")
  }
  list(
    covariances = unscaled_covariances(model) * model$params$dispersion, origins = model$params$origins,
    quantile = stats::qt((1 + level) / 2, test_df(model)), noise = if (interval == "prediction") model$params$dispersion
  )
}

# `names` are those of the columns, and are themselves named after the engine's outputs.
regression_scorer <- function(model, names, settings) {
  params <- model$params
  responses <- if ("residual" %in% names(names)) params$responses
  design <- scoring_design(params$variables, params$terms, settings$checks_levels, responses, params$offsets)
  # Scripts may have changed the coefficients, so those that are shown are the ones used.
  coefficients <- replace(numeric(params$width), params$shown, model$coefficients)
  coefficients[is.na(coefficients)] <- 0
  coefficients[params$empty] <- NaN
  family <- stats::family(model)
  link <- engine_link(family)
  settings <- c(settings, list(coefficients = coefficients, link = link, outputs = names(names)))
  list(
    columns = design$columns, names = unname(names),
    open = function(job) unwrap(rs_linear_scorer(job$id, design, settings)),
    finish = if (is.null(link)) function(chunk) through_link(chunk, names, family, settings$is_on_link_scale)
  )
}

# For a link that the engine lacks, it scores as if there were none.
through_link <- function(chunk, names, family, is_on_link_scale) {
  values <- stats::setNames(chunk[names], names(names))
  eta <- values$prediction
  if (!is.null(values$residual)) values$residual <- values$residual + eta - family$linkinv(eta)
  if (!is_on_link_scale) {
    values$prediction <- family$linkinv(eta)
    if (!is.null(values$error)) values$error <- values$error * abs(family$mu.eta(eta))
    ends <- unname(lapply(values[names(values) %in% c("lower", "upper")], family$linkinv))
    if (length(ends) > 0) values[c("lower", "upper")] <- list(do.call(pmin, ends), do.call(pmax, ends))
  }
  stats::setNames(values, names)
}

predict.rxLinMod <- function(object, newdata, type = c("link", "response"), se.fit = FALSE, interval = "none",
                             level = 0.95, ...) {
  warn_unknown_arguments(dots_names(...))
  if (missing(newdata)) abort("argument", "Give `newdata`: a model does not keep the rows that it was fitted to.")
  use_context(environment())
  scores <- rxPredict(
    object, newdata, data.frame(),
    computeStdErrors = se.fit, interval = interval, confLevel = level, type = type[1], predVarNames = "fit",
    intervalVarNames = c("lwr", "upr"), stdErrorsVarNames = "se", reportProgress = 0
  )
  rows <- if (is.data.frame(newdata)) row.names(newdata)
  fit <- stats::setNames(scores$fit, rows)
  if (!is.null(scores$lwr)) fit <- cbind(fit, lwr = scores$lwr, upr = scores$upr)
  if (!se.fit) {
    return(fit)
  }
  list(
    fit = fit, se.fit = stats::setNames(scores$se, rows), df = object$df[2],
    residual.scale = sqrt(object$params$dispersion)
  )
}

predict.rxLogit <- predict.rxLinMod

predict.rxGlm <- predict.rxLinMod
