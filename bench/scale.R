#!/usr/bin/env Rscript
# Runs the main jobs on files of any size under a cap on memory, checks their answers, and gives their time and peak
# memory. Each step has a process of its own. It needs Linux.
#
#   Rscript bench/scale.R ROWS FOLDER [STEP...]
#
# A step reads what the earlier ones left in FOLDER, which takes about 100 bytes a row. The steps `grow` and `count`
# only run if they are named: they repeat the ROWS rows until a narrow file has more than 2^31.

library(rxscale)
rxOptions(reportProgress = 0)

cap_kilobytes <- 2 * 2^20
arguments <- commandArgs(TRUE)
rows <- as.numeric(arguments[1])
path <- function(name) file.path(arguments[2], name)
agree <- function(found, expected) stopifnot(isTRUE(all.equal(found, expected, check.attributes = FALSE)))
rows_of <- function(name, ...) rxDataStep(path(name), ...)

# Each value follows from the row's number, so that any row can be worked out again in plain R.
order_columns <- expression(list(
  id = .rxRowNums,
  customer = (id * 48271) %% 1000003,
  region = c("north", "east", "south", "west", "centre")[match(id %% 5, 0:4)],
  hour = id %% 24,
  amount = ((id * 69621) %% 10000019)^2 %% 10000019 / 100,
  late = as.integer((id * 16807) %% 1009 < 200 + 20 * hour),
  .rxRowNums = NULL
))
amount_of <- function(id) ((id * 69621) %% 10000019)^2 %% 10000019 / 100
copies <- 2^31 %/% rows + 1

steps <- list(
  generate = function() {
    rxDataStep(NULL, RxTextData(path("orders.csv")), numRows = rows, transforms = order_columns, overwrite = TRUE)
  },
  import = function() {
    agree(nrow(rxImport(path("orders.csv"), path("orders.xdf"), stringsAsFactors = TRUE, overwrite = TRUE)), rows)
  },
  info = function() agree(rxGetInfo(path("orders.xdf"), getVarInfo = TRUE)$varInfo$id$high, rows),
  head = function() agree(head(RxXdfData(path("orders.xdf")))$amount, amount_of(1:6)),
  step = function() {
    kept <- rxDataStep(
      path("orders.xdf"), path("taxes.xdf"), varsToKeep = c("id", "amount"), overwrite = TRUE,
      transforms = list(tax = amount / 5, amount = NULL), rowSelection = id %% 10 != 0
    )
    agree(nrow(kept), rows - rows %/% 10)
  },
  summary = function() agree(sum(rxSummary(~ amount:region, path("orders.xdf"))$categorical[[1]]$ValidObs), rows),
  cube = function() agree(sum(rxCube(amount ~ region:F(hour), path("orders.xdf"))$Counts), rows),
  quantile = function() {
    agree(round(rxQuantile("amount", path("orders.xdf"), probs = 1:3 / 4), -3), 1:3 * 25000)
  },
  sort = function() {
    sorted <- rxSort(path("orders.xdf"), path("sorted.xdf"), "amount", overwrite = TRUE)
    some <- rows_of("sorted.xdf", startRow = rows %/% 2, numRows = 1e5)
    stopifnot(nrow(sorted) == rows, !is.unsorted(some$amount), some$amount == amount_of(some$id))
  },
  merge = function() {
    merged <- rxMerge(path("sorted.xdf"), path("taxes.xdf"), path("merged.xdf"), matchVars = "id", overwrite = TRUE)
    last <- tail(merged, 1e5)
    stopifnot(nrow(merged) == rows - rows %/% 10, last$tax == last$amount / 5)
  },
  glm = function() {
    fit <- rxGlm(late ~ hour + amount + region, path("orders.xdf"), family = stats::binomial())
    agree(c(fit$nValidObs, round(stats::coef(fit)[["hour"]], 2)), c(rows, 0.09))
  },
  export = function() {
    rxDataStep(path("orders.xdf"), RxTextData(path("export.csv")), overwrite = TRUE)
    agree(file.size(path("export.csv")), file.size(path("orders.csv")))
  },
  grow = function() {
    for (before in (seq_len(copies) - 1) * rows) {
      rxDataStep(
        path("orders.xdf"), path("long.xdf"), varsToKeep = "id", append = before > 0, overwrite = TRUE,
        transforms = list(id = id + before, kind = factor(id == 1, c(FALSE, TRUE), c("usual", "first")))
      )
    }
  },
  count = function() {
    long <- RxXdfData(path("long.xdf"))
    all <- copies * rows
    agree(c(nrow(long), rxGetInfo(long)$numRows, tail(long, 1)$id), rep(all, 3))
    stopifnot(rxDataStep(long, startRow = 2^31 - 1, numRows = 4)$id == 2^31 + -1:2)
    # The first summary comes from the file's statistics, and the second from its rows.
    for (summary in list(rxSummary(~ id + kind, long), rxSummary(~ id + kind, long, rowSelection = id > 0))) {
      agree(unlist(summary$sDataFrame[1, c("Mean", "StdDev")]), c((all + 1) / 2, sqrt(all * (all + 1) / 12)))
      stopifnot(summary$nobs.valid == all, summary$categorical[[1]]$Counts == c(all - 1, 1))
    }
    stopifnot(rxCube(~ kind, long)$Counts == c(all - 1, 1))
    stopifnot(rxQuantile("id", long, probs = 0.5) == (all + 1) / 2)
  }
)

run_here <- function(step) {
  # The first call of a process loads code, which is not the job's cost.
  invisible(rxGetInfo(rxImport(datasets::cars, tempfile(fileext = ".xdf")), getVarInfo = TRUE))
  time <- system.time(steps[[step]]())
  peak <- as.numeric(gsub("\\D", "", grep("^VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
  cat(sprintf("%-9s %11.0f rows %8.3f s %8.3f s of CPU %6.0f MB\n", step, rows, time[[3]], sum(time[1:2]), peak))
}

run_capped <- function(step) {
  words <- shQuote(c(file.path(R.home("bin"), "Rscript"), "bench/scale.R", arguments[1:2], step))
  command <- paste("ulimit -v", cap_kilobytes, "&& RXSCALE_IS_CAPPED=1 exec", paste(words, collapse = " "))
  if (system(command) != 0) stop("The step `", step, "` failed.")
}

chosen <- if (length(arguments) > 2) arguments[-(1:2)] else setdiff(names(steps), c("grow", "count"))
for (step in chosen) if (nzchar(Sys.getenv("RXSCALE_IS_CAPPED"))) run_here(step) else run_capped(step)
