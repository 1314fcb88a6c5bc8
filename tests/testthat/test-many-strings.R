many_strings <- function(rows, distinct) {
  words <- paste0(strrep("x", seq_len(distinct) %% 23), c("", "\u00e9"), sample(distinct), "@")
  replace(sample(words, rows, TRUE), sample(rows, rows / 50), NA)
}

test_that("many distinct strings go from a data frame to a file and back", {
  set.seed(1)
  numbers <- c(0, 10^(1:13), 10^(1:14) - 1, round(runif(99972)^20 * 1e14))
  frame <- data.frame(
    words = many_strings(1e5, 3e4), padded = sprintf("K-%09.0f", numbers %% 1e9),
    plain = sprintf("a prefix of more than 16 bytes %.0f and a suffix as long", numbers)
  )
  file <- tempfile(fileext = ".xdf")
  rxDataStep(frame, file)
  expect_identical(rxDataStep(file), frame)
  expect_identical(rxDataStep(file, rowSelection = !is.na(words))$words, frame$words[!is.na(frame$words)])
})

test_that("strings stay right when there are too many to remember", {
  long <- paste0(strrep("y", 2000), c(1:45000, 1:100), "-", letters[1:25])
  file <- tempfile(fileext = ".xdf")
  rxDataStep(data.frame(long), file)
  expect_true(identical(rxDataStep(file)$long, long))
})

test_that("a cube by many distinct strings matches tapply(), with levels in order of appearance", {
  set.seed(2)
  frame <- data.frame(key = many_strings(8e4, 3e4), x = runif(8e4))
  frame$key[c(5, 70000)] <- c("caf\u00e9", iconv("caf\u00e9", "UTF-8", "latin1"))
  file <- tempfile(fileext = ".xdf")
  rxDataStep(frame, file, rowsPerRead = 9000)
  groups <- factor(frame$key, unique(frame$key))
  for (data in list(frame, file, replace(frame, "key", list(groups)))) {
    cube <- rxCube(x ~ key, data, returnDataFrame = TRUE)
    expect_identical(as.character(cube$key), levels(groups))
    expect_equal(cube$x, as.vector(tapply(frame$x, groups, mean)))
    expect_equal(cube$Counts, tabulate(groups))
    expect_equal(rxSummary(x ~ key, data)$categorical[[1]]$StdDev, as.vector(tapply(frame$x, groups, sd)))
  }
})
