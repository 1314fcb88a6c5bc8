# Formulas of models: responses, terms in the order written, offsets and the intercept.

# Terms are lists of expressions, as split_terms() gives them.
model_formula <- function(formula) {
  terms <- split_terms(with_basis_columns(without_powers(formula[[length(formula)]]), environment(formula)))
  is_offset <- vapply(terms, function(term) length(term) == 1 && is_call_to(term[[1]], "offset"), NA)
  response <- if (length(formula) == 3) formula[[2]]
  is_response <- vapply(terms, identical, NA, list(response))
  if (any(is_response)) warn("The response `", brief(response), "` is also a term, and is left out as such.")
  list(
    responses = if (is_call_to(response, "cbind")) unname(as.list(response)[-1]) else c(list(), response),
    terms = structure(terms[!is_offset & !is_response], removed = attr(terms, "removed")),
    offsets = lapply(terms[is_offset], function(term) term[[1]][[2]]),
    intercept = intercept_of(formula[[length(formula)]]) %||% TRUE, env = environment(formula)
  )
}

# `(a + b + c)^2` is `(a + b + c) * (a + b + c)`.
without_powers <- function(expr) {
  if (!is_call_to(expr, c("+", "-", "(", "*", ":", "^")) || !"^" %in% all.names(expr)) {
    return(expr)
  }
  if (is_call_to(expr, "^") && is_call_to(expr[[2]], "(") && is_number(expr[[3]]) && expr[[3]] >= 1) {
    return(Reduce(function(left, right) call("*", left, right), rep(list(without_powers(expr[[2]])), expr[[3]])))
  }
  as.call(lapply(expr, without_powers))
}

# What the last `+ 1`, `- 1` or `+ 0` says, or NULL.
intercept_of <- function(expr) {
  while (is_call_to(expr, c("+", "-", "("))) {
    said <- intercept_of(expr[[length(expr)]])
    if (!is.null(said) || length(expr) == 2) {
      return(if (!is.null(said)) xor(said, is_call_to(expr, "-")))
    }
    expr <- expr[[2]]
  }
  if (is.numeric(expr)) expr != 0
}

check_responses <- function(model, most = 1) {
  count <- length(model$responses)
  if (most == 0 && count > 0) abort("argument", "The formula must have no response, as in ~ x + y.")
  if (most > 0 && count == 0) abort("argument", "The formula needs a response, as in y ~ x.")
  if (count > most) abort("argument", "This model takes one response, not ", count, ".")
}

# For models that take each variable by itself.
check_single_terms <- function(model) {
  crossed <- Find(function(term) length(term) > 1, model$terms)
  if (!is.null(crossed)) {
    abort("argument", "This model can't have the interaction `", paste(crossed, collapse = ":"), "`.")
  }
  if (length(model$offsets) > 0) abort("argument", "This model can't have an offset.")
  if (length(model$terms) == 0) abort("argument", "The formula has no variables to model with.")
}

# The formula of some terms, each a list of expressions.
formula_of <- function(response, terms, offsets = list(), intercept = TRUE) {
  joined <- function(exprs, operator) Reduce(function(left, right) call(operator, left, right), exprs)
  right <- joined(c(lapply(terms, joined, ":"), lapply(offsets, function(expr) call("offset", expr))), "+")
  right <- if (is.null(right)) as.numeric(intercept) else if (intercept) right else call("-", right, 1)
  eval(as.call(c(as.name("~"), response, right)), globalenv())
}
