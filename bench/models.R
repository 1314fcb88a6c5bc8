# Fits and scores models from an .xdf file, beside R's own and fixest's on the same rows in memory.
# Usage: Rscript bench/models.R [ROWS] [JOB ...]
source("bench/helpers.R")

arguments <- commandArgs(TRUE)
rows <- as.numeric(c(arguments, 5e6)[1])
set.seed(1)
frame <- data.frame(
  x = round(rlnorm(rows), 2), z = rnorm(rows), u = sample(6L, rows, TRUE),
  g = factor(sample(letters[1:12], rows, TRUE)), town = factor(sample(5000L, rows, TRUE)),
  person = factor(sample(100000L, rows, TRUE))
)
signal <- with(frame, 0.2 * x - z + as.integer(g) / 10)
frame$y <- signal + rnorm(rows)
frame$won <- runif(rows) < plogis(signal)
store <- rxImport(frame, tempfile(fileext = ".xdf"))

seconds <- function(run, times) min(replicate(times, system.time(run())[["elapsed"]]))

compare <- function(job, peer, ours, theirs, package = "stats") {
  if ((length(arguments) < 2 || job %in% arguments) && requireNamespace(package, quietly = TRUE)) {
    times <- c(seconds(ours, 3), seconds(theirs, 1))
    cat(sprintf("%-16s rxscale %6.3f s   %-10s %6.2f s   %5.1fx\n", job, times[1], peer, times[2], times[2] / times[1]))
  }
}

formula <- y ~ x + z + u + g
linear <- rxLinMod(formula, store)
in_memory <- lm(formula, head(frame, 1e4))
scores <- tempfile(fileext = ".xdf")
score_file <- function(...) {
  unlink(scores)
  rxPredict(linear, store, scores, ...)
}
compare("score_file", "predict", score_file, function() predict(in_memory, frame))
compare("score_frame", "predict", function() rxPredict(linear, frame), function() predict(in_memory, frame))
compare(
  "score_intervals", "predict", function() score_file(interval = "prediction"),
  function() predict(in_memory, frame, interval = "prediction")
)
compare("linear", "lm", function() rxLinMod(formula, store), function() lm(formula, frame))
compare(
  "5000_levels", "feols", function() rxLinMod(y ~ x + z + g + town, store),
  function() fixest::feols(y ~ x + z | g + town, frame, nthreads = 0), "fixest"
)
compare(
  "100000_cells", "feols", function() rxLinMod(y ~ person + x + z, store, cube = TRUE),
  function() fixest::feols(y ~ x + z | person, frame, nthreads = 0, notes = FALSE), "fixest"
)
compare(
  "logistic", "feglm", function() rxLogit(won ~ x + z + u + g, store),
  function() fixest::feglm(won ~ x + z + u | g, frame, "binomial", nthreads = 0), "fixest"
)
start <- as.matrix(head(frame[c("x", "z", "u", "y")], 10))
compare(
  "kmeans", "kmeans",
  function() suppressWarnings(rxKmeans(~ x + z + u + y, store, centers = start, maxIterations = 20)),
  function() suppressWarnings(kmeans(frame[colnames(start)], start, 20, algorithm = "Lloyd"))
)
