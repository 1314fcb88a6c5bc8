# Formulas for summaries and plots: terms joined by `+`, each a list of variables joined by `:`.
#
# A variable has a `label` as written, a `name` for result columns, and the `column` of the pass that holds it,
# which `expr` makes if it is not a bare name. One with `floor` is F(), and one that `sorts` is as.factor().

check_formula <- function(formula, env) {
  if (is_string(formula) && grepl("~", formula, fixed = TRUE)) formula <- parsed(formula, "formula")[[1]]
  if (!is_call_to(formula, "~")) abort_argument("formula", "a formula, such as ~ x + y, with the data next", formula)
  if (inherits(formula, "formula")) formula else eval(formula, env)
}

# Terms as lists of expressions.
split_terms <- function(expr) {
  if (is.name(expr)) {
    return(list(list(expr)))
  }
  # A long sum nests deeply on its left, so that side is walked in a loop.
  parts <- list()
  subtracts <- logical()
  while (is_call_to(expr, c("+", "-")) && length(expr) == 3) {
    parts[[length(parts) + 1]] <- split_terms(expr[[3]])
    subtracts[length(parts)] <- expr[[1]] == quote(`-`)
    expr <- expr[[2]]
  }
  combined_terms(summand_terms(expr), rev(parts), rev(subtracts))
}

# Each of `parts` is added to `terms` in turn, or taken from them if it `subtracts`.
combined_terms <- function(terms, parts, subtracts) {
  removed <- c(attr(terms, "removed"), unlist(parts[subtracts], recursive = FALSE))
  added <- 0
  for (at in c(which(subtracts), length(parts) + 1)) {
    terms <- c(terms, unlist(parts[added + seq_len(at - added - 1)], recursive = FALSE))
    if (at <= length(parts)) terms <- setdiff(terms, parts[[at]])
    added <- at
  }
  structure(unique(terms), removed = removed)
}

most_crossed_terms <- 50000

summand_terms <- function(expr) {
  if (is_call_to(expr, c(":", "*"))) {
    sides <- lapply(as.list(expr)[-1], split_terms)
    if (prod(lengths(sides)) > most_crossed_terms) {
      abort("limit", "The formula would have more than ", whole_number(most_crossed_terms), " interactions.")
    }
    with_right_side <- function(left) lapply(sides[[2]], function(right) unique(c(left, right)))
    crossed <- unlist(lapply(sides[[1]], with_right_side), recursive = FALSE)
    c(if (is_call_to(expr, "*")) c(sides[[1]], sides[[2]]), crossed)
  } else if (is_call_to(expr, c("(", "+"))) {
    split_terms(expr[[2]])
  } else if (is.numeric(expr) || is_call_to(expr, "-") && is.numeric(expr[[2]])) {
    list()
  } else if (is_call_to(expr, c("|", "/", "^", "%in%", "-", "~"))) {
    abort("argument", "A formula here can't have `", brief(expr), "`. Wrap arithmetic in `I()`.")
  } else {
    list(list(expr))
  }
}

formula_variable <- function(expr, env) {
  if (is.name(expr) || is_string(expr)) {
    name <- enc2utf8(as.character(expr))
    return(list(label = name, name = name, column = name))
  }
  label <- deparse1(expr)
  expr <- shallow(expr)
  inner <- function(expr, ...) utils::modifyList(formula_variable(expr, env), list(label = label, ...))
  if (is_call_to(expr, "F")) {
    settings <- floor_settings(expr, env)
    variable <- formula_variable(settings$x, env)
    range <- if (length(expr) > 2) c(settings$floor$low, settings$floor$high, if (settings$floor$exclude) "T" else "F")
    inner(settings$x, name = paste(c("F", variable$name, range), collapse = "_"), floor = settings$floor)
  } else if (is_call_to(expr, c("as.factor", "factor")) && length(expr) == 2) {
    inner(expr[[2]], name = label, sorts = TRUE, drops_empty = is_call_to(expr, "factor"))
  } else if (is_basis_column(expr)) {
    basis_variable(expr, env)
  } else {
    if (is_call_to(expr, "N") && length(expr) == 2) expr <- as.call(list(quote(base::as.numeric), expr[[2]]))
    list(label = label, name = label, column = label, expr = expr, env = env)
  }
}

floor_settings <- function(expr, env) {
  call <- tryCatch(match.call(function(x, low, high, exclude) NULL, expr), error = function(problem) NULL)
  if (is.null(call$x)) abort("argument", "`", brief(expr), "` must look like `F(x)` or `F(x, low, high, exclude)`.")
  bound <- function(name) if (!is.null(value <- eval(call[[name]], env))) floor(check_number(value, name))
  exclude <- check_flag(eval(call$exclude %||% TRUE, env), "exclude")
  floor <- list(low = bound("low"), high = bound("high"), exclude = exclude)
  if (isTRUE(floor$low > floor$high)) abort("argument", "In `", brief(expr), "`, `low` is above `high`.")
  list(x = call$x, floor = floor)
}

term_label <- function(term) paste(vapply(term, function(variable) variable$label, ""), collapse = ":")

columns_of <- function(variables) vapply(variables, `[[`, "", "column")

# The arguments `pweights` and `fweights` as one variable, or NULL. Its `parts` are the variables that they name.
weight_variable <- function(pweights, fweights) {
  names <- c(if (!is.null(pweights)) check_string(pweights), if (!is.null(fweights)) check_string(fweights))
  if (length(names) == 0) {
    return(NULL)
  }
  symbols <- lapply(names, as.name)
  expr <- if (length(names) == 1) symbols[[1]] else call("*", call("as.numeric", symbols[[1]]), symbols[[2]])
  c(formula_variable(expr, baseenv()), list(parts = lapply(symbols, formula_variable)))
}

# The variables that a pass needs for a weight.
weight_variables <- function(weight) if (!is.null(weight)) c(list(weight), weight$parts)

# Where a stream of the weight_variables() has the weight, or NULL if there is none.
weight_position <- function(stream, weight) {
  for (part in weight$parts) {
    if (!type_in(stream, part) %in% number_types) {
      abort("type", "The weights ", backticks(part$label), " must be numbers.")
    }
  }
  if (!is.null(weight)) position_in(stream, weight)
}

# The plan that makes `variables` of an input. Of its other columns it carries `others`.
analysis_plan <- function(input, transforms, variables, others = NULL) {
  computed <- Filter(function(variable) !is.null(variable[["expr"]]), variables)
  steps <- lapply(computed[!duplicated(columns_of(computed))], function(variable) {
    list(name = variable$column, expr = variable$expr, env = variable$env, is_term = TRUE)
  })
  transforms$func_rules$keeps_all <- TRUE
  make_plan(input, transforms, intersect(c(others, columns_of(variables)), input$fields$name), steps)
}
