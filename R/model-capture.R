# Makes users' code fit to keep in a model. It takes along the variables that it names, and not the frames that it was
# written in, which may hold whole data sets. It also loses its source references, which hold whole scripts.

without_source <- function(code) if (is.call(code) || is_users_function(code)) utils::removeSource(code) else code

# A new environment with what `expr` finds in `env`, apart from `hidden` names and what packages provide.
# `copies` holds the functions that are done or under way, as they may call each other.
captured_env <- function(expr, env, hidden = character(), copies = new.env()) {
  captured <- new.env(parent = topenv(env, NULL))
  called <- c(called_names(expr), quoted_names(expr))
  for (name in union(called, setdiff(variables_in(expr), c(hidden, local_names(expr), "...")))) {
    home <- users_home(name, env, if (name %in% setdiff(called, all.vars(expr))) "function" else "any")
    if (!is.null(home)) captured[[name]] <- portable(get(name, home), copies)
  }
  captured
}

# A string may name a function, as in `sapply(x, "f")`.
quoted_names <- function(expr) {
  if (is.call(expr)) {
    return(unlist(lapply(as.list(expr), quoted_names)))
  }
  if (is_string(expr) && grepl("^[A-Za-z.][A-Za-z0-9._]{0,99}$", expr, useBytes = TRUE)) expr
}

# The environment of the user's that has a value for `name`, or NULL.
users_home <- function(name, env, mode) {
  while (identical(env, globalenv()) || !identical(env, topenv(env, NULL)) && !identical(env, emptyenv())) {
    # An argument that was not given has no value.
    if (exists(name, env, inherits = FALSE) && !is.null(quietly(list(get(name, env, mode = mode, inherits = FALSE))))) {
      return(env)
    }
    env <- if (identical(env, globalenv())) emptyenv() else parent.env(env)
  }
  NULL
}

# The variables that code makes for itself.
local_names <- function(expr) {
  if (!is.call(expr)) {
    return(NULL)
  }
  is_assigned <- is_call_to(expr, c("<-", "=", "for")) && is.name(expr[[2]])
  # `x <- x + 1` reads an outer `x` first.
  if (is_assigned && !as.character(expr[[2]]) %in% all.vars(expr[[3]])) {
    return(c(as.character(expr[[2]]), unlist(lapply(as.list(expr)[-(1:2)], local_names))))
  }
  c(if (is_call_to(expr, "function")) names(expr[[2]]), unlist(lapply(as.list(expr), local_names)))
}

portable <- function(value, copies = new.env()) {
  if (inherits(value, "formula")) {
    # Called as a function, `environment<-` would change the user's own formula.
    environment(value) <- globalenv()
    return(value)
  }
  if (is.list(value) && !is.object(value)) {
    return(replace(value, seq_along(value), lapply(value, portable, copies)))
  }
  if (is_users_function(value)) portable_function(value, copies) else without_source(value)
}

portable_function <- function(f, copies) {
  known <- Find(function(entry) identical(entry$original, f), copies$functions)
  if (!is.null(known)) {
    return(known$copy)
  }
  copy <- `environment<-`(without_source(f), new.env(parent = topenv(environment(f), NULL)))
  copies$functions <- c(copies$functions, list(list(original = f, copy = copy)))
  code <- as.call(c(as.name("{"), Filter(is.language, Filter(Negate(is_empty_argument), formals(f))), body(f)))
  captured <- captured_env(code, environment(f), names(formals(f)), copies)
  list2env(as.list(captured, all.names = TRUE), environment(copy))
  copy
}

# Under do.call(), a call holds the values of its arguments.
portable_call <- function(call) {
  as.call(lapply(as.list(call), function(it) if (is.environment(it)) quote(envir) else portable(it)))
}
