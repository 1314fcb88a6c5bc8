# The small functions that old scripts call in passing.

test_that("pow() is a power in summaries, transforms and models", {
  expect_equal(rxSummary(~ pow(speed, 2), cars)$sDataFrame$Mean, mean(cars$speed^2))
  expect_equal(rxDataStep(cars, transforms = list(p = pow(exponent = 3, x = dist)))$p, cars$dist^3)
  expect_equal(unname(coef(rxLinMod(dist ~ pow(speed, 2), cars))), unname(coef(lm(dist ~ I(speed^2), cars))))
})

test_that("rxPairwiseCrossTab() compares each level with the others, together or in turn", {
  counts <- margin.table(Titanic, c(1, 4, 2))
  men <- counts[, , "Male"]
  risk <- function(classes) sum(men[classes, "Yes"]) / sum(men[classes, ])
  pooled <- rxPairwiseCrossTab(counts)
  expect_named(pooled, c("Sex = Male", "Sex = Female"))
  expect_identical(pooled[[1]]$Class, paste(rownames(men), "vs others"))
  expect_equal(pooled[[1]]$riskRatio, vapply(1:4, function(class) risk(class) / risk(-class), 0))
  pairs <- rxPairwiseCrossTab(men, pooled = FALSE, FUN = fisher.test, alternative = "less")[[1]]
  expect_equal(pairs$`p-value`[pairs$Class == "3rd vs 1st"], fisher.test(men[c(1, 3), ], alternative = "less")$p.value)
  expect_output(print(pooled, digits = 2), "Sex = Male\nRisk ratio\n.*1st vs others +Yes vs No")
})

test_that("random streams repeat by seed, differ by number, and can be saved", {
  withr::local_seed(1, .rng_kind = "Mersenne-Twister", .rng_normal_kind = "Inversion")
  draws <- function(...) {
    before <- rxRngNewStream(...)
    on.exit(rxRngDelStream(before[1], before[2]))
    rnorm(3)
  }
  expect_identical(draws(subStream = 2, seed = 7), draws("MCG31", 2, 7))
  expect_false(any(draws(subStream = 2, seed = 7) == draws(subStream = 1, seed = 7)))
  expect_false(any(draws(seed = 7, normalKind = "BOXMULLER") == draws(seed = 7, normalKind = "ICDF")))
  expect_identical(RNGkind()[1:2], c("Mersenne-Twister", "Inversion"))
  state <- rxRngGetStream()
  first <- runif(2)
  rxRngSetStream(state)
  expect_identical(runif(2), first)
  expect_error(rxRngNewStream("SOBOL"), class = "rxscale_error_unsupported")
  expect_error(rxRngSetStream("state"), class = "rxscale_error_argument")
})

test_that("packages, files and sources are found by name", {
  expect_identical(rxFindPackage(c("lattice", "no.such.package")), find.package("lattice"))
  expect_true("stats" %in% rxInstalledPackages(priority = "base"))
  expect_identical(colnames(rxInstalledPackages(priority = "base", fields = c("Built", "Title"))), c("Built", "Title"))
  store <- local_store(cars)
  folder <- dirname(store@file)
  expect_identical(rxFindFileInPath(paste(R.home(), folder, sep = .Platform$path.sep), "data.xdf"), folder)
  expect_identical(rxFindFileInPath(RxLocalSeq(dataPath = c(R.home(), folder)), "data.xdf"), folder)
  expect_null(rxFindFileInPath(folder, "other.xdf"))
  expect_equal(rxImport(rxNewDataSource("RxXdfData", store@file, varsToKeep = "dist")), cars["dist"])
})

test_that("the settings without meaning read back, and host names become R's", {
  expect_false(rxSetEnableThreadPool(TRUE))
  expect_true(rxGetEnableThreadPool())
  expect_true(rxSetEnableThreadPool(FALSE))
  expect_false(rxIsExpressEdition())
  expect_identical(rxMakeRNodeNames(c("head-node ", "w1.example.org")), c("HEAD_NODE", "W1"))
})

test_that("rxDTree() takes rpart's control, and rpart scores terms that only we know", {
  skip_if_not_installed("rpart")
  control <- rpart::rpart.control(minsplit = 5, cp = 0.02, xval = 0, maxdepth = 2)
  expected <- rpart::rpart(mpg ~ wt + hp, mtcars, control = replace(control, "maxdepth", 3))
  expect_equal(rxDTree(mpg ~ wt + hp, mtcars, maxDepth = 3, control = control)$frame$yval, expected$frame$yval)
  frame <- transform(mtcars, kind = factor(gear))
  for (formula in list(mpg ~ F(carb) + F(wt, 1, 6), mpg ~ N(kind) + I(hp - mean(hp)), mpg ~ poly(wt, 2) + kind)) {
    tree <- rxDTree(formula, frame, minSplit = 5)
    expect_equal(unname(predict(as.rpart(tree), frame[1:9, ])), rxPredict(tree, frame[1:9, ])$mpg_Pred)
  }
})

test_that("a union stacks columns of other names by position, unless a shared name is elsewhere", {
  first <- data.frame(id = 1:2, x = c(0.5, 1), s = c("a", "b"))
  second <- stats::setNames(first, c("id", "y", "t"))
  expect_warning(stacked <- rxMerge(first, local_store(second), type = "union"), "`y` under `x`, `t` under `s`")
  expect_identical(stacked, rbind(first, first))
  expect_error(rxMerge(first, second[c(2, 1, 3)], type = "union"), "`x`", class = "rxscale_error_column")
})

test_that("the counts of a cube regression name F(x) as the guides expect", {
  fit <- rxLinMod(mpg ~ F(gear), mtcars, cube = TRUE)
  expect_named(fit$countDF, c("F.gear.", "mpg", "Counts"))
  expect_identical(rxResultsDF(fit)$gear, 3:5)
})

test_that("no function that the docs list as missing is exported", {
  page <- test_path("..", "..", "docs", "missing-functions.md")
  skip_if_not(file.exists(page), "the docs are not part of the built package")
  first_cells <- sub("^[|]([^|]*)[|].*", "\\1", grep("^[|] `", readLines(page), value = TRUE))
  listed <- unlist(regmatches(first_cells, gregexpr("[A-Za-z.]+(?=[(][)])", first_cells, perl = TRUE)))
  expect_gt(length(listed), 10)
  expect_identical(intersect(listed, getNamespaceExports("rxscale")), character())
})

test_that("the line for .Rprofile attaches the package at start-up, and the alias has the sample data", {
  lib <- dirname(local_path())
  rxInstallAliases(lib)
  profile <- local_csv('options(defaultPackages = c(getOption("defaultPackages"), "rxscale"))', "Rprofile")
  withr::local_envvar(R_PROFILE_USER = profile, R_LIBS = paste(c(lib, .libPaths()), collapse = .Platform$path.sep))
  withr::local_envvar(R_TESTS = NA, R_DEFAULT_PACKAGES = NA)
  code <- "cat(rxGetInfo(system.file('SampleData/claims.xdf', package = 'RevoScaleR'))$numRows)"
  expect_identical(system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)), stdout = TRUE), "128")
})

test_that("a relative outDataPath is applied once", {
  withr::local_dir(dirname(local_path()))
  dir.create("out")
  local_rx_options(outDataPath = "out", dataPath = "out")
  written <- rxDataStep(mtcars, "a.xdf")
  rxFactors(written, "cyl", outFile = written, overwrite = TRUE)
  rxSummary(~ mpg:cyl, "a.xdf", byGroupOutFile = "groups.xdf")
  expect_setequal(list.files(recursive = TRUE), c("out/a.xdf", "out/groups.xdf"))
})

test_that("a model's transform can be a vector with a value for each row", {
  frame <- data.frame(y = c(1, 2, 4, 7))
  fit <- rxLinMod(y ~ g, frame, transforms = list(g = factor(c("A", "B", "B", "A"))))
  expect_equal(rxPredict(fit, frame)$y_Pred, c(4, 3, 3, 4))
})
