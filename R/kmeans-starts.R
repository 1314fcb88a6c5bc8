# The centres that k-means starts from: the user's, the first rows, or k-means++ on a sample.

start_request <- function(numClusters, centers, numStarts, numStartRows, seed) {
  if (!is.null(centers)) {
    centres <- if (is.data.frame(centers) || is.numeric(centers)) as.matrix(centers)
    if (!is.numeric(centres) || length(centres) == 0 || !all(is.finite(centres))) {
      abort_argument("centers", "a matrix of finite numbers, with a row for each cluster", centers)
    }
    if (anyDuplicated(centres)) abort("argument", "The rows of `centers` must be distinct.")
    if (!is.null(numClusters) && check_count(numClusters) != nrow(centres)) {
      abort("argument", "`numClusters` is ", numClusters, ", but `centers` has ", nrow(centres), " rows.")
    }
    return(list(centres = centres))
  }
  if (is.null(numClusters)) abort("argument", "Give `numClusters` or `centers`.")
  rows <- if (check_count(numStartRows, 0) > 0) numStartRows else max(10000, 10 * check_count(numClusters))
  list(
    count = check_count(numClusters), starts = check_count(numStarts, 0), rows = max(rows, numClusters),
    seed = if (is.null(seed)) {
      sample.int(.Machine$integer.max, 1)
    } else {
      abs(trunc(check_number(seed))) %% .Machine$integer.max
    }
  )
}

# A list of matrices, with a column for each centre.
starting_centres <- function(data, design, start) {
  if (!is.null(start$centres)) {
    return(list(given_centres(start$centres, labels_of(data$variables))))
  }
  job <- data$plan$input$job
  sink <- model_pass(data, function() rs_sample_sink(job$id, design, start$rows, if (start$starts > 0) start$seed))$sink
  points <- matrix(unwrap(rs_finish_sample(job$id, sink)), length(data$variables))
  if (ncol(points) == 0) abort_no_rows()
  if (start$starts == 0) {
    distinct <- unique(points, MARGIN = 2)
    if (ncol(distinct) < start$count) abort_few_points(ncol(distinct), start$count)
    return(list(distinct[, seq_len(start$count), drop = FALSE]))
  }
  with_private_seed(start$seed, lapply(seq_len(start$starts), function(attempt) spread_centres(points, start$count)))
}

# Columns with the variables' names are matched by those.
given_centres <- function(centres, labels) {
  if (ncol(centres) != length(labels)) {
    abort("argument", "`centers` must have a column for each of the ", length(labels), " variables.")
  }
  if (setequal(colnames(centres), labels)) centres <- centres[, labels, drop = FALSE]
  matrix(as.double(t(centres)), length(labels))
}

abort_few_points <- function(found, wanted) {
  abort(
    "value", "The starting sample has ", found, " distinct rows, which are too few for ", whole_number(wanted),
    " clusters. Ask for fewer, or raise `numStartRows`."
  )
}

# Greedy k-means++: candidates are drawn in proportion to their squared distance from the centres so far, and the one
# that brings the points nearest is taken.
spread_centres <- function(points, count) {
  distances_from <- function(at) colSums((points - points[, at])^2)
  chosen <- sample.int(ncol(points), 1)
  nearest <- distances_from(chosen)
  while (length(chosen) < count) {
    totals <- cumsum(nearest)
    if (totals[length(totals)] == 0) abort_few_points(length(chosen), count)
    candidates <- findInterval(stats::runif(2 + log(count)) * totals[length(totals)], totals, left.open = TRUE) + 1
    tried <- lapply(candidates, function(at) pmin(nearest, distances_from(at)))
    best <- which.min(vapply(tried, sum, 0))
    chosen <- c(chosen, candidates[best])
    nearest <- tried[[best]]
  }
  points[, chosen, drop = FALSE]
}
