# The sink that makes a data frame.

# `most_rows(columns)` limits the result, given its number of columns.
frame_sink <- function(job, pick, most_rows = function(columns) Inf) {
  memory <- vectors <- NULL
  rows <- 0
  start <- function(stream) {
    limit <- most_rows(length(stream$names))
    if (isTRUE(stream$is_only) && stream$is_steady && isTRUE(stream$rows <= limit)) {
      rows <<- stream$rows
      vectors <<- allocate_vectors(job, stream)
      return(unwrap(rs_fill(job$id, stream$id, vectors)))
    }
    memory <<- memory %||% unwrap(rs_memory_sink(job$id, stream$id, limit))
    unwrap(rs_drain(job$id, stream$id, memory))
  }
  finish <- function() {
    if (is.null(memory)) {
      return(as_frame(vectors %||% list(), rows))
    }
    table <- unwrap(rs_finish_memory(job$id, memory))
    fields <- describe(job, table)
    as_frame(read_columns(job, table, seq_along(fields$name), fields), fields$rows)
  }
  list(pick = pick, start = start, finish = finish, is_frame = TRUE)
}

# Columns of a table in memory, as R's vectors.
read_columns <- function(job, table, positions, fields = describe(job, table)) {
  if (length(positions) == 0) {
    return(list())
  }
  pass <- list(columns = positions, outputs = seq_along(positions), names = fields$name[positions])
  stream <- open_stream(job, table, pass)
  vectors <- allocate_vectors(job, stream)
  await(job, unwrap(rs_fill(job$id, stream$id, vectors)))
  release(job, stream$id)
  vectors
}

allocate_vectors <- function(job, stream) {
  fields <- stream$fields
  if (stream$rows > .Machine$integer.max) {
    abort("limit", "A data frame can't have ", whole_number(stream$rows), " rows. Give `outFile`, or select fewer.")
  }
  levels <- vector("list", length(fields$name))
  factors <- which(fields$type %in% factor_types)
  levels[factors] <- levels_of(job, stream$id, factors)
  vectors <- stats::setNames(levels, fields$name)
  labels <- value_labels_of(job, stream$id)
  rs_make_room(stream$rows * sum(ifelse(fields$type %in% c("logical", "integer", factor_types), 4, 8)))
  bare <- list(logical = logical(), integer = integer(), numeric = double(), character = character())
  prototypes <- bare[fields$type]
  for (i in which(!fields$type %in% names(bare) | lengths(labels) > 0)) {
    prototypes[[i]] <- with_value_labels(prototype_of(fields$type[i], fields$unit[i], levels[[i]]), labels[[i]])
  }
  # Each allocation may collect garbage, which is slow once there are long character vectors to go through.
  turns <- order(fields$type == "character")
  vectors[turns] <- lapply(prototypes[turns], rs_allocate, stream$rows)
  vectors
}

# Rows of an input as a data frame, with no transforms.
read_rows <- function(input, columns = input$columns) {
  if (input$kind == "frame") {
    return(as_frame(input$frame[columns], input$rows))
  }
  columns <- union(columns, input$row_names)
  pass <- run_pass(make_plan(input, carried = columns), frame_sink(input$job, function(names, types) columns))
  with_stored_row_names(pass$result, input)
}
