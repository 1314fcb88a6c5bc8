rxLorenz <- function(orderVarName, valueVarName = orderVarName, data, numBreaks = 1000, pweights = NULL,
                     fweights = NULL, blocksPerRead = 1, reportProgress = 1, verbose = 0) {
  enter_context(environment())
  variables <- lapply(list(order = check_string(orderVarName), value = check_string(valueVarName)), formula_variable)
  variables$weight <- weight_variable(pweights, fweights)
  probs <- check_probabilities(seq(0, 1, length.out = min(check_count(numBreaks, 2), most_probabilities)))
  data <- as_data(data, "data")
  reading <- list(blocks_merged = check_limit(blocksPerRead))
  if (missing(reportProgress)) reportProgress <- min(reportProgress, rxGetOption("reportProgress"))
  bins <- with_job(reportProgress, function(job) lorenz_bins(open_input(job, data, reading), variables, probs))
  if (!isTRUE(sum(bins$sum) > 0 && is.finite(sum(bins$sum)))) {
    abort("value", "A Lorenz curve needs ", backticks(valueVarName), " to have a positive, finite total.")
  }
  percent_so_far <- function(values) 100 * cumsum(c(0, values)) / sum(values)
  curve <- data.frame(cumVals = percent_so_far(bins$sum), percents = percent_so_far(bins$weight))
  if (isTRUE(verbose > 0)) message("The curve has ", nrow(curve), " points.")
  structure(curve, class = c("rxLorenz", "data.frame"), description = valueVarName)
}

# The bins lie between quantiles, so that a few huge values don't put all the others into one.
lorenz_bins <- function(input, variables, probs) {
  all <- c(variables[c("order", "value")], weight_variables(variables$weight))
  plan <- column_plan(input, all)
  starts <- ranked_values(plan, variables$order$column, variables$weight, TRUE, function(rows, total) probs * total)
  if (anyNA(starts)) {
    return(NULL)
  }
  sink <- tally_sink(input$job, function(names, types) unique(columns_of(all)), function(stream) {
    check_measurable(variables$value, stream, "difftime")
    key <- list(column = position_in(stream, variables$order), breaks = c(unique(starts), Inf))
    measure <- position_in(stream, variables$value)
    list(list(keys = list(key), measures = list(measure), weights = weight_position(stream, variables$weight)))
  })
  tally <- run_pass(plan, sink)$result[[1]]
  lapply(tally$moments[[1]], `[`, order(tally$keys[[1]]$values, na.last = NA))
}

rxGini <- function(x) UseMethod("rxGini")

rxGini.rxLorenz <- function(x) {
  heights <- (x$cumVals[-1] + x$cumVals[-nrow(x)]) / 2
  1 - 2 * sum(diff(x$percents) * heights) / 100^2
}

plot.rxLorenz <- function(x, title = NULL, subtitle = NULL, xTitle = NULL, yTitle = NULL, lineColor = NULL,
                          lineStyle = "solid", lineWidth = 2, equalityGridLine = TRUE, equalityColor = "grey75",
                          equalityStyle = NULL, equalityWidth = 2, ...) {
  equality <- list(col = equalityColor %||% "white", lty = equalityStyle %||% "solid", lwd = equalityWidth %||% 1)
  check_plot_style(stats::setNames(equality, c("equalityColor", "equalityStyle", "equalityWidth")))
  check_flag(equalityGridLine)
  panel <- function(...) {
    if (equalityGridLine) do.call(lattice::panel.abline, c(list(0, 1), equality))
    lattice::panel.xyplot(...)
  }
  rxLinePlot(
    cumVals ~ percents, as.data.frame(x),
    title = title %||% paste("Lorenz curve for", attr(x, "description")), subtitle = subtitle,
    xTitle = xTitle %||% "Percent of observations", yTitle = yTitle %||% paste("Percent of", attr(x, "description")),
    lineColor = lineColor, lineStyle = lineStyle, lineWidth = lineWidth, reportProgress = 0, panel = panel, ...
  )
}
