# The mistakes that newcomers make, and what they are told.

test_that("a wrong argument is described by its kind, and not by its code", {
  store <- local_store(iris)
  expect_error(rxSummary(iris, ~Species), "`formula` must be a formula.*, not a data frame[.]$")
  expect_error(rxSummary(store), "not an object of class RxXdfData[.]$")
  expect_error(rxImport(df), "not a function[.]$")
  expect_error(rxImport(as.matrix(iris)), "not an object of class matrix[.]$")
  expect_error(rxLinMod(dist ~ speed), "`data` must be .*, not left out[.]$")
})

test_that("code that is written for one row is told what to use", {
  expect_error(rxDataStep(cars, transforms = list(a = if (speed > 5) 1 else 0)), "use `ifelse()`", fixed = TRUE)
})

test_that("indexing a source points to rxDataStep()", {
  store <- local_store(cars)
  expect_error(store$speed, "rxDataStep", class = "rxscale_error_unsupported")
  expect_error(store[1:3, ], "rxDataStep", class = "rxscale_error_unsupported")
  expect_error(store[["speed"]], "rxDataStep", class = "rxscale_error_unsupported")
})

test_that("a file that is not found comes with the likely reason", {
  folder <- dirname(local_store(cars)@file)
  withr::local_dir(folder)
  expect_error(rxImport("none.csv"), "there is no such file in '", class = "rxscale_error_file")
  expect_error(rxImport(cars, "none/new.xdf"), "there is no folder '.*none'[.]$")
  skip_on_os(c("windows", "mac"))
  expect_error(rxGetInfo("Data.xdf"), "but there is 'data.xdf'")
  expect_error(rxImport("C:\\Data\\a.csv"), "a path for Windows")
  expect_error(rxImport(cars, "c:/temp/a.xdf"), "a path for Windows")
})
