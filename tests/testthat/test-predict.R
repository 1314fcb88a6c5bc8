test_that("errors, intervals and residuals are those of predict()", {
  frame <- transform(trial_data(), far = x + 1e7)
  fit <- rxLinMod(y ~ far + g, frame, covCoef = TRUE)
  reference <- lm(y ~ I(far - 1e7) + g, frame)
  for (interval in c("confidence", "prediction")) {
    found <- rxPredict(
      fit, frame, computeStdErrors = TRUE, interval = interval, confLevel = 0.9, computeResiduals = TRUE
    )
    expected <- predict(reference, frame, se.fit = TRUE, interval = interval, level = 0.9)
    expect_named(found, paste0("y_", c("Pred", "StdErr", "Lower", "Upper", "Resid")))
    expect_equal(
      unname(as.matrix(found)), unname(cbind(expected$fit, expected$se.fit, resid(reference))[, c(1, 4, 2, 3, 5)])
    )
  }
  logit <- rxLogit(won ~ x, frame)
  link <- predict(exact_glm(won ~ x, binomial, frame), se.fit = TRUE)
  expect_equal(rxPredict(logit, frame, type = "link")$won_Pred, unname(link$fit))
  upper <- rxPredict(logit, frame, interval = "confidence")$won_Upper
  expect_equal(upper, unname(plogis(link$fit + qnorm(0.975) * link$se.fit)), tolerance = 1e-6)
  expect_error(rxPredict(logit, frame, interval = "prediction"), "prediction intervals")
})

test_that("columns can be named, copied and added to a data frame", {
  frame <- trial_data(20)
  frame$x[2] <- NA
  fit <- rxLinMod(y ~ x + s, frame, transforms = list(s = sqrt(z), unused = -z))
  found <- rxPredict(
    fit, frame,
    computeStdErrors = TRUE, computeResiduals = TRUE, interval = "confidence", predVarNames = "p", residVarNames = "r",
    intervalVarNames = c("l", "u"), stdErrorsVarNames = "e", writeModelVars = TRUE, extraVarsToWrite = c("g", "unused")
  )
  expect_named(found, c("p", "e", "l", "u", "r", "y", "x", "s", "z", "g", "unused"))
  expect_equal(found[c("g", "s")], data.frame(g = frame$g, s = sqrt(frame$z)))
  expect_named(rxPredict(fit, frame, computeResiduals = TRUE, predNames = c("a", "b")), c("a", "b"))
  expect_equal(rxPredict(fit, frame, frame), cbind(frame, y_Pred = found$p))
  expect_equal(rxPredict(fit, frame, removeMissings = TRUE)$y_Pred, found$p[-2])
  expect_named(rxPredict(fit, frame[c("x", "z")], writeModelVars = TRUE), c("y_Pred", "x", "s", "z"))
  expect_equal(nrow(rxPredict(fit, frame[0, ])), 0)
  expect_error(rxPredict(fit, frame, frame[1:3, ]), "has 3 rows")
  expect_error(rxPredict(fit, frame["x"]), "column `z`")
  expect_error(rxPredict(fit, frame, predVarNames = c("a", "b")), "1 name")
  expect_error(rxPredict(fit), "Give `data`")
  expect_error(rxPredict(lm(y ~ x, frame), frame), "class lm")
})

test_that("a file gains the columns itself, and keeps them unless they may be replaced", {
  frame <- trial_data(50)
  store <- local_store(frame, 7)
  fit <- rxLinMod(y ~ x, store)
  scored <- rxPredict(fit, store@file, writeModelVars = TRUE)
  expect_s4_class(scored, "RxXdfData")
  expect_equal(rxDataStep(store), cbind(frame, y_Pred = unname(fitted(lm(y ~ x, frame)))))
  other <- rxLinMod(y ~ z, store)
  expect_error(rxPredict(other, store, store), "`y_Pred` already")
  rxPredict(other, RxXdfData(store@file, varsToKeep = "z"), overwrite = TRUE)
  expect_equal(rxDataStep(store), cbind(frame, y_Pred = unname(fitted(lm(y ~ z, frame)))))
  expect_error(rxPredict(fit, store, removeMissings = TRUE, overwrite = TRUE), "keeps its rows")
})

test_that("several models score into one file, which is only replaced if its rows differ", {
  frame <- trial_data(50)
  path <- local_path()
  fits <- list(rxLinMod(y ~ x, frame), rxLinMod(y ~ x + z, frame))
  rxPredict(fits[[1]], local_store(frame, 7), path, predVarNames = "first", writeModelVars = TRUE)
  rxPredict(fits[[2]], local_csv(frame), path, predVarNames = "second", writeModelVars = TRUE)
  rxPredict(fits[[2]], local_csv(frame), path, predVarNames = "first", overwrite = TRUE, xdfCompressionLevel = 3)
  expect_named(rxDataStep(path), c("first", "y", "x", "second", "z"))
  expect_equal(rxDataStep(path)$first, unname(predict(fits[[2]], frame)))
  expect_error(rxPredict(fits[[1]], frame[1:9, ], path), "rows")
  rxPredict(fits[[1]], local_csv(frame[1:9, ]), path, overwrite = TRUE)
  rxPredict(fits[[1]], frame[10:50, ], path, append = "rows")
  expect_equal(rxDataStep(path), rxPredict(fits[[1]], frame))
})

test_that("levels are matched by label, however new data holds them", {
  frame <- transform(trial_data(), year = factor(2000 + times))
  fit <- rxLinMod(y ~ g + year + N(h), frame)
  fresh <- transform(frame, g = as.character(g), year = 2000 + times, h = factor(h, c("v", "u")))
  expect_equal(predict(fit, fresh), fitted(lm(y ~ g + year + h, frame)))
  expect_equal(rxPredict(fit, local_csv(fresh[fresh$h == "v", ]))$y_Pred, unname(predict(fit, frame[frame$h == "v", ])))
})

test_that("what the model has not seen is refused or missing, and never guessed", {
  frame <- trial_data()
  fit <- rxLinMod(y ~ g + F(times) + log(z), frame, rowSelection = g != "p")
  fresh <- data.frame(g = "q", times = 1, z = 1)[c(1, 1), ]
  second <- function(...) {
    fresh[2, ...names()] <- list(...)
    rxPredict(fit, fresh, checkFactorLevels = FALSE)$y_Pred
  }
  expect_error(rxPredict(fit, transform(fresh, g = "new")), "`g` has the value \"new\"")
  expect_warning(expect_equal(is.na(second(g = "new")), c(FALSE, TRUE)), "\"new\"")
  expect_warning(expect_equal(is.na(second(g = "p")), c(FALSE, TRUE)), "no rows")
  expect_warning(expect_equal(is.na(second(times = 9)), c(FALSE, TRUE)), "value 9")
  expect_warning(expect_equal(is.na(second(z = 0)), c(FALSE, TRUE)), "infinite")
})

test_that("whole-column figures keep their training values, so a row scores alone as it does among others", {
  frame <- trial_data(60)
  standardised <- function(values) (values - mean(values)) / sd(values)
  for (data in local_forms(frame, 25)) {
    formula <- y ~ a + b + c + d + e + I(size / max(size)) + as.factor(cost > median(cost))
    fit <- rxLinMod(formula, data, transforms = list(
      a = standardised(x^2), b = scale(z), c = cut(x, 3), counted = factor(count), d = as.integer(counted),
      e = factor(times, labels = c("once", "twice", "thrice"))
    ))
    reference <- lm(
      y ~ I(x^2) + z + cut(x, 3) + as.integer(factor(count)) + factor(times) + size + I(cost > median(cost)), frame
    )
    expect_equal(expect_no_warning(predict(fit, frame[7:8, names(frame) != "y"])), fitted(reference)[7:8])
  }
})

test_that("a transform that spans the rows scores the training data, from any source, and refuses other rows", {
  frame <- measurements()[c("id", "y", "w")]
  for (expr in expression(rank(y), cumsum(y), c(0, head(y, -1)))) {
    fit <- rxLinMod(w ~ r, frame, transforms = list(r = eval(expr)))
    expected <- unname(fitted(lm(frame$w ~ eval(expr, frame))))
    for (data in local_forms(frame, 7)) expect_equal(rxPredict(fit, data, data.frame())$w_Pred, expected)
    for (other in list(frame[-40, ], frame[40:1, ])) {
      expect_error(rxPredict(fit, other), "depends on the other rows", class = "rxscale_error_transform")
    }
  }
})

test_that("a value beyond breaks that came from the data falls in the outermost bin", {
  ends <- data.frame(wt = c(range(mtcars$wt), NA))
  beyond <- data.frame(wt = c(0.1, 99, NA))
  for (formula in c(mpg ~ cut(wt, 3), mpg ~ cut(wt, breaks = quantile(wt), include.lowest = TRUE))) {
    expected <- c(unname(fitted(lm(formula, mtcars))[match(ends$wt[1:2], mtcars$wt)]), NA)
    expect_equal(rxPredict(rxLinMod(formula, mtcars), beyond)$mpg_Pred, expected)
  }
  given <- rxLinMod(mpg ~ cut(wt, c(1, 3, 6)), mtcars)
  expect_equal(rxPredict(given, beyond)$mpg_Pred, rep(NA_real_, 3))
})

test_that("a transformFunc is replayed with its objects, and knows that it is scoring", {
  frame <- trial_data(60)
  prepare <- function(chunk) {
    if (!.rxIsPrediction) chunk$response <- 2 * chunk$y
    chunk$shifted <- chunk$x + shift
    chunk
  }
  fit <- rxLinMod(
    response ~ centred, local_store(frame, 25),
    transformFunc = prepare, transformVars = c("x", "y"), transformObjects = list(shift = 3),
    transforms = list(centred = shifted - mean(shifted)), rowSelection = z < 2
  )
  reference <- lm(2 * y ~ x, frame, subset = z < 2)
  expect_equal(predict(fit, frame[1:9, "x", drop = FALSE]), predict(reference, frame[1:9, ]))
  settings <- list2env(list(power = 3))
  cubed <- rxLinMod(
    y ~ s, frame, transforms = list(s = x^power), transformEnvir = settings, transformPackages = "tools"
  )
  settings$power <- 1
  expect_equal(predict(cubed, frame), fitted(lm(y ~ I(x^3), frame)))
})

test_that("a model takes along the variables that it uses, and no data", {
  fit_within <- function(fitter, formula) {
    frame <- trial_data(20000)
    power <- 2
    raised <- function(values) vapply(values, function(value) value^power, 0)
    environment(formula) <- environment()
    transforms <- quote(list(s = raised(x) - mean(frame$z)))
    do.call(fitter, list(formula, frame, transforms = transforms, transformFunc = function(chunk) chunk))
  }
  cases <- list(list(rxLinMod, y ~ s + log(z)), list(rxLogit, won ~ s), list(rxNaiveBayes, g ~ s))
  fresh <- trial_data(10, seed = 2)
  for (case in cases) {
    fit <- fit_within(case[[1]], case[[2]])
    bytes <- rxSerializeModel(fit)
    expect_lt(length(bytes), 20000)
    expect_equal(rxPredict(rxUnserializeModel(bytes), fresh), rxPredict(fit, fresh))
  }
  expect_equal(predict(fit_within(rxLinMod, y ~ s), fresh), predict(lm(y ~ I(x^2), trial_data(20000)), fresh))
  expect_equal(rxUnserializeModel(rxSerializeModel(fit, as.raw(1:3), TRUE))$metadata, as.raw(1:3))
  expect_error(rxUnserializeModel(as.raw(1:9)), class = "rxscale_error_format")
})

test_that("a row scores alone as it does among the training rows, whatever figures the transforms use", {
  frame <- transform(mtcars, g = factor(cyl))
  exprs <- expression(
    scale(wt, scale = FALSE), scale(wt, TRUE, TRUE), scale(wt)[, 1], wt / mad(wt), wt - weighted.mean(wt, hp),
    (wt - mean(wt[g == "4"]))^2, c(1, 5, 2)[g], unclass(g)^2, ifelse(wt > 3, g, 0)
  )
  for (expr in exprs) {
    fit <- eval(bquote(rxLinMod(mpg ~ t, frame, transforms = list(t = .(expr)))))
    expected <- fitted(lm(frame$mpg ~ c(eval(expr, frame))))[[15]]
    expect_equal(expect_silent(rxPredict(fit, droplevels(frame[15, ])))$mpg_Pred, expected, label = deparse1(expr))
  }
  expect_error(rxPredict(rxLinMod(mpg ~ rank(wt), frame), frame[15, ]), "depends on the other rows")
})

test_that("scoring replaces no raw column by its transform, and no table by its predictions", {
  fit <- rxLinMod(mpg ~ wt, mtcars, transforms = list(wt = log(wt)))
  expect_equal(rxPredict(fit, mtcars, mtcars, writeModelVars = TRUE)$wt, mtcars$wt)
  copy <- rxPredict(fit, mtcars, local_store(mtcars), writeModelVars = TRUE, overwrite = TRUE)
  expect_equal(rxDataStep(copy)$wt, mtcars$wt)
  skip_if_not_installed("RSQLite")
  table <- RxOdbcData("cars", connectionString = withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite())))
  rxDataStep(mtcars, table)
  expect_error(rxPredict(fit, table, table, overwrite = TRUE), "replace the table")
  expect_equal(names(table), names(mtcars))
})

test_that("times can't be scored by a model of dates", {
  fit <- rxLinMod(y ~ day, data.frame(y = 1:9, day = as.Date("2020-01-01") + 1:9))
  expect_error(rxPredict(fit, data.frame(day = as.POSIXct("2020-01-05"))), "`day` is POSIXct")
})
