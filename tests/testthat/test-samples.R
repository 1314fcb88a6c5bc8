sample_file <- function(name) file.path(rxGetOption("sampleDataDir"), name)

# Runs a demo script, and returns its variables and what it printed.
run_demo <- function(name) {
  variables <- new.env(parent = globalenv())
  printed <- capture_output(sys.source(file.path(rxGetOption("demoScriptsDir"), name), variables))
  c(as.list(variables), printed = printed)
}

test_that("the sample folder has RevoScaleR's files, and says that they are synthetic", {
  rows <- c(
    AirlineDemoSmall.xdf = 600000, claims.xdf = 128, claims.txt = 128, CensusWorkers.xdf = 351121,
    DJIAdaily.xdf = 20636, mortDefaultSmall.xdf = 100000, AirlineDemoSmallUC.xdf = 600000,
    AirlineDemo1kNoMissing.csv = 1000, claims4blocks.xdf = 128, claimsQuote.txt = 128, claimsTab.txt = 128,
    claimsExtra.txt = 4, fourthgraders.xdf = 44, CustomerSurvey.xdf = 25, Kyphosis.xdf = 81, kyphosis.xdf = 81,
    ccFraudSmall.csv = 10000, ccFraudScoreSmall.csv = 10000, hyphens.txt = 4,
    stats::setNames(rep(10000, 10), sprintf("mortDefaultSmall%d.csv", 2000:2009))
  )
  expect_equal(vapply(names(rows), function(name) nrow(rxImport(sample_file(name))), 0), rows)
  expect_match(readLines(sample_file("README.txt"))[1], "SYNTHETIC")
})

test_that("the text and .xdf forms of a sample agree", {
  airline <- sample_file("AirlineDemoSmall.xdf")
  expect_equal(rxGetInfo(airline)$numBlocks, 3)
  expect_identical(rxGetVarInfo(airline)$DayOfWeek$levels[c(1, 7)], c("Monday", "Sunday"))
  from_text <- rxImport(sample_file("AirlineDemoSmall.csv"), missingValueString = "M", stringsAsFactors = TRUE)
  expect_true(identical(from_text, rxImport(airline)))
  expect_equal(read.csv(sample_file("claims.txt"))$cost, rxImport(sample_file("claims.xdf"))$cost)
})

test_that("the samples are the same everywhere, and leave the user's random numbers and options alone", {
  usual <- tools::md5sum(sample_file("claims.txt"))
  withr::local_envvar(R_USER_CACHE_DIR = withr::local_tempdir())
  withr::local_seed(5, .rng_kind = "L'Ecuyer-CMRG")
  withr::local_options(OutDec = ",", scipen = -5)
  local_rx_options(outDataPath = tempdir(), reportProgress = 2)
  seed <- .Random.seed
  fresh <- expect_silent(tools::md5sum(sample_file("claims.txt")))
  expect_false(names(fresh) == names(usual))
  expect_identical(unname(fresh), unname(usual))
  expect_identical(.Random.seed, seed)
})

test_that("the demo of importing and exploring prints summaries and saves a picture", {
  skip_if_not(capabilities("png"))
  demo <- run_demo("import-and-explore.R")
  withr::defer(unlink(demo$picture))
  expect_match(demo$printed, "Number of blocks: 3 .*Category Counts for DayOfWeek.*ArrDelay for DayOfWeek=Monday")
  expect_gt(file.size(demo$picture), 5000)
})

test_that("the demo of a chunking algorithm matches tapply()", {
  flights <- rxImport(sample_file("AirlineDemoSmall.xdf"))
  expected <- tapply(flights$ArrDelay > 15, flights$DayOfWeek, mean, na.rm = TRUE)
  expect_equal(run_demo("chunking-algorithm.R")$totals$ShareLate, as.vector(expected))
})

test_that("the demo of biglm matches lm()", {
  skip_if_not_installed("biglm")
  demo <- run_demo("biglm-by-chunks.R")
  expect_match(demo$printed, "DayOfWeekSunday")
  formula <- Sepal.Length ~ Species + Petal.Width
  expect_equal(coef(demo$fit_by_chunks(formula, local_store(iris, 40)@file)), coef(lm(formula, iris)))
})
