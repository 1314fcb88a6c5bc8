# How each column of a table or a query comes to R with its values whole.
#
# A column has its `name`, the `type` that it is read as, the type that the driver has `delivered`, and a `sort`:
#   "bigint", "decimal"  may have more digits than a double
#   "dynamic"            may hold values of any type, which the driver would force into one
#   "padded"             is text of a fixed width
#   ""                   comes as it is
# One that `is_text` is spelt out by the database.

odbc_sorts <- c("-5" = "bigint", "2" = "decimal", "3" = "decimal", "1" = "padded", "-8" = "padded")

sorts_by_type_name <- c(bigint = "^(int8|u?bigint)$", decimal = "^(numeric|decimal|u?hugeint)", padded = "^bpchar$")

text_types <- c("character", "factor", "ordered")

widening_sorts <- c("bigint", "decimal", "dynamic")

# `rows` is a data frame from the driver, and `sql_types` are ODBC's codes or the database's own names.
database_columns <- function(db, rows, sql_types) {
  describe_column <- function(name, given_name, values, sql_type) {
    delivered <- delivered_type(values)
    sort <- column_sort(db, values, sql_type)
    list(
      name = name, is_named = identical(name, given_name), sort = sort, delivered = delivered, unit = unit_of(values),
      type = if (sort %in% c("bigint", "decimal")) "numeric" else delivered
    )
  }
  names <- frame_input(db$job, rows)$fields$name
  unname(Map(describe_column, names, names(rows), rows, rep_len(sql_types %||% "", length(rows))))
}

column_fields <- function(columns) {
  lapply(c(name = "name", type = "type"), function(part) vapply(columns, `[[`, "", part))
}

delivered_type <- function(values) {
  if (inherits(values, "integer64")) "numeric" else if (is.list(values)) "character" else type_of(values)
}

column_sort <- function(db, values, sql_type) {
  # Where SQLite declares no type, RSQLite says logical and ODBC says text.
  if (db$dialect$is_dynamic && delivered_type(values) %in% c(ranked_types, if (!db$is_odbc) "logical")) {
    return("dynamic")
  }
  by_name <- names(Filter(function(pattern) grepl(pattern, sql_type, ignore.case = TRUE), sorts_by_type_name))
  by_code <- odbc_sorts[names(odbc_sorts) == sql_type & db$is_odbc]
  c(if (inherits(values, "integer64")) "bigint", by_name, by_code, "")[[1]]
}

# `rank` is the highest that rank_sql() found.
with_rank <- function(column, rank) {
  least <- match(column$type, c("integer", "numeric"), nomatch = 0)
  column$is_blank <- least == 0 && !isTRUE(rank > 0)
  if (isTRUE(rank > least)) column$type <- ranked_types[rank]
  column
}

# A column that is declared as text keeps its digits, and one that is declared as numbers may lose them.
with_declaration <- function(column, declared) {
  column$declared <- declared
  if (is.null(declared$type) || !column$sort %in% widening_sorts) {
    return(column)
  }
  # The database spells 1.5 as "1.50", which would not match such a level.
  matches_numbers <- length(declared$levels) > 0 && column$sort != "bigint"
  column$is_blank <- FALSE
  wants_doubles <- declared$type %in% c("numeric", "float32")
  if (wants_doubles && column$sort != "dynamic") {
    column[c("type", "may_round")] <- list("numeric", TRUE)
  } else if (wants_doubles && column$type != "numeric" || declared$type %in% text_types && !matches_numbers) {
    column$type <- "character"
  }
  column
}

needs_text <- function(column, db) {
  switch(column$sort,
    decimal = !isTRUE(column$may_round),
    bigint = column$delivered == "integer" || !db$is_odbc && column$type == "character",
    dynamic = column$type != column$delivered && (db$is_odbc || column$type == "character"),
    FALSE
  )
}

column_sql <- function(column, dialect) {
  template <- if (column$is_text) dialect$as_text else as.list(dialect$as_number)[[column$type]]
  sprintf(template %||% "%s", quoted(dialect, column$name))
}

# The values of one chunk, as the type that the column is read as.
column_values <- function(values, column, reader) {
  if (is.list(values)) values <- hexadecimal(values, column$name)
  if (column$sort %in% c("bigint", "decimal") && column$type == "numeric" && !isTRUE(column$may_round)) {
    return(exact_numbers(values, column, reader))
  }
  switch(column$type,
    character = trimmed(as_text(values), column, reader$trims),
    Date = .Date(as.double(values)),
    POSIXct = .POSIXct(as.double(values), column$unit),
    logical = , integer = , numeric = as_numbers(values, column$type),
    values
  )
}

as_numbers <- function(values, type) {
  # bit64 warns of each chunk that it rounds.
  if (inherits(values, "integer64")) values <- suppressWarnings(as.double(values))
  as.vector(values, type)
}

as_text <- function(values) if (is.double(values) && !is.object(values)) shortest_text(values) else as.character(values)

shortest_text <- function(numbers) {
  text <- replace(sprintf("%.15g", numbers), is.na(numbers) & !is.nan(numbers), NA)
  longer <- which(as.double(text) != numbers)
  replace(text, longer, sprintf("%.17g", numbers[longer]))
}

hexadecimal <- function(values, name) {
  vapply(values, USE.NAMES = FALSE, FUN.VALUE = "", function(bytes) {
    if (!is.null(bytes) && !is.raw(bytes)) {
      abort("type", "Column ", backticks(name), " holds lists. Drop it, or cast it to text in `sqlQuery`.")
    }
    if (is.null(bytes)) NA_character_ else paste(bytes, collapse = "")
  })
}

trimmed <- function(text, column, trims) {
  if (isTRUE(trims)) {
    trimws(text)
  } else if (is.null(trims) && column$sort == "padded") {
    trimws(text, "right", " ")
  } else {
    text
  }
}

exact_numbers <- function(values, column, reader) {
  numbers <- as_numbers(values, "numeric")
  if (any(abs(numbers) >= 2^53 & is.finite(numbers))) abort_misfit(column, reader)
  if (column$sort == "decimal" && loses_digits(values, numbers)) {
    add_notes(reader$db$job, warnings = paste0(
      "Column ", backticks(column$name), " has decimals with more digits than a double holds, which are rounded. ",
      "Declare it in `colClasses` as \"character\" to keep them, or as \"numeric\" to accept that."
    ))
  }
  numbers
}

# Any 15 digits survive in a double. Where the driver has rounded already, a 16th digit is all that is left to see.
loses_digits <- function(values, numbers) {
  if (!is.character(values)) {
    return(any(as.double(sprintf("%.15g", numbers[is.finite(numbers)])) != numbers[is.finite(numbers)]))
  }
  long <- which(nchar(values, "bytes") > 16 & is.finite(numbers))
  significant <- function(text) gsub("^0+|0+$", "", gsub("[eE].*|\\D", "", text, perl = TRUE), perl = TRUE)
  digits <- significant(values[long])
  is_long <- nchar(digits) > 15
  spelt <- sprintf("%.*e", pmin(nchar(digits[is_long]), 17L) - 1L, numbers[long][is_long])
  any(significant(spelt) != digits[is_long])
}
