# What the benchmarks share. They are run from the root of the repository.
library(rxscale)
rxOptions(reportProgress = 0)
if (requireNamespace("data.table", quietly = TRUE)) data.table::setDTthreads(0)

# A path in the folder that R removes when it ends.
at <- function(name) file.path(tempdir(), name)

with_gaps <- function(values, share) replace(values, stats::runif(length(values)) < share, NA)

# The `value` of run(), and the `seconds` that it took.
timed <- function(run) {
  start <- Sys.time()
  value <- run()
  list(value = value, seconds = as.numeric(Sys.time() - start, units = "secs"))
}

# The fastest of 2 to 20 runs, as many as fit in `patience` seconds. A first run that takes longer than
# `hopeless` seconds is the only one. Each run starts without the file `output`.
fastest_run <- function(run, patience = 0.1, hopeless = Inf, output = NULL) {
  unlink(output)
  best <- timed(run)
  spent <- best$seconds
  for (again in seq_len(if (best$seconds > hopeless) 0 else 19)) {
    unlink(output)
    seconds <- timed(run)$seconds
    best$seconds <- min(best$seconds, seconds)
    spent <- spent + seconds
    if (spent > patience) break
  }
  best
}
