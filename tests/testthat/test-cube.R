test_that("a cube has the counts of table() and the means of tapply(), from every form of the data", {
  frame <- measurements()
  valid <- frame[!is.na(frame$x) & frame$y > 1.5, ]
  for (data in local_forms(frame)) {
    cube <- rxCube(x ~ g:h, data, rowSelection = y > 1.5)
    expect_equal(as.list(cube[c("g", "h")]), c(expand.grid(g = unique(sort(frame$g)), h = unique(sort(frame$h)))))
    expect_equal(cube$Counts, c(table(valid$g, valid$h)))
    expect_equal(cube$x, c(tapply(valid$x, valid[c("g", "h")], mean)))
    expect_equal(rxCube(y ~ h, data, means = FALSE)$y, unname(c(tapply(frame$y, frame$h, sum))))
  }
})

test_that("groups may be F(), logicals, text, dates and calls", {
  frame <- transform(measurements(), word = as.character(h), day = as.Date("2020-01-05") - w)
  store <- local_store(frame, 7)
  expect_equal(rxCube(~ F(x), store)$Counts, c(table(factor(floor(frame$x), 3:14))), ignore_attr = TRUE)
  expect_equal(as.character(rxCube(~ F(w, 2, 3), store)$F_w_2_3_T), c("2", "3"))
  expect_equal(rxCube(~ I(y > 2), store)$Counts, c(sum(frame$y <= 2), sum(frame$y > 2)))
  expect_equal(levels(rxCube(~word, store)$word), unique(frame$word))
  expect_equal(rxCube(~day, store)$Counts, unname(c(table(frame$day))))
  expect_equal(levels(rxCube(~ as.factor(w * 5), store)[[1]]), c("5", "10", "15", "20"))
  expect_equal(rxCube(~ cut(y, 3), store)$Counts, unname(c(table(cut(frame$y, 3)))))
})

test_that("weights act as repeated rows, and a row missing in one response is missing in all", {
  frame <- measurements()
  repeated <- frame[rep(frame$id, frame$w), ]
  expected <- rxCube(cbind(x, y) ~ g, repeated, returnDataFrame = TRUE)
  expect_equal(expected$y, unname(c(with(repeated[!is.na(repeated$x), ], tapply(y, g, mean)))))
  expect_equal(rxCube(cbind(x, y) ~ g, frame, fweights = "w", returnDataFrame = TRUE), expected)
  expect_equal(rxCube(cbind(x, y) ~ g, frame, pweights = "w", returnDataFrame = TRUE), expected)
  expect_output(print(rxCube(x ~ g, frame, pweights = "w")), "valid observations: 37 .*missing observations: 3")
  expect_output(print(rxCube(x ~ g, frame, fweights = "w")), paste("of valid observations:", sum(expected$Counts)))
})

test_that("a sparse cube lists the occupied cells, and a dense one that can't fit is refused before reading", {
  frame <- data.frame(a = c(1, 9e6, 1, 5), b = c(7e6, 2, 7e6, 3), y = c(1, 2, 4, NA))
  cube <- rxResultsDF(rxCube(y ~ F(a):F(b), frame, useSparseCube = TRUE))
  expect_identical(cube, data.frame(a = c(9000000L, 1L), b = c(2L, 7000000L), y = c(2, 2.5), Counts = 1:2))
  expect_error(rxCube(y ~ F(a):F(b), frame), "useSparseCube", class = "rxscale_error_limit")
  expect_error(rxCrossTabs(~ F(a):F(b), frame), class = "rxscale_error_limit")
})

test_that("a cube goes to a file, and acts as a data frame", {
  cube <- rxCube(mpg ~ F(cyl), mtcars)
  path <- local_path()
  written <- rxCube(mpg ~ F(cyl), mtcars, path, rowsPerBlock = 2)
  expect_equal(rxDataStep(written), as.data.frame(cube))
  expect_equal(rxGetInfo(written)$numBlocks, 3)
  expect_error(rxCube(mpg ~ F(cyl), mtcars, path), "overwrite")
  expect_equal(nrow(rxCube(mpg ~ F(am), mtcars, path, overwrite = TRUE)), 2)
  expect_identical(cube$mpg[2], NaN)
  least <- 8
  expect_equal(subset(cube, Counts > least)$Counts, c(11, 14))
  expect_equal(c(cube[1, "Counts"], head(cube, 1)$Counts, tail(cube, 1)$Counts), c(11, 11, 14))
  expect_output(summary(cube), "Dependent variable\\(s\\): mpg .*Statistic: mpg means")
})

test_that("bad formulas, responses and weights are errors, and an empty selection is an empty result", {
  frame <- transform(measurements(), word = as.character(h), minus = -w)
  expect_error(rxCube(x ~ g + h, frame), "joined by `:`", class = "rxscale_error_argument")
  expect_error(rxCube(x ~ y, frame), "F\\(y\\)", class = "rxscale_error_type")
  expect_error(rxCube(h ~ g, frame), "`h` must be numbers", class = "rxscale_error_type")
  expect_error(rxCrossTabs(word ~ g, frame), "`word` must be numbers", class = "rxscale_error_type")
  expect_error(rxCube(~g, frame, fweights = "minus"), "negative", class = "rxscale_error_value")
  expect_error(rxCube(~g, frame, pweights = "h"), "weights", class = "rxscale_error_type")
  expect_equal(rxCube(x ~ g, frame, rowSelection = y < 0)$Counts, c(0, 0, 0))
  expect_equal(nrow(rxCube(x ~ word:g, frame, rowSelection = y < 0, returnDataFrame = TRUE)), 0)
  expect_output(print(rxCrossTabs(x ~ word:g, frame, rowSelection = y < 0)), "valid observations: 0")
})

test_that("cross tabulations agree with xtabs()", {
  strip <- function(table) `attr<-`(table, "call", NULL)
  expected <- strip(xtabs(cbind(ncases, ncontrols) ~ agegp + alcgp + tobgp, esoph))
  formula <- cbind(ncases, ncontrols) ~ agegp:alcgp:tobgp
  tables <- rxCrossTabs(formula, local_store(esoph, 20))
  expect_equal(strip(as.xtabs(tables)), expected)
  expect_equal(strip(rxCrossTabs(formula, esoph, returnXtabs = TRUE)), expected)
  expect_equal(strip(as.xtabs(rxCube(formula, esoph, useSparseCube = TRUE))), expected)
  expect_equal(tables$sums[["ncontrols, tobgp = 10-19"]], unclass(expected[, , 2, 2]))
  expect_equal(tables$chisquare[[5]]$statistic, summary(expected[, , 1, 2])$statistic)
  expect_equal(tables$depvars, c("ncases", "ncontrols"))
  expect_equal(c(rxCrossTabs(~agegp, esoph)$counts$agegp), unname(c(table(esoph$agegp))))
  young <- rxCrossTabs(~ agegp:alcgp, esoph, rowSelection = agegp < "45-54", removeZeroCounts = TRUE)
  expect_equal(rownames(young$counts[[1]]), c("25-34", "35-44"))
})

test_that("margins, means and percentages agree with base R", {
  tables <- rxCrossTabs(mpg ~ F(cyl):F(am), mtcars, means = TRUE, marginals = TRUE, na.rm = TRUE)
  sums <- xtabs(mpg ~ factor(cyl, 4:8) + am, mtcars)
  means <- with(mtcars, tapply(mpg, list(cyl, am), mean))
  expect_equal(rxMarginals(tables)$mpg, list(row = rowSums(sums), col = colSums(sums), grand = sum(mtcars$mpg)))
  expect_equal(attr(tables$means$mpg, "marginals")$col, colMeans(means))
  expect_equal(mean(tables, na.rm = TRUE)$mpg["Col Mean", "Row Mean"], mean(means))
  expect_true(is.nan(rxMarginals(tables, "means")$mpg$grand))
  expect_equal(unname(as.list(tables, "sums", marginals = TRUE)$mpg), unname(unclass(addmargins(sums))))
  shares <- summary(tables, "sums")$mpg
  expect_equal(shares[2:4, 1], 100 * sums[1] / c(sum(sums[1, ]), sum(sums[, 1]), sum(sums)), ignore_attr = TRUE)
  expect_output(print(tables, marginals = TRUE), "Statistic: means.*mpg \\(means\\):.*Row Mean")
  expect_output(print(summary(tables, na.rm = TRUE)), "means %.*Col Mean")
  expect_output(print(summary(tables, type = "chisquare")), "Test for independence")
  expect_error(print(rxCrossTabs(~ F(am), mtcars), "means"), "no response")
})

test_that("results become data frames", {
  tables <- rxCrossTabs(mpg ~ F(gear):F(am), mtcars)
  expect_identical(rxResultsDF(tables), list2DF(list(gear = 3:5, `0` = c(15L, 4L, 0L), `1` = c(0L, 8L, 5L))))
  expect_equal(rxResultsDF(tables, "means")[[3]][3], mean(mtcars$mpg[mtcars$gear == 5]))
  expect_equal(sum(rxResultsDF(tables, "sums", integerLevels = FALSE)[-1]), sum(mtcars$mpg))
  expect_identical(rxResultsDF(rxCube(~Species, iris), integerLevels = TRUE, integerCounts = FALSE)$Species, 1:3)
  expect_equal(sum(rxResultsDF(rxCube(~ F(am), mtcars, pweights = "wt"))$Counts), sum(mtcars$wt))
  summary <- rxSummary(~ mpg + F(am), mtcars)
  expect_equal(rxResultsDF(summary)["mpg", "Max"], 33.9)
  expect_equal(rxResultsDF(summary, useRowNames = FALSE), summary$sDataFrame)
  expect_identical(rxResultsDF(summary, "counts"), data.frame(am = 0:1, Counts = c(19L, 13L)))
  expect_error(rxResultsDF(tables, element = 2), "1 such table")
})

test_that("values that share a level are all counted in it", {
  frame <- data.frame(x = c(0.3, 0.1 + 0.2, 0.3, 1, NA, 0.1 + 0.2), y = c(NA, 2, NA, 4, 5, 7), f = factor(1:6))
  for (sparse in c(FALSE, TRUE)) {
    cube <- rxCube(y ~ as.factor(x), frame, useSparseCube = sparse)
    expect_equal(cube$y, as.vector(tapply(frame$y, frame$x, mean, na.rm = TRUE)))
    expect_equal(rxCube(~ as.factor(x), frame, useSparseCube = sparse)$Counts, as.vector(table(frame$x)))
    expect_equal(rxCube(~ F(f, 3, 3, exclude = FALSE), frame, useSparseCube = sparse)$Counts, c(2, 1, 3))
    table <- rxSummary(y ~ F(f, 3, 3, exclude = FALSE), frame, useSparseCube = sparse)$categorical[[1]]
    expect_equal(unlist(table[nrow(table), c("Means", "StdDev", "Max")], FALSE, FALSE), c(16 / 3, sd(c(4, 5, 7)), 7))
  }
})

test_that("text of a data frame groups alike, whatever else a pass does with it", {
  frame <- data.frame(key = c("b", NA, "a", "b", "c"), x = c(1, 2, 3, 4, NA))
  expect_identical(levels(rxCube(x ~ key, frame)$key), c("b", "a", "c"))
  expect_identical(levels(rxCube(x ~ as.factor(key), frame)[[1]]), c("a", "b", "c"))
  expect_identical(levels(rxCube(x ~ key, frame, rowSelection = x > 2)$key), c("a", "b"))
  expect_equal(rxCube(n ~ key, frame, transforms = list(n = nchar(key)))$n, c(1, 1, 1))
  frame$key[4] <- "\xff"
  expect_error(rxCube(x ~ key, frame), "Value 4 of `key`", class = "rxscale_error_value")
})

test_that("a cross tabulation becomes the data frame that a cube does", {
  for (formula in c(~cyl, mpg ~ cyl:am, cbind(mpg, hp) ~ cyl:am:vs)) {
    cars <- transform(mtcars, cyl = factor(cyl), am = factor(am, 1:0), vs = factor(vs))
    tables <- rxCrossTabs(formula, cars)
    expect_equal(as.data.frame(tables), rxCube(formula, cars, means = FALSE, returnDataFrame = TRUE))
  }
  expect_equal(as.data.frame(tables, output = "means"), rxCube(formula, cars, returnDataFrame = TRUE))
  expect_identical(row.names(as.data.frame(tables, letters[1:12])), letters[1:12])
})
