rxCovCor <- function(formula, data, pweights = NULL, fweights = NULL, rowSelection = NULL, transforms = NULL,
                     transformObjects = NULL, transformFunc = NULL, transformVars = NULL, transformPackages = NULL,
                     transformEnvir = NULL, keepAll = TRUE, varTol = 1e-12, type = "Cov",
                     blocksPerRead = rxGetOption("blocksPerRead"), reportProgress = rxGetOption("reportProgress"),
                     verbose = 0, computeContext = rxGetOption("computeContext"), ...) {
  warn_unknown_arguments(dots_names(...))
  cov_cor(environment(), match.call(), parent.frame(), check_choice(type, c("Cov", "Cor", "SSCP")))
}

# The function that gives only the matrix of one type.
matrix_function <- function(type) {
  as.function(c(formals(rxCovCor)[names(formals(rxCovCor)) != "type"], bquote({
    warn_unknown_arguments(dots_names(...))
    cov_cor(environment(), match.call(), parent.frame(), .(type))$CovCor
  })), envir = topenv())
}

rxCov <- matrix_function("Cov")
rxCor <- matrix_function("Cor")
rxSSCP <- matrix_function("SSCP")

cov_cor <- function(frame, call, env, type) {
  enter_context(frame)
  formula <- check_formula(frame$formula, env)
  data <- as_data(frame$data, "data")
  transforms <- transform_arguments(frame)
  reading <- list(blocks_merged = check_limit(frame$blocksPerRead, name = "blocksPerRead"))
  found <- with_job(frame$reportProgress, function(job) {
    formula_products(open_input(job, data, reading), formula, transforms, frame$pweights, frame$fweights)
  })
  # Probability weights are those of cov.wt(); frequency weights are repeated rows.
  freedom <- found$weight - if (is.null(frame$pweights)) 1 else found$squared_weight / found$weight
  covariances <- found$products / if (freedom > 0) freedom else NA
  keeps_all <- check_flag(frame$keepAll, "keepAll")
  dropped <- if (keeps_all) integer() else redundant_columns(covariances, check_number(frame$varTol, "varTol"))
  kept <- setdiff(seq_along(found$labels), dropped)
  header <- result_header(call, data, frame$pweights, frame$fweights)
  result <- structure(class = "rxCovCor", c(cov_cor_matrix(type, found, covariances, kept), list(
    Means = found$means[kept], valid.obs = found$counts$valid, missing.obs = found$counts$missing,
    SumOfWeights = if (is.null(c(frame$pweights, frame$fweights))) NA_real_ else found$weight,
    DroppedVars = found$labels[dropped], DroppedVarIndexes = dropped, params = c(header, type = type),
    call = header$call, formula = portable(formula)
  )))
  if (isTRUE(frame$verbose > 0)) print(result)
  result
}

cov_cor_matrix <- function(type, found, covariances, kept) {
  if (type == "SSCP") {
    means <- c(`(Intercept)` = 1, found$means[kept])
    centred <- rbind(0, cbind(0, found$products[kept, kept, drop = FALSE]))
    return(list(CovCor = found$weight * outer(means, means) + centred, StdDevs = double()))
  }
  values <- covariances[kept, kept, drop = FALSE]
  deviations <- sqrt(diag(values))
  if (type == "Cor") {
    # As in cor(), a constant has no correlation with anything else.
    scales <- replace(deviations, deviations %in% 0, NA)
    values[] <- pmin(pmax(values / outer(scales, scales), -1), 1)
    diag(values) <- 1
  }
  list(CovCor = values, StdDevs = deviations)
}

# Those that hardly vary, and those that earlier ones determine.
redundant_columns <- function(covariances, least_variance) {
  varying <- which(diag(covariances) > least_variance & is.finite(diag(covariances)))
  decomposition <- if (length(varying) > 0) qr(stats::cov2cor(covariances[varying, varying, drop = FALSE]), tol = 1e-10)
  setdiff(seq_len(nrow(covariances)), varying[decomposition$pivot[seq_len(decomposition$rank %||% 0)]])
}

print.rxCovCor <- function(x, header = TRUE, ...) {
  if (check_flag(header)) {
    kind <- c(Cov = "Covariance", Cor = "Correlation", SSCP = "Sum of Squares and Cross-Products")[[x$params$type]]
    print_header(kind, x$formula, x$params, x$valid.obs, x$missing.obs, shows_no_missing = TRUE)
    cat("Statistic:", toupper(x$params$type), "\n \n")
  }
  print(x$CovCor, ...)
  invisible(x)
}
