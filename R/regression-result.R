# The parts of a result that rxLinMod(), rxLogit() and rxGlm() share.

# The fields that all regressions have. `dispersion` has an element for each response, and `df` is Inf for z tests.
regression_result <- function(fit, data, request, dispersion, df) {
  design <- fit$design
  labels <- column_labels(design, request$label_style)
  shown <- seq_len(design$width)[if (request$rules$intercept && !request$rules$cube) TRUE else -1]
  y_names <- labels_of(design$variables[design$responses])
  table <- function(values) matrix(values, design$width, dimnames = list(labels, y_names))[shown, , drop = FALSE]
  estimates <- table(fit$coefficients)
  errors <- table(sqrt(outer(fit$solution$variances, dispersion)))
  counts <- fit$products$counts
  model <- list(
    coefficients = estimates, coef.std.error = errors, coef.t.value = estimates / errors,
    coef.p.value = 2 * stats::pt(-abs(estimates / errors), if (df > 0) df else NaN),
    aliased = stats::setNames(is.na(estimates[, 1]), labels[shown]), rank = rank_of(fit),
    df = c(rank_of(fit), counts$valid - rank_of(fit), rank_of(fit)), deviance = fit$deviance,
    condition.number = condition_number(fit, request$rules), y.names = y_names, nValidObs = counts$valid,
    nMissingObs = counts$missing, formula = portable(request$formula), call = request$header$call,
    params = regression_params(fit, data, request, shown, dispersion)
  )
  if (request$wants$covCoef && !request$rules$cube) model$covCoef <- coefficient_covariances(model)
  model
}

# What printing and scoring need. Columns are those of the design, of which the coefficients are the ones `shown`.
regression_params <- function(fit, data, request, shown, dispersion) {
  design <- pruned_design(fit$design)
  references <- attr(fit$columns, "references")[match(labels_of(design$variables), labels_of(fit$design$variables))]
  cells <- unlist(lapply(design$terms, function(term) if (length(term$numbers) == 0) term$columns))
  c(request$header, design, list(
    Formula = deparse1(request$formula), recipe = data$recipe, rules = request$rules, shown = shown,
    empty = cells[fit$products$squares[cells] == 0], references = references,
    origins = fit$origins[seq_along(design$terms)],
    unscaled_covariances = fit$solution$covariances, dispersion = dispersion
  ))
}

# The ratio of the extreme eigenvalues of the fitted columns' correlations, apart from the constant's.
condition_number <- function(fit, rules) {
  columns <- setdiff(which(!is.na(as.matrix(fit$coefficients)[, 1])), constant_columns(fit$design, rules))
  if (length(columns) > 500) {
    return(NA_real_)
  }
  if (length(columns) <= 1) {
    return(1)
  }
  products <- centred_products(fit$products, columns, NULL)
  if (!rules$intercept && !rules$cube) {
    products <- products + fit$products$weight * tcrossprod(fit$products$means[columns])
  }
  if (!all(diag(products) > 0)) {
    return(Inf)
  }
  values <- eigen(stats::cov2cor(products), symmetric = TRUE, only.values = TRUE)$values
  values[1] / max(values[length(values)], 0)
}

# The fields that describe the data, from `products` that have the user's weights and the responses as they are.
with_data_fields <- function(model, products, request, link_inverse = identity) {
  params <- model$params
  if (request$wants$covData && request$rules$intercept && !request$rules$cube) {
    # As cov.wt() does, weights are scaled to add up to the number of observations.
    divisor <- products$weight * (1 - 1 / products$counts$valid)
    model$covData <- centred_products(products, params$shown[-1], names(model$aliased)[-1]) / divisor
  }
  if (request$rules$cube) {
    cube <- params$terms[[2]]
    is_predicted <- length(params$terms) == 2 || request$wants$cubePredictions
    predictions <- if (is_predicted) cube_predictions(model, products$means, link_inverse)
    columns <- c(cube_factors(params, cube), predictions, list(Counts = products$squares[cube$columns]))
    model$countDF <- as_frame(columns, length(cube$columns))
    model$partitions <- list(
      cube = seq_along(cube$columns), others = seq_along(model$aliased)[-seq_along(cube$columns)]
    )
  }
  model
}

# The prediction for each cell of the cube, with all other columns at their means.
cube_predictions <- function(model, means, link_inverse) {
  coefficients <- unname(as.matrix(model$coefficients))
  cells <- seq_along(model$params$terms[[2]]$columns)
  at_means <- colSums(coefficients[-cells, , drop = FALSE] * means[model$params$shown[-cells]], na.rm = TRUE)
  stats::setNames(
    lapply(seq_along(at_means), function(i) link_inverse(coefficients[cells, i] + at_means[i])), model$y.names
  )
}

# Here RevoScaleR names the factor of `F(x)` as data.frame() would, `F.x.`, and scripts use that name.
cube_factors <- function(params, cube) {
  name_of <- function(variable) if (is.null(variable$floor)) variable$name else make.names(variable$label)
  stats::setNames(cell_factors(params, cube), vapply(params$variables[cube$factors], name_of, ""))
}
