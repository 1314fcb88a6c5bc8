# The rows of a query, chunk by chunk.
#
# A connection serves one query at a time. So before it runs another, its open cursor is parked: the remaining rows
# go to a temporary file, from which the cursor goes on.

first_fetch_rows <- 1000
fetch_bytes <- 4e6

open_cursors <- new.env(parent = emptyenv())

open_cursor <- function(db, sql) {
  cursor <- list2env(list(connection = db$connection, process = Sys.getpid()), parent = emptyenv())
  cursor$rows <- first_fetch_rows
  cursor$path <- tempfile("rxscale-", fileext = ".rows")
  cursor$result <- send_sql(db, DBI::dbSendQuery, sql)
  open_cursors[[cursor$path]] <- cursor
  on_close(db$job, function() close_cursor(cursor))
  info <- DBI::dbColumnInfo(cursor$result)
  # RPostgres gives the database's names for the types beside R's.
  cursor$sql_types <- info[[if (db$is_odbc) "type" else ".typname"]]
  cursor
}

close_cursor <- function(cursor) {
  clear_result(cursor)
  if (!is.null(cursor$parked)) close(cursor$parked)
  cursor$parked <- cursor$peeked <- NULL
  unlink(cursor$path)
}

clear_result <- function(cursor) {
  result <- cursor$result
  if (!is.null(result)) {
    cursor$result <- NULL
    rm(list = cursor$path, envir = open_cursors)
    try(suppressWarnings(DBI::dbClearResult(result)), silent = TRUE)
  }
}

# A data frame, or NULL after the last. The first comes even if it has no rows, as it shows the types. Its attribute
# `warned` has the driver's warnings about it.
fetch_rows <- function(cursor) {
  if (!is.null(cursor$peeked)) {
    on.exit(cursor$peeked <- NULL)
    return(cursor$peeked)
  }
  if (isTRUE(cursor$is_broken)) stop("its query was cut short by another on the same connection.", call. = FALSE)
  if (is.null(cursor$parked)) {
    return(fetch_from_server(cursor))
  }
  rows <- unserialize(cursor$parked)
  if (is.null(rows)) close_cursor(cursor)
  rows
}

peek_rows <- function(cursor) cursor$peeked <- fetch_rows(cursor)

fetch_from_server <- function(cursor) {
  if (is.null(cursor$result)) {
    return(NULL)
  }
  if (!DBI::dbIsValid(cursor$result)) stop("its connection was closed, or used for another query.", call. = FALSE)
  warned <- NULL
  rows <- withCallingHandlers(DBI::dbFetch(cursor$result, cursor$rows), warning = function(problem) {
    warned <<- c(warned, conditionMessage(problem))
  })
  attr(rows, "warned") <- warned
  if (nrow(rows) == 0 || DBI::dbHasCompleted(cursor$result)) {
    clear_result(cursor)
  } else {
    cursor$rows <- min(ceiling(fetch_bytes / row_bytes(rows)), 8 * cursor$rows)
  }
  rows
}

# From a sample, as measuring all the text would take as long as fetching it.
row_bytes <- function(rows) {
  sample <- unique(round(seq(1, nrow(rows), length.out = 100)))
  bytes <- function(values) if (is.character(values)) nchar(values, "bytes", keepNA = FALSE) else lengths(values)
  sum(vapply(rows, function(column) 8 + mean(bytes(unclass(column[sample]))), 0))
}

park_cursors <- function(is_in_the_way) {
  for (cursor in as.list(open_cursors)) {
    if (cursor$process == Sys.getpid() && is_in_the_way(cursor$connection)) park(cursor)
  }
}

park <- function(cursor) {
  cursor$is_broken <- TRUE
  cursor$parked <- file(cursor$path, "w+b")
  on.exit(clear_result(cursor))
  repeat {
    rows <- fetch_from_server(cursor)
    serialize(rows, cursor$parked, xdr = FALSE)
    if (is.null(rows)) break
  }
  flush(cursor$parked)
  cursor$is_broken <- FALSE
}
