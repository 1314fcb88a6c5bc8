archive <- data.frame(
  count = c(3L, NA, -2147483647L, 0L, 7L),
  amount = c(0.1, -1e300, NA, 2, 5),
  single = c(0.5, NA, -2.25, 1024, 0),
  word = c("plain", "", "gr\u00fc\u00df", "two\nlines", "plain"),
  kind = factor(c("b", "a", NA, "b", "c"), c("c", "b", "unused", "a"))
)
as_float <- list(single = list(storage = "float32"))

named_cars <- function(rows = 1:32) cbind(mtcars[rows, 1:2], .rxRowNames = row.names(mtcars)[rows], mtcars[rows, 3:4])

files_beside <- function(path) list.files(dirname(path), all.files = TRUE, no.. = TRUE)

test_that("both versions give every type, however the rows are split into blocks", {
  for (version in c(3.1, 4.2)) {
    for (blocks in list(5, c(2, 0, 3), rep(1, 5))) {
      path <- local_original(archive, blocks, version, as_float)
      expect_identical(rxDataStep(path), archive)
      expect_identical(rxDataStep(rxImport(RxXdfData(path), local_path())), archive)
    }
  }
  expect_identical(rxDataStep(local_original(archive[0, ])), archive[0, ])
})

test_that("a file is known by its first bytes, whatever its name", {
  for (name in c("old", "old.csv", "old.xdf.original")) {
    expect_identical(rxImport(local_original(archive, name = name)), archive)
  }
})

test_that("the index tells rows, blocks, types, ranges, levels and descriptions", {
  path <- local_original(archive, c(2, 3), odd = c(as_float, list(count = list(description = "How many"))))
  info <- rxGetInfo(path, getVarInfo = TRUE, getBlockSizes = TRUE)
  expect_equal(
    info[c("numRows", "numVars", "numBlocks", "rowsPerBlock", "compressionType")],
    list(numRows = 5, numVars = 5, numBlocks = 2, rowsPerBlock = c(2, 3), compressionType = "zlib")
  )
  expect_equal(unclass(info$varInfo$single), list(varType = "numeric", storage = "float32", low = -2.25, high = 1024))
  expect_equal(info$varInfo$kind$levels, levels(archive$kind))
  expect_equal(info$varInfo$count$description, "How many")
})

test_that("a stored range is reported, but no analysis relies on it", {
  path <- local_original(data.frame(n = 1:9), odd = list(n = list(body = xdf_numbers(int32, c(3, 4)))))
  expect_equal(rxGetVarInfo(path)$n[c("low", "high")], list(low = 3, high = 4))
  expect_equal(rxGetVarInfo(path, computeInfo = TRUE)$n[c("low", "high")], list(low = 1, high = 9))
  expect_equal(rxSummary(~n, path)$sDataFrame$Max, 9)
  expect_equal(rxSummary(~ F(n), path)$categorical[[1]]$Counts, rep(1, 9))
})

test_that("blocks larger than a batch are read in any part, and are the chunks of a transform", {
  frame <- data.frame(id = 1:90000, kind = factor(1:90000 %% 7))
  path <- local_original(frame, c(70000, 20000))
  expect_identical(rxDataStep(path), frame)
  expect_identical(rxDataStep(path, startRow = 65530, numRows = 5000)$id, 65530:70529)
  expect_identical(rxDataStep(path, rowSelection = id %% 40000 == 0)$id, c(40000L, 80000L))
  expect_identical(tail(RxXdfData(path), 2), tail(frame, 2))
  sizes <- function(...) rxDataStep(path, transformFunc = function(chunk) list(rows = length(chunk$id)), ...)$rows
  expect_equal(sizes(), c(70000, 20000))
  expect_equal(sizes(blocksPerRead = 2), 90000)
})

test_that("a column that is not understood is refused by name, and the others are read", {
  zone <- xdf_text_attribute("tzone", "UTC")
  strange <- xdf_variable("unit", xdf_array(c(77, 1, 0), c(1, 1), as.raw(1:9)))
  oddities <- list(
    "type code 9" = list(type = c(9, 1, 0x400300), body = as.raw(1:10)),
    "codes 4 and 19" = list(type = c(4, 19, 0x400600)),
    "flags 0x400e00" = list(type = c(4, 18, 0x400e00)),
    "tzone" = list(attributes = list(zone)),
    "type code 77" = list(attributes = list(strange, zone)),
    "not compressed with zlib" = list(chunk = identity)
  )
  for (reason in names(oddities)) {
    path <- local_original(archive, odd = list(amount = oddities[[reason]]))
    expect_error(rxDataStep(path), paste0("`amount`.*", reason), class = "rxscale_error_format")
    expect_error(rxSummary(~amount, path), "`amount`", class = "rxscale_error_format")
    expect_identical(rxDataStep(path, varsToDrop = "amount"), archive[-2])
    expect_identical(rxGetVarNames(path), names(archive))
  }
  expect_equal(rxGetVarInfo(local_original(archive, odd = list(amount = oddities[[1]])))$amount$varType, "unknown")
  expect_identical(rxDataStep(local_original(archive, attributes = list(strange))), archive)
})

test_that("an attribute that could pass for a column never shifts the others", {
  strange <- xdf_variable("unit", xdf_array(c(77, 1, 0), c(1, 1), raw(4)))
  path <- local_original(archive, odd = list(count = list(attributes = list(strange, xdf_text_attribute("x", NULL)))))
  expect_error(rxDataStep(path, varsToDrop = "count"), "type code 77", class = "rxscale_error_format")
})

test_that("text in an unknown encoding, other versions and composite sets are refused", {
  expect_error(rxImport(local_original(data.frame(town = "K\xf6ln"))), "`town`.*UTF-8", class = "rxscale_error_format")
  expect_error(rxImport(local_original(archive, version = 4.3)), "version 4.3", class = "rxscale_error_format")
  part <- local_original(archive, name = "set_1.xdfd")
  expect_error(rxImport(part), "composite set", class = "rxscale_error_format")
  dir.create(file.path(dirname(part), "metadata"))
  file.copy(part, file.path(dirname(part), "metadata", "set.xdfm"))
  expect_error(rxImport(dirname(part)), "composite set", class = "rxscale_error_format")
})

test_that("truncation and damage are named", {
  for (version in c(3.1, 4.2)) {
    bytes <- original_xdf_bytes(archive, version = version)
    for (size in c(4, 120, 300, length(bytes) - 30)) {
      expect_error(rxImport(local_bytes(bytes[1:size], "cut.xdf")), "truncated", class = "rxscale_error_format")
    }
  }
  bytes[270] <- !bytes[270]
  expect_error(rxImport(local_bytes(bytes, "bad.xdf")), "column `kind` of block 1", class = "rxscale_error_format")
  expect_survives_mutations(local_original(archive, c(2, 3)), function(path) rxImport(RxXdfData(path)))
})

test_that("row names are hidden as a column, and come back as row names", {
  path <- local_original(named_cars(), c(20, 12))
  expect_identical(rxGetVarNames(path), names(mtcars)[1:4])
  expect_identical(rxDataStep(path), mtcars[1:4])
  expect_identical(rxDataStep(path, varsToKeep = "hp", rowSelection = hp > 250), mtcars[mtcars$hp > 250, ]["hp"])
  expect_identical(head(RxXdfData(path), 2), head(mtcars[1:4], 2))
  expect_identical(tail(RxXdfData(path), 2), tail(mtcars[1:4], 2))
  expect_identical(rxDataStep(rxDataStep(path, local_path())), mtcars[1:4])
  expect_identical(rxDataStep(path, varsToDrop = ".rxRowNames"), without_row_names(mtcars[1:4]))
})

test_that("writing in place converts the file, row names and blocks included, and keeps the original", {
  path <- local_original(named_cars(), c(20, 12))
  before <- file_bytes(path)
  expect_message(
    rxDataStep(RxXdfData(path, varsToKeep = "hp"), path, transforms = list(kw = hp * 0.75), overwrite = TRUE),
    "kept as '.*old.xdf.original'"
  )
  expect_identical(rxDataStep(path), transform(mtcars[1:4], kw = hp * 0.75))
  expect_equal(rxGetInfo(path, getBlockSizes = TRUE)$rowsPerBlock, c(20, 12))
  expect_identical(file_bytes(paste0(path, ".original")), before)

  expect_silent(rxDataStep(path, path, varsToDrop = "kw", overwrite = TRUE))
  expect_setequal(files_beside(path), c("old.xdf", "old.xdf.original"))
})

test_that("rows and columns can be appended to an original", {
  path <- local_original(named_cars(1:2))
  expect_message(rxDataStep(without_row_names(mtcars[3, 1:4]), path, append = "rows"), "original is kept")
  rxDataStep(local_original(named_cars(c(4, 1))), path, append = "rows")
  names <- c(row.names(mtcars)[1:2], "3", row.names(mtcars)[4], "Mazda RX4.1")
  expect_identical(rxDataStep(path), `row.names<-`(mtcars[c(1:4, 1), 1:4], names))

  path <- local_original(mtcars[1:2, 1:4])
  expect_message(rxDataStep(local_original(named_cars(3)), path, append = "rows"), "original is kept")
  expect_identical(rxDataStep(path), without_row_names(mtcars[1:3, 1:4]))

  path <- local_original(archive)
  expect_message(rxDataStep(data.frame(id = 1:5), path, append = "cols"), "original is kept")
  expect_identical(rxDataStep(path), cbind(archive, id = 1:5))

  path <- local_original(archive)
  expect_message(rxDataStep(path, path, transforms = list(twice = 2 * amount), append = "cols"), "original is kept")
  expect_identical(rxDataStep(path), transform(archive, twice = 2 * amount))
})

test_that("an earlier kept original is never replaced, and permissions carry over", {
  path <- local_original(archive)
  writeLines("older", paste0(path, ".original"))
  Sys.chmod(path, "600")
  mode <- file.mode(path)
  expect_message(rxDataStep(iris, path, overwrite = TRUE), "old.xdf.original-2")
  expect_equal(readLines(paste0(path, ".original")), "older")
  expect_identical(rxDataStep(paste0(path, ".original-2")), archive)
  expect_equal(file.mode(path), mode)
})

test_that("a write that fails leaves the original as it was, and nothing beside it", {
  path <- local_original(archive, odd = list(single = list(type = c(4, 19, 0x400600))))
  before <- file_bytes(path)
  expect_error(rxDataStep(path, path), "overwrite", class = "rxscale_error_file")
  expect_error(rxDataStep(path, path, overwrite = TRUE), "`single`", class = "rxscale_error_format")
  expect_error(rxDataStep(archive, path, append = "rows"), "`single`", class = "rxscale_error_format")
  expect_error(rxDataStep(path, path, varsToDrop = "single", transformFunc = function(x) stop("no"), overwrite = TRUE))
  expect_identical(file_bytes(path), before)
  expect_equal(files_beside(path), "old.xdf")

  path <- local_original(archive)
  expect_error(rxDataStep(iris, path, append = "rows"), class = "rxscale_error_column")
  expect_identical(file_bytes(path), original_xdf_bytes(archive))
  expect_equal(files_beside(path), "old.xdf")
})
