rxHistogram <- function(formula, data, pweights = NULL, fweights = NULL, numBreaks = NULL, startVal = NULL,
                        endVal = NULL, levelsToDrop = NULL, levelsToKeep = NULL, rowSelection = NULL,
                        transforms = NULL, transformObjects = NULL, transformFunc = NULL, transformVars = NULL,
                        transformPackages = NULL, transformEnvir = NULL, blocksPerRead = rxGetOption("blocksPerRead"),
                        histType = "Counts", title = NULL, subtitle = NULL, xTitle = NULL, yTitle = NULL,
                        xNumTicks = NULL, yNumTicks = NULL, xAxisMinMax = NULL, yAxisMinMax = NULL,
                        fillColor = "cyan", lineColor = "black", lineStyle = "solid", lineWidth = 1,
                        plotAreaColor = "gray90", gridColor = "white", gridLineWidth = 1, gridLineStyle = "solid",
                        maxNumPanels = 100, reportProgress = rxGetOption("reportProgress"), print = TRUE, ...) {
  use_context(environment())
  formula <- check_formula(formula, parent.frame())
  arguments <- names(formals())
  style <- mget(arguments[match("title", arguments):match("gridLineStyle", arguments)])
  check_plot_style(style)
  extra <- lattice_arguments(...)
  request <- c(histogram_variables(formula, substitute(list(...))[["groups"]]), list(
    transforms = transform_arguments(environment()), weight = weight_variable(pweights, fweights),
    breaks = if (!is.null(numBreaks)) check_count(numBreaks, 2), start = check_end(startVal), end = check_end(endVal),
    most_panels = check_count(maxNumPanels %||% .Machine$integer.max, name = "maxNumPanels")
  ))
  type <- check_choice(histType, c("Counts", "Percent"))
  data <- as_data(data, "data")
  reading <- list(blocks_merged = check_limit(blocksPerRead))
  bars <- with_job(reportProgress, function(job) histogram_bars(open_input(job, data, reading), request))
  bars <- with_levels_chosen(bars, levelsToKeep, levelsToDrop)
  if (type == "Percent") bars$height <- percent_of_panel(bars)
  labels <- list(x = request$x$label, y = type, panels = vapply(request$panels, function(it) it$label, ""))
  plot <- draw_histogram(bars, labels, style, extra)
  if (!check_flag(print)) {
    return(plot)
  }
  base::print(plot)
  invisible(plot)
}

check_end <- function(x, name = deparse(substitute(x))) {
  if (!is.null(x)) check_number(if (inherits(x, c("Date", "POSIXt"))) as.double(x) else x, name)
}

# Those of `...` that lattice knows, evaluated. `groups` is an expression of columns.
lattice_arguments <- function(...) {
  known <- c(
    "aspect", "layout", "main", "sub", "xlab", "ylab", "xlim", "ylim", "scales", "strip", "strip.left", "between",
    "as.table", "key", "auto.key", "legend", "par.settings", "par.strip.text", "index.cond", "perm.cond", "skip",
    "page", "panel", "prepanel", "axis", "xlab.top", "ylab.right", "lattice.options",
    "col", "border", "lty", "lwd", "alpha"
  )
  names <- dots_names(...)
  warn_unknown_arguments(setdiff(names, c(known, "groups")))
  arguments <- list()
  for (i in which(names %in% known)) arguments[names[i]] <- list(...elt(i))
  arguments
}

histogram_variables <- function(formula, groups) {
  sides <- formula[[length(formula)]]
  sides <- if (is_call_to(sides, "|")) as.list(sides)[-1] else list(sides)
  variables <- lapply(sides, function(side) {
    lapply(unique(unlist(split_terms(side), recursive = FALSE)), formula_variable, environment(formula))
  })
  if (length(formula) == 3 || length(variables[[1]]) != 1) {
    abort("argument", "The formula of a histogram looks like `~ x` or `~ x | g1 + g2`, not `", brief(formula), "`.")
  }
  list(
    x = variables[[1]][[1]], panels = if (length(variables) > 1) variables[[2]],
    group = if (!is.null(groups)) formula_variable(groups, environment(formula))
  )
}

with_levels_chosen <- function(bars, keep, drop) {
  if (is.null(keep) && is.null(drop)) {
    return(bars)
  }
  if (is.null(bars[["level"]])) abort("argument", "`levelsToKeep` and `levelsToDrop` need a factor, or `F(x)`.")
  unknown <- setdiff(c(as.character(keep), as.character(drop)), levels(bars$level))
  if (length(unknown) > 0) {
    abort("argument", "There is no level \"", unknown[1], "\". The levels are ", listing(levels(bars$level)), ".")
  }
  bars$level <- factor(bars$level, setdiff(as.character(keep %||% levels(bars$level)), as.character(drop)))
  bars[!is.na(bars$level), , drop = FALSE]
}

percent_of_panel <- function(bars) {
  totals <- do.call(stats::ave, c(list(bars$height), unname(bars[startsWith(names(bars), "panel")]), FUN = sum))
  ifelse(totals > 0, 100 * bars$height / totals, 0)
}
