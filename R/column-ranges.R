# The low and high values of an input's columns, as far as they are known without a pass.

# The `low` and the `high` of each column: as declared, or else from its values, where these are at hand, or else
# the `min` and `max` in `stored`.
range_ends <- function(input, positions, stored = NULL) {
  types <- input$fields$type[positions]
  low <- high <- rep(NA_real_, length(positions))
  measured <- which(!types %in% c("logical", "character", factor_types, NA))
  if (input$kind == "frame") {
    found <- frame_ranges(input$frame[positions[measured]])
  } else {
    if (input$kind == "xdf") stored <- store_facts(input)$moments
    found <- lapply(stored[c("min", "max")], `[`, positions[measured])
  }
  low[measured] <- found$min %||% NA
  high[measured] <- found$max %||% NA
  low[types %in% "logical"] <- 0
  high[types %in% "logical"] <- 1
  end <- function(declared, found) {
    undeclared <- which(is.na(declared) & low <= high)
    replace(as.double(declared), undeclared, found[undeclared])
  }
  list(low = end(input$fields$low[positions], low), high = end(input$fields$high[positions], high))
}

column_ranges <- function(input, positions) {
  ends <- range_ends(input, positions)
  Map(c, ends$low, ends$high)
}

frame_ranges <- function(columns) {
  is_classed <- vapply(columns, is.object, NA)
  columns[is_classed] <- lapply(columns[is_classed], as.double)
  list(min = vapply(columns, min, 0, Inf, na.rm = TRUE), max = vapply(columns, max, 0, -Inf, na.rm = TRUE))
}
