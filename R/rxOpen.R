# Reading and writing chunk by chunk. The state lives in the source's `cursor`, which copies of the source share.

# A source that was saved while open, or inherited through a fork, is closed.
this_session <- new.env(parent = emptyenv())

open_state <- function(src, mode, name = "src") {
  if (!is_source(src)) abort_argument(name, "a data source", src)
  state <- src@cursor[[check_choice(mode, c("r", "w"))]]
  if (identical(state$session, this_session) && state$process == Sys.getpid()) state
}

rxIsOpen <- function(src, mode = "r") !is.null(open_state(src, mode))

rxOpen <- function(src, mode = "r") {
  mode <- check_choice(mode, c("r", "w"))
  rxClose(src, mode)
  state <- list2env(list(session = this_session, process = Sys.getpid()), parent = emptyenv())
  if (mode == "r") start_reading(state, src) else as_output(src, "src")
  assign(mode, state, src@cursor)
  invisible(TRUE)
}

rxClose <- function(src, mode = "r") {
  state <- open_state(src, mode)
  if (!is.null(state$job)) close_job(state$job)
  assign(check_choice(mode, c("r", "w")), NULL, src@cursor)
  invisible(TRUE)
}

start_reading <- function(state, src) {
  job <- open_job()
  reg.finalizer(job, close_job, onexit = TRUE)
  on.exit(if (is.null(state$job)) close_job(job))
  # Every chunk has the same types, which in text only a look at all rows can promise.
  job$settles_types <- TRUE
  input <- local_input(open_input(job, as_data(src, "src")))
  plan <- make_plan(input)
  outputs <- stats::setNames(match(input$columns, input$fields$name), input$columns)
  stream <- input_stream(plan, compiled_plan(plan), outputs)
  list2env(list(stream = stream, chunks = unwrap(rs_chunk_sink(job$id, stream$id)), job = job), state)
}

rxReadNext <- function(src) {
  state <- open_state(src, "r") %||% abort("argument", "The source is not open for reading. Call `rxOpen()` first.")
  chunk <- if (is.null(state$job$id)) data.frame() else next_chunk(state, src)
  if (src@returnDataFrame %||% TRUE) chunk else as.list(chunk)
}

next_chunk <- function(state, src) {
  job <- state$job
  # After an error or an interrupt, the next chunk would come from an unknown place.
  on.exit(rxClose(src))
  await(job, unwrap(rs_drain(job$id, state$stream$id, state$chunks)))
  table <- unwrap(rs_take_chunk(job$id, state$chunks))$table
  fields <- describe(job, table)
  chunk <- if (fields$rows > 0) as_frame(read_columns(job, table, seq_along(fields$name), fields), fields$rows)
  release(job, table)
  on.exit()
  if (is.null(chunk)) {
    add_stream_notes(job, state$stream)
    close_job(job)
    tell_notes(job)
  }
  chunk %||% data.frame()
}

rxWriteNext <- function(from, to, ...) {
  state <- open_state(to, "w", "to")
  if (is.null(state)) abort("argument", "The source is not open for writing. Call `rxOpen(to, \"w\")` first.")
  if (!is.list(from)) abort_argument("from", "a data frame", from)
  rules <- if (isTRUE(state$has_written)) list(append = "rows")
  arguments <- utils::modifyList(list(reportProgress = 0, ...), as.list(rules))
  do.call("rxDataStep", c(list(quote(as.data.frame(from, optional = TRUE)), to), arguments))
  state$has_written <- TRUE
  invisible(TRUE)
}
