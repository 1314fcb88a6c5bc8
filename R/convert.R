# Declared types for data that already has types: a data frame or an .xdf file. The engine does this for text.

declares_columns <- function(source) {
  length(source@colClasses) > 0 || length(source@colInfo) > 0 || isTRUE(source@stringsAsFactors > 0)
}

# The declarations of `source`, and those that `stringsAsFactors` makes for the other text columns.
declarations_with_factors <- function(source, fields, place, usual_types = NULL) {
  declared <- declarations(source, fields$name, place, usual_types)
  typed <- unlist(lapply(declared, function(it) if (!is.null(it$type)) it$position))
  for (position in setdiff(which(fields$type == "character" & isTRUE(source@stringsAsFactors > 0)), typed)) {
    at <- Position(function(it) it$position == position, declared, nomatch = length(declared) + 1)
    entry <- if (at <= length(declared)) declared[[at]] else list(position = position, name = fields$name[position])
    declared[[at]] <- replace(entry, "type", "factor")
  }
  declared
}

# `source` holds the declarations.
converted_input <- function(input, source, declared = declarations_with_factors(source, input$fields, input$place)) {
  job <- input$job
  declared <- Filter(function(entry) !identical(entry$name, input$row_names), declared)
  convert <- function(columns) {
    for (entry in declared) columns[[entry$position]] <- converted(job, columns[[entry$position]], entry)
    stats::setNames(columns, fields$name)
  }
  fields <- input$fields
  for (entry in declared) {
    for (part in intersect(c("name", "type", "description", "low", "high"), names(drop_null(entry)))) {
      fields[[part]][entry$position] <- entry[[part]]
    }
  }
  if (input$kind == "frame") {
    result <- frame_input(job, as_frame(convert(input$frame), input$rows))
    result$fields[names(fields) != "unit"] <- fields[names(fields) != "unit"]
    result[c("blocking", "first_row")] <- input[c("blocking", "first_row")]
  } else {
    conversion <- list(func = convert, func_columns = input$fields$name, func_rules = list(skips_trial = TRUE))
    plan <- make_plan(input, c(no_transforms, conversion))
    plan[c("fields", "carried")] <- list(fields, union(fields$name, input$columns))
    result <- replace(spooled_input(plan), c("path", "place"), input[c("path", "place")])
  }
  if (is.null(input$row_names)) result else with_hidden_row_names(result)
}

converted <- function(job, x, declared) {
  type <- declared$type
  if (is.null(type)) {
    return(x)
  }
  if (is.factor(x) && !type %in% factor_types) x <- as.character(x)
  if (type %in% factor_types) {
    return(converted_to_factor(job, x, declared))
  }
  result <- suppressWarnings(switch(type,
    logical = as.logical(x),
    character = if (is.null(declared$width)) as.character(x) else substr(x, 1, declared$width),
    Date = as.Date(x, optional = TRUE, origin = "1970-01-01"),
    POSIXct = if (inherits(x, "POSIXct")) x else parsed_times(x, declared$unit),
    as.double(x)
  ))
  bounds <- list(integer = c(-1, 1) * .Machine$integer.max, int16 = c(-32768, 32767), uint16 = c(0, 65535))[[type]]
  misfits <- is.na(result) & !is.na(x) & !(is.character(x) & x %in% c("", "NA"))
  if (!is.null(bounds)) misfits <- misfits | result != trunc(result) | result < bounds[1] | result > bounds[2]
  if (type == "float32") {
    rounded <- rounded_to_float32(result)
    misfits <- misfits | is.infinite(rounded) & is.finite(result)
    result <- rounded
  }
  if (any(misfits, na.rm = TRUE)) {
    value <- x[which(misfits)[1]]
    column <- backticks(declared$name)
    abort("value", "Column ", column, " has \"", format(value), "\", which does not fit the type ", type, ".")
  }
  if (is.null(bounds)) result else as.integer(result)
}

rounded_to_float32 <- function(x) {
  known <- which(!is.na(x))
  replace(x, known, readBin(writeBin(x[known], raw(), size = 4), "double", length(known), size = 4))
}

# as.POSIXct() uses one format for all, so a single value without a time would cost the others theirs.
parsed_times <- function(x, zone) {
  if (!is.character(x)) {
    return(.POSIXct(as.double(as.POSIXct(x, origin = "1970-01-01")), zone))
  }
  x <- chartr("/T", "- ", x)
  colons <- pmin(nchar(gsub("[^:]", "", x)), 2, na.rm = TRUE)
  formats <- c("%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%OS")[colons + 1]
  if (length(x) == 0) .POSIXct(double(), zone) else as.POSIXct(x, tz = zone, format = formats)
}

converted_to_factor <- function(job, x, declared) {
  text <- spell_levels(x)
  levels <- declared$levels %||% levels(x) %||% unique(text[!is.na(text)])
  codes <- if (is.null(declared$levels)) match(text, levels) else declared$level_numbers[match(text, declared$labels)]
  if (any(is.na(codes) & !is.na(text))) {
    column <- backticks(declared$name)
    add_notes(job, warnings = paste("Some values of", column, "are not among its `levels`, and are NA."))
  }
  `attributes<-`(codes, attributes(prototype_of(declared$type, levels = levels)))
}
