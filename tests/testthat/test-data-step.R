test_that("a step gives what transform() and subset() give, from any source to any output", {
  frame <- measurements()
  expected <- without_row_names(subset(transform(frame, z = x * y, y = -y), z > 25))
  for (data in local_forms(frame)) {
    step <- function(...) rxDataStep(data, transforms = list(z = x * y, y = -y), rowSelection = z > 25, ...)
    expect_identical(step(), expected)
    expect_identical(rxDataStep(step(outFile = local_path(), computeLowHigh = FALSE)), expected)
  }
})

test_that("columns are kept, dropped and removed", {
  for (data in local_forms(measurements(), 7)) {
    expect_named(rxDataStep(data, varsToKeep = c("y", "id")), c("y", "id"))
    expect_named(rxDataStep(data, varsToKeep = "id", transforms = list(z = x)), c("id", "x", "z"))
    expect_named(rxDataStep(data, varsToDrop = c("x", "g"), transforms = list(z = x)), c("id", "y", "w", "h", "z"))
    expect_named(rxDataStep(data, transforms = list(t = x, z = t, t = NULL, x = NULL, g = NULL, h = NULL)), c(
      "id", "y", "w", "z"
    ))
  }
})

test_that("rows are chosen by position before they are selected", {
  for (data in local_forms(measurements())) {
    expect_identical(rxDataStep(data, startRow = 6, numRows = 10)$id, 6:15)
    expect_identical(rxDataStep(data, startRow = 6, numRows = 10, rowSelection = id > 12)$id, 13:15)
    expect_identical(rxDataStep(data, startRow = 39, numRows = 10)$id, 39:40)
    expect_identical(rxDataStep(data, startRow = 41), measurements()[0, ])
    expect_identical(rxDataStep(data, numRows = 0), measurements()[0, ])
    expect_identical(rxDataStep(data, rowSelection = id < 0), measurements()[0, ])
  }
})

test_that("rows with missing values go before or after the transforms", {
  frame <- measurements()
  for (data in local_forms(frame, 7)) {
    filled <- function(...) rxDataStep(data, transforms = list(x = ifelse(is.na(x), 0, x)), ...)$id
    expect_identical(filled(removeMissingsOnRead = TRUE), which(complete.cases(frame)))
    expect_identical(filled(removeMissings = TRUE), which(!is.na(frame$g)))
    expect_identical(rxDataStep(data, varsToKeep = "id", removeMissings = TRUE)$id, frame$id)
    numbered <- rxDataStep(data, transforms = list(n = seq_along(id)), removeMissingsOnRead = TRUE)
    expect_identical(numbered$n, seq_len(sum(complete.cases(frame))))
  }
})

test_that("row names go into a column and come back", {
  store <- rxDataStep(mtcars, local_path(), rowVarName = "car")
  expect_identical(rxDataStep(store)$car, row.names(mtcars))
  expect_identical(rxDataStep(store, rowVarName = "car"), mtcars)
  expect_identical(rxDataStep(mtcars, varsToKeep = "hp", rowVarName = "car"), mtcars["hp"])
  expect_error(rxDataStep(store, rowVarName = "cyl"), "repeated", class = "rxscale_error_value")
})

test_that("a data frame is cut short only on request", {
  store <- rxDataStep(NULL, local_path(), numRows = 3000001)
  expect_identical(nrow(rxDataStep(store)), 3000001L)
  expect_identical(nrow(rxDataStep(store, maxRowsByCols = NULL)), 3000001L)
  expect_warning(expect_identical(rxDataStep(store, maxRowsByCols = 5)$.rxRowNums, 1:5), "maxRowsByCols")
})

test_that("blocks follow the input's, or rowsPerRead, or blocksPerRead", {
  store <- local_store(measurements(), 15)
  blocks <- function(...) rxGetInfo(rxDataStep(..., outFile = local_path()), getBlockSizes = TRUE)$rowsPerBlock
  expect_equal(blocks(store), c(15, 15, 10))
  expect_equal(blocks(store, blocksPerRead = 2), c(30, 10))
  expect_equal(blocks(store, rowsPerRead = 25, blocksPerRead = 2), c(25, 15))
  expect_equal(blocks(NULL, numRows = 5, rowsPerRead = 2), c(2, 2, 1))
})

test_that("columns that no file could hold pass from one data frame to another", {
  frame <- data.frame(n = 1:3, z = 1i)
  frame$items <- list(1, "a", NULL)
  frame$pair <- matrix(1:6, 3)
  expect_identical(rxDataStep(frame, rowSelection = n > 1), without_row_names(frame[2:3, ]))
  expect_identical(rxDataStep(frame, transforms = list(k = lengths(items)))$k, c(1L, 1L, 0L))
  expect_error(rxDataStep(frame, local_path()), "`z` has class complex", class = "rxscale_error_type")
  expect_identical(rxDataStep(as.matrix(cars)), cars)
})

test_that("columns are appended to a file whose blocks differ", {
  store <- local_store(cars, 7)
  rxDataStep(local_store(data.frame(n = 1:50), 20), store, append = "cols")
  expect_identical(rxDataStep(store), cbind(cars, n = 1:50))
  expect_error(rxDataStep(data.frame(n = 50:1), store, append = "cols"), "overwrite", class = "rxscale_error_column")
  rxDataStep(data.frame(n = 50:1), store, append = "cols", overwrite = TRUE)
  for (rows in c(49, 51)) {
    expect_error(rxDataStep(data.frame(m = seq_len(rows)), store, append = "cols"), "rows", class = "rxscale_error")
  }
  expect_identical(rxDataStep(store), cbind(cars, n = 50:1))
})

in_place <- function(..., source = identity) {
  store <- local_store(measurements(), 7)
  rxDataStep(source(store), store@file, ..., overwrite = TRUE)
  rxDataStep(store)
}

test_that("a step in place adds, replaces and removes what it is told to", {
  frame <- measurements()
  expect_identical(in_place(), frame)
  expect_identical(in_place(transforms = list(z = x + 1, y = "a")), transform(frame, z = x + 1, y = "a"))
  expect_identical(in_place(transforms = list(z = rank(y))), transform(frame, z = rank(y)))
  expect_identical(in_place(transforms = list(x = NULL)), frame[-2])
  expect_identical(in_place(varsToDrop = "x"), frame[-2])
  expect_identical(in_place(varsToKeep = c("y", "id")), frame[c("y", "id")])
  expect_identical(in_place(rowSelection = id <= 9), frame[1:9, ])
  expect_identical(in_place(removeMissings = TRUE), without_row_names(frame[complete.cases(frame), ]))
  expect_identical(in_place(rowsPerRead = 11), frame)
})

test_that("a step in place loses nothing that it is not told to remove", {
  frame <- measurements()
  expected <- transform(frame, z = x * 2)
  only_x <- function(store) RxXdfData(store, varsToKeep = "x")
  doubled <- function(chunk) list(z = chunk$x * 2)
  expect_identical(in_place(transforms = list(z = x * 2), source = only_x), expected)
  expect_identical(in_place(transformFunc = doubled, source = only_x), expected)
  expect_identical(in_place(transformFunc = doubled, transformVars = "x"), expected)
  expect_identical(in_place(transformFunc = function(chunk) NULL), frame)
  expect_identical(in_place(rowSelection = x > 9, source = only_x), without_row_names(subset(frame, x > 9)))
  for (append in c("rows", "cols")) {
    expect_identical(in_place(transforms = list(z = x * 2), varsToKeep = "x", append = append), expected)
    expect_error(in_place(rowSelection = x > 9, append = append), "keeps all its rows")
  }
  expect_error(in_place(numRows = 3), "would delete rows", class = "rxscale_error_argument")
  expect_error(in_place(startRow = 3), "would delete rows", class = "rxscale_error_argument")
})

test_that("a file that is reached through a link is still written in place", {
  skip_on_os("windows")
  store <- local_store(cars)
  link <- local_path("link.xdf")
  file.symlink(store@file, link)
  rxDataStep(RxXdfData(store, varsToKeep = "dist"), link, transforms = list(n = 1L), overwrite = TRUE)
  expect_identical(rxDataStep(store), cbind(cars, n = 1L))
})

test_that("a column that is removed in place is gone from the file's bytes", {
  store <- local_store(data.frame(n = 1:2, secret = c("swordfish", "b")), xdfCompressionLevel = 0)
  expect_gt(length(grepRaw("swordfish", file_bytes(store@file))), 0)
  rxDataStep(store, store, varsToDrop = "secret", overwrite = TRUE, xdfCompressionLevel = 0)
  expect_length(grepRaw("swordfish", file_bytes(store@file)), 0)
})

test_that("a wrong argument is named", {
  wrong <- list(
    inData = 1, outFile = 1, varsToKeep = 1, append = "both", overwrite = NA, startRow = 0, numRows = -2,
    rowsPerRead = "a", blocksPerRead = 0, removeMissings = "yes", xdfCompressionLevel = 10, reportProgress = -1,
    transformFunc = 1, transformObjects = list(1), transformEnvir = list(), transformPackages = 1, rowVarName = 1
  )
  for (name in names(wrong)) {
    arguments <- replace(list(inData = cars), name, wrong[name])
    expect_error(do.call(rxDataStep, arguments), name, class = "rxscale_error_argument")
  }
  expect_error(rxDataStep(), "`inData` is NULL", class = "rxscale_error_argument")
})

test_that("a factor is appended to a column of text as its labels", {
  for (rows in c(1, 70000)) {
    file <- local_store(data.frame(word = "a"))
    rxDataStep(data.frame(word = factor(rep("b", rows))), file, append = "rows")
    expect_identical(rxImport(file)$word, c("a", rep("b", rows)))
  }
})

test_that("an output can't replace a file of the folder that is read", {
  folder <- dirname(local_csv("x\n1\n2", "a.csv"))
  inside <- RxTextData(file.path(folder, "a.csv"))
  expect_error(rxDataStep(RxTextData(folder), inside, numRows = 1, overwrite = TRUE), "would replace the file")
  expect_identical(readLines(inside@file), c("x", "1", "2"))
})

test_that("new rows are numbered on, when they are too many to hold", {
  local_stand_in("most_numbers_held", 4)
  made <- rxDataStep(NULL, numRows = 10, transforms = list(centred = .rxRowNums - mean(.rxRowNums)))
  expect_identical(made, data.frame(.rxRowNums = 1:10, centred = 1:10 - 5.5))
})
