# What rxDataStep() and rxImport() both do: read, transform, and write a file or return a data frame.
#
# A request has `data`, `reading` (see open_input()), `transforms` (see transform_arguments()), `keep`, `drop`,
# `complete_input`, `complete_output`, and either `most_cells` or an `output` with `append`, `overwrite` and
# `compression`. Its `annotations` may have a `description` for columns that the transforms make.

data_step <- function(request, report) {
  described <- if (identical(request$append %||% "none", "none")) request$data
  passing_description(described, request$output, report, function(job) {
    if (is.null(request$output)) step_to_frame(job, request) else step_to_output(job, request)
  })
}

# `hidden` is TRUE to carry the columns that the source hides.
step_input <- function(job, request, hidden = FALSE) {
  request$reading$keeps_row_names <- inherits(request$output, "RxXdfData")
  input <- open_input(job, request$data, request$reading)
  input$fields$annotations <- request$annotations
  kept <- kept_columns(input, request$keep, request$drop)
  unseen <- if (hidden) setdiff(input$fields$name, input$columns) else input$row_names
  all <- union(kept, setdiff(unseen, request$drop))
  input$carried <- if (hidden && length(request$keep) == 0) intersect(input$fields$name, all) else all
  input$columns <- kept
  if (isTRUE(request$complete_input)) without_missing(input, kept) else input
}

# The columns that code uses are kept, unless they were dropped by name.
step_plan <- function(input, request) {
  plan <- make_plan(input, request$transforms, input$carried)
  plan$carried <- union(plan$carried, intersect(plan$mentioned, plan$input$fields$name))
  plan
}

pick_undropped <- function(request) {
  dropped <- setdiff(request$drop, step_names(request$transforms$steps))
  function(names, types) setdiff(names, dropped)
}

pick_transformed <- function(request, also = NULL) {
  wanted <- c(step_names(request$transforms$steps), also)
  has_func <- !is.null(request$transforms[["func"]])
  function(names, types) if (has_func) names else intersect(names, wanted)
}

# Those of `names` that no `name = NULL` removes for good.
surviving <- function(names, steps) {
  last <- steps[!duplicated(step_names(steps), fromLast = TRUE)]
  setdiff(names, step_names(Filter(function(step) is.null(step$expr), last)))
}

step_to_frame <- function(job, request) {
  input <- step_input(job, request)
  is_limited <- isTRUE(request$most_cells < Inf)
  needs_all_columns <- !is.null(request$transforms[["func"]]) || isTRUE(request$complete_output) || is_limited
  if (input$kind == "frame" && !needs_all_columns) {
    return(frame_to_frame(input, request))
  }
  with_stored_row_names(plan_to_frame(job, step_plan(input, request), pick_undropped(request), request), input)
}

# `width` is the number of columns that count towards `most_cells`, where not all of them pass through the engine.
plan_to_frame <- function(job, plan, pick, request, width = NULL) {
  most_cells <- request$most_cells %||% Inf
  sink <- frame_sink(job, pick, function(columns) floor(most_cells / (width %||% columns)))
  pass <- run_pass(plan, c(sink, complete = isTRUE(request$complete_output)))
  note_dropped_rows(job, pass, width %||% ncol(pass$result), most_cells)
  with_column_descriptions(pass$result, plan)
}

note_dropped_rows <- function(job, pass, columns, most_cells) {
  if (pass$rows > nrow(pass$result)) {
    size <- sprintf("The number of rows (%.0f) times the number of columns (%d)", pass$rows, columns)
    add_notes(job, warnings = sprintf(
      "%s exceeds `maxRowsByCols` (%.0f). Only the first %d rows are returned.", size, most_cells, nrow(pass$result)
    ))
  }
}

with_row_numbers <- function(input, name) {
  input$frame[[name]] <- seq_len(input$rows)
  added <- list(name = name, type = "integer", unit = "", description = "", low = NA, high = NA)
  input$fields[names(added)] <- Map(c, input$fields[names(added)], added)
  input
}

# Columns that no transform touches go from one data frame to the other directly, whatever their class.
frame_to_frame <- function(input, request) {
  row <- ".rxInputRow"
  plan <- make_plan(with_row_numbers(input, row), request$transforms, row)
  selects <- selection_name %in% names(plan$hints)
  made <- run_pass(plan, frame_sink(input$job, pick_transformed(request, if (selects) row)))$result
  names <- pick_undropped(request)(surviving(union(input$carried, plan$mentioned), request$transforms$steps))
  columns <- input$frame[names]
  untouched <- setdiff(names, names(made))
  if (selects) columns[untouched] <- take_all_rows(input$job, columns[untouched], made[[row]])
  columns[names(made)] <- made
  as_frame(columns[names(columns) != row], nrow(made))
}

step_to_output <- function(job, request, output = open_output(request$output, job, request)) {
  request$append <- output$append
  if (is_in_place(request$data, request$output)) {
    return(step_in_place(job, request, output$target))
  }
  if (output$append == "none" && is_same_table(request$data, request$output)) check_all_rows_read(request)
  if (output$append == "rows") request$reading$usual_types <- types_to_match(output$held, request$transforms)
  sink <- c(output$sink(pick_undropped(request)), complete = isTRUE(request$complete_output))
  run_pass(with_row_names_to_match(step_plan(step_input(job, request), request), output), sink)
}

is_in_place <- function(data, output) {
  is_file_source(data) && is_file_source(output) &&
    (is_same_file(find_file(data@file, "xdf"), output@file) || shares_files(data, output) || is_same_url(data, output))
}

is_same_url <- function(data, output) is_url(data@file) && composite_folder(data@file) == composite_folder(output@file)

# One may be a folder that holds the other, and a schema stands for its data.
shares_files <- function(data, output) {
  if (inherits(data, "RxXdfData") || !identical(class(data), class(output)) || !file.exists(output@file)) {
    return(FALSE)
  }
  path <- find_file(data@file)
  if (extension_of(path) == "sts" && file.exists(path)) path <- schema_data_path(read_schema(path), path)
  places <- paste0(full_path(c(path, output@file)), "/")
  any(startsWith(places, rev(places)))
}

# Text that is appended is read as the file has it: codes that look like numbers stay text, and dates are dates.
types_to_match <- function(held, transforms) {
  types <- stats::setNames(replace(held$type, held$type %in% factor_types, "character"), held$name)
  is_read_as_is <- is.null(transforms[["func"]]) & !held$name %in% step_names(transforms$steps)
  types[is_read_as_is & types %in% c("character", "Date", "POSIXct")]
}

step_in_place <- function(job, request, target) {
  check_in_place(request)
  appends <- request$append != "none"
  if (appends) request[c("keep", "drop")] <- list(NULL)
  request$transforms$func_rules$keeps_all <- TRUE
  input <- step_input(job, request, hidden = TRUE)
  selects <- selects_rows(request, input)
  if (appends && selects) {
    advice <- "Leave out `append` to remove rows."
    abort("argument", "With `append`, a file keeps all its rows, so they can't be selected. ", advice)
  }
  if (appends || !(selects || changes_all_columns(request, input))) {
    return(step_changed_columns(request, input, target))
  }
  sink <- store_sink(job, target, pick_undropped(request), "none", request$compression, may_be_idle = TRUE)
  run_pass(step_plan(input, request), c(sink, complete = isTRUE(request$complete_output)))
}

check_in_place <- function(request) {
  if (!inherits(request$data, "RxXdfData") || !inherits(request$output, "RxXdfData")) {
    abort("argument", "The output would replace the file that it is read from. Give another `outFile`.")
  }
  check_all_rows_read(request)
}

check_all_rows_read <- function(request) {
  if (isTRUE(request$reading$start_row > 1) || !is.null(request$reading[["rows"]])) {
    advice <- "Use another `outFile`, or `rowSelection`."
    abort("argument", "`startRow` and `numRows` would delete rows from the data that is read. ", advice)
  }
}

selects_rows <- function(request, input) {
  made <- step_names(request$transforms$steps)
  selection <- selection_step(request$transforms$selection, c(input$fields$name, made), request$transforms$objects)
  removes_missing <- isTRUE(request$complete_input) || isTRUE(request$complete_output)
  !is.null(selection) || selection_name %in% made || removes_missing
}

changes_all_columns <- function(request, input) {
  has_same_blocks <- input$kind == "xdf" && identical(input$blocking$blocks_merged, 1)
  is_same_layout <- has_same_blocks && store_facts(input)$compression == request$compression
  !is_same_layout || !is.null(request$transforms[["func"]]) || declares_columns(request$data)
}

# Only the columns that change are read and written.
step_changed_columns <- function(request, input, target) {
  plan <- make_plan(input, request$transforms, character())
  staying <- pick_undropped(request)(union(input$carried, plan$mentioned))
  if (request$append == "none") staying <- surviving(staying, request$transforms$steps)
  held <- list(names = input$fields$name, path = request$output@file, overwrite = request$overwrite)
  run_pass(plan, store_sink(input$job, target, pick_transformed(request), "cols", request$compression, function(names) {
    check_new_columns(names, held$names, held$path, held$overwrite)
    union(staying, names)
  }))
}

# The arguments about output that rxDataStep() and rxImport() share, from the frame of either.
output_arguments <- function(frame) {
  append <- frame$append
  if (is.logical(append)) append <- if (check_flag(append)) "rows" else "none"
  c(check_keep_and_drop(frame$varsToKeep, frame$varsToDrop), list(
    output = if (!is.null(frame$outFile)) as_output(frame$outFile, "outFile"),
    append = check_choice(append, c("none", "rows", "cols")), overwrite = check_flag(frame$overwrite, "overwrite"),
    compression = check_compression(frame$xdfCompressionLevel, "xdfCompressionLevel"),
    transforms = transform_arguments(frame)
  ))
}

# The request with its `data`. `settings` and those of `...` that a source knows override the source's own.
with_data <- function(request, data, settings, ...) {
  source <- if (is.data.frame(data)) NULL else data
  known <- if (is.null(source)) c("colClasses", "colInfo", "stringsAsFactors") else setting_names(source)
  names <- dots_names(...)
  is_known <- !is.na(pmatch(names, known))
  warn_unknown_arguments(names[!is_known])
  for (i in which(is_known)) settings[names[i]] <- list(...elt(i))
  if (length(settings) > 0) source <- with_settings(source %||% RxXdfData("a data frame"), settings)
  if (is.data.frame(data)) request$reading$declarations <- source else data <- source
  request$data <- data
  request
}

# The source that a step returns shows all of the new file.
written_source <- function(output) {
  if (inherits(output, "RxTextData") && isTRUE(wants_file_set(output))) output@file <- file_set_folder(output@file)
  output@varsToKeep <- output@varsToDrop <- NULL
  with_settings(output, list(), character())
}
