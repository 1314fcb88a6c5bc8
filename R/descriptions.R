# Descriptions of data sets and columns, and how they pass from an input to a result.

with_description <- function(x, description) `attr<-`(x, ".rxDescription", if (nzchar(description)) description)

attached_description <- function(x) {
  description <- attr(x, ".rxDescription", exact = TRUE)
  if (is_string(description)) as_utf8(description, "description") else ""
}

# On the way from one data frame to another, the columns that no transform makes keep their descriptions.
with_column_descriptions <- function(frame, plan) {
  fields <- plan$input$fields
  is_kept <- is_from_frames(plan$input) & fields$name %in% setdiff(names(frame), step_names(plan$steps))
  for (at in which(is_kept & nzchar(fields$description))) {
    frame[[fields$name[at]]] <- with_description(frame[[fields$name[at]]], fields$description[at])
  }
  frame
}

is_from_frames <- function(input) input$kind == "frame" || isTRUE(input$is_from_frames)

# Empty if a data frame or a source has none.
data_description <- function(job, data) {
  if (!inherits(data, "RxXdfData")) {
    return(attached_description(data))
  }
  unwrap(rs_description(job$id, path_bytes(find_file(data@file, "xdf"))))
}

# Returns work(job), and gives the description of `data` to the result: the `output`, or else a data frame.
passing_description <- function(data, output, report, work) {
  description <- NULL
  result <- with_job(report, function(job) {
    description <<- data_description(job, data)
    work(job)
  })
  if (is.null(output)) {
    return(with_description(result, description))
  }
  if (nzchar(description) && inherits(output, "RxXdfData") && rs_is_store(path_bytes(output@file))) {
    rxSetInfoXdf(full_path(output@file), description)
  }
  result
}
