histogram_of <- function(...) rxHistogram(..., print = FALSE)

heights <- function(plot) unlist(lapply(plot$panel.args, function(panel) panel$y))

breaks_of <- function(plot) with(plot$panel.args.common$shapes, unique(c(left, right)))

# The PNG file that a plot makes, as bytes.
picture_of <- function(...) {
  path <- local_path("plot.png")
  withr::with_png(path, rxHistogram(...), width = 320, height = 240)
  file_bytes(path)
}

frame <- measurements()

test_that("bins cover the data and count what hist() counts", {
  for (data in local_forms(frame, 7)) {
    for (name in c("x", "w", "id")) {
      plot <- histogram_of(reformulate(name), data, blocksPerRead = 2)
      expect_s3_class(plot, "trellis")
      expect_equal(heights(plot), hist(frame[[name]], breaks_of(plot), right = FALSE, plot = FALSE, fuzz = 0)$counts)
    }
  }
})

test_that("the range and the number of breaks can be given", {
  plot <- histogram_of(~id, frame, startVal = 10, endVal = 30, numBreaks = 3)
  expect_equal(list(breaks_of(plot), heights(plot)), list(c(10, 20, 30), c(10, 11)))
  expect_equal(heights(histogram_of(~id, frame, startVal = 3, endVal = 5)), c(1, 1, 1))
  expect_equal(heights(histogram_of(~ F(id), frame, startVal = 3, endVal = 5)), c(1, 1, 1))
  expect_error(histogram_of(~id, frame, startVal = 5, endVal = 3), "startVal", class = "rxscale_error_argument")
})

test_that("every finite value is counted, however odd the column", {
  columns <- list(
    constant = c(2, 2), endless = c(1, Inf, -Inf, 3, NA), close = 1e9 + c(0, 1e-5), huge = c(-1e300, 1e300),
    wide = c(-2147483647L, 2147483647L), flag = c(TRUE, FALSE, TRUE), day = as.Date("2020-01-01") + c(0, 400),
    time = as.POSIXct("2020-01-01", tz = "UTC") + c(0, 1e5), adjacent = 1 + c(0, 2^-52)
  )
  for (name in names(columns)) {
    plot <- histogram_of(~v, data.frame(v = columns[[name]]))
    expect_equal(sum(heights(plot)), sum(is.finite(columns[[name]])), info = name)
  }
  expect_error(histogram_of(~v, data.frame(v = NA_real_)), "no values", class = "rxscale_error_value")
})

test_that("levels, weights, panels, groups and percentages match xtabs()", {
  for (data in local_forms(frame, 7)) {
    counts <- function(...) heights(histogram_of(..., data = data))
    expect_equal(counts(~g), as.vector(xtabs(~g, frame)))
    expect_equal(counts(~ F(y)), as.vector(xtabs(~ floor(y), frame)))
    expect_equal(counts(~g, fweights = "w"), as.vector(xtabs(w ~ g, frame)))
    expect_equal(counts(~g, fweights = "w", pweights = "y"), as.vector(xtabs(w * y ~ g, frame)))
    expect_equal(counts(~ g | h + w), as.vector(xtabs(~ g + h + w, frame)))
    expect_equal(counts(~g, groups = h), as.vector(xtabs(~ g + h, frame)))
    expect_equal(counts(~ g | h, histType = "Percent"), 100 * as.vector(proportions(xtabs(~ g + h, frame), 2)))
    expect_equal(counts(~g, levelsToKeep = c("a", "c")), as.vector(xtabs(~g, frame))[2:3])
    expect_equal(counts(~g, levelsToDrop = "a"), as.vector(xtabs(~g, frame))[-2])
  }
})

test_that("the number of panels is limited, unless the limit is NULL", {
  expect_error(histogram_of(~ x | g, frame, maxNumPanels = 2), "3 panels", class = "rxscale_error_limit")
  many <- data.frame(v = TRUE, panel = 1:101)
  expect_length(histogram_of(~ v | panel, many, maxNumPanels = NULL)$panel.args, 101)
})

test_that("each argument about the look changes the picture", {
  skip_if_not(capabilities("png"))
  looks <- list(
    title = "A", subtitle = "A", xTitle = "A", yTitle = "A", xNumTicks = 2, yNumTicks = 20, xAxisMinMax = c(0, 30),
    yAxisMinMax = c(0, 30), fillColor = "red", lineColor = "red", lineStyle = "dotted", lineWidth = 3,
    plotAreaColor = "red", gridColor = "red", gridLineWidth = 3, gridLineStyle = "dotted", aspect = 2
  )
  with_look <- function(look) do.call(picture_of, c(list(~x, frame), look))
  plain <- with_look(NULL)
  expect_identical(with_look(NULL), plain)
  for (name in names(looks)) expect_false(identical(with_look(looks[name]), plain), info = name)
  expect_identical(with_look(list(main = "A", lwd = 3)), with_look(list(title = "A", lineWidth = 3)))
})

test_that("a plot is drawn at once, unless print is FALSE", {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  histogram_of(~x, frame)
  expect_null(grDevices::recordPlot()[[1]])
  expect_invisible(rxHistogram(~ x | g, frame, groups = h))
  expect_gt(length(grDevices::recordPlot()[[1]]), 0)
})

test_that("what can't be drawn is refused", {
  refused <- function(pattern, ...) expect_error(histogram_of(..., data = frame), pattern, class = "rxscale_error")
  refused("looks like", y ~ x)
  refused("looks like", ~ x + y)
  refused("need a factor", ~x, levelsToKeep = "a")
  refused("no level \"z\"", ~g, levelsToDrop = "z")
  refused("histType", ~x, histType = "Density")
  refused("numBreaks", ~x, numBreaks = 1e9)
  refused("fillColor", ~x, fillColor = "no such colour")
  refused("xAxisMinMax", ~x, xAxisMinMax = 1)
  refused("must be numbers", ~x, fweights = "g")
})

test_that("a value on the end of a bin is in the bin that starts there, also in float32", {
  tenths <- data.frame(x = 43:79 / 10)
  expected <- c(rep(1, 35), 2)
  expect_equal(heights(histogram_of(~x, tenths)), expected)
  expect_equal(heights(histogram_of(~x, tenths, numBreaks = 37)), expected)
  single <- local_store(tenths, colClasses = c(x = "float32"))
  expect_equal(heights(histogram_of(~x, single, startVal = 4.3, endVal = 7.95)), rep(1, 37))
})
