# Works out how much of the data an expression needs at once, and simplifies it: constants are evaluated, and users'
# own functions are replaced by their bodies where that is safe.
#
# The result is a node, with a `reach`:
#   "constant"  it has a `value` that no column has a say in
#   "total"     a figure from whole columns, such as their mean, that is not known yet
#   "row"       each row's result depends on that row alone
#   "whole"     anything else
# and an `expr` that R can evaluate. A column has its `column` name. A row-wise call has a `name` and `arguments`.

most_depth <- 100
most_nodes <- 5000

# `hints` is an environment with a hint for each column. Where `has_unknown_columns`, transformFunc may add more.
# `reduce(name, f, arguments)` returns the value of a reduction; without it, they stay totals.
analyse <- function(expr, env, hints, has_unknown_columns = FALSE, reduce = NULL) {
  scope <- list(env = env, hints = hints, has_unknown_columns = has_unknown_columns, reduce = reduce, depth = 0)
  node <- node_of(expr, scope)
  if (fits_rows(node)) node else whole_node(node$expr)
}

# "time", "date", "text", "logical", "missing" or "": as much of a type as bears on whether a call is row-wise.
hint_of <- function(type) {
  types <- c("POSIXct", "Date", "character", "logical")
  c("time", "date", "text", "logical", "")[match(type, types, nomatch = length(types) + 1)]
}

constant_node <- function(value) {
  hint <- if (identical(value, NA)) "missing" else hint_of(type_of(value))
  expr <- if (is.language(value)) call("quote", value) else value
  list(reach = "constant", value = value, expr = expr, hint = hint, size = 1)
}

whole_node <- function(expr) list(reach = "whole", expr = expr, hint = "", size = 1)

# A longer constant would be recycled along the whole column.
fits_rows <- function(node) {
  if (node$reach == "constant") length(node$value) == 1 || is.null(node$value) else node$reach != "whole"
}

reaches_of <- function(nodes) vapply(nodes, function(node) node$reach, "")

# Whether the nodes are the same for all rows.
are_fixed <- function(nodes) all(reaches_of(nodes) %in% c("constant", "total"))

node_of <- function(expr, scope) {
  if (is.name(expr)) {
    return(name_node(as.character(expr), scope))
  }
  if (!is.call(expr)) {
    return(constant_node(expr))
  }
  scope$depth <- scope$depth + 1
  check_operands(expr, scope)
  variables <- variables_in(expr)
  if (!looks_up_names(expr) && !any(vapply(variables, is_variable, NA, scope))) {
    return(evaluated_node(expr, scope, variables))
  }
  node <- if (scope$depth <= most_depth && !any(vapply(expr, is_empty_argument, NA))) call_node(expr, scope)
  if (is.null(node) || node$size > most_nodes) whole_node(expr) else node
}

# A missing column may have the name of a function, such as `time`, and R's own message would then be a riddle.
check_operands <- function(expr, scope) {
  if (is.null(scope$locals) && is_call_to(expr, c("+", "-", "*", "/", "^", "==", "!=", "<", "<=", ">", ">="))) {
    is_function <- function(name) !is_variable(name, scope) && is.function(get0(name, scope$env))
    unknown <- Find(is_function, vapply(Filter(is.name, as.list(expr)[-1]), as.character, ""))
    if (!is.null(unknown)) abort_unknown_variable(unknown, scope)
  }
}

abort_unknown_variable <- function(name, scope) abort_unknown_column(name, sort(names(scope$hints)), "the data")

is_empty_argument <- function(expr) is.name(expr) && as.character(expr) %in% c("", "...")

looks_up_names <- function(expr) any(c("get", "get0", "mget", "eval", "exists") %in% all.names(expr))

# Inside a user's function, `locals` holds the nodes of its arguments and variables, and columns are out of sight.
is_variable <- function(name, scope) {
  if (name == ".rxNumRows") {
    return(TRUE)
  }
  if (!is.null(scope$locals)) {
    return(name %in% names(scope$locals))
  }
  !is.null(scope$hints[[name]]) || scope$has_unknown_columns && is.function(get0(name, scope$env, ifnotfound = c))
}

name_node <- function(name, scope) {
  if (!is_variable(name, scope)) {
    return(evaluated_node(as.name(name), scope, name))
  }
  if (name == ".rxNumRows") {
    return(whole_node(as.name(name)))
  }
  scope$locals[[name]] %||% column_node(name, scope$hints[[name]] %||% "")
}

column_node <- function(name, hint) {
  list(reach = "row", column = name, expr = as.name(name), hint = hint, size = 1)
}

# An error is left for R to raise if it does come to evaluate the expression.
evaluated_node <- function(expr, scope, variables) {
  tryCatch(constant_node(eval(expr, new.env(parent = scope$env))), error = function(problem) {
    unknown <- Find(function(name) !exists(name, scope$env), variables)
    if (!is.null(unknown) && is.null(scope$locals)) abort_unknown_variable(unknown, scope)
    whole_node(expr)
  })
}

call_node <- function(expr, scope) {
  head <- expr[[1]]
  f <- if (is.name(head)) get0(as.character(head), scope$env, "function") else node_of(head, scope)$value
  is_named <- is.name(head) || is_call_to(head, c("::", ":::"))
  if (is_users_function(f)) {
    inlined_node(f, expr, scope)
  } else if (identical(f, pow) && length(expr) == 3) {
    node_of(as.call(c(quote(base::`^`), unname(matched_arguments(f, expr)))), scope)
  } else if (is.function(f) && is_named) {
    arguments <- matched_arguments(f, expr)
    if (!is.null(arguments)) package_call_node(utils::tail(all.names(head), 1), f, arguments, scope)
  }
}

package_call_node <- function(name, f, arguments, scope) {
  is_from <- function(packages) any(vapply(packages, is_function_of, NA, f = f, name = name))
  entry <- row_wise_functions[[name]]
  may_use_totals <- name %in% functions_with_totals && is_from("base")
  if (may_use_totals || is_from(entry$package)) {
    nodes <- lapply(arguments, node_of, scope)
    node <- if (!is.null(entry)) row_wise_node(entry, f, nodes)
    node %||% if (may_use_totals) node_with_totals(name, f, nodes, scope)
  } else if (name %in% names(sized_functions) && is_from(c("base", "stats"))) {
    sized_node(name, f, arguments, scope)
  } else if (name %in% names(reducing_functions) && is_from(reducing_functions[[name]])) {
    reduction_node(name, f, lapply(arguments, node_of, scope), scope)
  } else if (is_from("base")) {
    syntax_node(name, f, arguments, scope)
  }
}

# Named where the function has formal arguments. NULL if they don't match, which R will report.
matched_arguments <- function(f, expr) {
  call <- if (is.primitive(f)) expr else tryCatch(match.call(f, expr), error = function(problem) NULL)
  if (!is.null(call)) stats::setNames(as.list(call)[-1], names(call)[-1] %||% character(length(call) - 1))
}

# The call of `f` on nodes that don't vary by row is evaluated, or else waits for the totals.
applied_node <- function(f, arguments, reach = "total", hint = "") {
  expr <- as.call(c(f, lapply(arguments, function(node) node$expr)))
  if (all(reaches_of(arguments) == "constant") && reach == "total") {
    return(evaluated_node(expr, list(env = baseenv()), NULL))
  }
  has <- function(flag) any(vapply(arguments, function(node) isTRUE(node[[flag]]), NA))
  list(
    reach = reach, expr = expr, hint = hint, size = 1 + sum(vapply(arguments, function(node) node$size, 0)),
    has_totals = has("has_totals"), is_random = has("is_random"), type_varies = has("type_varies")
  )
}

row_wise_node <- function(entry, f, arguments) {
  if (are_fixed(arguments)) {
    return(applied_node(f, arguments))
  }
  may_vary <- is.null(entry$rows) | names(arguments) %in% entry$rows | is.primitive(f) & seq_along(arguments) == 1
  fits <- all(vapply(arguments[may_vary], fits_rows, NA)) && are_fixed(arguments[!may_vary])
  # Missing arguments make the rule fail, and R says what is wrong.
  if (!fits || !isTRUE(tryCatch(entry$holds(arguments), error = function(problem) FALSE))) {
    return(NULL)
  }
  node <- applied_node(f, arguments, "row", result_hint(entry, hints_of(arguments)))
  # How a number is spelt depends on its type, which for ifelse() depends on the branches that a chunk takes.
  if (node$type_varies && entry$gives == "text") {
    return(NULL)
  }
  node$type_varies <- type_varies(entry$name, node, arguments)
  c(node, list(name = entry$name, package = entry$package, f = f, arguments = arguments))
}

type_varies <- function(name, node, arguments) {
  if (node$hint != "" || name %in% c("as.numeric", "as.double", "as.integer", "as.logical", "factor", "cut")) {
    return(FALSE)
  }
  types <- lapply(arguments[c("yes", "no")], function(branch) if (!is.null(branch$value)) typeof(branch$value))
  node$type_varies || name == "ifelse" && (is.null(types$yes) || !identical(types$yes, types$no))
}

result_hint <- function(entry, hints) {
  counts_days <- entry$name == "-" && sum(hints == "date") == 2
  switch(entry$gives,
    first = if (counts_days) "" else c(intersect(c("time", "date", "text"), hints), "")[1],
    `any text` = if ("text" %in% hints[-1]) "text" else "",
    if (entry$name %in% logical_functions) "logical" else entry$gives
  )
}

logical_functions <- c(
  "==", "!=", "<", "<=", ">", ">=", "&", "|", "!", "is.na", "is.nan", "is.finite", "is.infinite", "%in%", "grepl"
)

sized_node <- function(name, f, arguments, scope) {
  at <- size_position(name, names(arguments))
  is_draw <- startsWith(name, "sample") || is_function_of(f, name, "stats")
  size <- if (!is.na(at)) size_node(arguments[[at]], scope, is_draw)
  others <- if (!is.null(size)) lapply(arguments[-at], node_of, scope)
  if (is.null(others) || !suits_chunks(name, others)) {
    return(NULL)
  }
  size <- stats::setNames(list(size), names(arguments)[at])
  node <- applied_node(f, append(others, size, at - 1), "row", if (startsWith(name, "rep")) others[[1]]$hint else "")
  node$is_random <- node$is_random || is_draw
  node
}

size_position <- function(name, given) {
  if (name == "rep") which(given %in% c("", "times", "length.out"))[2] else match(sized_functions[[name]], given)
}

# The node of an expression that gives the number of rows, or NULL for any other.
size_node <- function(expr, scope, is_draw) {
  if (is_draw && identical(expr, quote(.rxNumRows))) {
    return(list(reach = "row", expr = expr, hint = "", size = 1))
  }
  counted <- if (is_call_to(expr, c("length", "NROW")) && length(expr) == 2) node_of(expr[[2]], scope)
  if (identical(counted$reach, "row")) applied_node(length, list(counted), "row")
}

# Whether the `others` among a sized call's arguments mean the same in a chunk as in the whole column.
suits_chunks <- function(name, others) {
  if (startsWith(name, "sample")) {
    return(all(reaches_of(others) == "constant") && isTRUE(others$replace$value))
  }
  all(vapply(others, fits_rows, NA)) && !(startsWith(name, "rep") && "row" %in% reaches_of(others))
}

reduction_node <- function(name, f, arguments, scope) {
  if (are_fixed(arguments)) {
    return(applied_node(f, arguments))
  }
  reduced <- arguments[[1]]
  if (reduced$reach != "row" || isTRUE(reduced$is_random) || !are_fixed(arguments[-1])) {
    return(NULL)
  }
  if (is.null(scope$reduce)) {
    hint <- if (name %in% c("length", "NROW", "sd", "var")) "" else reduced$hint
    return(replace(applied_node(f, arguments, hint = hint), "has_totals", TRUE))
  }
  value <- scope$reduce(name, f, arguments)
  if (!is.null(value)) constant_node(value)
}

# Base R's other calls: brackets, look-ups in a constant, and anything at all of totals.
syntax_node <- function(name, f, arguments, scope) {
  if (length(arguments) == 0) {
    return(NULL)
  }
  # Other functions are left unread, as their first argument may be no value at all, like the `y` of `y <- x`.
  delayedAssign("first", node_of(arguments[[1]], scope))
  is_single <- length(arguments) == 1
  if (name %in% c("(", "{", "identity", "I")) {
    if (is_single) first
  } else if (name %in% vector_functions) {
    nodes <- c(stats::setNames(list(first), names(arguments)[1]), lapply(arguments[-1], node_of, scope))
    vector_node(name, f, nodes)
  } else if (name == "$" && first$hint == "time") {
    own_node("time_field", list(x = first, field = constant_node(as.character(arguments[[2]]))))
  } else if (name %in% c("get", "eval", "if", "$") && first$reach == "constant") {
    switch(name,
      get = , eval = if (is_single) evaluated_code_node(name, first$value, scope),
      `if` = branch_node(first$value, arguments[-1], scope),
      `$` = applied_node(`$`, list(first, constant_node(as.character(arguments[[2]]))))
    )
  }
}

vector_functions <- c("c", "[", "[[", "seq", "diff", "sort", "rev", "list", ":", "names", "levels")

vector_node <- function(name, f, nodes) {
  indexes_a_constant <- name == "[" && identical(unname(reaches_of(nodes)), c("constant", "row"))
  if (indexes_a_constant && is.atomic(nodes[[1]]$value) && nodes[[2]]$hint != "logical") {
    node <- applied_node(f, nodes, "row", nodes[[1]]$hint)
    # The engine can index by match(), which gives no zero or negative position unless `nomatch` does.
    is_look_up <- identical(nodes[[2]]$name, "match") && length(nodes[[2]]$arguments) == 2
    c(node, if (is_look_up) list(name = name, package = "base", f = f, arguments = nodes))
  } else if (are_fixed(nodes)) {
    applied_node(f, nodes)
  }
}

evaluated_code_node <- function(name, value, scope) {
  code <- if (name == "get" && is_string(value)) as.name(value) else value
  if (is.expression(code) && length(code) == 1) code <- code[[1]]
  if (is.name(code) || is.call(code)) node_of(code, scope)
}

branch_node <- function(condition, branches, scope) {
  is_decided <- isTRUE(condition) || isFALSE(condition)
  if (is_decided && length(branches) == 2) node_of(branches[[if (condition) 1 else 2]], scope)
}
