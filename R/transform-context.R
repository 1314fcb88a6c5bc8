# What users' code sees besides the columns: `transformObjects`, the `.rx` variables and `transformPackages`.

chunk_variables <- c(".rxStartRow", ".rxNumRows", ".rxChunkNum", ".rxIsTestChunk", ".rxReadFileName", ".rxIsPrediction")

running <- new.env(parent = emptyenv())

# `objects` is the environment of `transformObjects`, and `chunk` that of the `.rx` variables.
new_context <- function(job, arguments, path = NULL) {
  attach_packages(job, arguments$packages)
  is_prediction <- isTRUE(arguments$is_prediction)
  context <- list(
    objects = list2env(arguments$objects, parent = arguments$envir %||% baseenv()), envir = arguments$envir,
    chunk = list2env(list(.rxReadFileName = if (!is.null(path)) full_path(path), .rxIsPrediction = is_prediction))
  )
  list2env(list(.rxStartRow = 1, .rxNumRows = 0L, .rxChunkNum = 0L, .rxIsTestChunk = FALSE), context$chunk)
  for (name in names(Filter(is_users_function, arguments$objects))) {
    context$objects[[name]] <- in_context(arguments$objects[[name]], context)
  }
  context
}

is_users_function <- function(x) is.function(x) && !is.primitive(x) && !isS4(x) && !isNamespace(environment(x))

# An environment above `parent` through which code reads the context, and assigns to its objects with `<<-`.
context_layer <- function(context, parent) {
  helpers <- list(.rxTransformEnvir = context$objects, .rxGet = .rxGet, .rxSet = .rxSet, .rxModify = .rxModify)
  layer <- list2env(helpers, parent = parent)
  forward <- function(name, home) {
    force(name)
    force(home)
    makeActiveBinding(name, function(value) if (missing(value)) home[[name]] else assign(name, value, home), layer)
  }
  for (home in c(context$objects, context$chunk, if (!identical(context$envir, parent)) context$envir)) {
    for (name in setdiff(names(home), names(layer))) forward(name, home)
  }
  layer
}

# The function keeps its closure, below the context.
in_context <- function(f, context) {
  if (!is.primitive(f) && !isS4(f)) environment(f) <- context_layer(context, environment(f))
  f
}

# Packages are attached for the job only.
attach_packages <- function(job, packages) {
  before <- search()
  packages <- setdiff(packages, c(.packages(), "RevoScaleR"))
  detach_new <- function() for (name in setdiff(search(), before)) detach(name, character.only = TRUE)
  if (length(packages) > 0) on_close(job, detach_new)
  for (package in packages) {
    tryCatch(
      suppressPackageStartupMessages(library(package, character.only = TRUE, warn.conflicts = FALSE)),
      error = function(problem) {
        abort("argument", "Can't load '", package, "' of `transformPackages`: ", conditionMessage(problem))
      }
    )
  }
}

# Runs users' code. `what` is only evaluated to say where an error arose.
run_code <- function(job, context, code, what) {
  outer <- running$objects
  running$objects <- context$objects
  on.exit(running$objects <- outer)
  withCallingHandlers(noting_warnings(job, code), error = function(problem) {
    abort("transform", what, " failed: ", conditionMessage(problem), scalar_advice(problem))
  })
}

# Newcomers write a transform for one row, and R's own message does not say what to do.
scalar_advice <- function(problem) {
  call <- conditionCall(problem)
  if (is_call_to(call, c("if", "&&", "||")) && grepl("length", conditionMessage(problem), fixed = TRUE)) {
    instead <- c(`if` = "ifelse()", `&&` = "&", `||` = "|")[[as.character(call[[1]])]]
    paste0(". A column has many rows at once, so use ", backticks(instead), " for ", backticks(call[[1]]), ".")
  }
}

running_objects <- function() {
  running$objects %||% abort("transform", "This function works only inside `transforms` or a `transformFunc`.")
}

.rxGet <- function(objName) {
  value <- get0(check_string(objName), running_objects(), inherits = FALSE)
  if (is.null(value) && !identical(parent.env(running$objects), baseenv())) get0(objName, running$objects) else value
}

.rxSet <- function(objName, objValue) {
  objects <- running_objects()
  is_own <- function(env) exists(check_string(objName), env, inherits = FALSE)
  envir <- parent.env(objects)
  assign(objName, objValue, if (!is_own(objects) && !identical(envir, baseenv()) && is_own(envir)) envir else objects)
}

.rxModify <- function(objName, ..., FUN = "+") {
  .rxSet(objName, match.fun(FUN)(.rxGet(objName), ...))
}
