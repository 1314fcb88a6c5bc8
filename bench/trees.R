# Times trees, forests, boosting and scoring beside xgboost. Usage:
#
#   Rscript bench/trees.R [ROWS] [JOB ...]     jobs: tree forest boosting classes; 1 million rows by default
#   Rscript bench/trees.R 1e8 memory           the peak memory of a forest (Linux), without the peer
source("bench/helpers.R")
words <- commandArgs(TRUE)
rows <- as.numeric(c(words, 1e6)[1])
chosen <- if (length(words) > 1) words[-1] else c("tree", "forest", "boosting", "classes")

generate <- function(n) {
  frame <- data.frame(a = runif(n), b = round(rlnorm(n), 2), c = rnorm(n), d = sample(7, n, TRUE))
  frame$e <- rbinom(n, 1, 0.1)
  frame$y <- round(sin(6 * frame$a) * frame$c + log1p(frame$b) + frame$d %% 3 * frame$e + rnorm(n), 3)
  frame$high <- factor(frame$y > 1)
  frame
}

set.seed(1)
path <- tempfile(fileext = ".xdf")
train <- generate(min(rows, 1e6))
for (part in seq_len(ceiling(rows / nrow(train)))) rxDataStep(train, path, append = if (part > 1) "rows" else "none")
test <- generate(1e6)
seconds <- function(code) system.time(code)[["elapsed"]]

if (identical(chosen, "memory")) {
  rm(train, test)
  invisible(gc())
  cat("5", file = "/proc/self/clear_refs")
  time <- seconds(rxDForest(y ~ a + b + c + d + e, path, nTree = 2, mTry = 3))
  peak <- as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
  cat(sprintf("A forest of 2 trees on %.0f rows: %.1f s, and the process peaked at %.0f MB\n", rows, time, peak))
  quit()
}

formula <- y ~ a + b + c + d + e
boosted <- function(formula, loss) {
  rxBTrees(
    formula, path,
    lossFunction = loss, nTree = 100, maxDepth = 6, mTry = 5, sampRate = 1, minSplit = 40, minBucket = 20
  )
}
jobs <- list(
  tree = list(
    ours = function() rxDTree(formula, path, minSplit = 40, minBucket = 20, xVal = 0),
    rounds = 1, settings = list(eta = 1, max_depth = 10)
  ),
  forest = list(
    ours = function() rxDForest(formula, path, nTree = 20, mTry = 3, minSplit = 40, minBucket = 20),
    rounds = 1,
    settings = list(eta = 1, max_depth = 10, num_parallel_tree = 20, subsample = 0.632, colsample_bynode = 0.6)
  ),
  boosting = list(
    ours = function() boosted(formula, "gaussian"),
    rounds = 100, settings = list(eta = 0.1, max_depth = 6)
  ),
  classes = list(
    ours = function() boosted(update(formula, high ~ .), "bernoulli"), is_binary = TRUE,
    rounds = 100, settings = list(eta = 0.1, max_depth = 6, objective = "binary:logistic")
  )
)

# The peer starts from a matrix in memory, and rxscale from its file.
train <- rxDataStep(path)
matrices <- lapply(list(train = train, test = test), function(frame) as.matrix(frame[1:5]))
cat(sprintf("%-9s %24s %24s %18s\n", "", "fit (s)", "score 1e6 rows (s)", "RMSE"))
cat(sprintf("%-9s %s %s %9s %8s\n", "", "  rxscale  xgboost ratio", "  rxscale  xgboost ratio", "rxscale", "xgboost"))
for (name in chosen) {
  job <- jobs[[name]]
  response <- function(frame) if (isTRUE(job$is_binary)) as.numeric(frame$high) - 1 else frame$y
  settings <- c(list(tree_method = "hist", lambda = 0, min_child_weight = 20), job$settings)
  fit <- c(seconds(ours <- job$ours()), seconds({
    binned <- xgboost::xgb.QuantileDMatrix(matrices$train, label = response(train))
    theirs <- xgboost::xgb.train(settings, binned, job$rounds)
  }))
  scorers <- list(function() rxPredict(ours, test)[[1]], function() predict(theirs, matrices$test))
  errors <- vapply(scorers, function(scorer) sqrt(mean((scorer() - response(test))^2)), 0)
  score <- vapply(scorers, function(scorer) median(replicate(3, seconds(scorer()))), 0)
  pair <- function(times) sprintf("%9.3f %8.3f %5.1f", times[1], times[2], times[2] / times[1])
  cat(sprintf("%-9s %s %s %9.4f %8.4f\n", name, pair(fit), pair(score), errors[1], errors[2]))
}
