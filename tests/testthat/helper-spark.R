# One Spark application with two executor processes serves all tests. They are skipped unless SPARK_HOME is set.

spark_state <- new.env()

# The engine can't open `viewfs://` paths, so whatever is below this one is staged through Hadoop.
remote_root <- "viewfs://tests/data"

skip_without_spark <- function() {
  testthat::skip_if_not_installed("sparklyr")
  testthat::skip_if(!nzchar(Sys.getenv("SPARK_HOME")), "SPARK_HOME is not set")
}

spark_context <- function() {
  skip_without_spark()
  if (is.null(spark_state$context)) {
    spark_state$folder <- withr::local_tempdir(.local_envir = testthat::teardown_env())
    dir.create(file.path(spark_state$folder, "remote"))
    settings <- c(
      paste0("spark.hadoop.fs.viewfs.mounttable.tests.link./data=file://", spark_state$folder, "/remote"),
      paste0("spark.sql.warehouse.dir=", spark_state$folder, "/warehouse")
    )
    spark_state$context <- RxSpark(
      master = "local-cluster[2,1,1024]", executorCores = 1, executorMem = "1g", driverMem = "1g",
      extraSparkConfig = paste("--conf", settings, collapse = " ")
    )
    # Hive keeps its catalogue in the folder in which Spark starts.
    withr::with_dir(spark_state$folder, rxGetSparklyrConnection(spark_state$context))
    withr::defer(rxStopEngine(spark_state$context), testthat::teardown_env())
    await_executors()
  }
  spark_state$context
}

spark_cluster <- function() rxscale:::cluster_of(spark_state$context)

await_executors <- function() {
  for (attempt in 1:1200) if (rxscale:::task_slots(spark_cluster()) < 2) Sys.sleep(0.1)
}

local_spark <- function(..., env = parent.frame()) {
  local_rx_options(computeContext = RxSpark(spark_context(), ...), env = env)
}

# The value of `code` on Spark. It must start tasks there, and must not say that it ran on the driver.
on_spark <- function(code, ...) {
  local_spark(...)
  received <- function() sum(spark_cluster()$bytes_received)
  before <- received()
  refuse <- function(said) if (grepl("on the driver", said$message)) stop(said$message)
  value <- withCallingHandlers(code, message = refuse)
  testthat::expect_gt(received(), before)
  value
}

expect_same_on_spark <- function(code, tolerance = 1e-10, ...) {
  run <- as.function(list(substitute(code)), parent.frame())
  testthat::expect_equal(on_spark(run(), ...), run(), tolerance = tolerance, label = deparse1(substitute(code)))
}

# A URL, with the same place on this machine as its attribute `path`.
local_remote <- function(name, env = parent.frame()) {
  spark_context()
  folder <- withr::local_tempdir(tmpdir = file.path(spark_state$folder, "remote"), .local_envir = env)
  list(url = file.path(remote_root, basename(folder), name), path = file.path(folder, name))
}

# Later rows bring new words, so that no share has them all.
shipments <- function(rows = 3000) {
  withr::with_seed(4, {
    frame <- data.frame(
      id = seq_len(rows), x = replace(stats::rnorm(rows, 100, 3), sample(rows, 40), NA), y = stats::runif(rows),
      w = sample(3, rows, TRUE), g = factor(sample(c("b", "a", "c"), rows, TRUE), c("c", "unused", "a", "b")),
      word = paste0("w", 9 - seq_len(rows) %/% (rows / 5) - sample(0:1, rows, TRUE)),
      day = as.Date("2020-01-01") + sample(400, rows, TRUE)
    )
    frame$z <- with(frame, 2 * y + (g == "a") + stats::rnorm(rows))
    frame$late <- frame$z > 1.3
    frame
  })
}

as_set <- function(path) RxXdfData(path, createCompositeSet = TRUE, blocksPerCompositeFile = 2)

local_set <- function(frame = shipments(), env = parent.frame()) {
  rxDataStep(frame, as_set(local_path("set", env)), rowsPerRead = nrow(frame) %/% 8)
}

read_locally <- function(data, ...) {
  local_rx_options(computeContext = "local")
  rxDataStep(data, ...)
}

# Ends the executor whose task calls it, the first time only. That is the task's parent process.
killing_once <- function(env = parent.frame()) {
  testthat::skip_if_not(dir.exists("/proc"))
  mark <- local_path("killed", env)
  withr::defer(await_executors(), env)
  list(mark = mark, kill = function() {
    if (dir.create(mark, showWarnings = FALSE)) {
      parent <- scan("/proc/self/stat", "", quiet = TRUE)[4]
      stopifnot(any(grepl("ExecutorBackend", readBin(file.path("/proc", parent, "cmdline"), "character", 200))))
      tools::pskill(c(as.integer(parent), Sys.getpid()), tools::SIGKILL)
    }
  })
}
