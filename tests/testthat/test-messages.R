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
