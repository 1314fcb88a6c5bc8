# An input is data opened for a job. Nothing after this file cares what kind of source it came from.
#
#   kind      "frame", "xdf", "original" (see original-xdf.R), "text", or the name of another format as it is printed
#   fields    of all columns, as describe() gives them; `columns` names those that the source shows
#   rows      to be read after `skip` and within `limit`, or NA if only reading tells
#   blocking  how rows make chunks: `block_rows` or `blocks_merged`
#   complete  the columns in which a missing value removes the row as it is read
#
# An input that `is_declared` has applied `colClasses`, `colInfo` and `stringsAsFactors` itself. One that `may_change`
# can give other rows, or another order, each time that it is read.

usual_block_rows <- 500000

new_input <- function(job, kind, table, path, blocking, fields = describe(job, table)) {
  list(
    job = job, kind = kind, table = table, path = path, blocking = blocking, fields = fields, columns = fields$name,
    place = if (is.null(path)) "the data frame" else paste0("'", path, "'"),
    rows = fields$rows, skip = 0, limit = NULL, first_row = 1, has_levels = rep(TRUE, length(fields$name))
  )
}

# `data` comes from as_data(). `reading` may hold `start_row`, `rows`, `block_rows`, `blocks_merged`, `usual_types`
# for the columns of text whose type is not declared, and for a data frame a source with `declarations` and whether it
# `keeps_row_names`.
open_input <- function(job, data, reading = list()) {
  source <- if (is.data.frame(data)) reading$declarations else data
  if (!is.null(source)) check_source(source)
  open_frame <- if (isTRUE(reading$keeps_row_names)) named_frame_input else frame_input
  input <- if (is.data.frame(data)) open_frame(job, data) else open_anywhere(data, job, reading)
  if (is.data.frame(data)) note_on_driver(job, "the data frame is there")
  input <- with_blocking(input, reading)
  input <- with_rows(input, (reading$start_row %||% 1) - 1, reading[["rows"]])
  if (is.null(source)) {
    return(input)
  }
  is_declared <- input$kind == "text" || isTRUE(input$is_declared)
  if (!is_declared && declares_columns(source)) input <- converted_input(input, source)
  input$columns <- kept_columns(input, source@varsToKeep, source@varsToDrop)
  if (row_names_column %in% source@varsToDrop) input$row_names <- NULL
  if (input$kind == "text" && job$settles_types && is.null(input$spread)) with_settled_types(input) else input
}

with_blocking <- function(input, reading) {
  if (!is.null(reading$block_rows)) {
    input$blocking <- list(block_rows = reading$block_rows)
  } else if (!is.null(input$blocking$blocks_merged) && isTRUE(reading$blocks_merged > 1)) {
    input$blocking <- list(blocks_merged = reading$blocks_merged)
  }
  input
}

kept_columns <- function(input, keep, drop) {
  names <- check_keep_and_drop(keep, drop)
  check_columns(unlist(names), c(input$columns, input$row_names), input$place)
  if (length(names$keep) > 0) names$keep else setdiff(input$columns, names$drop)
}

# The input from `skip` rows on, and no more than `limit` rows of it.
with_rows <- function(input, skip, limit = NULL) {
  rows <- min(max(input$rows - skip, 0), limit)
  input$first_row <- input$first_row + skip
  if (input$kind != "frame") {
    limits <- c(if (!is.null(input$limit)) max(input$limit - skip, 0), limit)
    input["limit"] <- list(if (length(limits) > 0) min(limits))
    input$skip <- input$skip + skip
  } else if (rows < input$rows) {
    input$frame <- lapply(input$frame, take_rows, skip + seq_len(rows))
  }
  replace(input, "rows", rows)
}

without_missing <- function(input, columns) {
  if (input$kind != "frame") {
    return(replace(input, "complete", list(columns)))
  }
  kept <- which(Reduce(`&`, lapply(input$frame[columns], stats::complete.cases), rep(TRUE, input$rows)))
  replace(input, c("frame", "rows"), list(lapply(input$frame, take_rows, kept), length(kept)))
}

# A data frame is one chunk, unless told otherwise, and only the columns that a pass uses go to the engine.
frame_input <- function(job, frame) {
  columns <- as.list(frame)
  names <- as_utf8(names(frame), "names")
  unnamed <- which(is.na(names) | !nzchar(names))
  names <- replace(names, unnamed, paste0("V", unnamed))
  names(columns) <- if (anyDuplicated(names)) make.unique(names) else names
  none <- rep(NA_real_, length(columns))
  types <- bare_types(columns)
  others <- which(is.na(types))
  of_others <- function(usual, property) replace(usual, others, vapply(columns[others], property, ""))
  blank <- character(length(columns))
  fields <- list(
    name = names(columns), type = of_others(types, type_of), unit = of_others(blank, unit_of),
    description = of_others(blank, attached_description), low = none, high = none, rows = as.double(nrow(frame))
  )
  replace(new_input(job, "frame", NULL, NULL, list(), fields), "frame", list(columns))
}

# A vector as an engine column, with what `fields` say about the column of that name.
declared_column <- function(x, name, fields) {
  column <- as_column(x, name)
  at <- match(name, fields$name)
  if (!is.na(at)) {
    column$type <- if (column$type %in% number_types) fields$type[at] else column$type
    if (nzchar(fields$description[at])) column$description <- enc2utf8(fields$description[at])
    column$value_labels <- attached_value_labels(x)
    for (end in c("low", "high")) if (!is.na(fields[[end]][at])) column[[end]] <- fields[[end]][at]
  }
  column
}

column_levels <- function(input, position) {
  if (input$kind == "frame") levels(input$frame[[position]]) else levels_of(input$job, input$table, position)[[1]]
}

# Whether the rows can be read again quickly, and in the same order.
is_at_hand <- function(input) input$kind %in% c("frame", "xdf")

# An input whose rows are the same in every pass.
steady_input <- function(input) if (isTRUE(input$may_change)) spooled_input(make_plan(input)) else input

is_one_chunk <- function(input) {
  rows <- input$blocking$block_rows
  input$kind == "frame" && (is.null(rows) || rows >= input$rows)
}

with_input <- function(data, work, report = 0) {
  data <- as_data(data, "data")
  with_job(report, function(job) work(open_input(job, data)))
}
