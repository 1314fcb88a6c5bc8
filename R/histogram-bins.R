# Counts the bars of a histogram, in the form that draw_histogram() takes.

usual_bins <- 40
most_bars <- 1e5

histogram_bars <- function(input, request) {
  by <- c(request$panels, if (!is.null(request$group)) list(request$group))
  variables <- c(list(request$x), by, weight_variables(request$weight))
  columns <- unique(columns_of(variables))
  pick <- function(names, types) columns
  plan <- repeatable_plan(analysis_plan(input, request$transforms, variables), columns)
  keyed <- NULL
  breaks <- histogram_breaks(plan, request)
  pass <- run_pass(plan, tally_sink(input$job, pick, only_sums = TRUE, function(stream) {
    keyed <<- lapply(c(list(request$x), by), function(it) with_key(c(it, type = type_in(stream, it)), stream, plan))
    keyed <<- lapply(keyed, function(it) if (is_grouping(it, stream)) it else c(it, sorts = TRUE))
    keys <- lapply(keyed, function(it) it$key)
    keys[[1]]$breaks <- if (!is.null(breaks)) as_stored(as.double(breaks), stream, request$x)
    list(list(keys = keys, measures = list(double()), weights = weight_position(stream, request$weight)))
  }))
  tally <- pass$result[[1]]
  if (!is.null(breaks)) {
    keyed[[1]][c("floor", "sorts")] <- list(list(low = 1, high = length(breaks) - 1, exclude = TRUE), NULL)
  } else if (!is.null(keyed[[1]]$floor)) {
    ends <- keyed[[1]]$floor
    keyed[[1]]$floor[c("low", "high")] <- list(request$start %||% ends$low, request$end %||% ends$high)
  }
  check_bar_count(Map(function(variable, key) nlevels(group_factor(variable, key, FALSE)), keyed, tally$keys), request)
  cells <- group_cells(keyed, tally$keys, sparse = FALSE)
  panels <- sprintf("panel%d", seq_along(request$panels))
  names(cells$factors) <- c("level", panels, if (!is.null(request$group)) "group")
  bars <- list2DF(c(cells$factors, list(height = cell_moments(tally$moments[[1]], cells)$weight)))
  if (is.null(breaks)) bars else with_bin_ends(bars, breaks)
}

# The breaks rounded as a float32 column is, so that a value that was written as a break equals it.
as_stored <- function(breaks, stream, variable) {
  rounded <- rounded_to_float32(breaks)
  is_single <- identical(stream$fields$type[position_in(stream, variable)], "float32")
  if (is_single && !is.unsorted(rounded, strictly = TRUE)) rounded else breaks
}

with_bin_ends <- function(bars, breaks) {
  bins <- as.integer(bars$level)
  bars[c("left", "right", "level")] <- list(breaks[bins], breaks[bins + 1], NULL)
  bars
}

check_bar_count <- function(counts, request) {
  panels <- prod(unlist(counts[1 + seq_along(request$panels)]))
  if (panels > request$most_panels) {
    limit <- request$most_panels
    abort("limit", "The plot would have ", whole_number(panels), " panels, and `maxNumPanels` is ", limit, ".")
  }
  bars <- prod(unlist(counts))
  if (bars > most_bars) {
    limit <- whole_number(most_bars)
    abort("limit", "The plot would have ", whole_number(bars), " bars, and the limit is ", limit, ".")
  }
}

# The ends of the bins, of the variable's class; or NULL if it has categories.
histogram_breaks <- function(plan, request) {
  found <- variable_range(plan, request$x)
  if (is.null(found)) {
    return(NULL)
  }
  if (any(is.infinite(found$range)) && found$range[1] <= found$range[2]) {
    column <- as.name(request$x$column)
    finite <- formula_variable(call("ifelse", call("is.finite", column), column, NA), baseenv())
    plan <- with_step(plan, list(name = finite$column, expr = finite$expr, env = baseenv()))
    found$range <- variable_range(plan, finite)$range
  }
  range <- c(request$start %||% found$range[1], request$end %||% found$range[2])
  if (range[1] > range[2] && !is.null(c(request$start, request$end)) && !all(is.infinite(found$range))) {
    advice <- "Check `startVal` and `endVal`."
    abort("argument", "The histogram can't start at ", range[1], " and end at ", range[2], ". ", advice)
  }
  if (!all(is.finite(range))) abort("value", backticks(request$x$label), " has no values to plot.")
  if (isTRUE(request$breaks > most_bars)) abort("limit", "`numBreaks` can be at most ", whole_number(most_bars), ".")
  breaks <- bin_ends(range, request, found$prototype)
  `attributes<-`(breaks, attributes(found$prototype))
}

variable_range <- function(plan, variable) {
  prototype <- NULL
  sink <- tally_sink(plan$input$job, function(names, types) variable$column, function(stream) {
    has_categories <- is_grouping(variable, stream) || stream$types == "logical"
    if (!has_categories) prototype <<- prototype_of(stream$types, stream$fields$unit)
    if (!is.null(prototype)) list(list(measures = list(1))) else list()
  })
  tallies <- run_pass(plan, sink)$result
  if (!is.null(prototype)) {
    moments <- pooled(tallies[[1]]$moments[[1]])
    list(range = c(moments$min, moments$max), prototype = prototype)
  }
}

# A bin holds its left end, and the last one its right end too.
bin_ends <- function(range, request, prototype) {
  if (range[1] == range[2]) {
    return(range + c(-0.5, 0.5) * max(1, abs(range[1]) * 1e-6))
  }
  if (!is.null(request$breaks)) {
    return(with_outer_ends(seq(range[1], range[2], length.out = request$breaks), range[1], range[2]))
  }
  is_whole <- is.integer(prototype) || inherits(prototype, "Date")
  # Whole numbers need bins that each hold equally many of them.
  has_unit_bins <- is_whole && diff(range) <= usual_bins
  ends <- if (has_unit_bins) {
    seq(floor(range[1]), floor(range[2]) + 1)
  } else if (inherits(prototype, "POSIXct")) {
    as.double(pretty(`attributes<-`(range, attributes(prototype)), usual_bins))
  } else {
    pretty(range + c(0, is_whole && is.null(request$end)), usual_bins)
  }
  # Rounding can leave the outermost value just outside.
  first <- request$start %||% min(ends[1], range[1])
  last <- request$end %||% max(ends, range[2])
  # The last bin holds its right end, which must not take in the number after `endVal`.
  if (has_unit_bins && !is.null(request$end)) last <- max(ends) - 0.001
  with_outer_ends(ends, first, last)
}

with_outer_ends <- function(ends, first, last) {
  # 63 steps of 0.1 end just above 6.3, and the values of 6.3 would fall into the bin below.
  inner <- unique(as.double(sprintf("%.15g", ends[-c(1, length(ends))])))
  c(first, inner[inner > first & inner < last], last)
}
