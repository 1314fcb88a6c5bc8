# Times one job through one interface, for rxscale and each peer, and checks that their answers agree.
#
# A peer that works in memory reads, computes and writes. Each part is timed once for a shape and the times are
# added, which spares most of the waiting and never counts against the peer.

# `work()` is only run if `memory` does not have its result under the name that `...` make.
remembered <- function(memory, work, ...) {
  key <- paste(c(...), collapse = " ")
  if (is.null(memory[[key]])) memory[[key]] <- work()
  memory[[key]]
}

# The kind of place that the job's rows go to, or NULL if it has none.
output_kind <- function(job, interface) {
  if (identical(job$output, "usual")) {
    if (interface == "frame") "frame" else "xdf"
  } else if (identical(job$output, "same")) {
    interface
  } else {
    job$output
  }
}

output_place <- function(kind) if (!is.null(kind) && kind != "frame") places[[kind]]("output")

our_entry <- function(job, input, kind) {
  output <- output_place(kind)$ours
  work <- function() if (is.null(kind)) job$rxscale(input$ours) else job$rxscale(input$ours, output)
  run <- fastest_run(work, hopeless = 2, output = if (is.character(output)) output)
  result <- if (is.null(output)) run$value else rxDataStep(output)
  list(name = "rxscale", seconds = run$seconds, digest = (job$our_digest %||% job$digest)(result))
}

# The time that the peer takes to read `columns`, which must come out as they are in `table`.
reading_seconds <- function(input, columns, table, memory) {
  read <- function() {
    run <- fastest_run(function() input$read(columns))
    expected <- remembered(memory, function() ordered_totals(table), "totals", ncol(table), head(columns))
    if (!is_same(ordered_totals(run$value), expected)) stop(input$reader, " reads other values.")
    run$seconds
  }
  remembered(memory, read, "read", input$name, ncol(table), head(columns))
}

in_memory_entry <- function(job, input, kind, memory) {
  table <- memory$as_frame$read(job$columns)
  reading <- reading_seconds(input, job$columns, table, memory)
  work <- remembered(memory, function() {
    run <- fastest_run(function() job$in_memory(table))
    c(run, list(digest = job$digest(run$value)))
  }, "work", job$name)
  output <- output_place(kind)
  writing <- if (!is.null(output)) {
    write <- function() fastest_run(function() output$write(work$value), output = output$file)$seconds
    remembered(memory, write, "write", job$name, kind)
  }
  peers <- unique(c(if (input$name != "frame") input$reader, attr(job$in_memory, "peer")))
  name <- if (length(peers) > 0) paste(peers, collapse = " + ") else input$reader
  list(name = name, seconds = reading + work$seconds + sum(writing), digest = work$digest)
}

duckdb_entry <- function(job, input, kind, hopeless) {
  output <- output_place(kind)
  if (is.null(job$sql) || is.null(input$duckdb) || !is.null(output) && is.null(output$copy)) {
    return(NULL)
  }
  query <- sub("%s", input$duckdb, job$sql, fixed = TRUE)
  ask <- function(query) DBI::dbGetQuery(duck, query)
  work <- function() if (is.null(output)) ask(query) else DBI::dbExecute(duck, sprintf(output$copy, query))
  run <- fastest_run(work, hopeless = hopeless, output = output$file)
  result <- if (is.null(output)) run$value else ask(paste("from", output$duckdb))
  list(name = "DuckDB", seconds = run$seconds, digest = job$digest(result))
}

peer_entries <- function(job, input, kind, memory) {
  if (isTRUE(job$describes)) {
    run <- fastest_run(input$describe)
    return(list(list(name = input$reader, seconds = run$seconds, digest = job$digest(run$value))))
  }
  in_memory <- in_memory_entry(job, input, kind, memory)
  in_duckdb <- if (memory$suits_duckdb) duckdb_entry(job, input, kind, hopeless = 1.5 * in_memory$seconds)
  Filter(Negate(is.null), list(in_memory, in_duckdb))
}

is_same <- function(ours, theirs) {
  length(ours) == length(theirs) && all(abs(ours - theirs) <= 1e-5 * (abs(ours) + 0.01))
}

# A row of the table of results. `memory` is an environment with the shape's `frame`.
contest <- function(job, input, memory) {
  kind <- output_kind(job, input$name)
  if (identical(job$output, "same")) input <- memory$as_frame
  ours <- our_entry(job, input, kind)
  peers <- peer_entries(job, input, kind, memory)
  for (peer in peers) {
    if (!isTRUE((job$agrees %||% is_same)(ours$digest, peer$digest))) stop("The answer differs from ", peer$name, "'s.")
  }
  best <- peers[[which.min(vapply(peers, function(peer) peer$seconds, 0))]]
  data.frame(
    rxscale = signif(ours$seconds, 3), peer = best$name, peer_seconds = signif(best$seconds, 3),
    ratio = signif(best$seconds / ours$seconds, 3)
  )
}
