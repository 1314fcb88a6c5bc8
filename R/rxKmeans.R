rxKmeans <- function(formula, data, outFile = NULL, outColName = ".rxCluster", writeModelVars = FALSE,
                     extraVarsToWrite = NULL, overwrite = FALSE, numClusters = NULL, centers = NULL,
                     algorithm = "Lloyd", numStartRows = 0, maxIterations = 1000, numStarts = 1, rowSelection = NULL,
                     transforms = NULL, transformObjects = NULL, transformFunc = NULL, transformVars = NULL,
                     transformPackages = NULL, transformEnvir = NULL, blocksPerRead = rxGetOption("blocksPerRead"),
                     reportProgress = rxGetOption("reportProgress"), verbose = 0,
                     computeContext = rxGetOption("computeContext"),
                     xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ..., seed = NULL) {
  warn_unknown_arguments(dots_names(...))
  enter_context(environment())
  check_choice(algorithm, "Lloyd")
  formula <- check_formula(formula, parent.frame())
  request <- c(scoring_request(environment()), list(
    model = model_formula(formula), transforms = transform_arguments(environment()),
    most_iterations = check_count(maxIterations), name = make.names(check_string(outColName)),
    start = start_request(numClusters, centers, numStarts, numStartRows, seed)
  ))
  request["output"] <- list(if (!is.null(outFile)) as_output(outFile, "outFile"))
  request$others <- if (!is.null(outFile)) request$extras
  check_responses(request$model, most = 0)
  check_single_terms(request$model)
  header <- model_header(match.call(), request)
  model <- with_job(reportProgress, function(job) cluster_rows(job, request))
  model$params <- c(header, model$params, list(Formula = deparse1(formula)))
  model <- structure(c(model, list(formula = portable(formula), call = header$call)), class = "rxKmeans")
  if (isTRUE(verbose > 0)) print(model)
  model
}

cluster_rows <- function(job, request) {
  claimed <- claim_in_place(job, request)
  input <- open_input(job, request$data, request$reading)
  if (!is.null(claimed)) check_clusters_fit(input, request)
  data <- model_data(input, request)
  check_numbers(data$variables, "The variables to cluster by")
  params <- list(variables = data$variables, recipe = data$recipe)
  design <- point_design(params, NULL)
  data$columns <- design$columns
  fit <- best_clusters(data, design, starting_centres(data, design, request$start), request$most_iterations)
  scorer <- cluster_scorer(design, fit$assigned_by, request$name)
  if (!is.null(request$output)) {
    copied <- list(optional = if (request$writes_variables) data$columns, required = request$extras)
    write_scores(data$plan, scorer, copied, request, claimed, selects = TRUE)
  }
  in_memory <- replace(request, "output", list(NULL))
  cluster <- if (is.data.frame(request$data)) write_scores(data$plan, scorer, list(), in_memory, NULL, TRUE)[[1]]
  c(kmeans_fields(fit, labels_of(data$variables)), list(cluster = cluster, params = params))
}

# These would only fail after all the passes.
check_clusters_fit <- function(input, request) {
  transforms <- request$transforms
  columns <- c(input$fields$name, step_names(transforms$steps))
  if (!is.null(selection_step(transforms$selection, columns, transforms$objects))) {
    abort("argument", "With `rowSelection`, `outFile` can't be the data's own file: not all its rows get a cluster.")
  }
  check_new_columns(request$name, input$fields$name, input$path, request$overwrite)
}

# A term for each coordinate.
point_design <- function(params, checks_levels) {
  scoring_design(params$variables, lapply(seq_along(params$variables), function(at) list(numbers = at)), checks_levels)
}

# Centres are the columns of a matrix here, as the engine takes them.
cluster_scorer <- function(design, centres, name) {
  list(columns = design$columns, names = name, open = function(job) unwrap(rs_cluster_scorer(job$id, design, centres)))
}

# Runs Lloyd's algorithm from all `starts` side by side, and returns the fit with the least sum of squares.
best_clusters <- function(data, design, starts, most_iterations) {
  job <- data$plan$input$job
  fits <- lapply(starts, function(centres) list(centres = centres, iterations = 0L, has_converged = FALSE))
  for (iteration in seq_len(most_iterations)) {
    running <- which(!vapply(fits, function(fit) fit$has_converged, NA))
    if (length(running) == 0) break
    centres <- lapply(fits[running], function(fit) fit$centres)
    sink <- model_pass(data, function() rs_lloyd_sink(job$id, design, centres))$sink
    pass <- unwrap(rs_finish_lloyd(job$id, sink))
    if (pass$counts$valid == 0) abort_no_rows()
    fits[running] <- Map(lloyd_step, fits[running], pass$sums)
  }
  best <- fits[[which.min(vapply(fits, function(fit) sum(fit$withinss), 0))]]
  add_notes(job, warnings = c(
    if (!best$has_converged) {
      paste("The clusters did not converge in", most_iterations, "iterations. Raise `maxIterations`.")
    },
    if (any(best$size == 0)) "A cluster is empty. Try other `centers`, or more starts."
  ))
  c(best, list(counts = pass$counts))
}

lloyd_step <- function(fit, sums) {
  dimensions <- nrow(fit$centres)
  sums <- matrix(sums, dimensions + 2)
  if (!all(is.finite(sums))) abort("value", "The squared distances are too large to add up. Scale the variables.")
  size <- sums[dimensions + 2, ]
  centres <- fit$centres
  centres[, size > 0] <- (sums[seq_len(dimensions), ] / rep(size, each = dimensions))[rep(size > 0, each = dimensions)]
  moves <- colSums((centres - fit$centres)^2)
  # The same rows give the same sums to the last bit, so the centres stop exactly when no row changes its cluster.
  list(
    centres = centres, assigned_by = fit$centres, size = size,
    withinss = pmax(sums[dimensions + 1, ] - size * moves, 0),
    iterations = fit$iterations + 1L, has_converged = all(moves == 0)
  )
}

kmeans_fields <- function(fit, labels) {
  clusters <- seq_along(fit$size)
  mean <- drop(fit$centres %*% fit$size) / sum(fit$size)
  between <- sum(fit$size * colSums((fit$centres - mean)^2))
  list(
    centers = structure(t(fit$centres), dimnames = list(clusters, labels)), size = fit$size,
    withinss = stats::setNames(fit$withinss, clusters), valid.obs = fit$counts$valid, missing.obs = fit$counts$missing,
    numIterations = fit$iterations, tot.withinss = sum(fit$withinss), totss = sum(fit$withinss) + between,
    betweenss = between
  )
}

print.rxKmeans <- function(x, header = TRUE, ...) {
  if (check_flag(header)) {
    print_call(x$call)
    cat("Data: ", x$params$data, "\nNumber of valid observations: ", format(x$valid.obs), "\n", sep = "")
    cat("Number of missing observations: ", format(x$missing.obs), "\nClustering algorithm: Lloyd\n\n", sep = "")
  }
  cat(
    "K-means clustering with ", length(x$size), " clusters of sizes ", toString(sprintf("%.0f", x$size)), "\n", sep = ""
  )
  parts <- list(
    `Cluster means` = x$centers, `Clustering vector` = x$cluster,
    `Within cluster sum of squares by cluster` = x$withinss,
    `Available components` = names(x)
  )
  print_parts(drop_null(parts), ...)
  invisible(x)
}

print_call <- function(call) cat("Call:\n", paste(deparse(call), collapse = "\n"), "\n\n", sep = "")

print_parts <- function(parts, ...) {
  for (title in names(parts)) {
    cat("\n", title, ":\n", sep = "")
    print(parts[[title]], ...)
  }
}

rxPredict.rxKmeans <- function(modelObject, data = NULL, outData = NULL, predVarNames = NULL, writeModelVars = FALSE,
                               extraVarsToWrite = NULL, removeMissings = FALSE, append = c("none", "rows"),
                               overwrite = FALSE, blocksPerRead = rxGetOption("blocksPerRead"),
                               reportProgress = rxGetOption("reportProgress"),
                               xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...) {
  warn_unknown_arguments(dots_names(...))
  params <- modelObject$params
  scorer <- cluster_scorer(
    point_design(params, FALSE), t(modelObject$centers), output_names(predVarNames, ".rxCluster")
  )
  score_data(params, scorer, scoring_request(environment()))
}
