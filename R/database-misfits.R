# SQLite lets any column hold any value, and its drivers force the odd ones into the column's type. So each scan
# watches for values that don't fit the types that were guessed.
#
# A watch has the `terms` to select, and `values(rows, warned)`, which checks a chunk, given the driver's warnings
# about it, and returns its columns.

# What SQLite can have in a column that a type can't hold. It sorts text after all numbers, and comparing is quicker
# than asking for a value's type. Text can hold anything, unless it was only guessed from missing values.
misfit_conditions <- c(
  logical = "%1$s IS NOT NULL",
  integer = "%1$s NOT BETWEEN -2147483647 AND 2147483647 OR %1$s <> (%1$s | 0)",
  numeric = "%1$s NOT BETWEEN -9007199254740991 AND 9007199254740991 AND typeof(%1$s) <> 'real'",
  character = "typeof(%1$s) IN ('integer', 'real')"
)

most_sqlite_columns <- 2000

misfit_watch <- function(reader, columns) {
  terms <- vapply(columns, column_sql, "", reader$db$dialect)
  may_misfit <- function(column) column$sort == "dynamic" && (column$type != "character" || isTRUE(column$is_blank))
  at <- which(vapply(columns, may_misfit, NA))
  if (length(at) == 0) {
    return(list(terms = terms, values = function(rows, warned) rows[seq_along(columns)]))
  }
  is_as_delivered <- vapply(columns[at], function(column) !column$is_text && is.null(column$declared$type), NA)
  watch <- if (all(is_as_delivered) && shows_misfits(reader$db)) watch_by_driver else watch_by_sql
  watch(reader, columns, terms, at)
}

# RSQLite does, but with false alarms, so a second attempt asks the database.
shows_misfits <- function(db) {
  inherits(db$connection, "SQLiteConnection") && db$connection@bigint == "integer64" && !db$job$settles_types
}

# RSQLite delivers a chunk in the type of its first value, and warns if others were forced into that. To rely on this
# saves a fifth of the time.
watch_by_driver <- function(reader, columns, terms, at) {
  fields <- column_fields(columns[at])
  # The least 32-bit integer would become NA in silence.
  numbers <- at[fields$type %in% number_types]
  terms[numbers] <- sprintf("CASE %1$s WHEN -2147483648 THEN -2147483648.0 ELSE %1$s END AS %1$s", terms[numbers])
  fits <- function(values, type) {
    !is.object(values) && typeof(values) %in% fitting_storage[[type]] || all(is.na(values))
  }
  list(terms = terms, values = function(rows, warned) {
    is_misfit <- !mapply(fits, rows[at], fields$type)
    for (text in warned) is_misfit <- is_misfit | startsWith(text, paste("Column", backticks(names(rows)[at])))
    if (any(is_misfit)) abort_misfit(columns[[at[is_misfit][1]]], reader)
    rows
  })
}

fitting_storage <- list(integer = "integer", numeric = c("integer", "double"), character = "character")

# One more term has the position of a column whose value does not fit, and NULL in all other rows.
watch_by_sql <- function(reader, columns, terms, at) {
  dialect <- reader$db$dialect
  fields <- column_fields(columns[at])
  conditions <- sprintf(misfit_conditions[fields$type], quoted(dialect, fields$name))
  guard <- paste("CASE", paste("WHEN", conditions, "THEN", at, collapse = " "), "END")
  check <- function(misfits) {
    if (!all(is.na(misfits))) abort_misfit(columns[[as.integer(misfits[!is.na(misfits)][1])]], reader)
  }
  # After a large integer, RSQLite would cut the fractions off the numbers that follow.
  reals <- if (!reader$db$is_odbc) at[fields$type == "numeric"]
  terms[reals] <- sprintf("CAST(%s AS REAL)", terms[reals])
  if (length(terms) == most_sqlite_columns) {
    check(query_sql(reader$db, select_sql(dialect, sprintf("MIN(%s)", guard), reader$from))[[1]])
    return(list(terms = terms, values = function(rows, warned) rows))
  }
  list(terms = c(terms, guard), values = function(rows, warned) {
    check(rows[[length(rows)]])
    rows[seq_along(columns)]
  })
}

# with_job() answers a "retype" error by starting again, with types that hold for all rows.
abort_misfit <- function(column, reader) {
  abort(
    if (is.null(reader$from)) "value" else "retype",
    "Column ", backticks(column$name), " of ", reader$place, " has values that the type ", column$type,
    " can't hold exactly. Declare it in `colClasses`: \"character\" keeps all values as they are."
  )
}
