# How rxSort(), rxMerge() and rxSplit() open their inputs and deliver their results.
#
# A request has either `most_cells`, for a data frame, or an `output` with `append`, `overwrite` and `compression`.

# The arguments about output, from the frame of such a function.
reshape_request <- function(frame, output, most_cells = NULL) {
  if (is_spark_context(current_context()) && is.null(entered_call())) {
    message("The work runs on the driver, as executors don't sort, merge, split or recode.")
  }
  list(
    output = if (!is.null(output)) as_output(output, "outFile"), append = "none", most_cells = most_cells,
    overwrite = check_flag(frame$overwrite, "overwrite"), is_verbose = check_count(frame$verbose, 0, "verbose") > 0,
    compression = check_compression(frame$xdfCompressionLevel, "xdfCompressionLevel")
  )
}

# Returns a data frame or the output's source. `make(job)` gives the result as an input. If it comes from one data
# set, the request has that `data`.
reshape_data <- function(request, report, make) {
  frame <- passing_description(request$data, request$output, report, function(job) {
    output <- if (!is.null(request$output)) open_output(request$output, job, request)
    deliver(make(job), request, output)
  })
  if (is.null(request$output)) frame else written_source(request$output)
}

# A file that the output replaces keeps the columns that its source hides.
reshape_input <- function(job, data, request, keep = NULL, drop = NULL) {
  step <- list(data = data, output = request$output, keep = keep, drop = drop)
  in_place <- is_in_place(data, request$output)
  if (in_place) check_in_place(step)
  input <- step_input(job, step, hidden = in_place)
  replace(input, "columns", list(input$carried))
}

# `output` comes from open_output(), or is NULL for a data frame.
deliver <- function(input, request, output) {
  pick_all <- function(names, types) names
  if (is.null(output)) {
    frame <- plan_to_frame(input$job, make_plan(input), pick_all, request, length(input$shown %||% input$columns))
    frame <- with_bypassed_columns(input$job, frame, input$bypassed, input$shown %||% names(frame))
    return(with_stored_row_names(frame, list(row_names = row_names_column)))
  }
  sink <- c(output$sink(pick_all), complete = isTRUE(request$complete_output))
  run_pass(make_plan(input), sink)
}

# On the way from one data frame to another, all but the keys, factors and times stay in R, and the engine only moves
# their row numbers. `shown` then names the columns of the result.
bypass_columns <- function(input, request, keys, number = 1) {
  if (input$kind != "frame" || !is.null(request$output)) {
    return(input)
  }
  stays <- function(column) is.character(column) || !is.null(dim(column)) || is.null(constant_term(column[0]))
  others <- input$frame[setdiff(input$columns, keys)]
  is_staying <- !is.na(bare_types(others))
  is_staying[!is_staying] <- vapply(others[!is_staying], stays, NA)
  staying <- others[is_staying]
  if (length(staying) == 0) {
    return(input)
  }
  row <- paste0(".rxInputRow", number)
  input$shown <- input$columns
  input$bypassed <- stats::setNames(list(staying), row)
  input$columns <- c(setdiff(input$columns, names(staying)), row)
  with_row_numbers(input, row)
}

with_bypassed_columns <- function(job, frame, bypassed, shown) {
  columns <- as.list(frame)
  for (row in names(bypassed)) columns[names(bypassed[[row]])] <- take_all_rows(job, bypassed[[row]], frame[[row]])
  as_frame(columns[shown], nrow(frame))
}

# `names` are the new names of the input's `columns`. Other columns can no longer be reached.
with_names <- function(input, names) {
  at <- match(input$columns, input$fields$name)
  input$fields$name <- replace(paste0(".rxUnused", seq_along(input$fields$name), recycle0 = TRUE), at, names)
  if (input$kind == "frame") names(input$frame) <- input$fields$name
  replace(input, "columns", list(names))
}

# An engine table of the input's columns, named and bounded as its fields say. The input can't be used again.
input_table <- function(input) {
  at <- match(input$columns, input$fields$name)
  fields <- c(lapply(input$fields[c("name", "low", "high")], `[`, at), list(position = at))
  if (input$kind != "frame") {
    return(unwrap(rs_view(input$job$id, local_input(input)$table, fields)))
  }
  frame_table(input, at)
}

# The engine's `table`, made from `inputs`, as an input.
derived_input <- function(table, inputs, blocking = list(block_rows = result_block_rows(inputs))) {
  input <- new_input(inputs[[1]]$job, "derived", table, NULL, blocking)
  input$place <- inputs[[1]]$place
  input$is_from_frames <- all(vapply(inputs, is_from_frames, NA))
  input$bypassed <- do.call(c, lapply(unname(inputs), function(input) input$bypassed))
  input
}

# Blocks are as large as the inputs' largest. Data in one piece says nothing about the size that its owner wants.
result_block_rows <- function(inputs) {
  max(vapply(inputs, function(input) {
    sizes <- if (!is.null(input$blocking$blocks_merged)) chunk_sizes(input)
    input$blocking$block_rows %||% if (length(sizes) > 1) max(sizes) else usual_block_rows
  }, 0))
}

# The rows of each chunk of an input that is at hand.
chunk_sizes <- function(input) {
  merged <- input$blocking$blocks_merged
  if (is.null(merged)) {
    size <- input$blocking$block_rows %||% usual_block_rows
    return(diff(unique(c(seq(0, input$rows, by = size), input$rows))))
  }
  blocks <- unwrap(rs_block_sizes(input$job$id, input$table))
  as.vector(rowsum(blocks, (seq_along(blocks) - 1) %/% merged))
}

# A name for data in the names of columns and parts: that of its file, or else of its variable.
data_label <- function(data, expr) {
  if (is_file_source(data)) {
    return(tools::file_path_sans_ext(basename(data@file), compression = TRUE))
  }
  if (is.name(expr) && !grepl("^[.]+[0-9]*$", as.character(expr))) as.character(expr) else NA_character_
}
