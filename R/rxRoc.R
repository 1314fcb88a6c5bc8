most_roc_breaks <- 1e6

rxRoc <- function(actualVarName, predVarNames, data, numBreaks = 100, removeDups = TRUE, blocksPerRead = 1,
                  reportProgress = 0) {
  use_context(environment())
  actual <- enc2utf8(check_string(actualVarName))
  predicted <- check_names(predVarNames)
  if (length(predicted) == 0) abort_argument("predVarNames", "names of columns", predVarNames)
  if (check_count(numBreaks) > most_roc_breaks) abort("limit", "`numBreaks` can be at most 1,000,000.")
  check_flag(removeDups)
  data <- as_data(data, "data")
  reading <- list(blocks_merged = check_limit(blocksPerRead))
  thresholds <- (0:numBreaks) / numBreaks
  tallies <- with_job(reportProgress, function(job) {
    roc_tallies(open_input(job, data, reading), actual, predicted, thresholds)
  })
  curves <- Map(function(name, tally) {
    curve <- roc_curve(tally, thresholds, actual, name)
    if (removeDups) curve[!duplicated(curve[c("sensitivity", "specificity")]), ] else curve
  }, predicted, tallies)
  result <- do.call(rbind, unname(curves))
  result$predVarName <- factor(result$predVarName)
  structure(as_frame(as.list(result), nrow(result)), class = c("rxRoc", "data.frame"))
}

# For each prediction, the rows by actual value and by the last threshold that they reach.
roc_tallies <- function(input, actual, predicted, thresholds) {
  columns <- union(actual, predicted)
  check_columns(columns, input$fields$name, input$place)
  is_text <- FALSE
  tallies_for <- function(stream) {
    is_text <<- stream$types[1] == "character"
    lapply(predicted, function(name) {
      if (!stream$types[match(name, columns)] %in% number_types) {
        abort("type", "The predictions ", backticks(name), " must be numbers.")
      }
      # Numbers are grouped by their floor, so that a wrong column can't make a group of each row.
      outcome <- c(list(column = 1), if (stream$types[1] %in% number_types) list(low = 0, high = 1))
      at <- match(name, columns)
      score <- list(column = at, breaks = c(-Inf, thresholds, Inf))
      list(keys = list(outcome, score), measures = c(list(at), if (length(outcome) > 1) list(1)))
    })
  }
  sink <- tally_sink(input$job, function(names, types) columns, tallies_for)
  tallies <- run_pass(make_plan(input, carried = columns), c(sink, complete = TRUE))$result
  lapply(tallies, c, list(is_text = is_text))
}

roc_curve <- function(tally, thresholds, actual, name) {
  scores <- tally$moments[[1]]
  if (any(scores$min < 0 | scores$max > 1)) abort("value", "The predictions ", backticks(name), " must be from 0 to 1.")
  is_positive <- positive_groups(tally, actual)
  # How many rows of some groups reach each threshold.
  reaching <- function(groups) {
    intervals <- factor(tally$keys[[2]]$values[groups] - 1L, seq_along(thresholds))
    rev(cumsum(rev(as.vector(tapply(scores$count[groups], intervals, sum, default = 0)))))
  }
  positives <- reaching(is_positive)
  negatives <- reaching(!is_positive)
  if (positives[1] == 0 || negatives[1] == 0) {
    abort("value", "A ROC curve needs rows with both values of ", backticks(actual), ".")
  }
  data.frame(
    threshold = thresholds, predVarName = name, sensitivity = positives / positives[1],
    specificity = 1 - negatives / negatives[1]
  )
}

# Of a factor, the second level is the positive one, unless the levels are 0 and 1 or FALSE and TRUE. Text is sorted.
positive_groups <- function(tally, actual) {
  values <- as_vector(tally$keys[[1]])
  if (tally$is_text) values <- factor(as.character(values))
  if (is.factor(values) && all(levels(values) %in% c("0", "1", "FALSE", "TRUE"))) {
    return(values %in% c("1", "TRUE"))
  }
  is_binary <- if (is.factor(values)) nlevels(values) <= 2 else all(values %in% 0:1 & tally$moments[[2]]$max == values)
  if (!is_binary) {
    abort("value", "The actual values ", backticks(actual), " must be 0 or 1, logical, or a factor of two levels.")
  }
  as.integer(values) == 1 + is.factor(values)
}

as.data.frame.rxRoc <- function(x, ..., var = NULL) {
  class(x) <- "data.frame"
  if (is.null(var)) {
    return(x)
  }
  names <- levels(x$predVarName)
  name <- if (is_number(var)) names[var] else var
  if (!is_string(name) || !name %in% names) {
    abort_argument("var", paste("one of", listing(backticks(names)), "or its number"), var)
  }
  x[x$predVarName == name, , drop = FALSE]
}

rxAuc <- function(x) UseMethod("rxAuc")

rxAuc.rxRoc <- function(x) {
  area <- function(points) sum(diff(points$x) * (points$y[-1] + points$y[-nrow(points)]) / 2)
  vapply(roc_points(x), area, 0, USE.NAMES = FALSE)
}

# Each curve from (0, 0) to (1, 1), in the order in which the predictions were given.
roc_points <- function(roc) {
  curves <- split(as.data.frame(roc), factor(roc$predVarName, unique(roc$predVarName)))
  lapply(curves, function(curve) {
    rising <- order(-curve$specificity, curve$sensitivity)
    data.frame(x = c(0, 1 - curve$specificity[rising], 1), y = c(0, curve$sensitivity[rising], 1))
  })
}
