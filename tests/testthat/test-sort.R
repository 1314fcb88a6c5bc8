local_rx_options(reportProgress = 0)

test_that("each type of key sorts as order() does, in either direction and with missing values at either end", {
  frame <- keyed_rows(300)
  for (key in names(frame)[-1]) {
    for (decreasing in c(FALSE, TRUE)) {
      for (low in c(FALSE, TRUE)) {
        sorted <- rxSort(frame, NULL, key, decreasing, missingsLow = low, caseSensitive = TRUE)
        expected <- in_order(frame, frame[[key]], decreasing = decreasing, na.last = low == decreasing)
        expect_identical(sorted, expected, info = paste(key, decreasing, low))
      }
    }
  }
})

test_that("every source gives the same order", {
  frame <- keyed_rows(60)[c("id", "count", "amount", "kind")]
  expected <- in_order(frame, frame$kind, -frame$amount, na.last = TRUE)
  expected <- in_order(expected, expected$kind, na.last = FALSE)
  for (data in local_forms(frame)) expect_identical(rxSort(data, NULL, c("kind", "amount"), c(FALSE, TRUE)), expected)
})

test_that("spilling changes nothing and leaves no file", {
  frame <- keyed_rows(150000)
  store <- local_store(frame, 40000)
  folder <- withr::local_tempdir()
  withr::local_options(rxscale.spillDir = folder)
  output <- local_path()
  expect_output(
    rxSort(store, output, c("word", "count"), caseSensitive = TRUE, bufferLimit = 1, verbose = 1),
    "Sorted by word, count, with [0-9]+ temporary files"
  )
  expect_identical(rxDataStep(output), in_order(frame, frame$word, frame$count, na.last = FALSE))
  expect_equal(rxGetInfo(output, getBlockSizes = TRUE)$rowsPerBlock, c(40000, 40000, 40000, 30000))
  expect_output(rxSort(store, NULL, "id", verbose = 1), "in memory")
  expect_length(files_in(folder), 0)
})

test_that("a spill that fails is an error, and the file that was to be replaced stays", {
  store <- local_store(keyed_rows(100000))
  before <- file_bytes(store@file)
  withr::local_options(rxscale.spillDir = local_path("absent"))
  expect_error(rxSort(store, store, "count", overwrite = TRUE, bufferLimit = 1), "absent", class = "rxscale_error_file")
  expect_identical(file_bytes(store@file), before)
  expect_identical(files_in(dirname(store@file)), "data.xdf")
})

test_that("case is ignored unless it is asked for, beyond ASCII too", {
  frame <- data.frame(word = c("b", "\u00c9a", "A", "\u00e9", "a", "B", "_"))
  expect_identical(rxSort(frame, NULL, "word")$word, c("_", "A", "a", "b", "B", "\u00e9", "\u00c9a"))
  expect_identical(
    rxSort(frame, NULL, "word", caseSensitive = TRUE)$word, c("A", "B", "_", "a", "b", "\u00c9a", "\u00e9")
  )
})

test_that("a factor that is read from text sorts by first appearance", {
  text <- RxTextData(local_csv(data.frame(g = c("q", "a", "q", "m", "a"))), stringsAsFactors = TRUE)
  expect_identical(rxSort(text, NULL, "g")$g, factor(c("q", "q", "a", "a", "m"), c("q", "a", "m")))
})

test_that("a column of text that turns from numbers to words late is sorted as words", {
  values <- c(20000:1, "x")
  text <- RxTextData(local_csv(c("v", values)), rowsToSniff = 10)
  expect_message(sorted <- rxSort(text, NULL, "v"), "read as text")
  expect_identical(sorted$v, sort(values, method = "radix"))
})

test_that("duplicate keys leave their first row and their count", {
  frame <- keyed_rows(500)
  found <- rxSort(local_store(frame, 70), NULL, c("kind", "flag"), removeDupKeys = TRUE, dupFreqVar = "n")
  keys <- paste(frame$kind, frame$flag)
  frame$n <- as.vector(table(keys)[keys])
  firsts <- frame[!duplicated(keys), ]
  expect_identical(found, in_order(firsts, firsts$kind, firsts$flag, na.last = FALSE))
  expect_named(rxSort(frame, NULL, "kind", removeDupKeys = TRUE), names(frame))
  expect_named(rxSort(frame, NULL, "kind", dupFreqVar = "m"), names(frame))
  expect_error(rxSort(frame, NULL, "kind", removeDupKeys = TRUE, dupFreqVar = "n"), class = "rxscale_error_column")
})

test_that("keys come first when columns are chosen", {
  frame <- keyed_rows(10)[1:4]
  expect_named(rxSort(frame, NULL, "amount", varsToKeep = "id", varsToDrop = "id"), c("amount", "id"))
  expect_named(rxSort(frame, NULL, "amount", varsToDrop = c("word", "amount")), c("amount", "id", "count"))
  expect_named(rxSort(frame, NULL, "amount", type = "varByVar"), c("amount", "id", "count", "word"))
  expect_identical(rxSort(frame, NULL, "amount", type = "mergeSort"), rxSort(frame, NULL, "amount"))
})

test_that("a sort in place keeps hidden columns and descriptions", {
  frame <- keyed_rows(50)
  store <- local_store(frame, colInfo = list(count = list(description = "How many", low = -50)))
  expect_error(rxSort(store, store, "count"), "overwrite", class = "rxscale_error_file")
  rxSortXdf(RxXdfData(store@file, varsToKeep = "count"), store@file, "count", overwrite = TRUE, xdfCompressionLevel = 0)
  expect_identical(rxDataStep(store), in_order(frame, frame$count, na.last = FALSE))
  expect_equal(unclass(rxGetVarInfo(store)$count)[c("description", "low")], list(description = "How many", low = -50))
  expect_identical(rxGetInfo(store)$compressionType, "none")
})

test_that("all types survive, and a data frame keeps columns of any class", {
  frame <- every_type()
  expect_identical(rxSort(local_store(frame), NULL, "count"), in_order(frame, frame$count, na.last = FALSE))
  frame$items <- as.list(1:5)
  frame$grid <- matrix(1:10, 5)
  expect_identical(rxSort(frame, NULL, "day"), in_order(frame, frame$day, na.last = FALSE))
  expect_identical(rxSort(frame[0, ], NULL, "word"), without_row_names(frame[0, ]))
})

test_that("a limit on the size of the result is honoured with a warning", {
  expect_warning(found <- rxSort(keyed_rows(10), NULL, "id", TRUE, maxRowsByCols = 15), "maxRowsByCols")
  expect_identical(found$id, 10:9)
})

test_that("bad arguments are named", {
  frame <- keyed_rows(5)
  expect_error(rxSort(frame), "sortByVars", class = "rxscale_error_argument")
  expect_error(rxSort(frame, NULL, "amont"), "Did you mean `amount`", class = "rxscale_error_column")
  expect_error(rxSort(frame, NULL, "id", c(TRUE, FALSE)), "decreasing", class = "rxscale_error_argument")
  expect_error(rxSort(frame, NULL, "id", bufferLimit = 0), "bufferLimit", class = "rxscale_error_argument")
  expect_warning(rxSort(frame, NULL, "id", reverse = TRUE), "reverse")
  text <- local_csv(frame)
  expect_error(rxSort(text, text, "id", overwrite = TRUE), class = "rxscale_error")
})

test_that("the default buffer follows the memory of a container", {
  root <- withr::local_tempdir()
  expect_identical(memory_bytes(root), Inf)
  put <- function(file, text) {
    dir.create(dirname(file.path(root, file)), recursive = TRUE, showWarnings = FALSE)
    writeLines(text, file.path(root, file))
  }
  put("proc/meminfo", c("MemTotal:        8000 kB", "MemFree: 1 kB"))
  put("proc/self/cgroup", "0::/jobs/one")
  put("sys/fs/cgroup/memory.max", "max")
  expect_identical(memory_bytes(root), 8000 * 1024)
  put("sys/fs/cgroup/jobs/one/memory.max", "5000")
  expect_identical(memory_bytes(root), 5000)
  put("sys/fs/cgroup/jobs/memory.max", "4000")
  expect_identical(memory_bytes(root), 4000)
  put("proc/self/limits", c("Max data size  unlimited  unlimited  bytes", "Max address space  3000  9000  bytes"))
  expect_identical(memory_bytes(root), 3000)
})

test_that("a sorted file keeps its row names", {
  expect_identical(rxSort(local_named_rows(mtcars), sortByVars = "wt"), mtcars[order(mtcars$wt), ])
})

test_that("a composite set is sorted like one file", {
  set <- RxXdfData(local_path("set"), createCompositeSet = TRUE, blocksPerCompositeFile = 1)
  rxDataStep(data.frame(x = c(3, 1, 4, 2, 5)), set, rowsPerRead = 2)
  expect_identical(rxSort(set, sortByVars = "x")$x, c(1, 2, 3, 4, 5))
})
