rxAsArrowStream <- function(data, varsToKeep = NULL, varsToDrop = NULL) {
  with_input(data, function(input) {
    job <- input$job
    columns <- kept_columns(input, varsToKeep, varsToDrop)
    # The stream outlives this call, so it can't read R's memory, ask R for rows, or start again with other types.
    if (input$kind != "xdf" || !is.null(input$spread)) input <- spooled_input(make_plan(input, carried = columns))
    stream <- unwrap(rs_export_stream(job$id, plain_stream(input, columns)$id, job$threads))
    # Packages that take a C stream know it by this class.
    structure(stream, class = "nanoarrow_array_stream")
  })
}

# Generic: arrow::as_record_batch_reader
as_record_batch_reader.RxDataSource <- function(x, ...) { # nolint: object_length_linter. The name is arrow's.
  arrow::RecordBatchReader$import_from_c(rxAsArrowStream(x, ...))
}

# Generic: arrow::as_arrow_table
as_arrow_table.RxDataSource <- function(x, ..., schema = NULL) {
  arrow::as_arrow_table(as_record_batch_reader.RxDataSource(x, ...), schema = schema)
}
