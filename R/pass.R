# Runs a plan into a sink. The engine does all steps that it can, and R's loop is only used for the others.
#
# A sink has `pick(names, types)`, which chooses the output among the columns; `start(stream)`, which returns the
# task that takes a stream's rows; and `finish()`. It may be `complete`, to leave out rows with missing values, and
# `typed`, if it can't take a column whose first values are all missing. With `needs_final_types`, no
# stream has a narrower type than its values. One that `accumulates` starts its tasks with drain_into().

# Returns the sink's `result` and the number of `rows` that reached it. Unless the pass `selects`, a selection is a
# column like any other.
run_pass <- function(plan, sink, selects = TRUE) {
  if (is_for_executors(plan)) {
    return(run_on_executors(plan, sink, selects))
  }
  plan$input <- local_input(plan$input)
  job <- plan$input$job
  start_pass(job$progress)
  program <- compiled_plan(plan)
  used_r <- needs_r(plan, program)
  counts <- if (used_r) run_in_chunks(plan, program, sink, selects) else run_in_engine(plan, program, sink, selects)
  end_pass(job$progress, counts$read, counts$kept)
  list(result = sink$finish(), rows = counts$kept, used_r = used_r)
}

# An accumulator has the `id` of an engine sink, and the function that can `make` another like it for a stream.
new_accumulator <- function(make, stream = NULL) list(id = unwrap(make(stream)), make = make)

drain_into <- function(job, stream, accumulator) {
  if (!is.null(stream$drain_elsewhere)) {
    return(stream$drain_elsewhere(accumulator))
  }
  unwrap(rs_drain(job$id, stream$id, accumulator$id))
}

needs_r <- function(plan, program) {
  !is.null(plan$func) || any(vapply(program$steps, function(step) anyNA(step$slot), NA))
}

# Values live in slots: the input's columns, and then `terms`. Each step gets a `slot`, which is NA if R must do it,
# and `scope` has the slot of each name at the end.
compiled_plan <- function(plan) {
  input <- plan$input
  width <- length(input$fields$name)
  scope <- stats::setNames(seq_len(width), input$fields$name)
  terms <- list()
  term_of <- function(name) {
    slot <- scope[[name]]
    term <- if (is.na(slot)) NULL else if (slot > width) terms[[slot - width]] else column_term(input, slot)
    if (!is.null(term)) replace(term, c("code", "slots", "value"), list(list(slot = slot), slot, NULL))
  }
  # Code with effects rules out the second attempt that the engine may ask for.
  uses_engine <- !any(input$job$avoids_engine, input$job$has_effects, has_effects(plan))
  steps <- lapply(plan$steps, function(step) {
    if (step$sort == "drop") {
      scope <<- scope[names(scope) != step$name]
      return(step)
    }
    term <- if (step$sort == "row" && uses_engine) compile(step$node, term_of)
    if (!is.null(term) && is.null(term$code[["slot"]])) terms[[length(terms) + 1]] <<- term
    step$slot <- scope[step$name] <<- if (is.null(term)) NA else term$code[["slot"]] %||% (width + length(terms))
    step
  })
  list(steps = steps, terms = terms, scope = scope, width = width)
}

column_term <- function(input, position) {
  type <- input$fields$type[position]
  if (is.na(type) || input$kind == "frame" && is.null(constant_term(input$frame[[position]][0]))) {
    return(NULL)
  }
  levels <- if (type %in% factor_types && input$has_levels[position]) function() column_levels(input, position)
  list(prototype = prototype_of(type, input$fields$unit[position]), levels = levels)
}

# The stream of a plan that the engine runs alone.
planned_stream <- function(plan, program, sink, selects) {
  types <- c(plan$input$fields$type, vapply(program$terms, function(term) type_of(term$prototype), ""))
  scope <- program$scope[intersect(c(plan$carried, step_names(plan$steps)), names(program$scope))]
  filter <- if (selects && selection_name %in% names(scope)) scope[[selection_name]]
  if (!is.null(filter)) {
    check_selection_type(types[filter], plan)
    scope <- scope[names(scope) != selection_name]
  }
  outputs <- scope[picked_names(sink, names(scope), types[scope], plan)]
  complete <- if (isTRUE(sink$complete)) outputs
  typed <- if (isTRUE(sink$typed)) outputs
  stream <- input_stream(plan, program, outputs, filter, complete, typed, if (isTRUE(sink$needs_final_types)) outputs)
  stream$types <- types[outputs]
  stream$is_only <- TRUE
  stream
}

run_in_engine <- function(plan, program, sink, selects) {
  job <- plan$input$job
  stream <- planned_stream(plan, program, sink, selects)
  task <- sink$start(stream)
  if (is.null(task)) {
    return(list(read = stream$rows, kept = stream$rows))
  }
  await(job, task, stream)
  add_stream_notes(job, stream)
  stream_progress(job, stream)
}

picked_names <- function(sink, names, types, plan) {
  picked <- sink$pick(names, unname(types))
  unknown <- setdiff(picked, names)
  if (length(unknown) > 0) {
    abort_unknown_column(unknown[1], setdiff(c(plan$input$columns, names), unknown), plan$input$place)
  }
  picked
}

check_selection_type <- function(type, plan) {
  if (!identical(type, "logical")) {
    step <- Find(function(step) step$name == selection_name, plan$steps)
    what <- if (is.null(step)) backticks(selection_name) else step_label(step)
    abort("type", what, " must give TRUE or FALSE for each row, not ", type, " values.")
  }
}

step_label <- function(step) {
  if (!is.null(step$shown)) {
    step$shown
  } else if (step$name == selection_name) {
    paste0("`rowSelection = ", brief(step$expr), "`")
  } else if (isTRUE(step$is_term)) {
    paste0("The term `", brief(step$expr), "`")
  } else {
    paste0("The transform `", step$name, " = ", brief(step$expr), "`")
  }
}

# A stream of the slots `outputs`, which are named. The guessed types of the slots `fixed`, of `typed` ones that look
# blank, and of those that terms read, may not change on the way.
input_stream <- function(plan, program, outputs, filter = NULL, complete = NULL, typed = NULL, fixed = NULL) {
  input <- plan$input
  fields <- input$fields
  complete <- c(complete, match(input$complete, fields$name))
  slots <- c(outputs, filter, complete)
  for (i in rev(seq_along(program$terms))) {
    if ((program$width + i) %in% slots) slots <- c(slots, read <- program$terms[[i]]$slots) else read <- NULL
    fixed <- c(fixed, read)
  }
  slots <- sort(unique(slots))
  columns <- slots[slots <= program$width]
  terms <- program$terms[slots[slots > program$width] - program$width]
  table <- input$table %||% frame_table(input, columns)
  blocking <- if (length(input$blocking) > 0) input$blocking else list(block_rows = usual_block_rows)
  stream <- open_stream(input$job, table, c(blocking, list(
    columns = if (input$kind == "frame") seq_along(columns) else columns, limit = input$limit, skip = input$skip,
    fixed_types = intersect(c(fixed, filter, typed[fields$type[typed] %in% "logical"]), columns),
    steps = lapply(terms, function(term) list(code = renumbered(term$code, slots), field = initial_field(term))),
    filter = match(filter, slots), complete = match(complete, slots), outputs = match(outputs, slots),
    names = names(outputs), annotations = descriptions(fields, names(outputs)[outputs > program$width])
  )))
  gains_levels <- any(fields$type[columns] %in% factor_types & !input$has_levels[columns])
  stream$is_steady <- !gains_levels && !any(vapply(terms, function(term) isTRUE(term$varies), NA))
  is_all_stored <- input$kind == "xdf" && identical(stream$rows, fields$rows)
  positions <- replace(unname(outputs), outputs > program$width, NA)
  if (is_all_stored) stream$stored <- list(input = input, positions = positions)
  stream
}

open_stream <- function(job, table, pass) {
  id <- unwrap(rs_stream(job$id, table, pass))
  fields <- describe(job, id)
  list(id = id, fields = fields, names = fields$name, types = fields$type, rows = fields$rows)
}

renumbered <- function(code, slots) {
  if (!is.null(code[["slot"]])) code$slot <- match(code$slot, slots)
  if (!is.null(code$arguments)) code$arguments <- lapply(code$arguments, renumbered, slots)
  code
}

# A column that varies starts narrow, and widens as the batches need.
initial_field <- function(term) as_column(if (isTRUE(term$varies)) logical() else term$prototype, "")

# A column that is computed anew keeps its description, unless the fields have other `annotations`.
descriptions <- function(fields, names) {
  at <- which(nzchar(fields$description) & fields$name %in% names)
  kept <- stats::setNames(lapply(fields$description[at], function(text) list(description = text)), fields$name[at])
  utils::modifyList(kept, as.list(fields$annotations))
}
