# Turns the arguments `transforms` and `rowSelection` into code: an `expr` and the `env` in which it was written.

# The code of an argument of the function whose frame is `frame`.
argument_code <- function(name, frame) code_behind(list(expr = as.name(name), env = frame))

# If `code` is the name of an argument of a running function, the code that its caller gave; else NULL.
code_behind <- function(code) {
  at <- frame_number(code$env)
  if (!is.name(code$expr) || is.na(at) || !as.character(code$expr) %in% names(formals(sys.function(at)))) {
    return(NULL)
  }
  expr <- eval(as.call(list(substitute, code$expr)), code$env)
  list(expr = expr, env = if (is.language(expr) || is.character(expr)) where_written(expr, code$env) else code$env)
}

# `env` is the frame of a function that has `expr` as an argument. One that came through `...` was written further up.
where_written <- function(expr, env) {
  at <- frame_number(env)
  if (is.na(at)) {
    return(env)
  }
  is_given <- function(wanted) any(vapply(as.list(sys.call(at))[-1], identical, NA, wanted))
  parent <- sys.parents()[at]
  # R gives a frame itself as its parent when the caller is no function's frame, as under do.call(envir = ).
  caller <- if (parent == at) do.call(parent.frame, list(), envir = sys.frame(at)) else sys.frame(parent)
  if (is_given(expr)) caller else if (is_given(quote(...))) where_written(expr, owner_of_dots(caller)) else env
}

# Follows an argument that functions hand on, to the call in which it was written.
first_written <- function(code) {
  while (!is.null(behind <- code_behind(code))) code <- behind
  code
}

frame_number <- function(env) Position(function(frame) identical(frame, env), sys.frames())

owner_of_dots <- function(env) {
  while (!exists("...", env, inherits = FALSE)) env <- parent.env(env)
  env
}

quoting_functions <- c(
  "expression", "quote", "bquote", "substitute", "parse", "str2lang", "str2expression", "as.expression", "call",
  "as.call", "as.name", "as.symbol"
)

is_call_to <- function(expr, names) is.call(expr) && is.name(expr[[1]]) && as.character(expr[[1]]) %in% names

# Each step has a `name` and the code for that column.
transform_steps <- function(code) {
  code <- first_written(code)
  entries <- code$expr
  if (is.language(entries) && !is_call_to(entries, "list")) {
    entries <- tryCatch(eval(entries, code$env), error = function(problem) {
      outcome <- paste(brief(code$expr), "gave:", conditionMessage(problem))
      abort("argument", "`transforms` must look like `list(name = expression)`. ", outcome)
    })
  }
  entries <- transform_entries(entries)
  names <- names(entries) %||% character(length(entries))
  drop_null(lapply(seq_along(entries), function(i) transform_step(entries[[i]], names[i], code$env)))
}

# A list of expressions, from any form in which scripts give `transforms`.
transform_entries <- function(entries) {
  if (is.null(names(entries))) {
    if (is.character(entries)) entries <- parsed(entries, "transforms")
    entries <- sole_expression(entries)
  }
  if (is_call_to(entries, "list")) {
    as.list(entries)[-1]
  } else if (is.call(entries) || is.name(entries)) {
    list(entries)
  } else {
    as.list(entries)
  }
}

sole_expression <- function(x) if (is.expression(x) && length(x) == 1 && is.null(names(x))) x[[1]] else x

transform_step <- function(expr, name, env) {
  if (nzchar(name)) {
    if (is.expression(expr)) expr <- sole_expression(unname(expr))
    return(list(name = enc2utf8(name), expr = shallow(expr), env = env))
  }
  # A stray comma leaves an empty argument.
  if (is.name(expr) && !nzchar(as.character(expr))) {
    return(NULL)
  }
  if (!is_call_to(expr, c("<-", "=")) || !is.name(expr[[2]])) {
    abort("argument", "Each of `transforms` needs a name, as in `list(name = ", brief(expr), ")`.")
  }
  transform_step(expr[[3]], as.character(expr[[2]]), env)
}

parsed <- function(text, name) {
  tryCatch(str2expression(text), error = function(problem) {
    abort("argument", "Can't read ", backticks(name), " as R code: ", conditionMessage(problem))
  })
}

# The name under which a selection is a column, as transformFunc may also return it.
selection_name <- ".rxRowSelection"

# The step that selects rows, or NULL. What is not about `columns` may stand for the condition: a name or a string.
selection_step <- function(code, columns, objects = NULL) {
  expr <- code$expr
  if (is_call_to(expr, quoting_functions) || !any(all.vars(expr) %in% columns)) {
    behind <- if (!any(all.vars(expr) %in% names(objects))) code_behind(code)
    if (!is.null(behind)) {
      return(selection_step(behind, columns, objects))
    }
    expr <- condition_meant(code, objects)
  }
  if (is_string(expr)) expr <- if (expr %in% columns) as.name(expr) else parsed(expr, "rowSelection")
  if (is.expression(expr)) {
    if (length(expr) != 1) abort("argument", "`rowSelection` must be one condition. Join several with `&`.")
    expr <- expr[[1]]
  }
  if (!is.null(expr)) list(name = selection_name, expr = shallow(expr), env = code$env)
}

# The condition that the code holds or builds; or else the code itself.
condition_meant <- function(code, objects) {
  builders <- c(quoting_functions, "[[", "$", "if", "paste", "paste0", "sprintf")
  if (!is.name(code$expr) && !is_call_to(code$expr, builders)) {
    return(code$expr)
  }
  value <- tryCatch(eval(code$expr, objects, code$env), error = function(problem) FALSE)
  if (is.null(value) || is.language(value) || is_string(value)) value else code$expr
}

# The arguments that all functions share for transforming and selecting, from the frame of such a function.
transform_arguments <- function(frame) {
  func <- frame$transformFunc
  if (is_string(func)) {
    func <- get0(func, first_written(argument_code("transformFunc", frame))$env, "function", ifnotfound = func)
  }
  if (!is.null(func) && !is.function(func)) abort_argument("transformFunc", "a function", func)
  envir <- frame$transformEnvir
  if (!is.null(envir) && !is.environment(envir)) abort_argument("transformEnvir", "an environment", envir)
  list(
    steps = transform_steps(argument_code("transforms", frame)),
    selection = argument_code("rowSelection", frame),
    objects = check_named_list(frame$transformObjects, "transformObjects"),
    func = func, func_columns = check_names(frame$transformVars, "transformVars"), envir = envir,
    packages = union(rxGetOption("transformPackages"), package_names(frame$transformPackages, "transformPackages"))
  )
}

no_transforms <- list(steps = list(), selection = list(expr = NULL), objects = list())

# Like all.vars(), without the names after `$`, and with those in a function that is written where it is called.
variables_in <- function(expr) {
  if (!is.call(expr) || !any(c("$", "@", "function") %in% all.names(expr))) {
    return(all.vars(expr))
  }
  parts <- as.list(expr)
  if (is_call_to(expr, c("$", "@"))) parts <- parts[2] else if (!is.call(expr[[1]])) parts <- parts[-1]
  as.character(unique(unlist(lapply(parts, variables_in))))
}
