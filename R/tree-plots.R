# Plots of a model's errors and of the importance of its predictors.

plot.rxDForest <- function(x, type = "l", main = deparse(substitute(x)), ...) {
  if (is.null(x$oob.err)) abort("argument", "There are no errors to plot, as `computeOobError` was below 0.")
  main <- short_title(main, missing(main))
  label <- if (x$type == "class") "Out-of-bag error rate" else "Out-of-bag mean squared error"
  settings <- list(type = type, main = main, xlab = "Trees", ylab = label, col = group_colours(NULL, 2)[2], lwd = 2)
  plot_errors(x$oob.err, as.matrix(x$oob.err["oob.err"]), utils::modifyList(settings, list(...)))
}

plot.rxBTrees <- function(x, type = "l", lty = 1:5, lwd = 1, pch = NULL, col = 1:6, main = deparse(substitute(x)),
                          by.class = FALSE, ...) {
  main <- short_title(main, missing(main))
  errors <- cbind(All = x$oob.err$oob.err, if (check_flag(by.class)) class_deviances(x))
  settings <- list(
    type = type, lty = lty, lwd = lwd, pch = pch, col = col, main = main, xlab = "Iterations",
    ylab = "Out-of-bag deviance"
  )
  plot_errors(x$oob.err, errors, utils::modifyList(settings, list(...)))
}

# A line for each column of `errors`, which has the rows of `table`. Returns them.
plot_errors <- function(table, errors, settings) {
  if (all(is.na(errors))) abort("argument", "The model has no errors to plot: no row was out of the bag.")
  # One measurement makes no line.
  if (nrow(errors) == 1) settings[c("type", "pch")] <- list("p", settings$pch %||% 19)
  drawn <- function(...) graphics::matplot(as.numeric(row.names(table)), errors, ...)
  do.call(drawn, settings, quote = TRUE)
  if (ncol(errors) > 1) {
    style <- lapply(settings[c("col", "lty", "lwd")], rep_len, ncol(errors))
    do.call(graphics::legend, c(list("topright", legend = colnames(errors), bty = "n"), style))
  }
  invisible(errors)
}

rxVarImpPlot <- function(x, sort = TRUE, n.var = 30, main = deparse(substitute(x)), ...) {
  main <- short_title(main, missing(main))
  trees <- trees_of(x)
  importance <- x$importance %||% ensemble_importance(trees, labels_of(x$params$variables[x$params$predictors]))
  rows <- if (check_flag(sort)) order(importance[, 1], decreasing = TRUE) else seq_len(nrow(importance))
  # A dot chart is drawn from the bottom up.
  rows <- rev(utils::head(rows, check_count(n.var)))
  settings <- list(
    labels = rownames(importance)[rows], main = main, xlab = colnames(importance), xlim = c(0, max(importance)),
    pch = 21, bg = group_colours(NULL, 2)[2]
  )
  drawn <- function(...) graphics::dotchart(unname(importance[rows, 1]), ...)
  do.call(drawn, utils::modifyList(settings, list(...)), quote = TRUE)
  invisible(importance)
}
