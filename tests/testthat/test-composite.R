local_set <- function(frame, rows_per_block = 4, blocks = 2, env = parent.frame()) {
  local_store(frame, rows_per_block, createCompositeSet = TRUE, blocksPerCompositeFile = blocks, env = env)
}

all_files <- function(set) list.files(set@file, all.files = TRUE, recursive = TRUE, include.dirs = TRUE)

parts_of <- function(set) list.files(file.path(set@file, "data"), full.names = TRUE)

test_that("a set holds every type, in a folder named after the file", {
  set <- local_set(every_type(), 1)
  expect_identical(basename(set@file), "data")
  expect_identical(all_files(set), c("data", sprintf("data/part-%05d.xdfd", 1:3), "metadata", "metadata/manifest.xdfm"))
  for (data in list(set, set@file, paste0(set@file, ".xdf"))) expect_identical(rxDataStep(data), every_type())
  expect_identical(rxDataStep(local_set(every_type()[0, ])), every_type()[0, ])
})

test_that("a set keeps what is said about its columns", {
  frame <- data.frame(x = structure(c(1, 2, 1), .rxValueInfoCodes = c("1", "2"), .rxValueInfoLabels = c("yes", "no")))
  info <- function(...) rxGetVarInfo(local_store(frame, 1, colInfo = list(x = list(description = "d", low = 0)), ...))
  expect_identical(info(createCompositeSet = TRUE, blocksPerCompositeFile = 1), info())
  expect_identical(info()$x$valueInfoLabels, c("yes", "no"))
})

test_that("each part holds its blocks, however they fall on batches and selections", {
  frame <- measurements(70000)
  for (rows in c(1000, 32768, 50000)) {
    single <- local_store(frame, rows, rowSelection = w > 1 & (id < 20000 | id > 30000))
    output <- RxXdfData(local_path("set"), createCompositeSet = TRUE, blocksPerCompositeFile = 2)
    set <- rxImport(frame, output, rowsPerRead = rows, rowSelection = w > 1 & (id < 20000 | id > 30000))
    blocks <- function(data) rxGetInfo(data, getBlockSizes = TRUE)$rowsPerBlock
    expect_identical(blocks(set), blocks(single))
    expect_identical(lapply(parts_of(set), blocks), unname(split(blocks(set), (seq_along(blocks(set)) - 1) %/% 2)))
    expect_identical(rxDataStep(set), rxDataStep(single))
  }
})

test_that("information and summaries come from the manifest alone", {
  frame <- measurements()
  set <- local_set(frame)
  expect_identical(rxDataStep(set, startRow = 7, numRows = 20)$id, 7:26)
  expect_identical(rxDataStep(set, rowSelection = id > 30 & g == "a")$id, subset(frame, id > 30 & g == "a")$id)
  unlink(parts_of(set)[5])
  info <- rxGetInfo(set, getVarInfo = TRUE)
  expect_equal(c(info$numCompositeFiles, info$numRows, info$numBlocks), c(5, 40, 10))
  expect_output(print(info), "Number of composite data files: 5")
  expect_identical(info$varInfo, rxGetVarInfo(local_store(frame)))
  summary <- rxSummary(~ x + g, set)
  expect_equal(summary$sDataFrame$StdDev[1], sd(frame$x, na.rm = TRUE))
  expect_equal(summary$categorical[[1]]$Counts, as.vector(table(frame$g)))
  expect_error(rxDataStep(set), "part-00005", class = "rxscale_error_file")
})

test_that("types widen and levels merge from part to part and over appends", {
  lines <- c("x,g,late", paste0(c(1:6, 0.5), ",", c("b", "b", "a", "b", "c", "a", "d"), ",", c(rep("", 6), "word")))
  text <- RxTextData(local_csv(lines), colClasses = c(g = "factor"), rowsToSniff = 1)
  set <- local_set(text, 2, 1)
  expected <- rxImport(text)
  expect_identical(rxDataStep(set), expected)

  before <- lapply(parts_of(set), file_bytes)
  more <- data.frame(late = NA, g = factor(c("e", "a")), x = 8:9)
  rxDataStep(more, set@file, append = "rows")
  expect_identical(lapply(parts_of(set)[1:4], file_bytes), before)
  expect_identical(lapply(rxDataStep(set), as.vector), lapply(rbind(expected, more), as.vector))
  expect_equal(rxSummary(~g, set)$categorical[[1]]$Counts, c(3, 3, 1, 1, 1))
  expect_error(rxDataStep(more[-1], set, append = "rows"), "`late` is missing", class = "rxscale_error_column")
  expect_error(rxDataStep(transform(more, x = "a"), set, append = "rows"), class = "rxscale_error_type")
})

test_that("steps in place give what they give on one file", {
  frame <- measurements()
  steps <- list(
    function(data) rxDataStep(data, data, transforms = list(z = x - max(y)), append = "cols"),
    function(data) rxDataStep(data, data, transforms = list(g = factor(letters[w]), y = NULL), overwrite = TRUE),
    function(data) rxDataStep(data.frame(k = 40:1), data, append = "cols"),
    function(data) rxDataStep(data, data, varsToDrop = "h", overwrite = TRUE),
    function(data) rxCompressXdf(data, xdfCompressionLevel = 3),
    function(data) rxDataStep(data, data, rowSelection = w > 2, overwrite = TRUE)
  )
  set <- local_set(frame)
  single <- local_store(frame, 4)
  for (step in steps) {
    expect_identical(rxDataStep(step(set)), rxDataStep(step(single)))
    expect_equal(rxGetVarInfo(set), rxGetVarInfo(single))
    expect_length(parts_of(set), rxGetInfo(set)$numCompositeFiles)
  }
})

test_that("a write that fails leaves a set as it was, or no folder", {
  set <- local_set(measurements())
  files <- all_files(set)
  late_failure <- function(chunk) if (.rxChunkNum > 6) stop("broken") else chunk
  expect_error(rxDataStep(set, set, transformFunc = late_failure, overwrite = TRUE), "broken")
  for (rows in c(8, 39, 41)) {
    expect_error(rxDataStep(data.frame(k = seq_len(rows)), set, append = "cols"), paste("of", rows, "rows.*has 40"))
  }
  expect_identical(all_files(set), files)
  expect_identical(rxDataStep(set), measurements())

  path <- local_path("new")
  expect_error(rxImport(set, path, transformFunc = late_failure, createCompositeSet = TRUE), "broken")
  expect_false(file.exists(path))
})

test_that("overwriting deletes the listed parts and nothing else", {
  set <- local_set(measurements())
  old <- parts_of(set)
  mine <- file.path(set@file, c("notes.txt", "data/part-00006.xdfd"))
  for (path in mine) writeLines("mine", path)
  expect_error(rxDataStep(iris, set), "overwrite", class = "rxscale_error_file")
  rxDataStep(iris, set@file, overwrite = TRUE)
  expect_identical(rxDataStep(set), iris)
  expect_false(any(file.exists(old)))
  expect_identical(unlist(lapply(mine, readLines)), c("mine", "mine"))
})

test_that("a set and a file of the same name are told apart", {
  set <- local_set(iris, 50)
  single <- rxDataStep(cars, RxXdfData(set@file, createCompositeSet = FALSE))
  expect_identical(list(rxDataStep(set), rxDataStep(single)), list(iris, cars))
})

test_that("damage is reported, and other folders are refused", {
  set <- local_set(measurements())
  file.copy(parts_of(set)[1], parts_of(set)[2], overwrite = TRUE)
  expect_error(rxDataStep(set), "part-00002.*changed or replaced")
  manifest <- file.path(set@file, "metadata", "manifest.xdfm")
  bytes <- file_bytes(manifest)
  for (damaged in list(bytes[1:5], bytes[1:14], bytes[-length(bytes)], replace(bytes, 40, !bytes[40]))) {
    writeBin(damaged, manifest)
    expect_error(rxGetInfo(set), "manifest.xdfm", class = "rxscale_error_format")
  }
  file.rename(manifest, file.path(dirname(manifest), "data.xdfm"))
  expect_error(rxGetInfo(set@file), "RevoScaleR", class = "rxscale_error_format")
  expect_error(rxDataStep(iris, set, overwrite = TRUE), "RevoScaleR", class = "rxscale_error_file")
  expect_error(rxGetInfo(RxXdfData(dirname(manifest))), "not a composite set", class = "rxscale_error_format")
  expect_error(RxXdfData("a", createPartitionSet = TRUE), "rxPartition", class = "rxscale_error_unsupported")
  expect_error(rxImport(iris, local_path("a.csv"), createCompositeSet = TRUE), class = "rxscale_error_argument")
})

test_that("a set gains columns after an append of no rows", {
  set <- rxDataStep(women, RxXdfData(local_path("set"), createCompositeSet = TRUE))
  rxDataStep(women[0, ], set, append = "rows")
  rxDataStep(set, set, transforms = list(tall = height > 65), overwrite = TRUE)
  expect_equal(rxDataStep(set), transform(women, tall = height > 65))
})
