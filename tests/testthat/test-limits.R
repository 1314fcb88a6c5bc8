# Input past each limit in docs/limits.md is refused, under a cap on memory and on time.

# The message of the error with which `code` ends, in a process that has 2 GB and 30 seconds of CPU.
refusal <- function(code, ...) {
  skip_if_not(Sys.info()[["sysname"]] == "Linux", "only Linux enforces the cap on memory")
  capped <- call("{", quote(rxOptions(numCoresToUse = 2)), substitute(code))
  caps <- c("ulimit -v 2097152", "ulimit -t 30", "export OPENBLAS_NUM_THREADS=1")
  outcome <- child_outcome(start_child(capped, list(...), shell = caps))
  if (inherits(outcome$result, "rxscale_error")) conditionMessage(outcome$result) else paste("No error.", outcome$log)
}

# A small gzip file whose text is `start` and then `times` a `piece`.
local_repeats <- function(start, piece, times, env = parent.frame()) {
  member <- function(text) {
    connection <- gzfile(path <- local_path(), "wb")
    writeBin(charToRaw(text), connection)
    close(connection)
    file_bytes(path)
  }
  local_bytes(c(member(start), rep(member(piece), times)), "data.csv.gz", env)
}

test_that("a field of 4 GB is refused, with or without a quote", {
  for (start in c("a,b\n1,", "a,b\n1,\"\n")) {
    path <- local_repeats(start, strrep("x", 2^20), 4096)
    expect_match(refusal(rxImport(path), path = path), "Line 2 .* more than 256 MB")
  }
})

test_that("too many columns are refused, in the header or in a later row", {
  commas <- function(start, millions, env = parent.frame()) local_repeats(start, strrep(",x", 2e5), 5 * millions, env)
  expect_match(refusal(rxImport(path), path = commas("a", 0.2)), "200001 columns, and the limit is 100000")
  expect_match(refusal(rxImport(path), path = commas("a", 100)), "Line 1 .* a million fields")
  expect_match(refusal(rxImport(path), path = commas("a,b\n1,2\n3", 100)), "Line 3 .* a million fields")
})

test_that("short rows can't make a small file take much memory", {
  row <- paste0(paste0("x", 1:5000, collapse = ","), "\n")
  path <- local_repeats(strrep(row, 300), strrep("1\n", 1e5), 100)
  expect_match(refusal(rxImport(path, tempfile(), firstRowIsColNames = TRUE), path = path), "lack too many fields")
  ragged <- local_csv(c(trimws(row), rep("1,2", 8000)))
  read <- function() rxSummary(~., RxTextData(ragged, firstRowIsColNames = TRUE, varsToKeep = "x2"))
  expect_warning(expect_equal(read()$sDataFrame$ValidObs, 8000), "too few fields")
})

test_that("a factor of identifiers is refused once it has too many levels", {
  text <- rxDataStep(NULL, RxTextData(local_path("ids.csv")), numRows = 1.1e7)
  stored <- local_path()
  problem <- refusal(rxImport(text, stored, colClasses = c(.rxRowNums = "factor")), text = text, stored = stored)
  expect_match(problem, "more than 10 million levels")
  expect_false(file.exists(stored))
})

test_that("a long chain of one operator has no limit, and other nesting is refused", {
  frame <- data.frame(x = c(1, 2, 4), y = c(1, 3, 2))
  chain <- str2lang(paste0("(", paste(rep("x", 6000), collapse = " + "), ") / 6000"))
  written <- as.expression(call("list", z = chain))
  expect_identical(rxDataStep(local_store(frame, 2), transforms = written)$z, frame$x)
  expect_identical(rxDataStep(frame, rowSelection = as.expression(call(">", chain, 1)))$x, c(2, 4))
  fit <- rxLinMod(y ~ z, frame, transforms = written)
  expect_equal(rxPredict(fit, frame[1, ])$y_Pred, fitted(lm(y ~ x, frame))[[1]])
  nested <- paste("list(z = x", strrep("+ x - x", 10000), ")")
  expect_match(refusal(rxDataStep(frame, transforms = nested), frame = frame, nested = nested), "200 deep")
})

test_that("too many cells, coefficients and interactions are refused", {
  frame <- data.frame(a = c(1, 1e4), b = c(1, 1e4), c = c(1, 1e9), y = 1:2)
  expect_match(refusal(rxCube(~ F(a):F(b):F(c), frame), frame = frame), "useSparseCube")
  expect_match(refusal(rxLinMod(y ~ F(a):F(b), frame), frame = frame), "5,000,000")
  many <- data.frame(a = 1:10100, b = 10100:1, y = 1)
  expect_match(refusal(rxLinMod(y ~ F(a) + F(b), many), many = many), "limit is 10000")
  expect_match(refusal(rxLinMod(y ~ F(a, 0, 1e5) + F(b, 0, 1e5), frame), frame = frame), "more than 2 GB")
  expect_match(refusal(rxCov(~ F(a, 0, 2e4), frame), frame = frame), "limit is 15,000")
  crossed <- paste("y ~", paste0("I(a + ", 1:40, ")", collapse = " * "))
  expect_match(refusal(rxLinMod(crossed, frame), frame = frame, crossed = crossed), "50,000 interactions")
})
