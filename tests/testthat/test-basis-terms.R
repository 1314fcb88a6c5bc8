test_that("poly(), bs() and ns() give the coefficients and predictions of lm(), however the rows come", {
  frame <- measurements()[c("y", "w", "id", "h")]
  fresh <- data.frame(id = c(2.5, NA, 31), w = 1:3, h = c("u", "v", "u"))
  degree <- 3
  formulas <- list(
    y ~ poly(id, degree), y ~ w + poly(log(id), degree = 2, raw = TRUE), y ~ poly(id, 1), y ~ h * poly(id, 2),
    y ~ splines::bs(id, df = 5), y ~ splines::ns(id, knots = c(10, 20)) + w
  )
  forms <- local_forms(frame, 7)
  for (formula in formulas) {
    expected <- lm(formula, frame)
    for (data in forms) {
      model <- rxLinMod(formula, data, dropFirst = TRUE, dropMain = FALSE, coefLabelStyle = "R")
      expect_equal(coef(model)[names(coef(expected))], coef(expected), info = deparse1(formula))
    }
    restored <- unserialize(serialize(model, NULL))
    expect_equal(expect_silent(rxPredict(restored, fresh))$y_Pred, unname(predict(expected, fresh)))
  }
})

test_that("a basis leaves out missing values, and works in other models", {
  frame <- measurements()
  complete <- frame[!is.na(frame$x), ]
  model <- rxGlm(w ~ poly(x, 2), frame, family = poisson)
  expect_equal(coef(model), coef(glm(w ~ poly(x, 2), poisson, complete)), tolerance = 1e-6)
  expect_identical(rxPredict(model, data.frame(x = NA_real_))$w_Pred, NA_real_)
})

test_that("a basis of two columns, or of a column past the budget, is refused", {
  frame <- measurements()
  expect_error(rxLinMod(y ~ poly(id, w), frame), "one column", class = "rxscale_error_argument")
  local_rx_options(wholeColumnBudget = 0)
  expect_error(rxLinMod(y ~ poly(id, 2), local_store(frame, 20)), "wholeColumnBudget", class = "rxscale_error")
})

test_that("a formula still sees its variables after a model has been fitted with it", {
  degree <- 2
  formula <- dist ~ poly(speed, degree)
  rxLinMod(formula, cars)
  expect_identical(environment(formula), environment())
})
