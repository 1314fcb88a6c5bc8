# The look that all plots share. `style` is a list of the arguments that RevoScaleR's plots have in common.

# Arguments for lattice::xyplot(). `labels` holds the default axis titles, `x` and `y`.
styled_arguments <- function(style, labels) {
  check_plot_style(style)
  drop_null(list(
    main = style[["title"]],
    sub = style[["subtitle"]],
    xlab = if (is.null(style$xTitle)) labels$x else style$xTitle,
    ylab = if (is.null(style$yTitle)) labels$y else style$yTitle,
    xlim = style$xAxisMinMax,
    ylim = style$yAxisMinMax,
    scales = list(
      x = drop_null(list(tick.number = style$xNumTicks, alternating = 1, tck = c(1, 0))),
      y = drop_null(list(tick.number = style$yNumTicks, alternating = 1, tck = c(1, 0), rot = 0))
    ),
    xscale.components = readable_x_ticks(),
    yscale.components = readable_y_ticks,
    axis = axis_with_grid(style$gridColor, style$gridLineWidth, style$gridLineStyle),
    lattice.options = list(skip.boundary.labels = 0),
    strip = strip_with_needed_name,
    par.strip.text = list(cex = 0.8),
    par.settings = list(
      panel.background = list(col = style$plotAreaColor), strip.background = list(col = "gray80"),
      layout.widths = list(right.padding = 3)
    ),
    between = list(x = 0.6, y = 0.6),
    as.table = TRUE,
    drop.unused.levels = FALSE
  ))
}

# `axes` names the columns for y and x. The columns `panel1`, `panel2`... have the names `panel_labels` in the plot.
draw_xyplot <- function(frame, axes, panel_labels, arguments, call) {
  conditions <- if (length(panel_labels) > 0) paste("|", paste0("panel", seq_along(panel_labels), collapse = " + "))
  formula <- stats::as.formula(paste(axes[1], "~", axes[2], conditions), env = baseenv())
  plot <- do.call(lattice::xyplot, c(list(formula, data = frame), arguments), quote = TRUE)
  if (length(panel_labels) > 0) names(plot$condlevels) <- panel_labels
  # do.call() put all the data into the call, which summary() prints.
  plot$call <- call
  plot
}

# The default title is the code of an argument, which may be a whole call to fit the model.
short_title <- function(main, is_default) if (is_default) sub("^(.{40}).{4,}$", "\\1...", main[1]) else main

# "Monday" speaks for itself and strips are narrow; "3" or "TRUE" needs the variable's name.
strip_with_needed_name <- function(factor.levels, ...) {
  is_cryptic <- all(grepl("^(TRUE|FALSE|[^[:alpha:]]*|.)$", factor.levels))
  lattice::strip.default(factor.levels = factor.levels, ..., strip.names = is_cryptic, sep = " = ")
}

# lattice would accept these, and then write its error into the picture.
check_plot_style <- function(style) {
  given <- function(suffix) grep(paste0(suffix, "$"), names(drop_null(style)), value = TRUE)
  for (name in given("NumTicks")) check_count(style[[name]], name = name)
  needs <- list(
    AxisMinMax = list("two different numbers", function(x) length(x) == 2 && all(is.finite(x)) && x[1] != x[2]),
    Color = list("a colour, such as one of `colors()`", function(x) length(grDevices::col2rgb(x)) > 0),
    Width = list("a number, 0 or more", function(x) is.numeric(x) && all(x >= 0)),
    Style = list("a line type, such as \"solid\" or \"dashed\"", is_line_type)
  )
  for (suffix in names(needs)) {
    for (name in given(suffix)) {
      if (!isTRUE(tryCatch(needs[[suffix]][[2]](style[[name]]), error = function(e) FALSE))) {
        abort("argument", "`", name, "` must be ", needs[[suffix]][[1]], ", not ", deparse(style[[name]])[1], ".")
      }
    }
  }
}

is_line_type <- function(x) {
  is.numeric(x) || all(grepl("^(blank|solid|dashed|dotted|dotdash|longdash|twodash|([1-9A-Fa-f]{2}){1,4})$", x))
}

# The user's lattice arguments win. Lists such as `scales` are merged entry by entry.
override_arguments <- function(arguments, extra) {
  if (!is.null(extra[["scales"]])) extra$scales <- scales_by_axis(extra[["scales"]])
  utils::modifyList(arguments, as.list(extra))
}

# lattice prefers a setting for one axis to one for both, so ours would beat the user's `list(rot = 45)`.
scales_by_axis <- function(scales) {
  as_list <- function(scale) if (is.character(scale)) list(relation = scale) else as.list(scale)
  scales <- as_list(scales)
  both <- scales[setdiff(names(scales), c("x", "y"))]
  lapply(c(x = "x", y = "y"), function(axis) utils::modifyList(both, as_list(scales[[axis]])))
}

# Only the axis function knows where the ticks are. It runs after the background is filled, before the panel.
axis_with_grid <- function(colour, width, type) {
  grid_lines <- function(...) lattice::panel.abline(..., col = colour, lwd = width, lty = type)
  function(side, components, ...) {
    # These two sides are drawn in the panel's own viewport; the others in a strip's.
    if (side == "bottom") grid_lines(v = visible_ticks(components$bottom, components$num.limit))
    if (side == "right") grid_lines(h = visible_ticks(components$left, components$num.limit))
    if (side == "bottom" && is.list(components$bottom)) components$bottom$labels <- labels_within_panel(components)
    lattice::axis.default(side = side, components = components, ...)
  }
}

# A long label at the right edge would run into the first label of the next panel.
labels_within_panel <- function(components) {
  drawn <- components$bottom$labels
  if (is.character(drawn$labels) && lattice::current.column() < ncol(lattice::trellis.currentLayout())) {
    limits <- as.numeric(components$num.limit)
    is_at_edge <- (as.numeric(drawn$at) - limits[1]) / diff(limits) > 0.94
    drawn$labels[is_at_edge & nchar(drawn$labels) > 3 & grepl("^[-0-9,.]+$", drawn$labels)] <- ""
  }
  drawn
}

visible_ticks <- function(side, limits) {
  at <- as.numeric(side$ticks$at)
  at[at > min(limits) & at < max(limits)]
}

# Positions are plain numbers, because lattice loses time zones. `like` gives the axis its class and zone.
readable_x_ticks <- function(like = numeric()) {
  time <- if (inherits(like, c("Date", "POSIXct"))) attributes(unname(like[0]))
  function(lim, ...) {
    if (!is.null(time)) attributes(lim) <- time
    ticks <- lattice::xscale.components.default(lim, ...)
    if (is.numeric(lim)) ticks$bottom$labels <- readable_labels(ticks$bottom$labels, ...)
    ticks
  }
}

readable_y_ticks <- function(lim, ...) {
  ticks <- lattice::yscale.components.default(lim, ...)
  if (is.numeric(lim)) ticks$left$labels <- readable_labels(ticks$left$labels, ...)
  ticks
}

# Writes 100,000 for 1e+05. Labels that were asked for stay, and years get no comma.
readable_labels <- function(drawn, ..., labels = FALSE, logsc = FALSE) {
  if (is.logical(labels) && isFALSE(logsc) && length(drawn$at) > 0) {
    mark <- if (max(abs(drawn$at)) >= 10000 && getOption("OutDec") == ".") "," else ""
    drawn$labels <- format(drawn$at, big.mark = mark, scientific = 10, digits = 12, trim = TRUE)
  }
  drawn
}

# One colour for each group: those given, then a palette that colour-blind readers can tell apart.
group_colours <- function(given, n) {
  lacking <- max(n - length(given), 0)
  palette <- unname(grDevices::palette.colors(9, "Okabe-Ito"))[c(2, 6, 8, 4, 7, 5, 9)]
  palette <- setdiff(palette, given)
  if (lacking > length(palette)) palette <- grDevices::hcl.colors(lacking, "viridis")
  c(given, palette)[seq_len(n)]
}
