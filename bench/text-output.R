# Times writing delimited text beside data.table::fwrite(). Usage: Rscript bench/text-output.R [ROWS]
source("bench/helpers.R")
rows <- as.numeric(c(commandArgs(TRUE), 2e6)[1])

set.seed(1)
frame <- data.frame(
  id = seq_len(rows), count = with_gaps(rpois(rows, 3), 0.05), price = with_gaps(round(rlnorm(rows, 3), 2), 0.05),
  score = rnorm(rows), flag = with_gaps(runif(rows) < 0.5, 0.05), state = factor(sample(state.name, rows, TRUE)),
  key = sprintf("K-%07d", sample(rows)),
  note = with_gaps(sample(c("plain", "a, b", "say \"so\""), rows, TRUE), 0.05),
  day = as.Date("2000-01-01") + sample(9000, rows, TRUE), time = .POSIXct(round(runif(rows, 0, 2e9)), "UTC")
)
store <- rxImport(frame, tempfile(fileext = ".xdf"))

for (extension in c(".csv", ".csv.gz")) {
  writers <- list(
    "rxscale from .xdf" = function(path) rxDataStep(store, path),
    "rxscale from a data frame" = function(path) rxDataStep(frame, path),
    "fwrite from a data frame" = function(path) data.table::fwrite(frame, path)
  )
  for (name in names(writers)) {
    path <- tempfile(fileext = extension)
    seconds <- system.time(writers[[name]](path))[["elapsed"]]
    cat(sprintf("%-8s %-26s %6.2f s %6.0f MB\n", extension, name, seconds, file.size(path) / 1e6))
    unlink(path)
  }
}
