# The cost of a pass on Spark, and the bytes that it sends to the driver, on two executors of one core each.
# Usage: .ci/with-spark Rscript bench/spark.R [ROWS]
library(rxscale)
rxOptions(reportProgress = 0)

large <- as.numeric(c(commandArgs(TRUE), 4e7)[1])
folder <- tempfile()
dir.create(folder)

columns <- expression(
  weight = round(rexp(.rxNumRows), 2), distance = round(runif(.rxNumRows, 1, 900)),
  region = factor(sample(state.name, .rxNumRows, TRUE), state.name),
  price = round(3 * weight + distance / 100 + rnorm(.rxNumRows), 2)
)

orders <- function(rows) {
  set <- RxXdfData(tempfile(tmpdir = folder), createCompositeSet = TRUE)
  rxDataStep(numRows = rows, outFile = set, varsToDrop = ".rxRowNums", transforms = columns)
}

jobs <- list(
  `Summary by 50 groups` = function(data) rxSummary(~ price:region, data),
  `Linear model, 52 coefficients` = function(data) rxLinMod(price ~ weight + distance + region, data),
  `Five quantiles` = function(data) rxQuantile("price", data),
  `Data step to a set` = function(data) {
    output <- RxXdfData(file.path(folder, "out"), createCompositeSet = TRUE)
    rxDataStep(data, output, transforms = list(rate = price / distance), overwrite = TRUE)
  },
  `Tree of depth 8` = function(data) rxDTree(price ~ weight + distance, data, maxDepth = 8, xVal = 0)
)

set.seed(1)
sets <- list(small = orders(1e6), large = orders(large))
seconds <- function(job, data) median(replicate(3, system.time(job(data))[["elapsed"]]))
local <- vapply(jobs, seconds, 0, sets$large)

context <- rxSparkConnect(master = "local-cluster[2,1,1024]", executorCores = 1, executorMem = "1g", driverMem = "1g")
cluster <- rxscale:::cluster_of(context)
while (rxscale:::task_slots(cluster) < 2) Sys.sleep(0.5)
on_spark <- function(job, data) {
  before <- sum(cluster$bytes_received)
  c(seconds = seconds(job, data), bytes = round((cluster$bytes_received - before) / 3))
}
found <- lapply(sets, function(data) t(vapply(jobs, on_spark, c(0, 0), data)))
rxSparkDisconnect()

cat(sprintf("Small is 1 million rows, and large %g million. A tree's bytes omit its histograms.\n", large / 1e6))
print(data.frame(small = found$small, large = found$large, local.seconds = local))
