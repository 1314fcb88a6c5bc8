test_that("every type comes back from a file unchanged, at any block size and compression", {
  for (rows in c(1, 2, 100)) {
    for (level in c(-1, 0, 1, 9)) {
      store <- local_store(every_type(), rows, xdfCompressionLevel = level)
      expect_identical(rxImport(store), every_type(), info = paste(rows, level))
    }
  }
})

test_that("data without rows keeps its columns and levels", {
  empty <- every_type()[0, ]
  expect_identical(rxImport(local_store(empty)), empty)
  expect_identical(dim(rxImport(local_csv("a,b"))), c(0L, 2L))
})

test_that("text is read as read.csv() reads it, into a data frame or a file", {
  csv <- local_csv(cbind(measurements(), late = c(TRUE, FALSE)))
  expect_identical(rxImport(csv), read.csv(csv))
  store <- expect_invisible(rxImport(csv, local_path(), rowsPerRead = 15))
  expect_s4_class(store, "RxXdfData")
  expect_identical(rxImport(store), read.csv(csv))
  expect_equal(rxGetInfo(store, getBlockSizes = TRUE)$rowsPerBlock, c(15, 15, 10))
})

test_that("gzip is read", {
  path <- local_path("data.csv.gz")
  write.csv(airquality, gzfile(path), row.names = FALSE)
  expect_identical(rxImport(path), airquality)
})

test_that("columns and rows can be chosen", {
  csv <- local_csv(airquality)
  expect_identical(rxImport(csv, varsToKeep = c("Day", "Wind")), airquality[c("Day", "Wind")])
  expect_identical(rxImport(csv, varsToDrop = c("Ozone", "Day")), airquality[2:5])
  expect_identical(rxImport(csv, numRows = 9), airquality[1:9, ])
  expect_identical(rxImport(csv, rowSelection = Ozone > 80), without_row_names(subset(airquality, Ozone > 80)))
  expect_warning(cut_short <- rxImport(csv, maxRowsByCols = 20), "The number of rows \\(153\\)")
  expect_identical(cut_short, airquality[1:3, ])
})

test_that("declarations mean the same for text, a data frame and a file", {
  frame <- data.frame(n = c(2L, 1L, NA, 2L), s = c("pear", "fig", "pear", NA), d = "2024-03-01", x = 0.1)
  for (data in list(frame, local_csv(frame), local_store(frame, 3))) {
    declared <- function(name, ...) rxImport(data, colInfo = stats::setNames(list(list(...)), name))[[name]]
    in_order_seen <- factor(frame$s, c("pear", "fig"))
    expect_identical(rxImport(data, stringsAsFactors = TRUE)$s, in_order_seen)
    expect_identical(rxImport(data, stringsAsFactors = TRUE, colClasses = c(s = "character"))$s, frame$s)
    expect_identical(rxImport(data, colClasses = c(n = "numeric"))$n, as.double(frame$n))
    expect_identical(rxImport(data, colClasses = c("character", NA, NA, NA))$n, as.character(frame$n))
    overruled <- rxImport(data, colClasses = c(s = "character"), colInfo = list(s = list(type = "factor")))
    expect_identical(overruled$s, in_order_seen)
    expect_identical(declared("d", type = "Date"), as.Date(frame$d))
    expect_identical(declared("d", type = "POSIXct"), as.POSIXct(frame$d, tz = "UTC"))
    expect_identical(declared("x", type = "float32"), rep(13421773 / 2^27, 4))
    expect_identical(declared("s", type = "character", width = 2), substr(frame$s, 1, 2))
    expect_identical(declared("s", type = "ordered", levels = c("fig", "pear")), ordered(frame$s))
    expect_identical(declared("n", levels = 1:2, newLevels = c("one", "two")), factor(frame$n, 1:2, c("one", "two")))
    expect_warning(expect_identical(declared("s", levels = "fig"), factor(frame$s, "fig")), "`s`")
    renamed <- rxImport(data, colInfo = list(list(index = 2, newName = "fruit")), varsToKeep = "fruit")
    expect_identical(renamed, data.frame(fruit = frame$s))
  }
})

test_that("a file keeps declared storage, descriptions and ranges, also when it is copied", {
  frame <- data.frame(a = 1:3, b = 4:6, c = 0.5)
  declared <- list(
    a = list(type = "int16", description = "First", low = 0, high = 9), b = list(type = "uint16"),
    c = list(type = "float32")
  )
  for (data in list(frame, local_csv(frame), local_store(frame))) {
    store <- local_store(data, colInfo = declared)
    for (file in list(store, local_store(store), local_store(store, transformFunc = identity))) {
      info <- rxGetVarInfo(file)
      expect_identical(vapply(info, `[[`, "", "storage"), c(a = "int16", b = "uint16", c = "float32"))
      expect_equal(info$a[c("description", "low", "high")], declared$a[-1])
    }
  }
})

test_that("the result of rxGetVarInfo() serves as colInfo", {
  frame <- every_type()[c("flag", "count", "kind", "size", "day")]
  expect_identical(rxImport(local_csv(frame), colInfo = rxGetVarInfo(frame)), frame)
})

test_that("declarations that make no sense are refused", {
  csv <- local_csv(c("a,b", "1,x"))
  refused <- function(pattern, ...) expect_error(rxImport(csv, ...), pattern, class = "rxscale_error")
  refused("type of `a`", colClasses = c(a = "complex"))
  refused("one type for each of the 2", colClasses = rep("integer", 3))
  refused("second column `b`", colInfo = list(a = list(newName = "b")))
  refused("pair up", colInfo = list(b = list(levels = c("x", "y"), newLevels = "z")))
  refused("twice", colInfo = list(b = list(levels = c("x", "x"))))
  refused("has levels", colInfo = list(a = list(type = "integer", levels = 1:2)))
  refused("needs a name", colInfo = list(list(type = "integer")))
  refused("`colInfo` must be", colInfo = "integer")
  expect_warning(rxImport(csv, colInfo = list(a = list(tpye = "integer"))), "tpye")
})

test_that("appended rows bring new levels, widen columns and are matched by name", {
  path <- local_path()
  rxImport(local_csv(c("k,n", "b,1", "a,2")), path, stringsAsFactors = TRUE, append = "rows")
  rxImport(local_csv(c("n,k", "2.5,007", "3,1")), path, append = TRUE)
  keys <- c("b", "a", "007", "1")
  expect_identical(rxImport(path), data.frame(k = factor(keys, keys), n = c(1, 2, 2.5, 3)))
  expect_error(rxImport(data.frame(k = "a", m = 1), path, append = "rows"), "`[mn]`", class = "rxscale_error")
})

test_that("an existing file is replaced only with overwrite", {
  store <- local_store(cars)
  expect_error(rxImport(women, store), "overwrite = TRUE", class = "rxscale_error_file")
  expect_identical(rxImport(store), cars)
  expect_identical(rxImport(rxImport(women, store, overwrite = TRUE)), women)
})

test_that("a column that turns out wider than its first rows is read again", {
  rows <- 30000
  csv <- local_csv(c("a,b,c", paste0(seq_len(rows), ",1,"), "0.5,late,7"))
  expected <- data.frame(a = c(seq_len(rows), 0.5), b = c(rep("1", rows), "late"), c = c(rep(NA, rows), 7L))
  suppressMessages({
    expect_identical(rxImport(csv), expected)
    expect_identical(rxImport(local_store(csv, 5000)), expected)
    expect_identical(rxImport(csv, transforms = list(d = a * c))$d, expected$a * expected$c)
  })
})

test_that("`type` overrides the extension, and `verbose` tells what was chosen", {
  disguised <- local_csv(c("a", "1"), "data.xdf")
  expect_identical(rxImport(disguised, type = "text"), data.frame(a = 1L))
  expect_message(rxImport(disguised, type = "textFast", verbose = 1), "RxTextData")
  expect_error(rxImport(disguised, type = "spreadsheet"), "`type`", class = "rxscale_error_argument")
})

test_that("further arguments override the source's settings, and unknown ones are named", {
  source <- RxTextData(local_csv(c("a", "1", "M")), missingValueString = "?")
  expect_identical(rxImport(source, missingValueString = "M")$a, c(1L, NA))
  expect_warning(rxImport(cars, colour = "red"), "`colour`", class = "rxscale_warning")
})

test_that("a data frame is cut into the blocks that are asked for, whether or not types are declared", {
  stored <- local_store(data.frame(n = 1:5), 3, colClasses = c(n = "numeric"))
  expect_equal(rxGetInfo(stored, getBlockSizes = TRUE)$rowsPerBlock, c(3, 2))
})

test_that("an .xdf file keeps the row names of a data frame", {
  written <- function(write, ...) rxDataStep(write(mtcars, local_path(), ...))
  expect_identical(written(rxImport), mtcars)
  expect_identical(written(rxImport, stringsAsFactors = TRUE, varsToKeep = "wt"), mtcars["wt"])
  expect_identical(written(rxDataStep, startRow = 3, transformFunc = identity), mtcars[-(1:2), ])
  expect_identical(written(rxSort, sortByVars = "qsec"), mtcars[order(mtcars$qsec), ])
  expect_identical(written(rxDataStep, transformFunc = function(chunk) lapply(chunk, sqrt)), sqrt(mtcars))
  expect_identical(written(rxDataStep, transformFunc = function(chunk) list(n = 1:2)), data.frame(n = 1:2))
  expect_identical(names(local_store(mtcars)), names(mtcars))
  expect_identical(written(rxDataStep, rowVarName = "car"), cbind(without_row_names(mtcars), car = row.names(mtcars)))
})
