# The data sets. Each has an `id`, the numbers `x`, `z` and `y`, the outcome `won`, a `group` to tabulate by and a
# `key` to sort and merge by, beside the columns that make it awkward. Files get it in `appends` equal parts.

new_shape <- function(frame, predictors = c("x", "z"), appends = 1) {
  list(frame = frame, predictors = predictors, appends = appends)
}

common_columns <- function(rows) {
  x <- round(rlnorm(rows), 2)
  z <- rnorm(rows)
  data.frame(
    id = seq_len(rows) + 0L, x = x, z = z, y = round(0.3 * x - z + rnorm(rows), 3),
    won = as.integer(runif(rows) < plogis(z - 0.2 * x)), group = factor(sample(state.name, rows, TRUE)),
    key = sample(ceiling(rows / 10), rows, TRUE)
  )
}

made_up_words <- function(count) {
  vapply(sample(2:11, count, TRUE), function(size) paste(sample(letters, size, TRUE), collapse = ""), "")
}

# Paragraphs of about 1,500 bytes, with commas, quotes, accents and line breaks.
paragraphs <- function(count) {
  words <- c(made_up_words(20000), "well,", "\"so\"", "caf\u00e9", "end.\nThen")
  odds <- c(1 / seq_len(20000), 0.5, 0.05, 0.05, 0.05)
  sizes <- ceiling(rlnorm(count, 5, 0.8))
  drawn <- split(sample(words, sum(sizes), TRUE, odds), rep(seq_len(count), sizes))
  vapply(drawn, paste, "", collapse = " ", USE.NAMES = FALSE)
}

# Each takes the factor by which its size is scaled.
shapes <- list(
  tiny = function(scale) new_shape(cbind(common_columns(100), name = made_up_words(100))),
  wide = function(scale) {
    frame <- common_columns(1000)
    kinds <- list(
      function() round(rnorm(1000), 3), function() sample(5L, 1000, TRUE), function() round(rexp(1000) * 100, 2),
      function() rbinom(1000, 1, 0.2), function() sample(c("yes", "no", "unsure"), 1000, TRUE)
    )
    answers <- lapply(rep_len(kinds, 5000 * scale - ncol(frame)), function(draw) draw())
    names(answers) <- paste0("q", seq_along(answers))
    new_shape(list2DF(c(frame, answers)), c("x", "z", head(names(Filter(is.double, answers)), 48)))
  },
  prose = function(scale) new_shape(cbind(common_columns(20000 * scale), text = paragraphs(20000 * scale))),
  strings = function(scale) {
    frame <- common_columns(1e6 * scale)
    frame$key <- sprintf("u%07x-%05x", sample(2^28, nrow(frame)), sample(2^19, nrow(frame), TRUE))
    new_shape(frame)
  },
  missing = function(scale) {
    rows <- 2e5 * scale
    frame <- common_columns(rows)
    frame[runif(rows) < 0.8, c("x", "z", "y", "won")] <- NA
    frame[c("x", "group")] <- lapply(frame[c("x", "group")], with_gaps, 0.5)
    for (i in 1:8) {
      frame[[paste0("dose", i)]] <- with_gaps(round(rlnorm(rows, 2), 1), 0.95)
      frame[[paste0("visits", i)]] <- with_gaps(rpois(rows, 3), 0.99)
      frame[[paste0("remark", i)]] <- with_gaps(sample(made_up_words(500), rows, TRUE), 0.97)
    }
    new_shape(frame)
  },
  appended = function(scale) {
    rows <- 100 * 2000 * scale
    new_shape(cbind(common_columns(rows), page = sample(made_up_words(3000), rows, TRUE)), appends = 2000 * scale)
  }
)
