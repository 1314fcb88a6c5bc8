# Plain columns are treated together, apart from those with a class or labels. Both ways must give the same answers.

wide_frame <- function(rows = 30, columns = 600) {
  withr::local_seed(1)
  kinds <- list(
    function() rnorm(rows), function() sample(c(1:5, NA), rows, TRUE), function() sample(c(TRUE, NA), rows, TRUE),
    function() sample(c("a", "caf\u00e9", NA), rows, TRUE), function() factor(sample(3, rows, TRUE)),
    function() as.Date("2020-01-01") + sample(99, rows, TRUE)
  )
  list2DF(stats::setNames(lapply(rep_len(kinds, columns), function(draw) draw()), paste0("v", seq_len(columns))))
}

renumbered_rows <- function(frame) `row.names<-`(frame, NULL)

test_that("rows are taken from all kinds of column as `[` takes them", {
  for (frame in list(wide_frame(), wide_frame(70000, 6))) {
    expect_identical(rxSort(frame, sortByVars = "v1"), renumbered_rows(frame[order(frame$v1), ]))
    expect_identical(rxDataStep(frame, rowSelection = v1 > 0), renumbered_rows(frame[frame$v1 > 0, ]))
    expect_identical(rxDataStep(frame, rowSelection = v1 > 99), renumbered_rows(frame[0, ]))
    merged <- rxMerge(data.frame(v1 = c(frame$v1[2], 99)), frame, matchVars = "v1", type = "left")
    expect_identical(merged[-1], renumbered_rows(frame[c(2, NA), -1]))
  }
})

test_that("a wide table is stored, described and summarised", {
  frame <- wide_frame()
  store <- rxImport(frame, local_path("wide.xdf"))
  expect_identical(rxDataStep(store), frame)
  numbers <- Filter(is.numeric, frame)
  for (data in list(frame, store)) {
    highs <- vapply(rxGetVarInfo(data)[names(numbers)], function(info) info$high, 0)
    expect_equal(highs, vapply(numbers, max, 0, na.rm = TRUE))
    table <- rxSummary(reformulate(names(numbers)), data)$sDataFrame
    expect_equal(stats::setNames(table$StdDev, table$Name), vapply(numbers, sd, 0, na.rm = TRUE))
  }
})

test_that("a summary leaves out the terms that its formula takes away", {
  terms_of <- function(formula) rxSummary(formula, wide_frame(columns = 8))$sDataFrame$Name
  expect_identical(terms_of(~ v1 + v2 - v1 + v7 + v8 - v8 + v2), c("v2", "v7"))
  expect_identical(terms_of(~ . - v3 - v5 - v6), c("v1", "v2", "v7", "v8"))
})
