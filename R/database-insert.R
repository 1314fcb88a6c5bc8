# Inserts rows, with their values bound to parameters. `target` is that of sink-database.R.

insert_bytes <- 8e6

for_each_chunk <- function(input, columns, rows, work) {
  for (skip in seq(0, by = rows, length.out = ceiling(input$rows / rows))) {
    work(read_rows(with_rows(input, skip, rows), columns))
  }
}

# The bytes of the longest text in each column.
longest_texts <- function(input) {
  vapply(seq_along(input$columns), function(at) {
    longest <- 0
    measure <- function(text) longest <<- max(longest, nchar(text, "bytes"), na.rm = TRUE)
    type <- input$fields$type[at]
    if (type %in% factor_types) measure(column_levels(input, at))
    if (type == "character") for_each_chunk(input, input$columns[at], 50000, function(chunk) measure(chunk[[1]]))
    longest
  }, 0)
}

# `held` are the table's columns, if it was there before.
insert_input <- function(target, input, held = vector("list", length(input$columns))) {
  names <- unlist(Map(function(column, name) column$name %||% name, held, input$columns))
  for (column in held[input$fields$type %in% c("Date", "POSIXct") & input$rows > 0]) {
    if (identical(column$sort, "dynamic")) check_no_numbers(column, target)
  }
  # ODBC gives every value of a batch as much room as the longest.
  rows <- ceiling(insert_bytes / sum(input$longest + 16))
  for_each_chunk(input, input$columns, rows, function(chunk) {
    values <- Map(function(x, held) bound_values(fitted_to(x, held, target), target), chunk, held)
    insert_values(target$db, target$sql, stats::setNames(values, names))
  })
}

# Where each statement is a trip to the server, it carries several rows.
insert_values <- function(db, table, values) {
  rows <- length(values[[1]])
  insert <- function(first, per_statement, statements) {
    starts <- first + per_statement * (seq_len(statements) - 1)
    parameters <- lapply(seq_len(per_statement), function(row) lapply(values, `[`, starts + row))
    execute_sql(db, insert_sql(db$dialect, table, names(values), per_statement), unlist(parameters, recursive = FALSE))
  }
  together <- max((db$dialect$most_marks %||% 1) %/% length(values), 1)
  left <- rows %% together
  if (rows > left) insert(0, together, rows %/% together)
  if (left > 0) insert(rows - left, left, 1)
}

bound_values <- function(x, target) {
  dialect <- target$db$dialect
  if (is.factor(x)) {
    if (target$as_indexes) as.integer(x) - 1L else as.character(x)
  } else if (inherits(x, c("Date", "POSIXct"))) {
    bound_times(x, target$db)
  } else if (is.double(x)) {
    if (dialect$has_nan || !anyNA(x)) as.vector(x) else replace(as.vector(x), is.nan(x), NA)
  } else {
    x
  }
}

bound_times <- function(x, db) {
  if (db$dialect$spells_times) {
    spelt_times(x, db$dialect$zone)
  } else if (db$is_odbc && inherits(x, "POSIXct")) {
    # odbc cuts fractions, and 0.123 as a double may be 0.1229999.
    x + 5e-7 * (x > 0)
  } else {
    x
  }
}

# In UTC and to the microsecond. format() would cut fractions where it should round them, and be slow.
spelt_times <- function(x, zone) {
  is_date <- inherits(x, "Date")
  micros <- if (!is_date) round(unclass(x) %% 1 * 1e6)
  seconds <- if (is_date) 86400 * floor(unclass(x)) else floor(unclass(x)) + micros %/% 1e6
  spelt <- function(values, spell) {
    distinct <- unique(values)
    spell(distinct)[match(values, distinct)]
  }
  text <- spelt(seconds %/% 86400, function(days) {
    day <- as.POSIXlt(.Date(days))
    sprintf("%04d-%02d-%02d", day$year + 1900L, day$mon + 1L, day$mday)
  })
  if (!is_date) {
    clock <- function(at) sprintf(" %02.0f:%02.0f:%02.0f", at %/% 3600, at %/% 60 %% 60, at %% 60)
    fraction <- function(at) ifelse(at > 0, sprintf(".%06.0f", at), "")
    text <- paste0(text, spelt(seconds %% 86400, clock), spelt(micros %% 1e6, fraction), zone)
  }
  ifelse(is.finite(x), text, ifelse(x > 0, "infinity", "-infinity"))
}

# A database may cut or round a value to fit its column, and say nothing.
fitted_to <- function(x, held, target) {
  if (is.null(held) || held$sort == "dynamic") {
    return(x)
  }
  place <- held_place(held, target)
  lost <- part_lost(x, held)
  if (!is.null(lost)) abort("value", place, " can't hold the ", lost, " in the new rows.")
  if (identical(class(x), "numeric") && (held$type == "character" || held$sort == "decimal")) x <- shortest_text(x)
  if (is.character(x) && !is.null(held$scale) && any(decimal_places(x) > held$scale, na.rm = TRUE)) {
    add_notes(target$db$job, warnings = paste(place, "rounds the new values to", held$scale, "decimal places."))
  }
  x
}

held_place <- function(held, target) paste("Column", backticks(held$name), "of", target$place)

# SQLite has no dates. Writers keep them as text, or as days or seconds from an origin that the table does not record.
check_no_numbers <- function(held, target) {
  sql <- "SELECT typeof(%1$s) FROM %2$s WHERE %1$s IS NOT NULL LIMIT 1"
  first <- query_sql(target$db, sprintf(sql, quoted(target$db$dialect, held$name), target$sql))[[1]]
  if (any(first %in% c("integer", "real"))) {
    advice <- "If they count from 1970, as RSQLite's do, convert the new ones with `as.numeric()` in `transforms`."
    abort("value", held_place(held, target), " holds numbers, and the new rows have dates or times. ", advice)
  }
}

part_lost <- function(x, held) {
  has_remainder <- function(unit) is.double(x) && any(unclass(x) %% unit != 0, na.rm = TRUE)
  if ((held$type == "integer" || held$sort == "bigint") && has_remainder(1)) {
    "fractions"
  } else if (held$type == "Date" && inherits(x, "POSIXct") && has_remainder(86400)) {
    "times of day"
  }
}

decimal_places <- function(text) {
  fractions <- sub("^[^.eE]*[.]?(\\d*?)0*([eE].*)?$", "\\1", text, perl = TRUE)
  exponents <- suppressWarnings(as.integer(sub("^[^eE]*[eE]?", "", text)))
  nchar(fractions) - replace(exponents, is.na(exponents), 0L)
}

# The columns with the `scale` of those that are decimals. Of tables with one name in several schemas, the least.
with_scales <- function(target, columns) {
  dialect <- target$db$dialect
  at <- which(vapply(columns, function(column) column$sort == "decimal", NA))
  if (length(at) > 0 && !is.null(dialect$scales)) {
    found <- query_sql(target$db, sprintf(dialect$scales, marks(dialect, 1)), as.list(utils::tail(target$parts, 1)))
    for (i in at) columns[[i]]$scale <- min(as.double(found[[2]][found[[1]] == columns[[i]]$name]), Inf, na.rm = TRUE)
  }
  columns
}
