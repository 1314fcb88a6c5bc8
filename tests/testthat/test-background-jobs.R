local_no_waiting <- function(..., env = parent.frame()) {
  skip_on_os("windows")
  local_rx_options(computeContext = RxInSqlServer(wait = FALSE, ...), env = env)
  withr::defer(rm("rxgLastPendingJob", envir = globalenv()), env)
}

test_that("a call that does not wait gives its result later, once", {
  local_no_waiting()
  least <- 3
  job <- rxLinMod(mpg ~ wt, mtcars, rowSelection = gear > least)
  expect_identical(rxGetJobInfo(job), globalenv()$rxgLastPendingJob)
  expect_equal(rxWaitForJob(job), "finished")
  model <- rxGetJobResults(job)
  expect_equal(coef(model), coef(lm(mpg ~ wt, mtcars, subset = gear > 3)))
  expect_identical(model$call[[1]], quote(rxLinMod))
  expect_equal(rxGetJobStatus(job), "missing")
  expect_error(rxGetJobResults(job), "gone")
  expect_length(predict(model, mtcars), 32)
  rxWaitForJob(job <- rxPredict(model, mtcars))
  expect_equal(rxGetJobResults(job)$mpg_Pred, unname(coef(model)[1] + coef(model)[2] * mtcars$wt))
})

test_that("a job keeps its output and its error", {
  local_no_waiting(autoCleanup = FALSE)
  rxWaitForJob(talking <- rxExec(function() cat("hello\n")))
  expect_output(rxGetJobOutput(talking), "hello")
  expect_output(rxGetJobResults(talking, consoleOutput = TRUE), "hello")
  expect_equal(rxWaitForJob(failing <- rxSummary(~absent, mtcars)), "failed")
  expect_error(rxGetJobResults(failing), "absent", class = "rxscale_error_column")

  expect_output(jobs <- rxGetJobs(rxGetComputeContext()), "failed")
  expect_length(jobs, 2)
  expect_length(rxGetJobs(rxGetComputeContext(), states = "failed", verbose = FALSE), 1)
  expect_warning(rxCleanupJobs(jobs, verbose = FALSE), "force = TRUE")
  expect_message(rxCleanupJobs(talking, force = TRUE), "Removed")
  expect_length(rxGetJobs(rxGetComputeContext(), verbose = FALSE), 0)
})

test_that("a job that is canceled leaves no output", {
  local_no_waiting()
  target <- local_path()
  started <- local_path("started")
  slow <- function(chunk) if (.rxChunkNum < 2) chunk else if (file.create(started)) Sys.sleep(60)
  job <- rxDataStep(mtcars, target, transformFunc = slow, rowsPerRead = 8)
  for (attempt in 1:600) if (!file.exists(started)) Sys.sleep(0.05)
  expect_equal(rxGetJobStatus(job), "running")
  expect_error(rxGetJobResults(job), "still running")
  expect_true(rxCancelJob(job))
  expect_equal(rxGetJobStatus(job), "canceled")
  expect_length(list.files(dirname(target), all.files = TRUE, no.. = TRUE), 0)
  rxCleanupJobs(job, verbose = FALSE)
})
