# A pass whose rows are split among Spark's executors.
#
# They run the plan into accumulators, whose states the driver merges, or into a composite set. For all else they
# first write such a set where all can reach it, and the pass goes on from that.

# As run_pass().
run_on_executors <- function(plan, sink, selects) {
  inner <- sink$inner %||% sink
  if (reads_unsettled_factors(plan)) {
    return(run_pass(with_spooled_columns(plan), sink, selects))
  }
  if (can_write_set(plan, inner$set, selects)) {
    return(write_set_on_executors(plan, sink, selects))
  }
  program <- compiled_plan(plan)
  if (isTRUE(sink$accumulates) && !needs_r(plan, program)) {
    return(accumulate_on_executors(plan, program, sink, selects))
  }
  if (plan$input$kind == "xdf" && !has_work(plan, sink)) {
    if (!isTRUE(sink$is_frame)) note_on_driver(plan$input$job, "only it can write this output")
    return(run_pass(replace(plan, "input", list(local_input(plan$input))), sink, selects))
  }
  run_through_spool(plan, sink, selects)
}

has_work <- function(plan, sink) length(plan$steps) > 0 || !is.null(plan$func) || !is.null(sink$inner)

# Each executor would number the levels that it finds in its own way.
reads_unsettled_factors <- function(plan) {
  fields <- plan$input$fields
  read <- c(plan$func$columns, unlist(lapply(plan$steps, function(step) step$uses)))
  any(fields$type %in% factor_types & !plan$input$has_levels & fields$name %in% read)
}

with_spooled_columns <- function(plan) {
  columns <- make_plan(plan$input, carried = input_columns(plan, plan$steps))
  replace(plan, "input", list(spooled_input(columns)))
}

run_through_spool <- function(plan, sink, selects) {
  around <- if (is.null(sink$inner)) identity else function(inner) c(sink$around(inner), complete = sink$complete)
  input <- shared_spool(plan, selects, around)
  if (length(input$columns) == 0 && isTRUE(sink$accumulates)) {
    return(list(result = sink$finish(), rows = 0, used_r = TRUE))
  }
  if (!isTRUE(sink$accumulates)) {
    if (!isTRUE((sink$inner %||% sink)$is_frame)) {
      add_notes(input$job, "The executors' rows go through the driver, which alone can write this output.")
    }
    input <- local_input(input)
  }
  replace(run_pass(make_plan(input), sink$inner %||% sink, selects = FALSE), "used_r", TRUE)
}

# The rows of a plan, which executors write to a temporary set.
shared_spool <- function(plan, selects, around = identity) {
  job <- plan$input$job
  cluster <- plan$input$spread$cluster
  spool <- scratch_set(job, cluster)
  run_pass(plan, around(spool$output$sink(function(names, types) names[!is.na(types)])), selects)
  input <- spool$open()
  input$columns <- input$fields$name
  replace(input, c("first_row", "place"), plan$input[c("first_row", "place")])
}

# The `output` that writes a temporary set, and the function to `open` it as an input.
scratch_set <- function(job, cluster) {
  source <- RxXdfData(file.path(scratch_folder(job, cluster), "rows"), createCompositeSet = TRUE, blocksPerRead = 1)
  output <- open_output(source, job, list(append = "none", overwrite = FALSE, compression = 1L))
  list(output = output, open = function() {
    mirror <- if (is_url(source@file)) mirror_of(job, source@file)
    source@file <- mirror$path %||% source@file
    spread_store(job, list(source = source, reading = list(), mirror = mirror), cluster$context)
  })
}

# The driver's stream has the columns, but is never read: its sink has the executors drain theirs instead.
accumulate_on_executors <- function(plan, program, sink, selects) {
  stream <- planned_stream(plan, program, sink, selects)
  results <- NULL
  stream$drain_elsewhere <- function(accumulator) {
    results <<- merged_states(plan, accumulator, c(sink[sink_flags], list(names = stream$names)), selects)
    NULL
  }
  sink$start(stream)
  if (is.null(results)) end_pass(plan$input$job$progress, stream$rows, stream$rows)
  rows <- if (is.null(results)) stream$rows else total_of(results, "kept")
  list(result = sink$finish(), rows = rows, used_r = FALSE, shares = results)
}

sink_flags <- c("complete", "typed", "needs_final_types")

merged_states <- function(plan, accumulator, like, selects) {
  job <- plan$input$job
  make <- accumulator$make
  brief <- unwrap(rs_sink_brief(job$id, accumulator$id))
  run <- function(shares, finish) {
    run_plan_on_shares(plan, shares = shares, function(plan, share) {
      id <- NULL
      start <- function(stream) {
        if (is.null(id)) unwrap(rs_follow_brief(job$id, id <<- unwrap(make(stream)), brief, as.double(share$numbering)))
        unwrap(rs_drain(job$id, stream$id, id))
      }
      run_pass(plan, c(like, pick = function(names, types) like$names, start = start, finish = invisible), selects)
      unwrap(finish(job$id, id))
    })
  }
  shares <- plan$shares %||% usual_shares(plan$input)
  # Samples go by the rows' numbers, so as not to depend on the shares. Those are only known after a pass.
  if (length(shares) > 1 && !is.null(unwrap(rs_rows_numbered(job$id, accumulator$id)))) {
    counts <- vapply(run(shares, rs_rows_numbered), function(result) result$value, 0)
    numbered <- function(share, before) c(share, list(numbering = c(before, sum(counts))))
    shares <- Map(numbered, shares, cumsum(counts) - counts)
  }
  results <- run(shares, rs_sink_state)
  for (result in results) unwrap(rs_absorb_state(job$id, accumulator$id, result$value))
  lapply(results, `[`, c("read", "kept"))
}
