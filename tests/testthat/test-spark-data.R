# A folder of text whose last file has wider types and other words than the first.
write_text_folder <- function(folder, frame = shipments()) {
  frame <- cbind(frame, code = ifelse(frame$id < 2990, frame$w, "none"), sparse = ifelse(frame$id > 2000, frame$y, NA))
  dir.create(folder)
  parts <- split(frame, (frame$id - 1) %/% 750)
  for (i in seq_along(parts)) {
    utils::write.csv(parts[[i]], file.path(folder, sprintf("part %d.csv", i)), row.names = FALSE, quote = FALSE)
  }
  folder
}

files_in <- function(folder) list.files(folder, recursive = TRUE, all.files = TRUE)

test_that("executors import a folder of text with the types and levels that one machine finds", {
  text <- RxTextData(write_text_folder(local_path("text")), stringsAsFactors = TRUE)
  expected <- rxImport(text)
  set <- on_spark(rxImport(text, local_path("set"), createCompositeSet = TRUE))
  expect_identical(rxDataStep(set), expected)
  expect_equal(rxSummary(~ word + code + sparse, set)[1:4], rxSummary(~ word + code + sparse, expected)[1:4])
  expect_same_on_spark(rxCube(sparse ~ code:word, text, returnDataFrame = TRUE))
  expect_same_on_spark(rxDataStep(text, varsToKeep = "id", transforms = list(number = as.integer(word))))
  expect_same_on_spark(coef(rxLinMod(z ~ word + y, text)), 1e-8)

  # The parts have their levels in different orders.
  labels <- toupper(levels(expected$word))
  rxSetVarInfoXdf(list(word = list(levels = labels)), set)
  expect_identical(rxDataStep(set)$word, `levels<-`(expected$word, labels))
})

test_that("executors write, extend and change a composite set", {
  frame <- shipments()
  set <- local_set(frame)
  out <- on_spark(rxDataStep(set, as_set(local_path("out")), rowSelection = y > 0.5, varsToDrop = "day"))
  expected <- without_row_names(frame[frame$y > 0.5, names(frame) != "day"])
  expect_identical(rxDataStep(out), expected)
  expect_error(on_spark(rxDataStep(set, out)), "exists already")

  on_spark(rxDataStep(set, out, varsToDrop = "day", startRow = 700, numRows = 1000, append = "rows"))
  expected <- without_row_names(rbind(expected, frame[700:1699, names(expected)]))
  on_spark(rxDataStep(out, out, transforms = list(half = y / 2, w = NULL), overwrite = TRUE))
  expected <- transform(expected, half = y / 2, w = NULL)
  expect_identical(rxDataStep(out), expected)
  expect_equal(rxSummary(~ g + half, out)[1:4], rxSummary(~ g + half, expected)[1:4])
  expect_length(files_in(out@file), rxGetInfo(out)$numCompositeFiles + 1)
})

test_that("a set gains columns although some tasks gave it no rows", {
  out <- on_spark(rxDataStep(local_set(), as_set(local_path("out")), rowSelection = id <= 1000))
  on_spark(rxDataStep(out, out, transforms = list(one = 1), overwrite = TRUE))
  expect_equal(rxDataStep(out)$one, rep(1, 1000))
})

test_that("executors share the blocks of one file, and the driver writes what only it can", {
  store <- local_store(shipments(), 500)
  expect_same_on_spark(rxDataStep(store, rowSelection = id %% 100 == 0, transformFunc = function(chunk) chunk))
  target <- local_path("one.csv")
  expect_message(on_spark(rxDataStep(store, target, rowSelection = late)), "through the driver")
  expect_equal(rxImport(target)$id, which(shipments()$late))
  expect_same_on_spark(rxImport(store, colInfo = list(w = list(type = "factor"))))
})

test_that("executors score rows", {
  frame <- shipments()
  set <- local_set(frame)
  model <- rxLinMod(z ~ root + g, set, transforms = list(root = sqrt(y)))
  on_spark(rxPredict(model, set, computeResiduals = TRUE))
  expect_equal(rxDataStep(set), cbind(frame, rxPredict(model, frame, computeResiduals = TRUE)))
  tree <- rxDTree(g ~ x + z, set, maxDepth = 3)
  scores <- on_spark(rxPredict(tree, set, as_set(local_path("scores")), extraVarsToWrite = "id"))
  expect_equal(rxDataStep(scores), rxPredict(tree, frame, extraVarsToWrite = "id"))
  bayes <- rxNaiveBayes(g ~ y, set)
  expect_same_on_spark(rxPredict(bayes, set))
})

test_that("executors write and read folders of text and of Parquet", {
  frame <- shipments()
  set <- local_set(frame)
  text <- on_spark(rxDataStep(set, RxTextData(local_path("out.csv"), createFileSet = TRUE), varsToKeep = c("id", "x")))
  expect_equal(files_in(text@file), sprintf("out_%d.csv", 1:4))
  expect_identical(rxImport(text), frame[c("id", "x")])
  parquet <- on_spark(rxDataStep(set, local_path("out.parquet")))
  expect_identical(rxImport(parquet), frame)
  expect_same_on_spark(rxCube(x ~ g:word, parquet, returnDataFrame = TRUE))
  on_spark(rxDataStep(set, parquet, numRows = 3, overwrite = TRUE))
  expect_equal(rxImport(parquet)$id, 1:3)
  writeLines("mine", file.path(parquet@file, "notes.txt"))
  expect_error(on_spark(rxDataStep(set, parquet, overwrite = TRUE)), "notes.txt")
})

test_that("ORC files and Hive tables are written and read through Spark", {
  frame <- shipments()
  frame$day[1] <- as.Date("1500-03-01")
  set <- local_set(frame)
  as_text <- transform(frame, g = as.character(g))
  in_order <- function(data) without_row_names(data[order(data$id), ])
  orc <- RxOrcData(local_path("out.orc"))
  expect_error(on_spark(rxDataStep(set, orc)), "`day` has dates before 15 October 1582")
  on_spark(rxDataStep(set, orc, startRow = 2))
  expect_equal(in_order(rxImport(orc)), without_row_names(as_text[-1, ]))

  table <- RxHiveData(table = "shipments")
  on_spark(rxDataStep(set, table, rowSelection = id <= 2000))
  expect_error(on_spark(rxDataStep(set, table)), "exists already")
  on_spark(rxDataStep(set, table, rowSelection = id > 2000, append = "rows"))
  expect_equal(in_order(on_spark(rxImport(table))), as_text)
  levelled <- list(g = list(levels = c("a", "b", "c")))
  query <- RxHiveData("select g, y from shipments where late", colInfo = levelled, cache = TRUE)
  expect_equal(on_spark(rxCube(~g, query))$Counts, as.vector(table(as_text$g[frame$late])))

  view <- on_spark(rxDataStep(set, RxHiveData(table = "few", saveAsTempTable = TRUE), numRows = 5))
  local_spark()
  expect_equal(rxGetInfo(view)$numRows, 5)
  expect_output(held <- rxSparkListData(), "table: few")
  rxSparkRemoveData(held)
  expect_length(rxSparkListData(), 0)
  expect_error(rxImport(view), "Can't read \"few\"", class = "rxscale_error_spark")
})

test_that("executors stage their parts through Hadoop", {
  frame <- shipments()
  text <- local_remote("text")
  write_text_folder(text$path)
  set <- local_remote("set [1]")
  scratch <- local_remote("scratch")
  on_remote <- function(code) on_spark(code, hdfsShareDir = scratch$url)
  on_remote(rxImport(text$url, set$url, varsToKeep = c("id", "y", "z", "code")))
  expected <- rxImport(text$path, varsToKeep = c("id", "y", "z", "code"))
  expect_identical(rxDataStep(set$path), expected)

  model <- on_remote(rxLinMod(z ~ twice, set$url, transformFunc = function(chunk) c(chunk, list(twice = 2 * chunk$y))))
  expect_equal(unname(coef(model)), unname(coef(lm(z ~ I(2 * y), frame))))
  on_remote(rxPredict(model, set$url))
  expect_equal(rxDataStep(set$path), cbind(expected, rxPredict(model, expected)))
  expect_length(list.files(file.path(set$path, "data")), 2)
  parquet <- local_remote("out.parquet")
  on_remote(rxDataStep(set$url, parquet$url, varsToKeep = "id"))
  expect_equal(rxImport(parquet$path)$id, frame$id)
  expect_length(files_in(scratch$path), 0)

  local_spark()
  expect_equal(rxGetInfo(set$url)$numRows, 3000)
  expect_equal(head(RxXdfData(set$url), 2)$id, 1:2)
  expect_error(rxSummary(~y, paste0(set$url, "-absent.csv")), "Can't find")
})

test_that("the driver reads and writes through Hadoop, with or without Spark", {
  set <- local_remote("set")
  file <- local_remote("one.csv")
  local_spark()
  suppressMessages({
    rxDataStep(iris, set$url)
    rxDataStep(iris[1:10, ], set$url, append = "rows")
    rxSort(set$url, file$url, sortByVars = "Sepal.Width")
  })
  expect_equal(rxImport(file$path)$Sepal.Width, sort(iris$Sepal.Width[c(1:150, 1:10)]))
  expect_error(suppressMessages(rxDataStep(iris, file$url)), "exists already")

  # A context that is not running gives only its settings to Hadoop's own process.
  local_spark(driverMem = "2g")
  expect_equal(rxGetInfo(set$url)$numRows, 160)
})

test_that("a killed executor leaves each row in the output once", {
  frame <- shipments()
  set <- local_set(frame)
  spark_context()
  killer <- killing_once()
  kill <- killer$kill
  dies_late <- function(chunk) {
    if (any(chunk$id == 3000)) kill()
    chunk
  }
  out <- on_spark(rxDataStep(set, as_set(local_path("out")), transformFunc = dies_late))
  expect_true(dir.exists(killer$mark))
  expect_identical(rxDataStep(out), frame)
  expect_length(files_in(out@file), rxGetInfo(out)$numCompositeFiles + 1)
})

test_that("the Hadoop functions work on files", {
  local_spark()
  folder <- local_remote("a b")
  local <- local_csv(iris, "iris 100%.csv")
  inside <- function(...) file.path(folder$url, ...)
  rxHadoopMakeDir(inside("deep", "er"))
  rxHadoopCopyFromLocal(local, folder$url)
  rxHadoopCopy(inside("*.csv"), inside("copy.csv"))
  rxHadoopMove(inside("copy.csv"), inside("deep"))
  expect_equal(rxHadoopFileExists(inside(c("copy.csv", "deep/copy.csv"))), c(FALSE, TRUE))
  expect_setequal(rxHadoopListFiles(folder$url, print = FALSE), inside(c("deep", "iris 100%.csv")))
  expect_output(rxHadoopListFiles(folder$url, recursive = TRUE), "deep/copy.csv")
  rxHadoopCopyToLocal(inside("deep/copy.csv"), back <- local_path("back.csv"))
  expect_identical(file_bytes(back), file_bytes(local))
  expect_error(rxHadoopRemove(inside("deep")), "directory", class = "rxscale_error_file")
  expect_output(rxHadoopRemove(inside("deep/copy.csv")), "Deleted")
  expect_output(rxHadoopRemoveDir(inside("deep")), "Deleted")
  expect_match(rxHadoopCommand(paste0("fs -cat '", inside("*.csv"), "'"), intern = TRUE)[1], "Sepal.Length")
})

test_that("Hadoop's file system is usable without Spark, on file://", {
  skip_without_spark()
  folder <- local_path("made")
  rxHadoopMakeDir(paste0("file://", folder))
  rxHadoopCopyFromClient(local_csv(iris, "iris.csv"), hdfsDest = folder)
  source <- RxTextData(file.path(folder, "iris.csv"), fileSystem = RxHdfsFileSystem())
  expect_equal(rxImport(source)$Sepal.Length, iris$Sepal.Length)
  expect_match(rxHadoopVersion(), "^[0-9]+[.][0-9]+")
})

test_that("a job that does not wait starts a Spark application of its own", {
  skip_without_spark()
  set <- local_set()
  withr::local_dir(dirname(set@file))
  withr::defer(rm("rxgLastPendingJob", envir = globalenv()))
  job <- rxCube(y ~ g, set, returnDataFrame = TRUE, computeContext = RxSpark(master = "local[2]", wait = FALSE))
  expect_equal(rxWaitForJob(job), "finished")
  expect_equal(rxGetJobResults(job), rxCube(y ~ g, set, returnDataFrame = TRUE))
})
