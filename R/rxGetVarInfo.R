rxGetVarInfo <- function(data, getValueLabels = TRUE, varsToKeep = NULL, varsToDrop = NULL, computeInfo = FALSE,
                         allNodes = TRUE) {
  if (is_list_of_data(data)) {
    return(for_each_data(data, substitute(data), function(data, label) {
      rxGetVarInfo(data, getValueLabels, varsToKeep, varsToDrop, computeInfo)
    }))
  }
  with_input(as_columns_to_describe(data), function(input) {
    columns <- kept_columns(input, varsToKeep, varsToDrop)
    variable_infos(input, columns, check_flag(getValueLabels), check_flag(computeInfo))
  })
}

# A plain list or any matrix is described column by column, as a data frame is.
as_columns_to_describe <- function(data) {
  if (is.matrix(data)) {
    as.data.frame(data)
  } else if (is.list(data) && !is.object(data)) {
    as_frame(stats::setNames(data, names(data) %||% character(length(data))), max(vapply(data, NROW, 0L)))
  } else {
    data
  }
}

rxGetVarNames <- function(data) with_input(data, function(input) input$columns)

is_data_like <- function(x) is.data.frame(x) || is_source(x) || is_string(x)

is_list_of_data <- function(data) is.list(data) && !is.object(data) && all(vapply(data, is_data_like, NA))

for_each_data <- function(data, expr, work) {
  is_written_out <- is_call_to(expr, "list") && length(expr) == length(data) + 1
  labels <- if (is_written_out) vapply(as.list(expr)[-1], brief, "") else paste0("data", seq_along(data))
  if (!is.null(names(data))) labels <- ifelse(nzchar(names(data)), names(data), labels)
  stats::setNames(Map(work, data, labels), labels)
}

storage_names <- c(
  logical = "uchar", integer = "int32", int16 = "int16", uint16 = "uint16", numeric = "float64", float32 = "float32",
  character = "string", factor = "uint32", ordered = "uint32",
  Date = "float64", POSIXct = "float64", difftime = "float64"
)

variable_infos <- function(input, columns, with_levels, reads_all) {
  if (!is_at_hand(input) && reads_all) input <- spooled_input(make_plan(input, carried = columns))
  fields <- input$fields
  positions <- match(columns, fields$name)
  ranges <- range_ends(input, positions, input$reported_ranges)
  labels <- if (with_levels) input_value_labels(input)[positions] else vector("list", length(positions))
  # Wide tables have thousands of columns with nothing to tell but their type and range.
  types <- fields$type[positions]
  is_usual <- types %in% names(usual_storage) & !nzchar(fields$description[positions]) & lengths(labels) == 0
  is_usual <- is_usual & is.na(ranges$low) == is.na(ranges$high)
  infos <- vector("list", length(positions))
  infos[is_usual] <- usual_infos(types[is_usual], ranges$low[is_usual], ranges$high[is_usual])
  for (i in which(!is_usual)) {
    info <- variable_info(input, positions[i], c(ranges$low[i], ranges$high[i]), with_levels)
    labelled <- drop_null(list(valueInfoCodes = labels[[i]]$codes, valueInfoLabels = labels[[i]]$labels))
    infos[[i]] <- structure(c(info, labelled), class = "rxVarInfo")
  }
  structure(infos, names = columns, class = "rxVarInfoList")
}

usual_storage <- storage_names[c("logical", "integer", "numeric", "character")]

usual_infos <- function(types, low, high) {
  storage <- unname(usual_storage[types])
  lapply(seq_along(types), function(i) {
    info <- if (is.na(low[i])) {
      list(varType = types[i], storage = storage[i])
    } else {
      list(varType = types[i], storage = storage[i], low = low[i], high = high[i])
    }
    class(info) <- "rxVarInfo"
    info
  })
}

variable_info <- function(input, at, range, with_levels) {
  fields <- input$fields
  type <- fields$type[at]
  if (is.na(type)) {
    return(list(varType = if (input$kind == "frame") class(input$frame[[at]])[1] else "unknown"))
  }
  prototype <- prototype_of(type, fields$unit[at])
  if (!anyNA(range)) attributes(range) <- attributes(prototype)
  levels <- if (with_levels && type %in% factor_types) column_levels(input, at)
  drop_null(list(
    description = if (nzchar(fields$description[at])) fields$description[at],
    varType = if (type == "ordered") "ordered factor" else class(prototype)[1],
    storage = storage_names[[type]],
    low = if (!is.na(range[1])) range[1], high = if (!is.na(range[2])) range[2],
    tzone = if (type == "POSIXct") fields$unit[at],
    levels = if (length(levels) > 0 || input$has_levels[at]) levels
  ))
}

`[.rxVarInfoList` <- function(x, i) structure(unclass(x)[i], class = class(x))

print.rxVarInfoList <- function(x, ...) {
  for (i in seq_along(x)) cat("Var ", i, ": ", names(x)[i], variable_text(x[[i]]), "\n", sep = "")
  invisible(x)
}

print.rxVarInfo <- function(x, ...) {
  cat(trimws(variable_text(x), "left", "[, \n]"), "\n", sep = "")
  invisible(x)
}

# What follows a variable's name.
variable_text <- function(info) {
  details <- if (is.null(info$levels)) type_text(info) else levels_text(info$levels, info$varType)
  own_line <- !is.null(info$description) || !is.null(info$levels)
  paste0(if (!is.null(info$description)) paste0(", ", info$description), if (own_line) "\n       " else ", ", details)
}

levels_text <- function(levels, type) {
  shown <- if (length(levels) > 10) c(utils::head(levels, 5), "...", utils::tail(levels, 5)) else levels
  paste(length(levels), type %||% "factor", "levels:", paste(shown, collapse = " "))
}

type_text <- function(info) {
  spell <- function(value) {
    if (inherits(value, "POSIXct")) {
      format(value, "%Y-%m-%d %H:%M:%S")
    } else if (is.object(value) || abs(value) >= 1e15) {
      format(value)
    } else {
      sprintf(if (identical(info$varType, "numeric")) "%.4f" else "%.0f", value)
    }
  }
  paste(collapse = ", ", c(
    paste("Type:", info$varType),
    if (isTRUE(info$storage %in% c("float32", "int16", "uint16"))) paste("Storage:", info$storage),
    if (!is.null(info$low) && !is.null(info$high)) paste0("Low/High: (", spell(info$low), ", ", spell(info$high), ")"),
    if (isTRUE(nzchar(info$tzone))) paste("Time Zone =", info$tzone)
  ))
}
