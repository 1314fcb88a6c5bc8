test_that("R's types arrive as the arrow package wrote them, however the rows are grouped", {
  frame <- every_type()
  for (rows in c(1, 2, 100)) {
    for (name in c("data.parquet", "data.arrow")) {
      expect_identical(rxImport(local_by_arrow(frame, name, chunk_size = rows)), frame, info = paste(name, rows))
    }
  }
  expect_identical(rxImport(local_by_arrow(frame, "data.arrows")), frame)
})

test_that("every codec is read", {
  skip_if_not_installed("arrow")
  frame <- series_frame(3000)
  for (codec in Filter(arrow::codec_is_available, c("uncompressed", "snappy", "gzip", "brotli", "zstd", "lz4"))) {
    for (dictionary in c(TRUE, FALSE)) {
      path <- local_by_arrow(frame, compression = codec, use_dictionary = dictionary)
      expect_identical(rxImport(path), frame, info = codec)
    }
  }
  for (codec in Filter(arrow::codec_is_available, c("uncompressed", "zstd", "lz4"))) {
    expect_identical(rxImport(local_by_arrow(frame, "data.arrow", compression = codec)), frame, info = codec)
  }
})

test_that("a large row group gives the same rows from any start, on any number of threads", {
  # The dictionary of `text` overflows, so its later pages are plain.
  frame <- transform(series_frame(3e5), text = sprintf("value number %d", id))
  for (path in c(local_by_arrow(frame, chunk_size = 1e6), local_by_arrow(frame, "data.arrow", chunk_size = 1e6))) {
    for (threads in 1:2) {
      local_rx_options(numCoresToUse = threads)
      expect_identical(rxImport(path), frame)
    }
    expect_identical(rxDataStep(path, startRow = 99990, numRows = 1e5), without_row_names(frame[99990:199989, ]))
    rare <- rxDataStep(path, rowSelection = id %% 140000 == 1)
    expect_identical(rare, without_row_names(frame[frame$id %% 140000 == 1, ]))
  }
})

test_that("a source answers questions about itself", {
  frame <- measurements()
  source <- RxParquetData(local_by_arrow(frame, chunk_size = 7))
  expect_true(is(source, "RxSparkData") && is(source, "RxFileData") && is(RxOrcData("a.orc"), "RxSparkData"))
  expect_identical(dim(source), dim(frame))
  expect_identical(head(source, 9), head(frame, 9))
  expect_identical(tail(source, 9), tail(frame, 9))
  expect_identical(rxGetInfo(source)[c("dataSource", "numRows")], list(dataSource = "Parquet", numRows = 40))
  expect_identical(rxGetVarInfo(source)$g$levels, levels(frame$g))
  expect_identical(rxGetVarInfo(source, computeInfo = TRUE)$y$high, max(frame$y))
  expect_output(print(source), "RxParquetData Source")
  expect_equal(rxSummary(~x, source, rowSelection = w > 1)$sDataFrame$Mean, mean(frame$x[frame$w > 1], na.rm = TRUE))
  expect_equal(rxDataStep(source, transforms = list(z = y - mean(y)))$z, frame$y - mean(frame$y))
})

test_that("the settings of a source choose its columns and chunks", {
  path <- local_by_arrow(measurements())
  expect_named(RxParquetData(path, varsToKeep = c("y", "id")), c("y", "id"))
  expect_named(RxParquetData(path, varsToDrop = c("x", "y", "w")), c("id", "g", "h"))
  source <- RxParquetData(path, rowsPerRead = 15, fileSystem = "hdfs", cache = TRUE)
  rxOpen(source)
  expect_identical(replicate(4, nrow(rxReadNext(source))), c(15L, 15L, 10L, 0L))
  rxClose(source)
  expect_error(RxParquetData(path, cache = "yes"), "`cache`", class = "rxscale_error_argument")
})

test_that("declared types, names and levels apply", {
  frame <- data.frame(word = c("b", "a", NA, "b"), code = c(3L, 1L, 2L, 3L), day = "2024-02-29", real = c(2, 1, 1, NA))
  path <- local_by_arrow(frame, chunk_size = 2)
  declared <- list(
    word = list(type = "factor", newName = "kind", description = "A kind"),
    code = list(type = "ordered", levels = 1:3, newLevels = c("low", "low", "high")),
    day = list(type = "Date"), real = list(levels = 1:2)
  )
  expect_identical(rxImport(RxParquetData(path, colInfo = declared)), data.frame(
    kind = factor(frame$word, c("b", "a")), code = ordered(c("high", "low", "low", "high"), c("low", "high")),
    day = as.Date(frame$day), real = factor(frame$real)
  ))
  expect_identical(rxGetVarInfo(RxParquetData(path, declared))$kind$description, "A kind")
  expect_identical(rxImport(path, colClasses = c(code = "numeric"))$code, c(3, 1, 2, 3))
  expect_identical(rxImport(RxParquetData(path, stringsAsFactors = TRUE))$word, factor(frame$word, c("b", "a")))
  expect_warning(some <- rxImport(path, colInfo = list(word = list(levels = "a"))), "not among its `levels`")
  expect_identical(some$word, factor(frame$word, "a"))
  expect_error(rxImport(path, colClasses = c(word = "integer")), "`word` has \"b\"")
})

test_that("numbers take any declared type that they fit, as those of a data frame do", {
  frame <- data.frame(whole = c(0, 70000, NA), part = c(0.1, NaN, NA), huge = 1e300)
  path <- local_by_arrow(frame)
  for (classes in list(c(whole = "integer", part = "float32"), c(whole = "logical"))) {
    expect_identical(rxImport(path, colClasses = classes), rxImport(frame, colClasses = classes))
  }
  for (classes in list(c(whole = "int16"), c(whole = "uint16"), c(part = "integer"), c(huge = "float32"))) {
    expect_error(rxImport(path, colClasses = classes), names(classes), class = "rxscale_error_value")
  }
  expect_identical(nrow(rxImport(path, colClasses = c(part = "float32"), rowSelection = part > 0.1)), 1L)
})

test_that("long integers keep all digits, whether or not statistics tell of them", {
  skip_if_not_installed("arrow")
  forms <- function(table, env = parent.frame()) {
    c(
      local_by_arrow(table, chunk_size = 1, env = env), local_by_arrow(table, write_statistics = FALSE, env = env),
      local_by_arrow(table, "data.arrow", chunk_size = 1, env = env)
    )
  }
  for (path in forms(spelled_table(c("1", NA, "9007199254740991"), arrow::int64()))) {
    expect_identical(rxImport(path)$x, c(1, NA, 2^53 - 1))
  }
  for (path in forms(spelled_table(c("1", "-2147483648"), arrow::int32()))) {
    expect_identical(rxImport(path)$x, c(1, -2^31))
  }
  long <- list(int64 = c("1", NA, "-9007199254740993"), uint64 = c("1", NA, "18446744073709551615"))
  for (type in names(long)) {
    for (path in forms(spelled_table(long[[type]], getExportedValue("arrow", type)()))) {
      expect_message(expect_identical(rxImport(path)$x, long[[type]]), "`x` has more digits")
      expect_identical(rxImport(path, colClasses = c(x = "numeric"))$x, as.numeric(long[[type]]))
    }
  }
  small <- local_by_arrow(spelled_table(c("1", NA, "-2147483647"), arrow::int64()))
  expect_identical(rxImport(small)$x, c(1L, NA, -2147483647L))
})

test_that("a long value that users' code has run before is an error that says what to declare", {
  skip_if_not_installed("arrow")
  path <- local_by_arrow(spelled_table(c(1:50, "9007199254740993"), arrow::int64()), "data.arrow", chunk_size = 1)
  expect_error(rxImport(path, transformFunc = identity, rowsPerRead = 1), "9007199254740993.*\"character\"")
})

test_that("decimals are numbers where these show the same digits, and text otherwise", {
  skip_if_not_installed("arrow")
  for (type in list(arrow::decimal128(9, 2), arrow::decimal128(38, 18), arrow::decimal256(60, 30))) {
    table <- spelled_table(c("19.99", NA, "-0.1"), type)
    for (name in written_names) expect_identical(rxImport(local_by_arrow(table, name))$x, c(19.99, NA, -0.1))
  }
  long <- c("1.00", "12345678901234567.89")
  path <- local_by_arrow(spelled_table(long, arrow::decimal128(20, 2)))
  expect_message(expect_identical(rxImport(path)$x, long), "read as text")
})

test_that("times of every unit are seconds, in a zone that R knows", {
  skip_if_not_installed("arrow")
  ticks <- function(values, type) arrow::Array$create(values)$cast(arrow::int64())$cast(type)
  table <- arrow::arrow_table(
    plain = ticks(c(1500, -1), arrow::timestamp("ms")), nanos = ticks(c(1.5e9, -1e3), arrow::timestamp("ns", "+02:00")),
    clock = ticks(c(0, 61e6), arrow::time64("us")), span = ticks(c(90, NA), arrow::duration("s"))
  )
  expected <- data.frame(
    plain = .POSIXct(c(1.5, -0.001), "UTC"), nanos = .POSIXct(c(1.5, -1e-6), "Etc/GMT-2"),
    clock = .difftime(c(0, 61), "secs"), span = .difftime(c(90, NA), "secs")
  )
  for (name in written_names) expect_identical(rxImport(local_by_arrow(table, name)), expected, info = name)
})

test_that("a nested column is refused by name, and the others stay readable", {
  skip_if_not_installed("arrow")
  inner <- data.frame(p = 1:2, q = c("x", "y"))
  table <- arrow::arrow_table(a = 1:2, tags = list(1:2, 3L), inner = inner, z = c(0.5, 2))
  for (name in written_names) {
    path <- local_by_arrow(table, name)
    expect_error(rxImport(path), "`tags` has the type list.*varsToDrop", class = "rxscale_error_format")
    expect_identical(rxImport(path, varsToDrop = c("tags", "inner")), data.frame(a = 1:2, z = c(0.5, 2)))
    declared <- rxImport(path, varsToKeep = "a", colClasses = c(a = "float32"))
    expect_identical(declared, data.frame(a = c(1, 2)))
    expect_identical(rxSummary(~., path)$sDataFrame$Mean, c(1.5, 1.25))
    expect_match(rxGetVarInfo(path)$inner$description, "struct")
  }
})

test_that("bytes are read if they are text that R can hold", {
  skip_if_not_installed("arrow")
  bytes <- function(...) arrow::arrow_table(x = arrow::Array$create(list(as.raw(c(...))), arrow::binary()))
  expect_identical(rxImport(local_by_arrow(bytes(104, 105)))$x, "hi")
  expect_error(rxImport(local_by_arrow(bytes(255))), "`x` holds bytes that are not text")
  expect_error(rxImport(local_by_arrow(bytes(97, 0, 98))), "`x` has a NUL")
})

test_that("columns with no name or the same name get names of their own", {
  skip_if_not_installed("arrow")
  table <- arrow::arrow_table(a = 1L, b = 2L, c = 3L, d = 4L)$RenameColumns(c("x", "x", "", "x.1"))
  expect_identical(rxImport(local_by_arrow(table, "data.arrow")), data.frame(x = 1L, x.2 = 2L, V3 = 3L, x.1 = 4L))
})

test_that("columns and row groups that are not needed are not read", {
  frame <- data.frame(id = 1:2000, x = 1:2000 + 0.5)
  path <- local_by_arrow(frame, chunk_size = 1000, use_dictionary = FALSE, compression = "uncompressed")
  bytes <- file_bytes(path)
  # Spoils the first page of `id`, whose header follows the four bytes that start the file.
  writeBin(replace(bytes, 5:20, as.raw(255)), path)
  expect_error(rxImport(path), "column `id` is damaged", class = "rxscale_error_format")
  expect_identical(rxImport(path, varsToKeep = "x"), frame["x"])
  expect_identical(rxImport(path, rowSelection = id > 1000)$id, 1001:2000)
})

test_that("statistics never hide a row that is selected", {
  frame <- data.frame(
    real = c(NaN, 1, NA, NA, -0, 5), day = .Date(c(1, 2, NA, NA, 5, 6)), time = .POSIXct(c(1, 2.5, 3, 4, 5, 6), "UTC")
  )
  ours <- rxImport(frame, local_path("data.parquet"))
  for (source in list(local_by_arrow(frame, chunk_size = 2), ours)) {
    for (test in expression(real >= 1, real == 0, is.na(real), real != 1, day <= .Date(2), time == .POSIXct(2.5))) {
      found <- do.call(rxDataStep, list(source, rowSelection = test))
      expect_identical(found, without_row_names(frame[which(eval(test, frame)), ]), info = deparse(test))
    }
  }
})
