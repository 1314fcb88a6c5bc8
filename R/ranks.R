# Exact order statistics of a column, in bounded memory.

# The quantiles of stats::quantile(). `plan` gives the same rows each time, and makes `column` and the `weight`
# variable. Weights that are not `are_frequencies` are scaled to a mean of 1.
plan_quantiles <- function(plan, column, probs, weight = NULL, are_frequencies = TRUE, selects = TRUE) {
  place <- NULL
  values <- ranked_values(plan, column, weight, selects, function(rows, total) {
    count <- if (are_frequencies) total else rows
    place <<- 1 + max(count - 1, 0) * probs
    ranks <- c(floor(place), ceiling(place))
    # Aiming at the middle of a rank leaves room for the rounding of summed weights.
    ifelse(ranks <= 1, 0, ifelse(ranks >= count, Inf, (ranks - 0.5) * total / count))
  })
  below <- values[seq_along(probs)]
  above <- values[-seq_along(probs)]
  share <- place - floor(place)
  as.double(ifelse(above == below, below, (1 - share) * below + share * above))
}

# The least values at which the cumulative weight reaches each of `targets_for(rows, total weight)`.
ranked_values <- function(plan, column, weight, selects, targets_for) {
  job <- plan$input$job
  ranks <- NULL
  needed <- union(column, columns_of(weight_variables(weight)))
  sink <- list(pick = function(names, types) needed, finish = function() NULL, typed = TRUE, accumulates = TRUE)
  sink$start <- function(stream) {
    check_measurable(list(label = column, column = column), stream, c("Date", "POSIXct", "difftime"))
    columns <- list(values = match(column, stream$names), weights = weight_position(stream, weight))
    ranks <<- ranks %||% new_accumulator(function(stream) rs_rank_sink(job$id, stream$id, columns), stream)
    drain_into(job, stream, ranks)
  }
  run_pass(plan, sink, selects)
  id <- ranks$id
  on.exit(release(job, id))
  totals <- unwrap(rs_rank_totals(job$id, id))
  targets <- as.double(targets_for(totals[1], totals[2]))
  while (is.null(values <- unwrap(rs_narrow_ranks(job$id, id, targets)))) run_pass(plan, sink, selects)
  replace(values, is.na(values), NA)
}
