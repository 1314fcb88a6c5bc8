# The sink that counts and sums by groups, for summaries, tables and histograms.

# `tallies_for(stream)` describes the tallies, as the engine takes them. The result has the `keys` and the `moments`
# of each. Groups come in order of appearance if a tally `needs_order`. With `only_sums`, they come in any order, and
# the moments are `count`, `weight` and `sum`.
tally_sink <- function(job, pick, tallies_for, only_sums = FALSE) {
  sink <- stored <- NULL
  start <- function(stream) {
    if (is.null(sink)) {
      tallies <- tallies_for(stream)
      stored <<- if (length(tallies) == 0) list() else stored_tallies(stream, tallies)
      if (!is.null(stored)) {
        return(NULL)
      }
      sink <<- new_accumulator(function(stream) rs_tally_sink(job$id, stream$id, tallies, only_sums), stream)
    }
    drain_into(job, stream, sink)
  }
  finish <- function() {
    if (is.null(sink) && is.null(stored)) abort("transform", "`transformFunc` gave no columns to analyse.")
    stored %||% unwrap(rs_finish_tallies(job$id, sink$id, only_sums))
  }
  list(pick = pick, start = start, finish = finish, typed = TRUE, accumulates = TRUE)
}

# An .xdf file holds the moments of each column and the counts of each level. NULL if the tallies need more.
stored_tallies <- function(stream, tallies) {
  positions <- stream$stored$positions
  if (is.null(positions) || !all(vapply(tallies, is_stored_tally, NA, stream))) {
    return(NULL)
  }
  input <- stream$stored$input
  moments <- store_facts(input)$moments
  of_column <- function(at) if (length(at) == 0) counted(stream$rows) else lapply(moments, `[`, positions[at])
  lapply(tallies, function(tally) {
    if (length(tally$keys) == 0) {
      return(list(keys = list(), moments = lapply(tally$measures, of_column)))
    }
    position <- positions[tally$keys[[1]]$column]
    levels <- column_levels(input, position)
    counts <- unwrap(rs_level_counts(input$job$id, input$table, position))
    key <- list(values = c(seq_along(counts), NA), type = input$fields$type[position], levels = levels)
    list(keys = list(key), moments = list(counted(c(counts, stream$rows - sum(counts)))))
  })
}

is_stored_tally <- function(tally, stream) {
  keys <- vapply(tally$keys, function(key) if (length(key) == 1) key$column else NA, 0)
  takes_all_rows_alike <- length(c(tally$required, tally$weights, tally$needs_order)) == 0
  is_of_stored_columns <- !anyNA(stream$stored$positions[c(keys, unlist(tally$measures))])
  measures_columns <- length(keys) == 0 && all(lengths(tally$measures) <= 1)
  counts_levels <- isTRUE(stream$types[keys] %in% factor_types) && identical(lengths(tally$measures), 0L)
  takes_all_rows_alike && is_of_stored_columns && (measures_columns || counts_levels)
}

counted <- function(counts) {
  none <- numeric(length(counts))
  list(
    count = counts, weight = counts, squared_weight = counts, missing = none, sum = none, mean = none,
    deviations = none, min = none + Inf, max = none - Inf
  )
}

# The moments of several groups as those of one.
pooled <- function(moments) {
  total <- lapply(moments, sum)
  used <- moments$weight > 0
  means <- moments$mean[used]
  shares <- moments$weight[used] / total$weight
  # Measuring from one of the means keeps the digits in which they differ.
  origin <- c(means[is.finite(means)], 0)[1]
  total$mean <- origin + sum(shares * (means - origin))
  if (sum(used) > 1) total$deviations <- total$deviations + sum(moments$weight[used] * (means - total$mean)^2)
  replace(total, c("min", "max"), list(min(moments$min, Inf), max(moments$max, -Inf)))
}
