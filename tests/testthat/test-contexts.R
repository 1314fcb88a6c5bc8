in_context_of <- function(context, code) {
  previous <- rxSetComputeContext(context)
  on.exit(rxSetComputeContext(previous))
  code
}

test_that("a context is set by name or as an object, and its folders take the place of the options'", {
  expect_s4_class(rxGetComputeContext(), "RxLocalSeq")
  expect_s4_class(in_context_of("localpar", rxGetComputeContext()), "RxLocalParallel")
  expect_s4_class(in_context_of("RxForeachDoPar", rxGetOption("computeContext")), "RxForeachDoPar")
  folder <- dirname(local_path())
  context <- RxLocalParallel(RxLocalSeq(dataPath = folder), outDataPath = c(file.path(folder, "absent"), folder))
  in_context_of(context, rxImport(women, "women.xdf"))
  expect_equal(in_context_of(context, rxDataStep("women")), women)
  expect_equal(list.files(folder), "women.xdf")
  expect_output(show(context), "RxLocalParallel Compute Context\ndataPath")
  expect_error(rxSetComputeContext("cloud"), "must be a compute context")
})

test_that("a database context runs locally and keeps no password", {
  context <- RxInSqlServer(connectionString = "Server=.;Pwd=hunter2", password = "hunter2", packagesToLoad = "tools")
  expect_length(grepRaw("hunter2", serialize(context, NULL)), 0)
  expect_equal(in_context_of(context, rxSummary(~height, women))$sDataFrame$Mean, 65)
  withr::defer(detach("package:tools"))
  expect_true(in_context_of(context, rxExec(function() "tools" %in% .packages()))[[1]])
  expect_s4_class(RxInTeradata(context), "RxInTeradata")
})

test_that("tasks get their own arguments and the same random numbers in every context", {
  draws <- NULL
  for (context in c("local", "localpar", if (requireNamespace("foreach", quietly = TRUE)) "dopar")) {
    if (context == "dopar") foreach::registerDoSEQ()
    run <- function(...) in_context_of(context, rxExec(...))
    expect_equal(run(`^`, rxElemArg(1:3), 2, taskChunkSize = 2), list(rxElem1 = 1, rxElem2 = 4, rxElem3 = 9))
    expect_equal(run("rep", elemArgs = list(a = list(1, 2), b = list(times = 1, x = 5))), list(a = c(1, 1), b = 5))
    expect_equal(unname(run(identity, quote(x), quote = TRUE, timesToRun = 1)), list(quote(x)))
    kept <- run(rxDataStep, local_store(women), rowSelection = rxElemArg(list(expression(height > 70), NULL)))
    expect_equal(unname(sapply(kept, nrow)), c(2, 15))
    draws <- cbind(draws, unlist(run(runif, 1, timesToRun = 4, RNGseed = 5)))
  }
  expect_true(all(draws == draws[, 1]))
  expect_length(unique(draws[, 1]), 4)
})

test_that("random streams follow set.seed(), and leave the user's generator as it was", {
  draw <- function() withr::with_seed(1, in_context_of("localpar", rxExec(runif, 1, timesToRun = 3)))
  expect_identical(draw(), draw())
  after <- withr::with_seed(2, list(rxExec(runif, 1, RNGseed = 9), runif(1))[[2]])
  expect_identical(after, withr::with_seed(2, runif(1)))
})

test_that("a task that fails, or whose process dies, costs only its own result", {
  risky <- function(x) if (x == 2) stop("too even") else x
  expect_warning(found <- rxExec(risky, rxElemArg(1:3)), "Task 2 failed: too even")
  expect_equal(unname(found[-2]), list(1, 3))
  expect_s3_class(found[[2]], "error")
  expect_error(rxExec(risky, rxElemArg(1:3), continueOnFailure = FALSE), class = "rxscale_error_task")
  expect_error(rxExec(risky, rxElemArg(1:3), timesToRun = 2), "2 and 3 tasks")
  session <- Sys.getpid()
  dying <- function(x) if (x == 2 && Sys.getpid() != session) tools::pskill(Sys.getpid(), tools::SIGKILL) else x
  skip_if(parallel::detectCores() < 2)
  expect_warning(found <- in_context_of("localpar", rxExec(dying, rxElemArg(1:3))), "Task 2 failed: its process ended")
  expect_equal(found[[3]], 3)
})

test_that("execObjects reach a function that was written elsewhere", {
  lookup <- local(function() rate * 2, new.env(parent = baseenv()))
  rate <- 21
  expect_equal(rxExec(lookup, execObjects = "rate")[[1]], 42)
  expect_error(rxExec(lookup, execObjects = "absent"), "`absent`")
})

test_that("each group gets its own rows", {
  frame <- measurements()
  total <- function(keys, data, scale) scale * sum(rxDataStep(data)$y)
  for (context in c("local", "localpar")) {
    found <- rxExecBy(local_store(frame, 7), c("g", "h"), total, list(scale = 2), computeContext = context)
    rows_of <- function(keys) frame$g %in% keys$g & frame$h == keys$h
    expect_equal(sapply(found, `[[`, "result"), sapply(found, function(group) 2 * sum(frame$y[rows_of(group$keys)])))
    expect_equal(sum(sapply(found, `[[`, "result")), 2 * sum(frame$y))
  }
  picky <- function(keys, data, params) if (keys$w == params$bad) stop("not this one") else nrow(data)
  small <- function(groups) subset(groups, w < 3)
  expect_warning(found <- rxExecBy(frame, "w", picky, list(bad = 1), small), "not this one")
  expect_equal(found, list(
    list(keys = list(w = 1L), result = NULL, status = "Error"),
    list(keys = list(w = 2L), result = sum(frame$w == 2), status = "OK")
  ))
})

test_that("the alias packages export our functions, and never replace real ones", {
  lib <- dirname(local_path())
  rxInstallAliases(lib)
  code <- sprintf(".libPaths(%s); library(RevoScaleR); cat(RevoScaleR::rxGetInfo(women)$numRows, exists('rxCube'))",
                  deparse1(c(lib, .libPaths())))
  expect_equal(system2(file.path(R.home("bin"), "Rscript"), c("-e", shQuote(code)), stdout = TRUE), "15 TRUE")
  write.dcf(list(Package = "RevoScaleR"), file.path(lib, "RevoScaleR", "DESCRIPTION"))
  expect_error(rxInstallAliases(lib), "the real RevoScaleR")
})

test_that("a Spark context turns its settings into Spark's properties", {
  properties <- rxscale:::spark_properties
  context <- RxSpark(
    numExecutors = 5, executorMem = "8g", nameNode = "head", port = 8020,
    extraSparkConfig = "--conf spark.yarn.queue=a=b --conf 'spark.app.tags=x y'"
  )
  expect_mapequal(properties(context), list(
    spark.executor.instances = "5", spark.executor.cores = "2", spark.cores.max = "10", spark.executor.memory = "8g",
    spark.executor.memoryOverhead = "4g", spark.driver.memory = "4g", spark.hadoop.fs.defaultFS = "hdfs://head:8020",
    spark.yarn.queue = "a=b", spark.app.tags = "x y"
  ))
  expect_equal(properties(RxSpark(master = "local")), list(spark.driver.memory = "4g"))
  switched <- RxHadoopMR(hadoopSwitches = "-Da=1 -D b=2")
  expect_equal(properties(switched), list(spark.hadoop.a = "1", spark.hadoop.b = "2"))
  expect_error(RxSpark(extraSparkConfig = "--jars a.jar"), "must look like")
  expect_equal(RxSpark(context, wait = FALSE)@nameNode, "head")
  expect_output(show(RxComputeContext("hadoopmr")), "master: yarn")
})

test_that("a Spark context starts nothing until executors are needed", {
  local_rx_options(computeContext = RxSpark(sshHostname = "edge.invalid"))
  expect_message(cube <- rxCube(~Species, iris), "on the driver")
  expect_equal(cube$Counts, c(50, 50, 50))
  skip_if_not_installed("sparklyr")
  expect_error(rxExec(sqrt, 4), "Run R on edge.invalid")
  local_rx_options(computeContext = "local")
  expect_error(rxImport(RxHiveData(table = "a")), "needs a Spark context")
})

test_that("contexts tell their nodes, and whether they match", {
  expect_equal(rxGetAvailableNodes("local"), Sys.info()[["nodename"]])
  expect_equal(rxGetNodeInfo()[[1]]$nodeState, "online")
  expect_equal(c(rxIsDistributedContext(), rxIsDistributedContext(RxSpark())), c(FALSE, TRUE))
  expect_false(rxIsDistributedContext(RxSpark(), iris))
  expect_true(rxCompareContexts(RxSpark(), RxSpark(wait = FALSE)))
  expect_false(rxCompareContexts(RxSpark(), RxSpark(wait = FALSE), exactMatch = TRUE))
  expect_false(rxCompareContexts(RxSpark(), RxSpark(master = "local")))
})

test_that("a file system of Hadoop's gives paths their URL", {
  system <- RxHdfsFileSystem(hostName = "head", port = 8020)
  expect_output(print(system), "fileSystemType: hdfs\nhostName: head\nport: 8020")
  url <- function(path, system) rxscale:::located(RxTextData(path, fileSystem = system))@file
  expect_equal(url("/data/a b/", system), "hdfs://head:8020/data/a b")
  expect_equal(url("/a", RxHdfsFileSystem(system, useWebHdfs = TRUE)), "webhdfs://head:8020/a")
  withr::local_envvar(HADOOP_USER_NAME = "analyst")
  expect_equal(url("a.csv", RxHdfsFileSystem(hostName = "s3a://bucket")), "s3a://bucket/user/analyst/a.csv")
  expect_equal(url("file:///a.csv", system), "/a.csv")
})
