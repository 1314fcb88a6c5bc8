RxTextData <- function(file, stringsAsFactors = FALSE, colClasses = NULL, colInfo = NULL, varsToKeep = NULL,
                       varsToDrop = NULL, missingValueString = "NA", rowsPerRead = 500000, delimiter = NULL,
                       combineDelimiters = FALSE, quoteMark = "\"", decimalPoint = ".", thousandsSeparator = NULL,
                       readDateFormat = "[%y[-][/]%m[-][/]%d]",
                       readPOSIXctFormat = "%y[-][/]%m[-][/]%d [%H:%M[:%S]][%p]", centuryCutoff = 20,
                       firstRowIsColNames = NULL, rowsToSniff = 10000, rowsToSkip = 0, returnDataFrame = TRUE,
                       defaultReadBufferSize = 10000, defaultDecimalColType = rxGetOption("defaultDecimalColType"),
                       defaultMissingColType = rxGetOption("defaultMissingColType"), writePrecision = 7,
                       stripZeros = FALSE, quotedDelimiters = FALSE, isFixedFormat = NULL, useFastRead = NULL,
                       createFileSet = NULL, rowsPerOutFile = NULL, verbose = 0, checkVarsToKeep = FALSE,
                       fileSystem = NULL, inputEncoding = "utf-8", writeFactorsAsIndexes = FALSE) {
  new_source("RxTextData", environment(), match.call())
}

setClass("RxTextData", contains = "RxFileData", slots = local({
  own <- setdiff(names(formals(RxTextData)), c(methods::slotNames("RxFileData"), "rowsPerRead"))
  stats::setNames(rep("ANY", length(own)), own)
}))

check_settings.RxTextData <- function(source) {
  is_fixed_width(source)
  wants_file_set(source)
  check_limit(source@rowsOrBlocksPerRead, name = "rowsPerRead")
  text_options(source)
}

# What is NULL is detected.
text_options <- function(source) {
  if_changed <- function(name) {
    if (!identical(setting(source, name), formals(RxTextData)[[name]])) setting(source, name)
  }
  if_chosen <- function(name) if (name %in% source@chosen) setting(source, name) else if_changed(name)
  optional <- function(value, check, ...) if (!is.null(value)) check(value, ...)
  missing <- source@missingValueString
  if (!is.atomic(missing)) abort_argument("missingValueString", "a string", missing)
  options <- list(
    delimiter = check_mark(source@delimiter, "delimiter"),
    combine_delimiters = check_flag(source@combineDelimiters, "combineDelimiters"),
    quote = check_mark(source@quoteMark, "quoteMark"),
    decimal_mark = check_mark(if_chosen("decimalPoint"), "decimalPoint"),
    thousands_mark = optional(source@thousandsSeparator, check_string, "thousandsSeparator"),
    missing = as_utf8(as.character(missing[!is.na(missing)]), "missingValueString"),
    header = optional(source@firstRowIsColNames, check_flag, "firstRowIsColNames"),
    skip_lines = check_count(source@rowsToSkip, 0, "rowsToSkip"),
    rows_to_sniff = check_limit(source@rowsToSniff, name = "rowsToSniff"),
    encoding = check_string(source@inputEncoding, "inputEncoding"),
    date_format = optional(if_changed("readDateFormat"), check_string, "readDateFormat"),
    time_format = optional(if_changed("readPOSIXctFormat"), check_string, "readPOSIXctFormat"),
    century_cutoff = optional(if_chosen("centuryCutoff"), check_count, 0, "centuryCutoff"),
    text_type = if (source@stringsAsFactors) "factor" else "character",
    decimal_type = checked_option(source@defaultDecimalColType, "defaultDecimalColType"),
    blank_type = checked_option(source@defaultMissingColType, "defaultMissingColType")
  )
  options$thousands_mark <- if (isTRUE(nzchar(options$thousands_mark))) enc2utf8(options$thousands_mark)
  if (identical(options$thousands_mark, ".")) options$decimal_mark <- options$decimal_mark %||% ","
  field_marks <- c(options$delimiter, options$quote)
  number_marks <- c(options$decimal_mark, options$thousands_mark)
  if (anyDuplicated(field_marks) || anyDuplicated(number_marks)) {
    abort("argument", "`delimiter` must differ from `quoteMark`, and `decimalPoint` from `thousandsSeparator`.")
  }
  options
}

check_mark <- function(mark, name) {
  if (is.null(mark) || identical(mark, "")) {
    return(NULL)
  }
  if (identical(mark, "\\t")) mark <- "\t"
  if (!is_string(mark) || nchar(mark, "bytes") != 1 || !utf8ToInt(mark) %in% setdiff(1:127, c(10, 13))) {
    abort_argument(name, "one ASCII character", mark)
  }
  mark
}

open_source.RxTextData <- function(source, job, reading) {
  path <- text_location(source)
  options <- text_options(source)
  form <- if (is_fixed_width(source)) "fixed-width" else "delimited"
  if (form == "fixed-width") {
    layout <- fixed_layout(source, path)
    options[c("fixed", "skip_lines")] <- layout[c("columns", "lines")]
    source <- layout$source
    path <- layout$path
  }
  files <- if (is.null(reading$parts)) text_files(job, path) else file.path(path, reading$parts)
  table <- open_text(job, files, options)
  usual_types <- reading$shared_types %||% reading$usual_types
  declared <- declarations(source, describe(job, table)$name, paste0("'", path, "'"), usual_types)
  if (length(declared) > 0) table <- unwrap(rs_declare(job$id, table, declared))
  if (isTRUE(source@verbose > 0)) message("Reading '", path, "' as ", form, " text.")
  rows <- check_limit(source@rowsOrBlocksPerRead, name = "rowsPerRead") %||% usual_block_rows
  input <- new_input(job, "text", table, path, list(block_rows = rows))
  # The other factors find their levels as they are read.
  levelled <- unlist(lapply(declared, function(it) if (length(it$levels)) it$position))
  input$has_levels <- seq_along(input$fields$name) %in% levelled
  input
}

open_text <- function(job, paths, options) {
  await(job, unwrap(rs_open_text(job$id, lapply(paths, path_bytes), options)))
}

# Reads the rows once for their types alone.
with_settled_types <- function(input, columns = input$columns) {
  job <- input$job
  scan <- list(columns = match(columns, input$fields$name), skip = input$skip, limit = input$limit)
  input$table <- await(job, unwrap(rs_settle_types(job$id, input$table, scan)))
  input$fields <- describe(job, input$table)
  input
}
