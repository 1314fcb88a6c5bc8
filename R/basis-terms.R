# Terms of several columns: poly(), bs() and ns(). A model has each column as a variable, written `poly(x, 2)[, 1]`.

basis_function <- function(kind) switch(kind, poly = stats::poly, bs = splines::bs, ns = splines::ns)

is_basis_call <- function(expr) {
  head <- if (is.call(expr)) deparse1(expr[[1]])
  isTRUE(head %in% c("poly", "bs", "ns", "stats::poly", "splines::bs", "splines::ns"))
}

is_basis_column <- function(expr) {
  is_call_to(expr, "[") && length(expr) == 4 && is_basis_call(expr[[2]]) && is_empty_argument(expr[[3]])
}

# The right side of a formula, with each such term as the sum of its columns.
with_basis_columns <- function(expr, env) {
  if (is_basis_call(expr)) {
    columns <- lapply(as.double(seq_len(basis_of(expr, env)$width)), function(at) bquote(.(expr)[, .(at)]))
    return(call("(", Reduce(function(left, right) call("+", left, right), columns)))
  }
  if (is_call_to(expr, c("+", "-", "(", "*", ":")) && any(c("poly", "bs", "ns") %in% all.names(expr))) {
    expr[-1] <- lapply(expr[-1], with_basis_columns, env)
  }
  expr
}

# The `kind` of a call, the expression `x`, the values of the other arguments as `settings`, and the `width`.
basis_of <- function(call, env) {
  kind <- utils::tail(all.names(call[[1]]), 1)
  described <- function() {
    arguments <- as.list(match.call(basis_function(kind), call))[-1]
    settings <- lapply(arguments[names(arguments) != "x"], eval, env)
    # The width does not depend on the data, so made-up values tell it.
    ends <- range(settings$Boundary.knots %||% c(settings$knots - 1, settings$knots + 1, 0, 1))
    basis <- do.call(basis_function(kind), c(list(seq(ends[1], ends[2], length.out = 100)), settings))
    list(kind = kind, x = arguments$x, settings = settings, width = ncol(basis))
  }
  tryCatch(described(), error = function(problem) {
    abort(
      "argument", "Can't use `", brief(call), "`: ", conditionMessage(problem), ". It takes one column, and ",
      "constants for its other arguments."
    )
  })
}

# As formula_variable(). What the basis takes from the data is a reduction, so a model fixes it for scoring.
basis_variable <- function(expr, env) {
  basis <- basis_of(expr[[2]], env)
  own <- function(name, ...) as.call(list(call(":::", quote(rxscale), as.name(name)), basis$x, basis$kind, ...))
  label <- paste0(deparse1(expr[[2]]), if (basis$width > 1) deparse1(expr[[4]]))
  column <- own("basis_column", own("fitted_basis_settings", basis$settings), expr[[4]])
  list(label = label, name = label, column = label, expr = column, env = env)
}

# Settings that give the same columns for any values as `settings` give for `x`.
fitted_basis_settings <- function(x, kind, settings) {
  basis <- attributes(do.call(basis_function(kind), c(list(as.double(x[!is.na(x)])), settings)))
  if (kind == "poly") {
    return(list(degree = max(basis$degree), coefs = basis$coefs, raw = is.null(basis$coefs)))
  }
  basis[c(if (kind == "bs") "degree", "knots", "Boundary.knots", "intercept")]
}

basis_column <- function(x, kind, settings, column) {
  x <- as.double(x)
  known <- !is.na(x)
  if (any(known)) x[known] <- do.call(basis_function(kind), c(list(x[known]), settings))[, column]
  x
}
