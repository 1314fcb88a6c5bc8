# What rxLinMod(), rxLogit() and rxGlm() share: their arguments, and solving cross-products.
#
# Each has a fitter, `fit(data, design, request)`. A fit has the `design`, the `products` of its last pass, the
# `columns` that it tried, the engine's `solution`, the `coefficients` with NA for those left out, and its `deviance`.

# The arguments from the frame of one of those functions. `env` is where it was called.
regression_request <- function(frame, call, env) {
  enter_context(frame)
  formula <- check_formula(frame$formula, env)
  flag <- function(name) check_flag(frame[[name]] %||% FALSE, name)
  request <- list(
    formula = formula, model = model_formula(formula), data = as_data(frame$data, "data"),
    pweights = optional_name(frame$pweights, "pweights"), fweights = optional_name(frame$fweights, "fweights"),
    transforms = transform_arguments(frame), selection = step_control(frame$variableSelection),
    wants = sapply(c("covCoef", "covData", "cubePredictions"), flag, simplify = FALSE),
    label_style = check_choice(frame$coefLabelStyle, c("Revo", "R"), "coefLabelStyle"),
    reading = list(blocks_merged = check_limit(frame$blocksPerRead, name = "blocksPerRead")),
    report = frame$reportProgress, is_verbose = check_count(as.numeric(frame$verbose), 0, "verbose") > 0
  )
  request$header <- model_header(call, request)
  request$rules <- list(
    intercept = request$model$intercept, cube = flag("cube"), drop_first = flag("dropFirst"),
    drop_main = flag("dropMain")
  )
  if (request$rules$cube && !is.null(request$selection)) abort("argument", "`variableSelection` needs `cube = FALSE`.")
  request
}

# `fitter` has `fit`; `result(fit, data, request)`, which makes the model; and `candidates` (see stepwise.R).
run_regression <- function(request, fitter) {
  model <- with_job(request$report, function(job) {
    wider <- replace(request, "model", list(with_scope(request$model, request$selection)))
    data <- model_data(open_input(job, request$data, request$reading), wider)
    lapply(data$variables[data$responses], check_response)
    search <- if (!is.null(request$selection)) stepwise_search(data, request, fitter)
    design <- model_design(data, search$terms %||% data$terms)
    check_regression_design(design, request)
    model <- fitter$result(fitter$fit(data, design, request, is_final = TRUE), data, request)
    if (is.null(search)) model else with_search(model, search, design)
  })
  if (request$is_verbose) print(summary(model))
  model
}

# A factor of two levels is 1 for the second.
check_response <- function(variable) {
  if (is_categorical(variable) && variable$coding$count > 2) {
    abort(
      "type", "The response ", backticks(variable$label), " has ", whole_number(variable$coding$count),
      " levels. It must be numbers, logical, or a factor of two levels."
    )
  }
}

check_regression_design <- function(design, request) {
  if (length(design$terms) == 1 && !request$rules$intercept) abort("argument", "The formula has no terms to fit.")
  if (request$rules$cube && (length(design$terms) == 1 || length(design$terms[[2]]$numbers) > 0)) {
    abort("argument", "With `cube = TRUE`, the first term must be a factor, or factors joined by `:`.")
  }
  if (keeps_covariances(design, request)) check_matrix_size(design$width, "The covariance matrix")
}

# A small model keeps them unasked, for vcov() and standard errors of predictions.
keeps_covariances <- function(design, request) design$width <= 100 || request$wants$covCoef && !request$rules$cube

# Without a constant to make up for them, the origins are zero.
regression_origins <- function(data, design, rules) {
  origins <- column_origins(data, design)
  origins * (length(constant_columns(design, rules)) > 0)
}

# `wants` may have `is_full_rank`, `wants_variances` and `wants_covariances`.
solution_of <- function(products, columns, constant, wants = list()) {
  job <- products$job
  task <- unwrap(rs_solve(job$id, products$id, c(wants, list(columns = as.vector(columns), constant = constant))))
  unwrap(rs_take_solution(job$id, await(job, task)))
}

final_wants <- function(design, request, is_final) {
  list(wants_variances = is_final, wants_covariances = is_final && keeps_covariances(design, request))
}

# The products that `pass(is_wide)` gives, and their solution. If rounding would show, it is all done again in twice
# the precision. The small residuals of a close fit count as well, if `needs_residuals`.
solved_products <- function(pass, design, rules, wants = list(), needs_residuals = FALSE) {
  attempt <- function(is_wide) {
    products <- pass(is_wide)
    check_finite_products(products, design)
    columns <- fitted_columns(design, design$terms[-1], products$squares > 0, rules)
    solution <- solution_of(products, columns, constant_columns(design, rules), wants)
    list(design = design, products = products, columns = columns, solution = solution, is_wide = is_wide)
  }
  fit <- attempt(FALSE)
  unexplained <- if (needs_residuals) fit$solution$residual_squares / fit$products$squares[-seq_len(design$width)]
  if (!is_worth_widening(min(fit$solution$least_share, unexplained, na.rm = TRUE), fit)) {
    return(fit)
  }
  release(fit$products$job, fit$products$id)
  attempt(TRUE)
}

# A share of 1e-6 costs six of sixteen digits. Where a second pass takes no time, even two are not given up.
is_worth_widening <- function(share, fit) {
  sizes <- vapply(fit$design$terms, function(term) length(term$columns), 0)
  others <- sum(sizes) - max(sizes)
  is_cheap <- fit$products$counts$rows * length(sizes)^2 < 1e6 && sum(sizes) < 100
  others <= 1500 && others * max(sizes) < 5e7 && share < if (is_cheap) 1e-2 else 1e-6
}

check_finite_products <- function(products, design) {
  odd <- which(!is.finite(products$squares))
  if (length(odd) > 0) {
    labels <- c(column_labels(design), labels_of(design$variables[design$responses]))
    abort("value", "The squares of ", backticks(labels[odd[1]]), " are too large to add up. Divide it by a constant.")
  }
}

rank_of <- function(fit) sum(!is.na(as.matrix(fit$coefficients)[, 1]))
