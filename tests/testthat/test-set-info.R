local_rx_options(reportProgress = 0)

holds_text <- function(path, text) {
  files <- if (dir.exists(path)) file.path(path, files_in(path)) else path
  any(vapply(files, function(file) length(grepRaw(text, file_bytes(file), fixed = TRUE)) > 0, NA))
}

private <- data.frame(private_name = c(1.5, 2, 4), g = factor(c("private a", "private b", "private a")))
public <- list(private_name = list(newName = "x", description = "Open"), g = list(levels = c("A", "B", "C")))

test_that("names and levels change, and nothing old stays in a file or a composite set", {
  for (is_set in c(FALSE, TRUE)) {
    output <- RxXdfData(local_path(), createCompositeSet = is_set, blocksPerCompositeFile = 1)
    store <- rxImport(private, output, colInfo = list(private_name = list(description = "private words")))
    rxDataStep(data.frame(private_name = 5, g = factor("private c")), store, append = "rows")
    rxSetInfo(store, "private file")
    expect_true(holds_text(store@file, "private"))
    rxSetVarInfo(public, store)
    rxSetInfoXdf(store@file, "Open file")
    expect_false(holds_text(store@file, "private"))
    rxDataStep(data.frame(x = 6, g = factor("B")), store, append = "rows")
    expected <- data.frame(x = c(1.5, 2, 4, 5, 6), g = factor(c("A", "B", "A", "C", "B")))
    expect_identical(rxDataStep(store), structure(expected, .rxDescription = "Open file"))
    expect_identical(rxGetVarInfo(store)$x$description, "Open")
    expect_equal(rxSummary(~g, store)$categorical[[1]]$Counts, c(2, 2, 1))
  }
})

test_that("the data is not rewritten", {
  store <- local_store(keyed_rows(20000))
  before <- file_bytes(store@file)
  rxSetVarInfoXdf(list(id = list(newName = "count"), count = list(newName = "id")), store)
  after <- file_bytes(store@file)
  pages <- seq(81, length(before) - 2000)
  expect_identical(after[pages], before[pages])
  expect_lt(length(after) - length(before), 2000)
  expect_identical(rxDataStep(store)$count, 1:20000)
})

test_that("the result of rxGetVarInfo() can be changed and passed back", {
  store <- local_store(every_type())
  info <- rxGetVarInfo(store)
  info$count$low <- -5
  info$time$tzone <- "UTC"
  info$kind$levels <- toupper(info$kind$levels)
  expect_silent(rxSetVarInfo(info, store))
  now <- rxGetVarInfo(store)
  expect_identical(now[names(now) != "time"], info[names(info) != "time"])
  expect_identical(rxDataStep(store)$time, `attr<-`(every_type()$time, "tzone", "UTC"))
})

test_that("a range is only declared where it differs from that of the values", {
  store <- local_store(data.frame(x = 1:5))
  range_now <- function() unlist(rxGetVarInfo(store)$x[c("low", "high")], use.names = FALSE)
  rxSetVarInfo(list(x = list(low = 2, high = 5)), store)
  rxDataStep(data.frame(x = c(0L, 9L)), store, append = "rows")
  expect_equal(range_now(), c(2, 9))
  rxSetVarInfo(list(list(position = 1, low = NA)), store)
  expect_equal(range_now(), c(0, 9))
})

test_that("a data frame takes the same information, and passes it to a file", {
  changes <- list(
    list(position = 1, newName = "x", description = "Size", valueInfoCodes = 1:2, valueInfoLabels = c("one", "two")),
    g = list(levels = c("A", "B"))
  )
  frame <- rxSetVarInfo(changes, private)
  expect_identical(frame$g, factor(c("A", "B", "A")))
  for (data in list(frame, local_store(frame), rxSetVarInfo(changes, local_store(private)))) {
    expect_identical(
      unclass(rxGetVarInfo(data)$x)[c("description", "valueInfoCodes", "valueInfoLabels")],
      list(description = "Size", valueInfoCodes = c("1", "2"), valueInfoLabels = c("one", "two"))
    )
    expect_null(rxGetVarInfo(rxSetVarInfo(list(x = list(description = "")), data))$x$description)
  }
})

test_that("the description of the data is shown, and passed on by steps and sorts", {
  frame <- rxSetInfo(data.frame(x = 2:1), "Two rows")
  store <- local_store(frame)
  expect_output(print(rxGetInfo(store)), "Description: Two rows")
  rxSort(store, store, "x", overwrite = TRUE)
  rxDataStep(store, store, transforms = list(x = x + 1L), overwrite = TRUE)
  rxDataStep(rxSetInfo(frame, "Other rows"), store, append = "rows")
  expect_identical(rxGetInfo(rxDataStep(store))$description, "Two rows")
  expect_null(rxGetInfo(rxSetInfo(store))$description)
  expect_null(attributes(rxSetInfo(frame))$.rxDescription)
  expect_identical(c(rxXdfFileName(store), rxXdfFileName("a.xdf")), c(store@file, "a.xdf"))
})

test_that("a bad change is refused, and the file stays as it was", {
  store <- local_store(private)
  before <- file_bytes(store@file)
  refused <- function(info, class) expect_error(rxSetVarInfo(info, store), class = paste0("rxscale_error_", class))
  refused(list(g = list(levels = "A")), "argument")
  refused(list(g = list(levels = c("A", "A"))), "argument")
  refused(list(private_name = list(levels = "A")), "type")
  refused(list(private_name = list(low = 3, high = 2)), "argument")
  refused(list(private_name = list(valueInfoCodes = 1)), "argument")
  refused(list(g = list(valueInfoCodes = 1, valueInfoLabels = "a")), "type")
  refused(list(g = list(tzone = "UTC")), "type")
  refused(list(g = list(newName = "private_name")), "column")
  refused(list(h = list(newName = "k")), "column")
  refused(list(list(position = 3)), "argument")
  refused(list(g = list(), list(position = 2)), "argument")
  expect_identical(file_bytes(store@file), before)
  expect_warning(rxSetVarInfo(list(g = list(label = "G")), store), "varInfo$g$label", fixed = TRUE)
  expect_error(rxSetInfo(local_csv(private), "Text"), class = "rxscale_error_argument")
  expect_error(rxSetInfo(local_path(), "Absent"), class = "rxscale_error_file")
})

test_that("an original file is converted when its description is set", {
  frame <- data.frame(x = c(1.5, 2.5))
  path <- local_original(frame)
  expect_message(rxSetInfo(path, description = "Two numbers"), "original")
  expect_identical(rxGetInfo(path)$description, "Two numbers")
  expect_identical(rxImport(path)$x, frame$x)
})

test_that("columns keep their descriptions from one data frame to another", {
  changes <- lapply(c(id = "Row", x = "Size", word = "Text"), function(it) list(description = it))
  frame <- rxSetVarInfo(changes, data.frame(id = 3:1, x = c(2, 1, 3), word = c("a", "b", "c")))
  described <- function(data) unlist(lapply(rxGetVarInfo(data), `[[`, "description"))
  results <- list(
    rxSort(frame, sortByVars = "x"), rxDataStep(frame, rowSelection = x > 1), rxDataStep(frame, startRow = 2),
    rxDataStep(frame, removeMissings = TRUE), rxMerge(frame, data.frame(id = 1:2), matchVars = "id"),
    rxSplit(frame, numOut = 2)[[1]]
  )
  for (result in results) expect_identical(described(result), described(frame))
})
