# Interrupts, killed processes, full disks, forks and threads.

files_beside <- function(path) list.files(dirname(path), all.files = TRUE, no.. = TRUE)

test_that("a process that is killed while it writes leaves the file as it was, and free", {
  numbers <- data.frame(n = seq_len(3e5))
  for (way in c("none", "rows", "cols")) {
    store <- local_store(numbers, 1e5)
    child <- start_child(values = list(path = store@file, way = way), quote({
      stall <- function(chunk) {
        if (.rxChunkNum == 5) Sys.sleep(60 * ready())
        stats::setNames(list(runif(.rxNumRows)), if (way == "cols") "m" else "n")
      }
      rxDataStep(NULL, path, numRows = 3e5, rowsPerRead = 5e4, transformFunc = stall, append = way, overwrite = TRUE)
    }))
    wait_for_file(child$ready)
    signal_child(child, tools::SIGKILL)
    expect_null(child_outcome(child)$result)
    expect_identical(rxImport(store), numbers, info = way)
    rxImport(numbers, store, append = "rows")
    expect_identical(rxImport(store), rbind(numbers, numbers), info = way)
    expect_identical(files_beside(store@file), "data.xdf")
  }
})

test_that("a process that is killed while it appends to text leaves none of its rows", {
  path <- local_csv(data.frame(n = 1:3))
  before <- file_bytes(path)
  child <- start_child(values = list(path = path), quote({
    stall <- function(chunk) {
      if (.rxChunkNum == 5) Sys.sleep(60 * ready())
      list(n = runif(.rxNumRows))
    }
    rxDataStep(NULL, RxTextData(path), numRows = 6e5, rowsPerRead = 1e5, transformFunc = stall, append = "rows")
  }))
  wait_for_file(child$ready)
  signal_child(child, tools::SIGKILL)
  expect_null(child_outcome(child)$result)
  expect_identical(file_bytes(path), before)
  rxDataStep(data.frame(n = 4L), RxTextData(path), append = "rows")
  expect_identical(utils::read.csv(path)$n, 1:4)
  expect_identical(files_beside(path), "data.csv")
})

test_that("an append to text that was killed in its last copy is undone, unless others have written since", {
  killed <- function(tail, env = parent.frame()) {
    path <- local_bytes(charToRaw(paste0("n\n1\n", tail)), "data.csv", env)
    journal <- c(charToRaw("RXSCADD\x1a"), int64(4), charToRaw("22\n33\n"))
    writeBin(journal, file.path(dirname(path), ".data.csv.part"))
    path
  }
  expect_identical(rxImport(killed("22\n3"))$n, 1L)
  expect_identical(rxImport(killed("22\n7\n"))$n, c(1L, 22L, 7L))
  path <- killed("22\n3")
  rxDataStep(data.frame(n = 4L), RxTextData(path), append = "rows")
  expect_identical(readLines(path), c("n", "1", "4"))
})

test_that("an interrupt stops the engine and leaves files as they were", {
  store <- rxDataStep(NULL, local_path(), numRows = 5e6)
  before <- tools::md5sum(store@file)
  # Arithmetic that takes longer than the test waits for.
  slow <- Reduce(function(expr, i) call("sin", expr), 1:50, quote(z))
  steps <- c(z = quote(.rxRowNums / 7), rep(list(z = slow), 40), z = quote(z * ready()))
  calls <- expression(
    rxDataStep(path, path, transforms = steps, overwrite = TRUE),
    rxDataStep(path, paste0(path, "2.xdf"), transforms = steps),
    rxSummary(~z, path, transforms = steps)
  )
  for (call in calls) {
    child <- start_child(call, list(path = store@file, steps = steps))
    wait_for_file(child$ready)
    Sys.sleep(0.7)
    signal_child(child, tools::SIGINT)
    wait_for_file(child$ended, seconds = 15)
    expect_s3_class(child_outcome(child)$result, "interrupt")
    expect_identical(tools::md5sum(store@file), before)
    expect_identical(files_beside(store@file), "data.xdf")
  }
})

test_that("a full disk is an error that names the file, which stays as it was", {
  store <- rxDataStep(NULL, local_path(), numRows = 1e6, transforms = list(u = 0, .rxRowNums = NULL))
  before <- tools::md5sum(store@file)
  # With the signal ignored, a write past the limit fails as it does on a full disk.
  child <- run_child(values = list(path = store@file), shell = c("trap '' XFSZ", "ulimit -f 1000"), {
    write <- function(name, ...) {
      noise <- stats::setNames(data.frame(rnorm(1e6)), name)
      tryCatch(rxDataStep(noise, path, ...), rxscale_error = conditionMessage)
    }
    list(write("u", overwrite = TRUE), write("u", append = "rows"), write("v", append = "cols"))
  })
  expect_length(child$result, 3)
  for (message in child$result) expect_match(message, "data.xdf.*too large")
  expect_identical(tools::md5sum(store@file), before)
  expect_identical(files_beside(store@file), "data.xdf")
})

test_that("forked processes can work after their parent has, and append to one file in turn", {
  path <- local_path()
  child <- run_child(values = list(path = path, source = local_store(cars, 7)), {
    rxSummary(~dist, source, rowSelection = speed > 1)
    rxOpen(source)
    rxReadNext(source)
    forked <- parallel::mclapply(1:4, mc.cores = 2, function(k) {
      rxDataStep(source, path, transforms = list(k = k), append = "rows")
      gc()
      c(rxIsOpen(source), rxSummary(~dist, source, rowSelection = speed > 5 * k)$nobs.valid)
    })
    list(forked = forked, next_chunk = rxReadNext(source))
  })
  expect_equal(child$result$forked, lapply(1:4, function(k) c(FALSE, sum(cars$speed > 5 * k))))
  expect_identical(child$result$next_chunk, without_row_names(cars[8:14, ]))
  expect_identical(tabulate(rxImport(path)$k), rep(50L, 4))
})

test_that("numCoresToUse limits the threads, and none outlives its call", {
  skip_if_not(dir.exists("/proc/self/task"))
  child <- run_child(values = list(source = local_store(cars, 7)), {
    threads <- function() length(dir("/proc/self/task"))
    idle <- threads()
    vapply(1:2, FUN.VALUE = c(during = 0, after = 0), function(cores) {
      rxOptions(numCoresToUse = cores)
      during <- max(rxDataStep(source, transformFunc = function(chunk) list(n = threads()))$n)
      for (i in 1:500) if (threads() > idle) Sys.sleep(0.01)
      c(during, threads()) - idle
    })
  })
  expect_true(all(child$result["during", ] <= 1:2))
  expect_equal(child$result["after", ], c(0, 0))
})

test_that("results are the same to the last bit on any number of threads", {
  frame <- withr::with_seed(1, data.frame(x = rnorm(2e5, 1e6), g = sample(letters, 2e5, replace = TRUE)))
  csv <- local_csv(frame)
  results <- lapply(c(1, -1), function(cores) {
    local_rx_options(numCoresToUse = cores)
    store <- local_store(csv, 7e4, stringsAsFactors = TRUE)
    list(rxImport(store), rxSummary(~ x + x:g, store)[c("sDataFrame", "categorical")])
  })
  expect_identical(results[[1]], results[[2]])
})
