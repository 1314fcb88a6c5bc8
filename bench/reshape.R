#!/usr/bin/env Rscript
# Times sorting, merging, recoding and splitting beside data.table, and spilling beside working in memory.
#
#   Rscript bench/reshape.R [peer|spill] [ROWS] [FOLDER]
#
# `peer` has 5 million rows by default. `spill` has 16 million, which take 2 GB in memory, and needs Linux, whose peak
# memory it reads. Each time is the best of three.

source("bench/helpers.R")
library(data.table)

arguments <- commandArgs(TRUE)
part <- c(arguments, "peer")[1]
rows <- as.numeric(c(arguments[-1], if (part == "peer") 5e6 else 16e6)[1])
folder <- c(arguments[-(1:2)], tempdir())[1]
path <- function(name) file.path(folder, name)

customers <- 500000
customer_names <- paste0(c("Ash", "birch", "Cedar", "elm", "Fir"), "-", sprintf("%x", seq_len(customers) * 2777L))

# 128 bytes a row, with missing values and text keys.
orders <- function(rows, seed) {
  set.seed(seed)
  holes <- function(x) with_gaps(x, 0.02)
  measures <- replicate(10, holes(round(rlnorm(rows, 3), 2)), simplify = FALSE)
  data.frame(
    customer = holes(sample(customer_names, rows, TRUE)),
    product = sample(200000L, rows, TRUE),
    status = sample(c("open", "paid", "returned"), rows, TRUE),
    region = factor(sample(20, rows, TRUE), 1:20, LETTERS[1:20]),
    time = .POSIXct(1.7e9 + sample(3e7, rows, TRUE), "UTC"),
    score = rnorm(rows),
    stats::setNames(measures, paste0("x", 1:10))
  )
}

best_time <- function(code) {
  code <- substitute(code)
  min(replicate(3, system.time(eval(code, globalenv()))[["elapsed"]]))
}

compare <- function(job, ours, peer) {
  cat(sprintf("%-34s rxscale %6.2f s   data.table %6.2f s   %5.1fx\n", job, ours, peer, peer / ours))
}

by_customer <- data.frame(customer = sample(customer_names), limit = runif(customers))
few_products <- data.frame(product = sample(200000L, 2000), weight = runif(2000))
input <- path("orders.xdf")
output <- path("result.xdf")

if (part == "peer") {
  frame <- orders(rows, 1)
  rxDataStep(frame, input, overwrite = TRUE, rowsPerRead = 500000)
  fst::write_fst(frame, path("orders.fst"))
  read <- function() fst::read_fst(path("orders.fst"), as.data.table = TRUE)
  write <- function(table, name = "result") fst::write_fst(table, path(paste0(name, ".fst")))
  new_output <- function() {
    unlink(output)
    output
  }
  compare(
    "sort a data frame",
    best_time(rxSort(frame, NULL, c("region", "x1"))), best_time(setorder(as.data.table(frame), region, x1))
  )
  compare(
    "merge data frames",
    best_time(rxMerge(frame, by_customer, NULL, "customer")),
    best_time(merge(as.data.table(frame), by_customer, by = "customer"))
  )
  rm(frame)
  compare(
    "sort a file by numbers",
    best_time(rxSort(input, new_output(), c("x1", "x2"))), best_time(write(setorder(read(), x1, x2)))
  )
  compare(
    "sort a file by text",
    best_time(rxSort(input, new_output(), "customer", caseSensitive = TRUE)),
    best_time(write(setorder(read(), customer)))
  )
  compare(
    "merge a file on text",
    best_time(rxMerge(input, by_customer, new_output(), "customer")),
    best_time(write(merge(read(), by_customer, by = "customer")))
  )
  compare(
    "merge a file with a small table",
    best_time(rxMerge(input, few_products, new_output(), "product")),
    best_time(write(merge(read(), few_products, by = "product")))
  )
  compare(
    "make a factor of text",
    best_time(rxFactors(input, "customer", outFile = new_output())),
    best_time(write(read()[, customer := factor(customer, unique(customer))]))
  )
  compare(
    "split a file into 20",
    best_time(rxSplit(input, tempfile("part", folder), splitByFactor = "region")),
    best_time(Map(write, split(read(), by = "region"), 1:20))
  )
}

# Each run has a process of its own, for its peak memory.
measure <- function(call) {
  script <- path("measure.R")
  writeLines(deparse(bquote({
    library(rxscale)
    rxOptions(reportProgress = 0)
    status <- function(line) grep(line, readLines("/proc/self/status"), value = TRUE)
    megabytes <- function(line) as.numeric(gsub("\\D", "", status(line))) / 1024
    idle <- megabytes("^VmRSS")
    seconds <- replicate(3, system.time(.(call))[["elapsed"]] + unlink(.(output)))
    cat(min(seconds), megabytes("^VmHWM") - idle)
  })), script)
  scan(text = system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE), quiet = TRUE)
}

if (part == "spill") {
  if (!file.exists(input)) for (seed in seq_len(rows / 1e6)) rxDataStep(orders(1e6, seed), input, append = "rows")
  lookup <- rxDataStep(by_customer, path("customers.xdf"), overwrite = TRUE)@file
  jobs <- list(
    sort = bquote(rxSort(.(input), .(output), c("x1", "x2"))),
    merge = bquote(rxMerge(.(input), .(lookup), .(output), "customer"))
  )
  for (job in names(jobs)) {
    found <- lapply(c(200, 8000), function(limit) measure(`$<-`(jobs[[job]], "bufferLimit", limit)))
    cat(sprintf(
      "%-6s bufferLimit 200: %5.2f s, %4.0f MB   bufferLimit 8000: %5.2f s, %4.0f MB   %.1f times as long\n",
      job, found[[1]][1], found[[1]][2], found[[2]][1], found[[2]][2], found[[1]][1] / found[[2]][1]
    ))
  }
}
