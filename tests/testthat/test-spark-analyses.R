without_call <- function(result) unclass(result)[!names(result) %in% c("call", "params", "formula")]

test_that("summaries and tables are those of one machine", {
  set <- local_set()
  expect_same_on_spark(without_call(rxSummary(~ x + day + g + y:word, set, fweights = "w", rowSelection = y > 0.1)))
  expect_same_on_spark(rxCube(x ~ word:F(w), set, returnDataFrame = TRUE))
  expect_same_on_spark(rxCrossTabs(z ~ g:late, set, pweights = "y")[c("counts", "sums")])
  expect_same_on_spark(rxCor(~ x + y + z, set))
  expect_same_on_spark(rxHistogram(~ x | g, set, print = FALSE)$panel.args)
  expect_same_on_spark(rxRoc("late", "y", set, numBreaks = 10))
  expect_same_on_spark(rxLorenz("y", data = set, numBreaks = 5))
  expect_equal(on_spark(rxSummary(~x, set, rowSelection = y > 2))$nobs.valid, 0)
})

test_that("quantiles are exact when executors send only counts", {
  values <- withr::with_seed(1, c(stats::rlnorm(40000, 0, 0.01), rep(2, 9000), NA, -Inf))
  set <- local_set(data.frame(values, w = rep_len(1:3, length(values))))
  probs <- c(0, 0.01, 0.5, 0.9, 1)
  expect_identical(on_spark(rxQuantile("values", set, probs = probs)), quantile(values, probs, na.rm = TRUE))
  expect_same_on_spark(rxQuantile("values", set, fweights = "w"))
})

test_that("the driver gets states, whose size does not grow with the rows", {
  received <- function(rows) {
    set <- local_set(shipments(rows))
    before <- sum(spark_cluster()$bytes_received)
    on_spark(rxSummary(~ x:g, set))
    spark_cluster()$bytes_received - before
  }
  spark_context()
  expect_lt(received(100000), 1.2 * received(1000))
})

test_that("transforms see the caller's variables, their objects and whole columns", {
  set <- local_set()
  shift <- 3
  bend <- function(v) vapply(v, function(one) if (one > 0.5) one + shift else one, 0)
  expect_same_on_spark(
    rxSummary(~ a + b, set, transforms = list(a = y - mean(y), b = x * k), transformObjects = list(k = 2))$sDataFrame
  )
  bent <- function(chunk) list(a = bend(chunk$y), row = .rxStartRow + seq_along(chunk$y), unit = unit)
  expect_same_on_spark(
    rxSummary(~ a + row + unit, set, transformFunc = bent, transformObjects = list(unit = 7))$sDataFrame
  )
})

test_that("code on executors finds the packages, options, methods and variables of the driver", {
  set <- local_set()
  withr::local_package("tools")
  withr::local_options(scipen = 100)
  list2env(list(toString.money = function(x, ...) paste0("$", unclass(x))), globalenv())
  environment(.GlobalEnv$toString.money) <- globalenv()
  withr::defer(rm("toString.money", envir = globalenv()))
  price <- function(amount) toString(structure(amount, class = "money"))
  label <- function(chunk) list(text = paste(toTitleCase(chunk$word), chunk$w * 1e5, vapply(chunk$w, "price", "")))
  expect_same_on_spark(rxDataStep(set, transformFunc = label, transformVars = c("word", "w")))
  heights <- women$height
  expect_same_on_spark(coef(rxExec(stats::lm, weight ~ heights, women, timesToRun = 1)[[1]]))
})

test_that("tasks stop when their call is given up", {
  mark <- local_path("process")
  linger <- function(task) {
    writeLines(format(Sys.getpid()), paste0(mark, "-new"))
    file.rename(paste0(mark, "-new"), mark)
    Sys.sleep(600)
  }
  spark_context()
  rxscale:::with_job(0, function(job) {
    rxscale:::start_tasks(job, spark_cluster(), linger, list(1))
    for (attempt in 1:1200) if (!file.exists(mark)) Sys.sleep(0.1)
  })
  is_alive <- function() tools::pskill(as.integer(readLines(mark)), 0)
  for (attempt in 1:600) if (is_alive()) Sys.sleep(0.1)
  expect_false(is_alive())
})

test_that("executors draw different numbers, which follow the seed", {
  set <- local_set()
  draw <- function() withr::with_seed(3, on_spark(rxDataStep(set, transforms = list(u = runif(.rxNumRows)))))$u
  first <- draw()
  expect_identical(draw(), first)
  expect_false(anyDuplicated(first) > 0)
})

test_that("what needs the rows in one process runs on the driver, and says so", {
  frame <- shipments()
  set <- local_set(frame)
  local_spark()
  expect_message(total <- rxDataStep(set, transforms = list(sum = cumsum(y)))$sum, "driver, as the transform `sum")
  expect_equal(total, cumsum(frame$y))
  count <- function(chunk) .rxModify("rows", length(chunk$y)) && FALSE
  expect_message(
    found <- rxDataStep(set, transformFunc = count, transformObjects = list(rows = 0), returnTransformObjects = TRUE),
    "from chunk to chunk"
  )
  expect_equal(found$rows, nrow(frame))
  seen <- new.env()
  note <- function(ids) assign("last", ids, seen)
  remember <- function(chunk) replace(chunk, "id", list(note(chunk$id)))
  expect_message(rxDataStep(set, transformFunc = remember), "driver")
  expect_equal(max(seen$last), nrow(frame))
  expect_message(rxSummary(~x, frame), "driver, as the data frame")
  expect_message(sorted <- rxSort(set, sortByVars = "y"), "driver")
  expect_equal(sorted$y, sort(frame$y))
})

test_that("a file that executors can't reach is read by the driver", {
  set <- local_set()
  expected <- rxSummary(~ x:g, set)$categorical
  real <- rxscale:::shares_of
  local_stand_in("shares_of", function(...) lapply(real(...), function(share) replace(share, "names", "elsewhere")))
  local_spark()
  expect_message(found <- rxSummary(~ x:g, set), "can't reach its files")
  expect_equal(found$categorical, expected)
})

test_that("an error or a warning in a closure reaches the driver with its message", {
  set <- local_set()
  local_spark()
  fails <- function(chunk) if (any(chunk$id == 2900)) stop("no such customer") else chunk
  target <- local_path("out")
  expect_error(
    rxDataStep(set, as_set(target), transformFunc = fails), "rows 2,626 to 3,000.*no such customer",
    class = "rxscale_error_transform"
  )
  expect_false(file.exists(target))
  expect_warning(rxSummary(~n, set, transforms = list(n = as.numeric(sub("w9", "9", word)))), "NAs introduced")
})

test_that("regressions are those of one machine", {
  set <- local_set()
  fitted <- function(model) model[c("coefficients", "coef.std.error", "nValidObs", "nMissingObs")]
  expect_same_on_spark(fitted(rxLinMod(z ~ x + y + g + word, set, fweights = "w")), 1e-8)
  expect_same_on_spark(fitted(rxLogit(late ~ y + g, set, rowSelection = id > 5)), 1e-8)
  own <- stats::poisson()
  own$family <- "own"
  expect_same_on_spark(rxGlm(w ~ y, set, family = own, maxIterations = 8)[c("coefficients", "deviance")], 1e-8)
  expect_same_on_spark(coef(rxLinMod(z ~ x + y + w, set, variableSelection = rxStepControl())), 1e-8)
})

test_that("k-means and naive Bayes are those of one machine", {
  set <- local_set()
  clusters <- function(...) suppressWarnings(rxKmeans(~ x + z, set, maxIterations = 2, ...))[c("centers", "size")]
  expect_same_on_spark(clusters(numClusters = 3, seed = 2, numStartRows = 100))
  expect_same_on_spark(clusters(numClusters = 3, numStarts = 0))
  expect_same_on_spark(rxNaiveBayes(g ~ x + word, set)[c("apriori", "tables")])
})

test_that("trees, forests and boosted trees are those of one machine", {
  set <- local_set()
  expect_same_on_spark(rxDTree(z ~ x + y + g, set, maxSurrogate = 2, xVal = 3)[c("frame", "splits", "cptable")], 1e-8)
  forest <- function() rxDForest(g ~ x + z + word, set, nTree = 3, seed = 1, fweights = "w", rowSelection = id %% 7 > 0)
  expect_same_on_spark(forest()[c("oob.err", "confusion")], 1e-8)
  boosted <- function() rxBTrees(late ~ x + y + g, set, nTree = 10, seed = 1, rowSelection = id > 2000)
  expect_equal(rxPredict(on_spark(boosted()), shipments(50)), rxPredict(boosted(), shipments(50)))
  expect_error(on_spark(rxDTree(g ~ x, set, rowSelection = g == "a")), "only the class")
})

test_that("the bins of a tree come from the same sample of many rows", {
  set <- local_set(withr::with_seed(1, data.frame(x = stats::rnorm(6e5), y = stats::runif(6e5))))
  expect_same_on_spark(rxDTree(y ~ x, set, maxDepth = 3, xVal = 0, cp = 0)$splits, 1e-8)
})

test_that("rxExec() and rxExecBy() run on executors", {
  set <- local_set()
  offset <- 10
  found <- on_spark(rxExec(function(k) c(k + offset, Sys.getpid()), rxElemArg(1:3)))
  expect_equal(vapply(found, `[`, 0, 1, USE.NAMES = FALSE), 11:13)
  expect_false(Sys.getpid() %in% unlist(found))
  expect_same_on_spark(rxExec(stats::runif, 2, timesToRun = 3, RNGseed = 4))
  expect_output(on_spark(rxExec(print, "from afar", timesToRun = 1, consoleOutput = TRUE)), "from afar")
  expect_warning(on_spark(rxExec(function() stop("no luck"), timesToRun = 1)), "no luck")
  by_group <- function(keys, data) rxDataStep(data)$id
  expect_same_on_spark(rxExecBy(set, c("word", "late"), by_group))
})

test_that("a chunking algorithm merges the executors' objects", {
  set <- local_set()
  fields <- list(sum = "numeric", rows = "numeric")
  averaging <- setPemaClass("Averaging", fields, where = new.env(), methods = list(
    initialize = function(...) callSuper(..., sum = 0, rows = 0, reportProgress = 0),
    add = function(more, count) setFieldList(list(sum = sum + more, rows = rows + count)),
    processData = function(dataList) add(base::sum(dataList$y), length(dataList$y)),
    updateResults = function(pemaObj) add(pemaObj$sum, pemaObj$rows),
    processResults = function() sum / rows
  ))
  expect_equal(on_spark(pemaCompute(averaging(), set)), mean(shipments()$y))
})

test_that("a killed executor changes no summary, and no tree", {
  set <- local_set()
  spark_context()
  killer <- killing_once()
  kill <- killer$kill
  late_death <- function(chunk) c(chunk, if (any(chunk$id == 3000)) kill() * 0[0])
  found <- on_spark(rxSummary(~ id + y, set, transformFunc = late_death))
  expect_equal(found$sDataFrame, rxSummary(~ id + y, set)$sDataFrame)
  expect_true(dir.exists(killer$mark))

  await_executors()
  killer <- killing_once()
  kill <- killer$kill
  real <- rxscale:::gang_member
  local_stand_in("gang_member", function(...) {
    member <- real(...)
    function(plan, share) {
      if (share$rank == 2) trace("announced", exit = as.call(list(kill)), print = FALSE, where = asNamespace("rxscale"))
      member(plan, share)
    }
  })
  expect_same_on_spark(rxDTree(z ~ x + y, set)$frame, 1e-8)
  expect_true(dir.exists(killer$mark))
})

test_that("the nodes are those of the executors", {
  nodes <- rxGetNodeInfo(spark_context())
  expect_equal(unname(nodes), list(list(nodeName = Sys.info()[["nodename"]], numCores = 2L, nodeState = "online")))
})

test_that("a connection of sparklyr's can be used, and stays open", {
  connection <- rxGetSparklyrConnection(spark_context())
  local_rx_options(computeContext = "local")
  rxSparkConnect(connection = connection)
  expect_equal(rxExec(sqrt, 4, timesToRun = 1)[[1]], 2)
  rxSparkDisconnect()
  expect_s4_class(rxGetComputeContext(), "RxLocalSeq")
  expect_true(sparklyr::connection_is_open(connection))
})
