rxMerge <- function(inData1, inData2 = NULL, outFile = NULL, matchVars = NULL, type = "inner", missingsLow = TRUE,
                    autoSort = TRUE, duplicateVarExt = NULL, varsToKeep1 = NULL, varsToDrop1 = NULL,
                    newVarNames1 = NULL, varsToKeep2 = NULL, varsToDrop2 = NULL, newVarNames2 = NULL,
                    rowsPerOutputBlock = -1, decreasing = FALSE, overwrite = FALSE, maxRowsByCols = 3000000,
                    bufferLimit = -1, reportProgress = rxGetOption("reportProgress"), verbose = 0,
                    xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...) {
  warn_unknown_arguments(dots_names(...))
  check_flag(autoSort)
  sides <- merge_sides(inData1, inData2, list(substitute(inData1), substitute(inData2)))
  merge_data(sides, environment(), if (!missing(maxRowsByCols)) check_limit(maxRowsByCols, 0))
}

rxMergeXdf <- function(inFile1, inFile2, outFile, matchVars = NULL, type = "inner", missingsLow = TRUE,
                       duplicateVarExt = NULL, varsToKeep1 = NULL, varsToDrop1 = NULL, newVarNames1 = NULL,
                       varsToKeep2 = NULL, varsToDrop2 = NULL, newVarNames2 = NULL, rowsPerOutputBlock = -1,
                       decreasing = FALSE, overwrite = FALSE, bufferLimit = -1,
                       reportProgress = rxGetOption("reportProgress"), verbose = 0,
                       xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...) {
  warn_unknown_arguments(dots_names(...))
  if (is.null(outFile)) abort_argument("outFile", "the path of a file or a data source", outFile)
  merge_data(merge_sides(inFile1, inFile2, list(substitute(inFile1), substitute(inFile2))), environment())
  TRUE
}

# The `data` and the `label` of each input. `code` is the two arguments as they were written.
merge_sides <- function(first, second, code) {
  is_list <- is.list(first) && !is.object(first) || is.character(first) && length(first) > 1
  data <- c(if (is_list) as.list(first) else list(first), if (!is.null(second)) list(second))
  if (length(data) < 2 && !(is_list && length(data) == 1)) {
    abort("argument", "There is nothing to merge with. Give `inData2`, or a list of data sets as `inData1`.")
  }
  if (is_list) {
    is_spelt_out <- is_call_to(code[[1]], "list") && length(code[[1]]) == length(first) + 1
    code <- c(if (is_spelt_out) as.list(code[[1]])[-1] else vector("list", length(first)), code[2])
  }
  lapply(seq_along(data), function(i) {
    source <- as_data(data[[i]], if (i == length(data) && !is.null(second)) "inData2" else "inData1")
    list(data = source, label = if (isTRUE(nzchar(names(data)[i]))) names(data)[i] else data_label(source, code[[i]]))
  })
}

# `frame` is that of rxMerge() or rxMergeXdf().
merge_data <- function(sides, frame, most_cells = NULL) {
  request <- reshape_request(frame, frame$outFile, most_cells)
  request$block_rows <- check_limit(frame$rowsPerOutputBlock, name = "rowsPerOutputBlock")
  # With more than two inputs, one join is read while the next is gathered.
  request$budget <- buffer_bytes(frame$bufferLimit) / if (length(sides) > 2) 2 else 1
  type <- check_choice(frame$type, c("inner", "left", "right", "full", "oneToOne", "union"), "type")
  keys <- if (!type %in% c("oneToOne", "union")) {
    names <- check_key_names(frame$matchVars, "matchVars")
    sort_keys(names, frame$decreasing, check_flag(frame$missingsLow, "missingsLow"))
  }
  reshape_data(request, frame$reportProgress, function(job) {
    inputs <- lapply(seq_along(sides), function(i) merge_input(job, sides[[i]]$data, i, request, frame, keys))
    inputs <- with_one_set_of_row_names(inputs, type)
    if (type == "union") {
      return(stacked_input(inputs, request))
    }
    inputs <- with_decimal_keys(inputs, key_names(keys))
    labels <- vapply(sides, function(side) side$label, "")
    inputs <- with_distinct_names(inputs, key_names(keys), name_extensions(frame$duplicateVarExt, labels))
    shown <- unique(unlist(lapply(inputs, function(input) input$columns)))
    inputs <- Map(bypass_columns, inputs, list(request), list(key_names(keys)), seq_along(inputs))
    merged <- if (type == "oneToOne") zipped_input(inputs, request) else joined_input(inputs, keys, type, request)
    replace(merged, "shown", list(shown))
  })
}

# The arguments that end in 2 apply to every input after the first.
merge_input <- function(job, data, number, request, frame, keys) {
  argument <- function(name) frame[[paste0(name, min(number, 2))]]
  renaming <- check_renaming(argument("newVarNames"), paste0("newVarNames", min(number, 2)))
  input <- reshape_input(job, data, request, argument("varsToKeep"), argument("varsToDrop"))
  if (input$kind == "frame") input$place <- paste("data set", number)
  check_columns(names(renaming), input$fields$name, input$place)
  renamed <- function(names) unname(ifelse(names %in% names(renaming), renaming[names], names))
  all_names <- renamed(input$fields$name)
  check_columns(key_names(keys), all_names, input$place)
  unchosen_keys <- setdiff(key_names(keys), renamed(input$columns))
  input$columns <- c(input$fields$name[match(unchosen_keys, all_names)], input$columns)
  check_distinct_names(renamed(input$columns), paste0("`newVarNames", min(number, 2), "`"))
  with_names(input, as.character(renamed(input$columns)))
}

# The rows keep the names that they have in the first input; in a union, only if all inputs have names.
with_one_set_of_row_names <- function(inputs, type) {
  all_have <- all(vapply(inputs, function(input) row_names_column %in% input$columns, NA))
  without <- if (type != "union") seq_along(inputs)[-1] else if (!all_have) seq_along(inputs)
  for (i in without) inputs[[i]]$columns <- setdiff(inputs[[i]]$columns, row_names_column)
  inputs
}

# A float32 key meets a double as the decimal that it stands for.
with_decimal_keys <- function(inputs, keys) {
  mixed <- Filter(function(key) all(c("float32", "numeric") %in% vapply(inputs, field_values, "", "type", key)), keys)
  rules <- list(skips_trial = TRUE, keeps_all = TRUE)
  conversion <- list(func = function(chunk) lapply(chunk, as_decimals), func_columns = mixed, func_rules = rules)
  convert <- function(input) {
    plan <- make_plan(input, c(no_transforms, conversion))
    replace(spooled_input(plan, function(names, types) input$columns), "columns", list(input$columns))
  }
  if (length(mixed) > 0) lapply(inputs, convert) else inputs
}

check_renaming <- function(x, name) {
  x <- unlist(x)
  is_named <- is.character(x) && !is.null(names(x)) && !anyNA(x) && all(nzchar(c(x, names(x))))
  if (!is.null(x) && !is_named) abort_argument(name, "new names, each named by the old one", x)
  if (is.null(x)) character() else stats::setNames(as_utf8(x, name), as_utf8(names(x), name))
}

check_distinct_names <- function(names, cause) {
  repeated <- names[duplicated(names)]
  if (length(repeated) > 0) abort("column", cause, " makes a second column ", backticks(repeated[1]), ".")
}

name_extensions <- function(given, labels) {
  if (is.null(given)) {
    return(if (anyNA(labels) || anyDuplicated(labels)) as.character(seq_along(labels)) else labels)
  }
  if (!is.atomic(given) || length(given) != length(labels) || anyNA(given) || anyDuplicated(given)) {
    abort_argument("duplicateVarExt", paste(length(labels), "different strings"), given)
  }
  as.character(given)
}

# Columns that several inputs have, other than `keys`, get their input's extension.
with_distinct_names <- function(inputs, keys, extensions) {
  all <- unlist(lapply(inputs, function(input) setdiff(input$columns, keys)))
  clashing <- unique(all[duplicated(all)])
  taken <- c(keys, setdiff(all, clashing))
  for (i in seq_along(inputs)) {
    names <- inputs[[i]]$columns
    clashes <- names %in% clashing
    extended <- paste0(names[clashes], if (nzchar(extensions[i])) "." else "", enc2utf8(extensions[i]), recycle0 = TRUE)
    taken <- make.unique(c(taken, extended))
    inputs[[i]] <- with_names(inputs[[i]], replace(names, clashes, utils::tail(taken, sum(clashes))))
  }
  inputs
}

joined_input <- function(inputs, keys, type, request) {
  check_common_types(inputs, key_names(keys), "The key")
  request$block_rows <- request$block_rows %||% result_block_rows(inputs)
  if (length(inputs) == 1) {
    return(sorted_input(lapply(inputs, make_plan), keys, "sorted", request))
  }
  Reduce(function(first, second) {
    first <- with_sieve(first, second, key_names(keys), type %in% c("inner", "right"))
    second <- with_sieve(second, first, key_names(keys), type %in% c("inner", "left"))
    sorted_input(lapply(list(first, second), make_plan), keys, type, request)
  }, inputs)
}

most_sieve_keys <- 2e6

# Where the `other` input is a small table, its keys are read first, so that rows without a match need no sorting.
with_sieve <- function(input, other, names, needs_match) {
  is_small <- is_at_hand(other) && other$rows <= min(most_sieve_keys, input$rows / 8, na.rm = TRUE)
  # Dropping rows could hide that a logical key can't be compared with the other.
  types <- c(field_values(input, "type", names), field_values(other, "type", names))
  if (!needs_match || !is_small || "logical" %in% types) {
    return(input)
  }
  job <- input$job
  sieve <- unwrap(rs_sieve_sink(job$id, other$rows))
  start <- function(stream) unwrap(rs_drain(job$id, stream$id, sieve))
  run_pass(make_plan(other), list(pick = function(...) names, start = start, finish = function() NULL))
  replace(input, "sieve", sieve)
}

zipped_input <- function(inputs, request) {
  blocking <- list(block_rows = request$block_rows %||% result_block_rows(inputs))
  derived_input(unwrap(rs_zip(inputs[[1]]$job$id, vapply(inputs, input_table, 0L))), inputs, blocking)
}

# RevoScaleR stacks columns by position. That is followed where no name speaks against it.
named_by_position <- function(input, names) {
  differs <- if (length(input$columns) == length(names)) input$columns != names
  if (!any(differs) || any(input$columns[differs] %in% names)) {
    return(input)
  }
  pairs <- listing(paste(backticks(input$columns[differs]), "under", backticks(names[differs])))
  add_notes(input$job, warnings = paste0("The names in ", input$place, " differ, so the union puts ", pairs, "."))
  with_names(input, names)
}

stacked_input <- function(inputs, request) {
  job <- inputs[[1]]$job
  names <- inputs[[1]]$columns
  inputs[-1] <- lapply(inputs[-1], named_by_position, names)
  for (input in inputs[-1]) {
    check_columns(names, input$columns, paste0(input$place, ", which a union needs"))
    check_columns(input$columns, names, paste0(inputs[[1]]$place, ", which a union needs"))
  }
  check_common_types(inputs, names, "Column")
  # A declared range has to cover the rows of all inputs.
  at <- match(names, inputs[[1]]$fields$name)
  inputs[[1]]$fields$low[at] <- do.call(pmin, lapply(inputs, field_values, "low", names))
  inputs[[1]]$fields$high[at] <- do.call(pmax, lapply(inputs, field_values, "high", names))
  blocking <- list(block_rows = request$block_rows %||% result_block_rows(inputs))
  task <- unwrap(rs_stack(job$id, vapply(inputs, input_table, 0L), paste("data set", seq_along(inputs))))
  derived_input(await(job, task), inputs, blocking)
}

field_values <- function(input, property, names) input$fields[[property]][match(names, input$fields$name)]

# A logical column may hold nothing but NA and so fit any type. Only reading tells, which is left to the engine.
check_common_types <- function(inputs, names, subject) {
  for (name in names) {
    types <- vapply(inputs, field_values, "", "type", name)
    typed <- which(!types %in% c("logical", NA))
    families <- replace(replace(types, types %in% number_types, "number"), types %in% factor_types, "character")
    odd <- typed[families[typed] != families[typed[1]]][1]
    if (!is.na(odd)) {
      abort(
        "type", subject, " ", backticks(name), " is ", types[typed[1]], " in ", inputs[[typed[1]]]$place, " and ",
        types[odd], " in ", inputs[[odd]]$place, ". Convert one of them with `rxDataStep()`."
      )
    }
  }
}
