# A table or a query as an input. Each pass sends one SELECT, for the columns that it uses.
#
# A `reader` has the `db`, the `columns` (see database-columns.R), the `place` for messages, and `from`, which is
# what a SELECT names. A query that can't be a subquery has no `from`, and runs as it is written.

rows_to_sample <- 1000
cells_to_sample <- 1e5
# SQLite prepares a query in time that grows with the square of its aggregates.
ranks_per_query <- 100

open_source.RxOdbcData <- function(source, job, reading) {
  if (is.null(source@table) && is.null(source@sqlQuery)) abort("argument", "Give the source a `table` or a `sqlQuery`.")
  reader <- database_reader(open_database(source, job), source)
  if (isTRUE(source@verbose > 0)) message("Reading ", reader$place, " from ", class(reader$db$connection)[1], ".")
  like <- lapply(reader$columns, function(column) as_declared(prototype_of(column$type, column$unit), column, job))
  table <- fed_table(job, like, function(scan) scan_reader(reader, scan))
  rows <- check_limit(source@rowsOrBlocksPerRead, name = "rowsPerRead") %||% usual_block_rows
  input <- new_input(job, database_kind(source), table, NULL, list(block_rows = rows))
  input$has_levels <- vapply(like, function(column) length(column$levels) > 0, NA)
  replace(input, c("place", "is_declared", "may_change"), list(reader$place, TRUE, TRUE))
}

database_reader <- function(db, source) {
  reader <- list2env(list(db = db, place = database_place(source), query = source@sqlQuery), parent = emptyenv())
  reader$trims <- if (!is.null(source@trimSpace)) as.logical(source@trimSpace)
  in_database(paste("read", reader$place), {
    if (is.null(source@table)) describe_query(reader) else describe_table(reader, table_parts(source@table))
    if (!is.null(reader$from)) find_types(reader)
  })
  for (declared in declarations_with_factors(source, column_fields(reader$columns), reader$place)) {
    reader$columns[[declared$position]] <- with_declaration(reader$columns[[declared$position]], declared)
  }
  reader$columns <- lapply(reader$columns, function(column) c(column, is_text = needs_text(column, db)))
  reader
}

describe_table <- function(reader, parts) {
  reader$from <- table_sql(reader$db$dialect, parts)
  reader$columns <- columns_in(reader$db, reader$from)
}

describe_query <- function(reader) {
  db <- reader$db
  from <- subquery_sql(without_terminator(reader$query))
  keeps_order <- db$dialect$keeps_order || !grepl("\\border\\s+by\\b", reader$query, ignore.case = TRUE, perl = TRUE)
  columns <- if (keeps_order) tryCatch(columns_in(db, from), error = function(problem) NULL)
  if (length(columns) > 0 && all(vapply(columns, function(column) column$is_named, NA))) {
    return(list2env(list(from = from, columns = columns), reader))
  }
  # The first pass goes on with this cursor, so that a procedure runs only once.
  reader$cursor <- open_cursor(db, reader$query)
  reader$columns <- database_columns(db, peek_rows(reader$cursor), reader$cursor$sql_types)
  if (length(reader$columns) == 0) abort("database", "The query returns no columns. Run it with `rxExecuteSQLDDL()`.")
}

columns_in <- function(db, from) {
  sql <- no_rows_sql(from)
  cursor <- open_cursor(db, sql)
  on.exit(close_cursor(cursor))
  rows <- fetch_rows(cursor)
  if (db$is_odbc && db$dialect$is_dynamic) names(rows) <- sqlite_names(db, sql)
  describe <- db$dialect[["describe"]]
  types <- if (is.null(describe)) cursor$sql_types else query_sql(db, sprintf(describe, sql))[[2]]
  database_columns(db, rows, types)
}

# SQLite's ODBC driver drops all that comes before a dot in a name, so a view is asked for the names.
sqlite_names <- function(db, sql) {
  send_sql(db, DBI::dbExecute, paste("CREATE TEMP VIEW rx_names AS", sql))
  on.exit(send_sql(db, DBI::dbExecute, "DROP VIEW temp.rx_names"))
  query_sql(db, "PRAGMA temp.table_info(rx_names)")$name
}

# SQLite's types are guessed from the first rows. A job that needs certain types has the database look at all rows.
find_types <- function(reader) {
  db <- reader$db
  at <- which(vapply(reader$columns, function(column) column$sort %in% widening_sorts, NA))
  if (length(at) == 0 || !db$job$settles_types && !db$dialect$is_dynamic) {
    return()
  }
  rows <- if (!db$job$settles_types) min(rows_to_sample, ceiling(cells_to_sample / length(at)))
  names <- column_fields(reader$columns[at])$name
  groups <- split(names, (seq_along(names) - 1) %/% ranks_per_query)
  ranks <- unlist(lapply(groups, highest_ranks, reader, rows), use.names = FALSE)
  reader$columns[at] <- Map(with_rank, reader$columns[at], ranks)
}

# Among the first `rows`, or in all if that is NULL.
highest_ranks <- function(names, reader, rows) {
  dialect <- reader$db$dialect
  from <- reader$from
  if (!is.null(rows)) from <- subquery_sql(select_sql(dialect, quoted(dialect, names), from, rows))
  vapply(query_sql(reader$db, select_sql(dialect, sprintf("MAX(%s)", rank_sql(dialect, names)), from)), as.double, 0)
}

# Values as an engine column, with all that the user declared.
as_declared <- function(values, column, job) {
  declared <- column$declared
  result <- as_column(converted(job, values, declared), declared$name %||% column$name)
  if (is.null(declared)) {
    return(result)
  }
  told <- drop_null(declared[c("type", "description", "low", "high")])
  replace(result, names(told), told)
}

# The function that fed_table() asks for.
scan_reader <- function(reader, scan) {
  columns <- reader$columns[scan$columns]
  next_rows <- in_database(paste("read", reader$place), start_scan(reader, scan))
  end <- scan$skip + scan$limit
  seen <- 0
  # Notes are dropped if the job starts again with other types, which answers a driver's warning of mixed ones.
  note <- function(text) add_notes(reader$db$job, warnings = text)
  function() {
    chunk <- in_database(paste("read", reader$place), next_rows(stops = seen >= end), tell = note)
    if (is.null(chunk)) {
      return(NULL)
    }
    first <- min(max(scan$skip - seen, 0), chunk$rows)
    rows <- min(end - seen, chunk$rows) - first
    seen <<- seen + chunk$rows
    if (rows < chunk$rows) chunk$values <- lapply(chunk$values, take_rows, first + seq_len(rows))
    values <- Map(column_values, chunk$values, columns, list(reader))
    list(rows = rows, columns = Map(as_declared, values, columns, list(reader$db$job)))
  }
}

# Returns a function that gives the `values` and `rows` of each chunk as the driver has them.
start_scan <- function(reader, scan) {
  if (is.null(reader$from)) {
    cursor <- reader$cursor %||% open_cursor(reader$db, reader$query)
    reader$cursor <- NULL
    return(cursor_reader(cursor, function(rows, warned) rows[scan$columns]))
  }
  if (length(scan$columns) == 0 && scan$limit == Inf) {
    return(count_reader(reader))
  }
  watch <- misfit_watch(reader, reader$columns[scan$columns])
  terms <- if (length(watch$terms) > 0) watch$terms else "1"
  sql <- select_sql(reader$db$dialect, terms, reader$from, scan$skip + scan$limit)
  cursor_reader(open_cursor(reader$db, sql), watch$values)
}

# `values_of(rows, warned)` also gets the driver's warnings about these rows.
cursor_reader <- function(cursor, values_of) {
  function(stops) {
    if (stops) close_cursor(cursor)
    rows <- fetch_rows(cursor)
    if (NROW(rows) > 0) list(values = values_of(as.list(rows), attr(rows, "warned")), rows = nrow(rows))
  }
}

# Rows without columns need not travel.
count_reader <- function(reader) {
  dialect <- reader$db$dialect
  chunk <- list(rows = as.double(query_sql(reader$db, select_sql(dialect, dialect$count, reader$from))[[1]]))
  function(stops) {
    on.exit(chunk <<- NULL)
    chunk
  }
}
