# R's vectors and the engine's columns, which are lists of `values`, `type`, `unit` and `levels`.

column_types <- c(
  "logical", "integer", "int16", "uint16", "numeric", "float32", "character", "factor", "ordered", "Date", "POSIXct"
)
factor_types <- c("factor", "ordered")
number_types <- c("logical", "integer", "int16", "uint16", "numeric", "float32")

# NA for a vector that no column can hold.
type_of <- function(x) {
  if (is.object(x)) {
    known <- c(ordered = "ordered", factor = "factor", Date = "Date", POSIXt = "POSIXct", difftime = "difftime")
    # The bits of a 64-bit integer would be read as a double.
    type <- c(known, integer64 = NA)[inherits(x, c(names(known), "integer64"), which = TRUE) > 0]
    if (length(type) > 0) {
      return(type[[1]])
    }
  }
  if (length(dim(x)) > 1 && length(x) != nrow(x)) {
    return(NA_character_)
  }
  switch(typeof(x), double = "numeric", logical = , integer = , character = typeof(x), NA_character_)
}

# The type of each of `columns` that is a vector with no attributes, and NA for the others. Most columns are such,
# and in a table with thousands it pays to treat them together.
bare_types <- function(columns) {
  types <- rep(NA_character_, length(columns))
  is_bare <- lengths(lapply(columns, attributes), use.names = FALSE) == 0
  types[is_bare] <- vapply(columns[is_bare], class, "", USE.NAMES = FALSE)
  replace(types, !types %in% c("logical", "integer", "numeric", "character"), NA)
}

unit_of <- function(x) {
  if (inherits(x, "POSIXt")) attr(x, "tzone")[1] %||% "" else if (inherits(x, "difftime")) units(x) else ""
}

as_column <- function(x, name) {
  type <- type_of(x)
  if (is.na(type)) {
    abort(
      "type", "Column ", backticks(name), " has class ", class(x)[1], ", which a data set can't hold. ",
      "Make it logical, numeric, character, a factor, a date or a time."
    )
  }
  column <- list(name = name, type = type, unit = unit_of(x), values = x)
  if (type == "character") {
    column$values <- as_utf8(x, name)
  } else if (type %in% factor_types) {
    labels <- as_utf8(replace(as.character(levels(x)), is.na(levels(x)), "<NA>"), name)
    column$levels <- unique(labels)
    if (length(column$levels) < length(labels)) column$values <- match(labels, column$levels)[unclass(x)]
  } else if (!type %in% number_types && !is.double(x)) {
    column$values <- as.double(x)
  }
  column
}

as_utf8 <- function(text, name) {
  others <- rs_which_not_utf8(text)
  if (length(others) == 0) {
    return(text)
  }
  # enc2utf8() alone would spell invalid bytes as "<e9>", and so change the data.
  converted <- ifelse(Encoding(text[others]) == "latin1", enc2utf8(text[others]), iconv(text[others], "", "UTF-8"))
  invalid <- others[is.na(converted) | !validUTF8(converted)]
  if (length(invalid) > 0) {
    abort("value", "Value ", invalid[1], " of ", backticks(name), " is not valid text. `iconv()` can mend it.")
  }
  replace(text, others, converted)
}

# A vector of no length with the class of a column.
prototype_of <- function(type, unit = "", levels = character()) {
  switch(type,
    logical = logical(),
    integer = , int16 = , uint16 = integer(),
    numeric = , float32 = double(),
    character = character(),
    factor = structure(integer(), levels = levels, class = "factor"),
    ordered = structure(integer(), levels = levels, class = c("ordered", "factor")),
    Date = .Date(double()),
    POSIXct = .POSIXct(double(), unit),
    difftime = .difftime(double(), unit)
  )
}

as_vector <- function(column) {
  switch(column$type,
    logical = as.logical(column$values),
    character = column$levels[column$values],
    `attributes<-`(column$values, attributes(prototype_of(column$type, column$unit, column$levels)))
  )
}

as_frame <- function(columns, rows) {
  structure(columns, names = names(columns) %||% character(), class = "data.frame", row.names = .set_row_names(rows))
}

# A column of a data frame may itself be a matrix or a data frame.
take_rows <- function(column, rows) {
  taken <- if (length(dim(column)) == 2) column[rows, , drop = FALSE] else column[rows]
  for (name in intersect(label_attributes, names(attributes(column)))) attr(taken, name) <- attr(column, name)
  taken
}

# The engine's threads take the numbers while R takes the others.
take_all_rows <- function(job, columns, rows) {
  types <- bare_types(columns)
  is_number <- types %in% number_types
  numbers <- lapply(columns[is_number], rs_allocate, as.double(length(rows)))
  task <- unwrap(rs_gather(job$id, columns[is_number], as.integer(rows), numbers))
  columns[types %in% "character"] <- lapply(columns[types %in% "character"], `[`, rows)
  columns[is.na(types)] <- lapply(columns[is.na(types)], take_rows, rows)
  await(job, task)
  replace(columns, is_number, numbers)
}

label_attributes <- c(".rxDescription", ".rxValueInfoCodes", ".rxValueInfoLabels")

# An engine table of `columns`. One with a `position` is taken from the table `from`, and is not copied. A bare vector
# stands for the column of its name.
new_table <- function(job, columns, rows, from = NULL) unwrap(rs_new_frame(job$id, rows, as.list(columns), from))

# The `name`, `type`, `unit`, `description`, `low` and `high` of each column of a table or a stream, and its `rows`.
describe <- function(job, id) unwrap(rs_describe(job$id, id))

levels_of <- function(job, id, positions) unwrap(rs_levels(job$id, id, positions))

drop_null <- function(values) Filter(Negate(is.null), values)
