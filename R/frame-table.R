# The columns of a data frame as a table of the engine.

# `at` are positions among the fields of `input`, which is a data frame.
frame_table <- function(input, at) {
  fields <- input$fields
  names <- fields$name[at]
  vectors <- stats::setNames(input$frame[at], names)
  # The engine takes a bare vector as it is, unless the fields say more about it.
  says_more <- nzchar(fields$description[at]) | !is.na(fields$low[at]) | !is.na(fields$high[at])
  is_bare <- (bare_types(vectors) == fields$type[at]) %in% TRUE & !says_more
  is_text <- is_bare & fields$type[at] == "character"
  vectors[is_text] <- Map(as_utf8, vectors[is_text], names[is_text])
  vectors[!is_bare] <- Map(declared_column, vectors[!is_bare], names[!is_bare], list(fields))
  new_table(input$job, vectors, input$rows)
}
