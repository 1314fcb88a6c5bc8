# Turns the tallies of rxSummary() into its tables.

summary_result <- function(terms, pass, request) {
  factors <- part_lengths(terms, "groups")
  is_plain <- factors == 0
  is_counted <- part_lengths(terms, "positions") == 0
  grouped <- pass$result[1 + seq_len(sum(!is_plain))]
  squares <- lapply(pass$result[-seq_len(1 + sum(!is_plain))], function(tally) tally$moments[[1]]$sum)
  if (length(squares) > 0) grouped <- Map(with_squared_weight, grouped, squares[!is_plain])
  parts <- Map(grouped_part, terms[!is_plain], grouped, list(request))

  overall <- vector("list", length(terms))
  overall[is_plain] <- pass$result[[1]]$moments[-1]
  overall[!is_plain] <- lapply(parts, function(part) part$overall)
  overall <- stacked_moments(overall)
  if (length(squares) > 0) overall$squared_weight[is_plain] <- vapply(squares[is_plain], sum, 0)
  table <- c(list(Name = vapply(terms, `[[`, "", "label")), statistics_of(overall, request, is_counted))
  c(observation_counts(pooled(pass$result[[1]]$moments[[1]]), pass$rows, request), list(
    sDataFrame = as_frame(table, length(terms)),
    categorical = lapply(parts, function(part) part$table),
    categorical.type = if (all(is_plain)) "none" else ifelse(is_counted & factors == 1, "counts", "cube")[!is_plain],
    layout = list(
      is_counted = is_counted, prototypes = lapply(terms, `[[`, "prototype"),
      categorical = Map(category_layout, terms[!is_plain], parts)
    )
  ))
}

with_squared_weight <- function(tally, squares) {
  tally$moments[[1]]$squared_weight <- squares
  tally
}

part_lengths <- function(terms, part) lengths(lapply(terms, `[[`, part))

# The moments of several measures, each of one group or of none, as vectors with an element for each.
stacked_moments <- function(measures) {
  none <- counted(0)
  measures[part_lengths(measures, "count") == 0] <- list(none)
  values <- matrix(as.double(unlist(lapply(measures, `[`, names(none)), use.names = FALSE)), length(none))
  stats::setNames(lapply(seq_along(none), function(moment) values[moment, ]), names(none))
}

# Frequency weights stand for rows; probability weights don't.
observation_counts <- function(total, rows, request) {
  counts_rows <- !is.null(request$pweights)
  valid <- if (counts_rows) total$count else total$weight
  if (request$by_term) {
    list(nobs.valid = if (is.null(request$fweights)) rows else valid, nobs.missing = 0)
  } else {
    list(nobs.valid = valid, nobs.missing = rows - total$count)
  }
}

category_layout <- function(term, part) {
  list(
    label = term$label, is_counted = length(term$positions) == 0, factors = length(term$groups),
    prototype = term$prototype, measured = term$measured,
    valid = part$overall$weight, missing = part$overall$missing
  )
}

grouped_part <- function(term, tally, request) {
  moments <- tally$moments[[1]]
  cells <- group_cells(term$groups, tally$keys, request$sparse)
  overall <- pooled(lapply(moments, without, cells$left_out))
  overall$missing <- overall$missing + sum(moments$weight[cells$left_out], moments$missing[cells$left_out])
  moments <- cell_moments(moments, cells)
  columns <- if (length(term$positions) == 0) {
    c(cells$factors, list(Counts = moments$weight))
  } else {
    spelt <- function(variable, factor) paste0(variable$label, "=", factor, recycle0 = TRUE)
    levels <- do.call(paste, c(unname(Map(spelt, term$groups, cells$factors)), sep = ", "))
    category <- paste(term$measured, "for", levels, recycle0 = TRUE)
    request$statistics <- setdiff(request$statistics, "MissingObs")
    statistics <- statistics_of(moments, request)
    names(statistics)[names(statistics) == "Mean"] <- "Means"
    c(list(Category = category), cells$factors, statistics)
  }
  if (request$sparse) columns <- lapply(columns, `[`, moments$weight > 0)
  list(overall = overall, table = as_frame(columns, length(columns[[1]])))
}

# Rows that are only `counted` have no statistics but their counts.
statistics_of <- function(moments, request, counted = FALSE) {
  if_any <- function(values) replace(values, moments$weight == 0 | counted, NA)
  # Probability weights are those of cov.wt(); frequency weights are repeated rows.
  lost <- if (is.null(request$pweights)) 1 else moments$squared_weight / moments$weight
  is_defined <- moments$weight > lost * (1 + 1e-12)
  all <- list(
    Mean = if_any(moments$mean),
    StdDev = if_any(sqrt(ifelse(is_defined, moments$deviations / (moments$weight - lost), NA_real_))),
    Min = if_any(moments$min), Max = if_any(moments$max), Sum = replace(moments$sum, counted, NA),
    ValidObs = moments$weight, MissingObs = moments$missing
  )
  if (!is.null(request$weight)) names(all)[6:7] <- c("SumOfWeights", "MissingWeights")
  lapply(all[match(request$statistics, c(names(all)[1:5], "ValidObs", "MissingObs"))], as.double)
}

# Terms with the same factors share a file. Returns the source for each table.
write_group_tables <- function(result, files, overwrite, block_rows) {
  layouts <- result$layout$categorical
  factors_of <- function(table, layout) table[seq_len(layout$factors) + !layout$is_counted]
  factors <- Map(factors_of, result$categorical, layouts)
  file_of <- vapply(factors, function(these) Position(function(those) identical(these, those), unique(factors)), 0)
  outputs <- lapply(if (isS4(files)) list(files) else files, as_output, "byGroupOutFile")
  count <- length(unique(file_of))
  if (length(outputs) == 1 && count > 1) {
    stem <- tools::file_path_sans_ext(outputs[[1]]@file)
    outputs <- c(outputs, lapply(paste0(stem, seq_len(count - 1), ".xdf"), RxXdfData))
  }
  if (length(outputs) < count) abort("argument", "`byGroupOutFile` must name one file, or ", count, ".")
  for (output in outputs[seq_len(count)]) check_overwrite(output@file, overwrite)
  for (file in seq_len(count)) {
    columns <- Map(statistics_to_store, result$categorical[file_of == file], layouts[file_of == file])
    table <- cbind(factors[[match(file, file_of)]], list2DF(do.call(c, columns)))
    path <- full_path(outputs[[file]]@file)
    rxDataStep(table, path, overwrite = overwrite, rowsPerRead = block_rows, reportProgress = 0)
  }
  outputs[file_of]
}

statistics_to_store <- function(table, layout) {
  statistics <- as.list(table)[-seq_len(layout$factors + !layout$is_counted)]
  if (layout$is_counted) {
    return(statistics)
  }
  stats::setNames(statistics, paste(layout$measured, sub("^Means$", "Mean", names(statistics)), sep = "_"))
}
