# Value labels that only inform: those of SAS and SPSS variables that are not read as factors.

# For each column of a table or a stream, its `codes` and their `labels`, or NULL.
value_labels_of <- function(job, id) unwrap(rs_value_labels(job$id, id))

input_value_labels <- function(input) {
  if (input$kind == "frame") lapply(input$frame, attached_value_labels) else value_labels_of(input$job, input$table)
}

attached_value_labels <- function(x) {
  codes <- attr(x, ".rxValueInfoCodes")
  labels <- attr(x, ".rxValueInfoLabels")
  if (is.character(codes) && is.character(labels) && length(codes) == length(labels)) {
    lapply(list(codes = codes, labels = labels), as_utf8, "value labels")
  }
}

with_value_labels <- function(x, labels) {
  if (is.null(labels)) x else structure(x, .rxValueInfoCodes = labels$codes, .rxValueInfoLabels = labels$labels)
}
