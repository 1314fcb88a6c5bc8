# An .xdf file keeps row names in a column of text. Its source hides that column, data steps carry it along, and a
# data frame gets it as its row names.

row_names_column <- ".rxRowNames"

# The input's `row_names` is then the name of that column, if it has one.
with_hidden_row_names <- function(input) {
  if (identical(input$fields$type[input$fields$name == row_names_column], "character")) {
    input$columns <- setdiff(input$columns, row_names_column)
    input$row_names <- row_names_column
  }
  input
}

# A data frame on its way to an .xdf file. Row names that are only numbers are not worth a column.
named_frame_input <- function(job, frame) {
  names <- attr(frame, "row.names")
  if (!is.character(names) || row_names_column %in% names(frame)) {
    return(frame_input(job, frame))
  }
  with_hidden_row_names(frame_input(job, `[[<-`(frame, row_names_column, value = names)))
}

# `frame` was read from `input`. Rows that were appended may lack a name or repeat one.
with_stored_row_names <- function(frame, input) {
  if (is.null(input$row_names) || !is.character(frame[[row_names_column]])) {
    return(frame)
  }
  names <- frame[[row_names_column]]
  names[is.na(names)] <- which(is.na(names))
  frame[[row_names_column]] <- NULL
  if (identical(names, as.character(seq_along(names)))) frame else `row.names<-`(frame, make.unique(names))
}

# What is appended to a file brings row names only if the file has them, and then it must.
with_row_names_to_match <- function(plan, output) {
  if (output$append == "none" || is.null(output$held)) {
    return(plan)
  }
  if (output$append == "cols" || !row_names_column %in% output$held$name) {
    return(replace(plan, "carried", list(setdiff(plan$carried, plan$input$row_names))))
  }
  if (row_names_column %in% c(plan$carried, step_names(plan$steps))) {
    return(plan)
  }
  with_step(plan, list(name = row_names_column, expr = NA_character_, env = baseenv()))
}
