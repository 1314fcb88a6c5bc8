rxSetInfo <- function(data, description = "") {
  if (!is.data.frame(data)) {
    return(rxSetInfoXdf(data, description))
  }
  with_description(data, check_string(description))
}

rxSetInfoXdf <- function(file, description = "") {
  description <- as_utf8(check_string(description), "description")
  amend_file(file, function(input) list(description = description))
}

rxXdfFileName <- function(x) {
  if (is_file_source(x)) x@file else check_string(x)
}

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

# `changes_for(input)` gives new `fields` for some columns, a new `description`, or both.
amend_file <- function(file, changes_for) {
  source <- as_data(file, "data")
  if (!inherits(source, "RxXdfData")) abort_argument("data", "a data frame or an .xdf file", class(source)[[1]])
  path <- find_file(source@file, "xdf")
  if (is_original_xdf(path)) rxDataStep(path, full_path(path), overwrite = TRUE, reportProgress = 0)
  with_job(0, function(job) {
    # This finds out whether the file can be read. What it holds only counts once it is locked.
    open_source(source, job, list())
    target <- lock_file(job, if (dir.exists(path)) manifest_path(path) else path)
    await(job, unwrap(rs_amend(job$id, path_bytes(path), target, changes_for(stored_input(job, path)))))
  })
  invisible(written_source(source))
}
