rxDataStep <- function(inData = NULL, outFile = NULL, varsToKeep = NULL, varsToDrop = NULL, rowSelection = NULL,
                       transforms = NULL, transformObjects = NULL, transformFunc = NULL, transformVars = NULL,
                       transformPackages = NULL, transformEnvir = NULL, append = "none", overwrite = FALSE,
                       rowVarName = NULL, removeMissingsOnRead = FALSE, removeMissings = FALSE, computeLowHigh = TRUE,
                       maxRowsByCols = 3000000, rowsPerRead = -1, startRow = 1, numRows = -1,
                       returnTransformObjects = FALSE, blocksPerRead = rxGetOption("blocksPerRead"),
                       reportProgress = rxGetOption("reportProgress"),
                       xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...) {
  enter_context(environment())
  check_flag(computeLowHigh)
  request <- c(output_arguments(environment()), list(
    complete_input = check_flag(removeMissingsOnRead), complete_output = check_flag(removeMissings),
    most_cells = if (!missing(maxRowsByCols)) check_limit(maxRowsByCols, 0),
    reading = list(
      start_row = check_count(startRow), rows = check_limit(numRows, 0), block_rows = check_limit(rowsPerRead),
      blocks_merged = check_limit(blocksPerRead)
    )
  ))
  if (is.null(inData)) {
    if (is.null(request$reading[["rows"]])) {
      abort("argument", "`inData` is NULL. Give the data, or `numRows` to make new rows.")
    }
    spare_file <- tempfile("rxscale-", fileext = ".xdf")
    on.exit(unlink(spare_file))
    inData <- row_numbers(numRows, spare_file)
    request$reading$block_rows <- request$reading$block_rows %||% usual_block_rows
  }
  data <- as_data(inData, "inData")
  if (!is.null(rowVarName)) check_string(rowVarName)
  if (!is.null(rowVarName) && is.data.frame(data) && !rowVarName %in% names(data)) {
    data[[rowVarName]] <- row.names(data)
    row.names(data) <- NULL
    if (length(request$keep) > 0) request$keep <- union(request$keep, rowVarName)
  }
  request <- with_data(request, data, list(), ...)

  if (check_flag(returnTransformObjects)) {
    return(invisible(final_objects(request, reportProgress)))
  }
  result <- data_step(request, reportProgress)
  if (is.null(outFile)) with_row_names(result, rowVarName) else invisible(written_source(request$output))
}

most_numbers_held <- 1e7

# Data whose one column numbers its `rows`. Many go through the file `path`, in which they take next to no room.
row_numbers <- function(rows, path) {
  numbers <- function(before) {
    count <- min(rows - before, most_numbers_held)
    as_frame(list(.rxRowNums = if (count > 0) (before + 1):(before + count) else integer()), as.integer(count))
  }
  if (rows <= most_numbers_held) {
    return(numbers(0))
  }
  for (before in seq(0, rows - 1, by = most_numbers_held)) {
    rxDataStep(numbers(before), RxXdfData(path), append = before > 0, reportProgress = 0, xdfCompressionLevel = 1)
  }
  RxXdfData(path)
}

final_objects <- function(request, report) {
  request$transforms$func_rules[c("skips_trial", "is_ignored")] <- list(TRUE, length(request$transforms$steps) == 0)
  with_job(report, function(job) {
    plan <- make_plan(step_input(job, request), request$transforms, character())
    run_pass(plan, frame_sink(job, function(names, types) character()))
    objects <- as.list(plan$context$objects, all.names = TRUE, sorted = TRUE)
    given <- request$transforms$objects
    objects[names(Filter(is.function, given))] <- Filter(is.function, given)
    if (length(objects) > 0) objects[union(names(given), names(objects))]
  })
}

with_row_names <- function(frame, column) {
  if (is.null(column) || !column %in% names(frame)) {
    return(frame)
  }
  names <- as.character(frame[[column]])
  if (anyNA(names) || anyDuplicated(names)) {
    abort("value", "Column ", backticks(column), " has missing or repeated values, so it can't give the row names.")
  }
  `row.names<-`(frame[names(frame) != column], names)
}
