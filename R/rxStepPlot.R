rxStepPlot <- function(x, plotStepBreaks = TRUE, omitZeroCoefs = TRUE, eps = .Machine$double.eps,
                       main = deparse(substitute(x)), xlab = "Step", ylab = "Stepwise Coefficients", type = "b",
                       pch = "*", ...) {
  main <- short_title(main, missing(main))
  if (!is.list(x) || is.null(x$stepCoefs)) {
    abort("argument", "`x` must be a model fitted with `variableSelection = rxStepControl(keepStepCoefs = TRUE)`.")
  }
  paths <- as.matrix(x$stepCoefs)
  shown <- which(!check_flag(omitZeroCoefs) | rowSums(abs(paths), na.rm = TRUE) >= check_number(eps))
  steps <- seq_len(ncol(paths)) - 1
  look <- list(col = group_colours(NULL, length(shown)), lty = 1, lwd = 1.5, xaxt = "n", las = 1)
  arguments <- list(
    x = steps, y = t(paths[shown, , drop = FALSE]), main = main, xlab = xlab, ylab = ylab, type = type, pch = pch
  )
  look <- utils::modifyList(look, list(...))
  names <- strtrim(rownames(paths)[shown], 20)
  margins <- graphics::par(mar = replace(graphics::par("mar"), 4, 1.5 + 0.4 * max(nchar(names), 0)))
  on.exit(graphics::par(margins))
  do.call(graphics::matplot, c(arguments, look))
  graphics::axis(1, steps)
  heights <- spread_apart(paths[shown, ncol(paths)], 1.3 * graphics::strheight("M", cex = 0.8))
  graphics::mtext(names, 4, line = 0.4, at = heights, col = look$col, las = 1, cex = 0.8)
  if (check_flag(plotStepBreaks)) graphics::abline(v = steps, col = "gray80", lty = "dotted")
  invisible(x$stepCoefs[shown, , drop = FALSE])
}

# Positions near `wanted`, in the same order and at least `gap` apart.
spread_apart <- function(wanted, gap) {
  wanted[is.na(wanted)] <- 0
  offsets <- gap * seq_along(wanted)
  replace(wanted, order(wanted), stats::isoreg(sort(wanted) - offsets)$yf + offsets)
}
