# Files that an earlier version wrote must always open. Never write these fixtures again to make a test pass.

format_fixture <- function(name) test_path("fixtures", "format-1", name)

encodings_in <- function(name) unlist(lapply(stored_columns(format_fixture(name)), `[[`, "encodings"))

test_that("the fixtures of format 1 have every type and every encoding", {
  kinds <- vapply(stored_columns(format_fixture("grown.xdf")), `[[`, 0, "kind")
  expect_setequal(kinds, 0:11)
  expect_setequal(c(encodings_in("encodings.xdf"), encodings_in("levels.xdf")), c(
    "blank", "zlib", "plain ints", "packed", "packed steps", "packed missing", "packed exceptions", "deltas", "runs",
    "int dictionary", "plain reals", "decimal", "wide decimal", "nudged decimal", "decimal exceptions", "float32",
    "float32 exceptions", "real dictionary", "halves", "plain text", "zstd", "spelt dates", "spelt times",
    "spelt numbers", "text dictionary"
  ))
  words <- stored_columns(format_fixture("levels.xdf"))[[3]]$encodings
  expect_equal(sum(words == "zlib"), length(2:9))
})

test_that("each encoding of format 1 gives its values, bit for bit", {
  expect_true(identical(rxDataStep(format_fixture("encodings.xdf")), every_encoding(), num.eq = FALSE))
  some <- rxDataStep(format_fixture("encodings.xdf"), startRow = 38, numRows = 230, rowSelection = deltas %% 2 == 0)
  expect_identical(some, without_row_names(subset(every_encoding()[38:267, ], deltas %% 2 == 0)))
})

test_that("each compression level of format 1 gives its values", {
  expect_identical(rxDataStep(format_fixture("levels.xdf")), do.call(rbind, lapply(0:9, repetitive_frame)))
})

test_that("a file and a set of format 1 that were appended to, widened and amended open whole", {
  expected <- grown_frames()$all
  for (path in c(format_fixture("grown.xdf"), format_fixture("set"))) {
    found <- rxDataStep(path)
    expect_identical(lapply(found, c), lapply(expected, c))
    info <- rxGetInfo(path, getVarInfo = TRUE, getBlockSizes = TRUE)
    expect_equal(info[c("rowsPerBlock", "description")], list(c(3, 2, 5), "Format 1"), ignore_attr = TRUE)
    expect_equal(info$varInfo$count[c("description", "low", "high")], list("Z\u00e4hler", -5, 5), ignore_attr = TRUE)
    expect_equal(info$varInfo$added$valueInfoLabels, c("even", "odd"))
    stored <- rxSummary(~ widened + kind, path)
    expect_equal(unlist(stored$sDataFrame[1, c("Mean", "StdDev")]), c(Mean = 1.875, StdDev = sd(expected$widened)))
    expect_equal(stored$categorical[[1]]$Counts, as.vector(table(expected$kind)))
  }
})

test_that("a file and a set of format 1 can be appended to", {
  frames <- grown_frames()
  for (name in c("grown.xdf", "set")) {
    copy <- local_path(name)
    file.copy(format_fixture(name), dirname(copy), recursive = TRUE, copy.mode = FALSE)
    rxDataStep(frames$all, copy, append = "rows")
    expect_identical(lapply(rxDataStep(copy), c), lapply(rbind(frames$all, frames$all), c))
  }
})
