# Fixes the whole-column figures in a model's transforms, such as a mean, at their values in the training data.
# Otherwise a row's prediction would depend on the other rows that are scored with it.

# These make variables of their own, so their parts can't be evaluated alone.
scoping_functions <- c("function", "{", "<-", "=", "for", "local", "with", "within", "quote", "~", "::")

# `step` is analysed. The result is its expression with the figures in place, or NULL if they need a pass that the
# plan can't make beforehand.
with_fixed_figures <- function(plan, step) {
  is_blocked <- FALSE
  from_pass <- reducer(plan, step)
  reduce <- function(...) {
    if (is_repeatable(plan, variables_in(step$expr))) {
      return(from_pass(...))
    }
    is_blocked <<- TRUE
    NULL
  }
  scope <- list(env = step$env, hints = plan$hints, has_unknown_columns = !is.null(plan$func), depth = 0)
  fixing <- list(plan = plan, scope = scope, reduce = reduce)
  expr <- spelt_out(step$expr, fixing)
  # A factor's levels are left open, so that scoring can tell a new one from a missing value.
  expr <- if (is_bare_factor(expr)) with_parts(expr, fixed_part, fixing) else fixed_part(expr, fixing)
  if (!is_blocked) list(expr = expr)
}

# What goes wrong here is reported when the step itself is analysed.
part_node <- function(expr, fixing, reduce = NULL) {
  scope <- c(fixing$scope, list(reduce = reduce))
  if (!is.null(reduce)) {
    return(node_of(expr, scope))
  }
  tryCatch(suppressWarnings(node_of(expr, scope)), rxscale_error_column = function(problem) whole_node(expr))
}

fixed_part <- function(expr, fixing) {
  if (!is.call(expr) || is_call_to(expr, scoping_functions)) {
    return(expr)
  }
  node <- part_node(expr, fixing)
  if (isTRUE(node$has_totals)) {
    settled <- part_node(expr, fixing, fixing$reduce)
    if (settled$reach != "whole") {
      return(with_function_names(settled$expr))
    }
  }
  figure <- if (node$reach == "whole") other_figure(expr, fixing)
  figure %||% if (is_worth_folding(expr, node, fixing)) node$expr else with_parts(expr, fixed_part, fixing)
}

# The value of a call that makes one figure of whole columns, such as `mad(x)`; or NULL. A few rows tell which do.
other_figure <- function(expr, fixing) {
  names <- variables_in(expr)
  figure_of <- function(plan) {
    columns <- whole_columns(plan, names)
    value <- if (isTRUE(nrow(columns) > 1)) quietly(suppressWarnings(eval(expr, columns, fixing$scope$env)))
    if (is.atomic(value) && length(value) == 1) value
  }
  if (is_repeatable(fixing$plan, names) && !is.null(figure_of(first_rows_plan(fixing$plan)))) figure_of(fixing$plan)
}

# The call with `f` of each argument that is a call.
with_parts <- function(expr, f, ...) {
  for (at in which(vapply(expr, is.call, NA)[-1]) + 1) expr[at] <- list(f(expr[[at]], ...))
  expr
}

# A model keeps the value of `mean(other$x)`, and not all of `other`.
is_worth_folding <- function(expr, node, fixing) {
  variables <- variables_in(expr)
  if (node$reach != "constant" || !is.atomic(node$value) || length(variables) == 0) {
    return(FALSE)
  }
  # Code with effects might change a variable, or make a column of its name.
  is_list <- function(name) is.list(get0(name, fixing$scope$env))
  !has_effects(fixing$plan) || all(vapply(variables, is_list, NA)) && !changes_objects(fixing$plan)
}

# An analysed expression holds functions themselves. Their names make it plain code again.
with_function_names <- function(expr) {
  if (!is.call(expr)) {
    return(expr)
  }
  if (is.function(expr[[1]])) expr[[1]] <- name_of_function(expr[[1]])
  with_parts(expr, with_function_names)
}

name_of_function <- function(f) {
  packages <- unique(c("base", vapply(row_wise_functions, function(entry) entry$package, "")))
  names <- c(names(row_wise_functions), names(sized_functions), "[", "length")
  for (package in packages) {
    name <- Find(function(name) is_function_of(f, name, package), names)
    if (!is.null(name)) {
      operator <- if (package == "rxscale") ":::" else "::"
      return(if (package == "base") as.name(name) else call(operator, as.name(package), as.name(name)))
    }
  }
  f
}

# RevoScaleR's formulas know pow(). The codes of a factor, as N() gives them, depend on the order of its levels.
spelt_out <- function(expr, fixing) {
  if (!is.call(expr) || is_call_to(expr, scoping_functions)) {
    return(expr)
  }
  expr <- with_parts(expr, spelt_out, fixing)
  if (is_call_to(expr, "pow") && is.null(get0("pow", fixing$scope$env, "function"))) {
    expr[[1]] <- as.name("^")
  }
  # A fixed scale() gives a vector, and not a matrix of one column.
  if (is_call_to(expr, "[") && length(expr) == 4 && is_call_to(expr[[2]], "scale") && is_empty_argument(expr[[3]])) {
    return(expr[[2]])
  }
  if (is_call_to(expr, "cut")) with_open_bins(expr, fixing) else with_fixed_codes(expr, fixing)
}

# Breaks that come from the training data are no reason to leave a more extreme value without a bin.
with_open_bins <- function(expr, fixing) {
  call <- quietly(match.call(cut.default, expr))
  breaks <- part_node(call$breaks, fixing)
  is_from_data <- breaks$reach == "total" || is.numeric(breaks$value) && length(breaks$value) == 1
  if (!is_from_data || part_node(call$x, fixing)$reach != "row") {
    return(expr)
  }
  call$x <- substitute(pmin(pmax(x, min(x, na.rm = TRUE)), max(x, na.rm = TRUE)), list(x = call$x))
  call
}

with_fixed_codes <- function(expr, fixing) {
  takes_codes <- is_call_to(expr, c("as.numeric", "as.double", "as.integer", "unclass", "levels", "nlevels"))
  is_first <- takes_codes || identical(expr[[1]], quote(base::as.numeric))
  positions <- if (is_first) 2 else if (is_call_to(expr, "[")) 3 else if (is_call_to(expr, "ifelse")) 3:4
  for (at in intersect(positions, which(vapply(expr, is.name, NA) & !vapply(expr, is_empty_argument, NA)))) {
    levels <- training_levels(expr[[at]], fixing)
    if (!is.null(levels)) expr[[at]] <- call("factor", expr[[at]], levels = levels)
  }
  expr
}

# NULL unless the column is known to be a factor.
training_levels <- function(column, fixing) {
  plan <- fixing$plan
  step <- Find(function(step) step$name == as.character(column), plan$steps, right = TRUE)
  if (!is.null(step)) {
    return(if (is_bare_factor(step$expr)) step$node$arguments$levels$value)
  }
  at <- if (is.null(plan$func)) match(as.character(column), plan$input$fields$name)
  if (!isTRUE(plan$input$fields$type[at] %in% factor_types)) {
    return(NULL)
  }
  if (plan$input$has_levels[at]) {
    column_levels(plan$input, at)
  } else {
    levels(fixing$reduce("unique", unique, list(part_node(column, fixing))))
  }
}

is_bare_factor <- function(expr) is_call_to(expr, c("factor", "as.factor")) && length(expr) == 2
