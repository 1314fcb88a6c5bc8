# Weighted cross-products of a model matrix, in one pass.
#
# formula_products() does it for the columns of a one-sided formula. Within a job, give it the result of open_input()
# and that of transform_arguments(). Its own result has:
#   labels    of the columns: a number by its name, and each level of a factor as `f=level`
#   means     their weighted means
#   products  the matrix of the weighted sums of products, each column less its mean
#   weight    the sum of the weights, which are `pweights` times `fweights`
#   counts    `rows` used, `valid` observations, which count a row `fweights` times, and `missing` rows
#
# A row with a missing value in any variable is left out of all columns.
formula_products <- function(input, formula, transforms = no_transforms, pweights = NULL, fweights = NULL) {
  model <- model_formula(formula)
  check_responses(model, most = 0)
  data <- model_data(input, list(model = model, transforms = transforms, pweights = pweights, fweights = fweights))
  if (length(data$terms) == 0) abort("argument", "The formula has no variables.")
  design <- model_design(data)
  origins <- column_origins(data, design)
  products <- cross_products(data, design, origins)
  twice_weighted <- replace(design, "weights", list(c(design$weights[1], design$weights)))
  columns <- seq_len(design$width)[-1]
  labels <- column_labels(design)[columns]
  c(products[c("weight", "counts")], list(
    squared_weight = if (!is.null(pweights)) cross_products(data, twice_weighted, origins)$weight,
    labels = labels, means = stats::setNames(products$means[columns], labels),
    products = centred_products(products, columns, labels)
  ))
}

# A value near the mean of each term without factors and of each response, and 0 for the other terms.
column_origins <- function(data, design) {
  job <- data$plan$input$job
  described <- engine_design(design, data$columns)
  # The pass stops early, and its counts are not those to report.
  progress <- job$progress
  job$progress <- new_progress(0)
  on.exit(job$progress <- progress)
  sink <- model_pass(data, function() rs_origin_sink(job$id, described))$sink
  origins <- unwrap(rs_finish_origins(job$id, sink))
  if (length(origins) == 0) abort_no_rows()
  origins
}

# The cross-products about `origins` stay in the engine, under `id`. For each column, the responses last, the result
# has its `means`, its `squares` about its origin and its `deviations`, the squares about its mean. `pass` may say
# that the sums are `is_wide`, in twice the precision.
cross_products <- function(data, design, origins, pass = list(), plan = data$plan) {
  job <- plan$input$job
  described <- engine_design(design, data$columns)
  sink <- model_pass(data, function() rs_product_sink(job$id, described, c(pass, list(origins = origins))), plan)$sink
  id <- unwrap(rs_take_products(job$id, sink, isTRUE(pass$is_wide)))
  c(unwrap(rs_product_margins(job$id, id)), list(job = job, id = id))
}

most_matrix_columns <- 15000

check_matrix_size <- function(columns, what) {
  if (columns > most_matrix_columns) {
    abort("limit", what, " would have ", whole_number(columns), " columns, and the limit is 15,000.")
  }
}

centred_products <- function(products, columns, labels) {
  check_matrix_size(length(columns), "The matrix of cross-products")
  values <- unwrap(rs_centred_products(products$job$id, products$id, columns))
  structure(values, dim = rep(length(columns), 2), dimnames = list(labels, labels))
}
