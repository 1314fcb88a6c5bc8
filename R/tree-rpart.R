# Hands trees to the functions of the rpart package.

as.rpart <- function(x, ...) UseMethod("as.rpart")

as.rpart.rxDTree <- function(x, ...) {
  warn_unknown_arguments(dots_names(...))
  x <- with_rpart_parts(x)
  x[c("valid.obs", "missing.obs", "formula", "params")] <- NULL
  `class<-`(x, "rpart")
}

rxAddInheritance <- function(x, inheritanceClass, ...) UseMethod("rxAddInheritance")

rxAddInheritance.default <- function(x, inheritanceClass, ...) {
  warn_unknown_arguments(dots_names(...))
  `class<-`(x, union(class(x), check_string(inheritanceClass)))
}

rxAddInheritance.rxDTree <- function(x, inheritanceClass = "rpart", ...) {
  rxAddInheritance.default(if (identical(inheritanceClass, "rpart")) with_rpart_parts(x) else x, inheritanceClass, ...)
}

# Loading rpart also registers its methods, which the result is for.
with_rpart_parts <- function(tree) {
  if (!requireNamespace("rpart", quietly = TRUE)) abort("unsupported", "This needs the package rpart. Install it.")
  # The functions that describe a node are the same for all trees of a method, so a tiny fit supplies them.
  example <- rpart::rpart(y ~ x, data.frame(x = 1:2, y = 1:2), method = tree$method, xval = 0)
  tree$functions <- example$functions
  tree$numresp <- if (tree$method == "class") length(attr(tree, "ylevels")) + 2L else 1L
  if (!is.null(tree$params)) {
    predictors <- tree$params$variables[tree$params$predictors]
    tree$terms <- rpart_terms(tree$formula[[2]], predictors, tree$params$recipe)
    tree$ordered <- stats::setNames(vapply(predictors, is_ordered_variable, NA), labels_of(predictors))
  }
  tree
}

# Terms from which model.frame() makes the predictors as the tree knows them, with its levels and fixed figures.
rpart_terms <- function(response, predictors, recipe) {
  spelling <- function(variable) if (is_basis_column(variable$written)) as.name(variable$label) else variable$written
  terms <- stats::terms(formula_of(response, lapply(predictors, function(variable) list(spelling(variable)))))
  maker <- function(variable) {
    step <- Find(function(step) isTRUE(step$is_term) && step$name == variable$column, recipe$steps)
    values <- step$expr %||% as.name(variable$column)
    if (is_categorical(variable)) as.call(list(coded_factor, values, variable$coding)) else values
  }
  `attr<-`(terms, "predvars", as.call(c(quote(list), response, lapply(unname(predictors), maker))))
}

coded_factor <- function(values, coding) {
  structure(coded_levels(values, coding), levels = coding$levels, class = "factor")
}
