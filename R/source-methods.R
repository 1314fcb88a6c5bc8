# Base R's questions about a data frame, asked of a source. S4 classes dispatch S3 methods by inheritance.

names.RxDataSource <- function(x) rxGetVarNames(x)

# Code that inspects objects asks for their length, which must not fail for a file that is yet to be written.
length.RxDataSource <- function(x) if (file.exists(find_file(x@file, "xdf"))) length(rxGetVarNames(x)) else 0L

dimnames.RxDataSource <- function(x) list(NULL, rxGetVarNames(x))

dim.RxDataSource <- function(x) {
  sizes <- with_input(x, function(input) c(count_rows(input), length(input$columns)))
  if (sizes[1] <= .Machine$integer.max) as.integer(sizes) else sizes
}

count_rows <- function(input) {
  if (!is.na(input$rows)) {
    return(input$rows)
  }
  run_pass(make_plan(input, carried = character()), frame_sink(input$job, function(names, types) character()))$rows
}

check_rows_wanted <- function(n) {
  if (!is.numeric(n) || length(n) != 1 || is.na(n)) abort_argument("n", "one number", n)
  trunc(n)
}

head.RxDataSource <- function(x, n = 6L, reportProgress = 0L, ...) {
  n <- check_rows_wanted(n)
  with_input(x, report = reportProgress, function(input) {
    if (n < 0) input <- steady_input(input)
    read_rows(with_rows(input, 0, if (n < 0) max(count_rows(input) + n, 0) else n))
  })
}

tail.RxDataSource <- function(x, n = 6L, addrownums = TRUE, reportProgress = 0L, ...) {
  n <- check_rows_wanted(n)
  with_input(x, report = reportProgress, function(input) {
    if (n >= 0) input <- steady_input(input)
    skip <- if (n < 0) -n else max(count_rows(input) - n, 0)
    rows <- read_rows(with_rows(input, skip))
    numbers <- skip + seq_len(nrow(rows))
    labels <- if (all(numbers <= .Machine$integer.max)) as.integer(numbers) else sprintf("%.0f", numbers)
    if (check_flag(addrownums) && .row_names_info(rows) <= 0) row.names(rows) <- labels
    rows
  })
}

`[.RxDataSource` <- function(x, ...) {
  abort(
    "unsupported", "A data source holds no rows, so it can't be indexed. `rxDataStep()` reads a data frame from it, ",
    "with `varsToKeep` and `rowSelection` to choose a part."
  )
}

`[[.RxDataSource` <- `[.RxDataSource`

`$.RxDataSource` <- function(x, name) x[name]

summary.RxDataSource <- function(object, ...) rxSummary(~., data = object, ...)

as.data.frame.RxDataSource <- function(x, row.names = NULL, optional = FALSE, ...) {
  use_context(environment())
  frame <- rxDataStep(x, ..., reportProgress = 0)
  if (is.null(row.names)) frame else `row.names<-`(frame, row.names)
}

str.RxDataSource <- function(object, ...) {
  if (length(object) == 0) {
    return(cat(class(object), " source '", object@file, "', with no data\n", sep = ""))
  }
  with_input(object, function(input) {
    rows <- if (!is.na(input$rows)) paste(whole_number(input$rows), "obs. of ")
    cat(class(object), " source '", object@file, "': ", rows, length(input$columns), " variables:\n", sep = "")
    utils::str(as.list(read_rows(with_rows(input, 0, 100))), no.list = TRUE, give.length = FALSE, ...)
  })
  invisible()
}

`names<-.RxXdfData` <- function(x, value) {
  infos <- rxGetVarInfo(x, getValueLabels = FALSE)
  if (!are_names(value) || length(value) != length(infos)) abort_argument("value", "a name for each column", value)
  rxSetVarInfo(stats::setNames(lapply(value, function(name) list(newName = name)), names(infos)), x)
  if (length(x@varsToKeep) > 0) x@varsToKeep <- value
  x
}

formula.RxDataSource <- function(x, depVars = NULL, varsToDrop = NULL, inter = NULL, env = parent.frame(), ...) {
  columns <- rxGetVarNames(x)
  check_columns(c(depVars, varsToDrop, unlist(inter)), columns, "the data")
  joined <- function(parts, by) Reduce(function(a, b) call(by, a, b), parts)
  crossed <- lapply(inter, function(names) joined(lapply(names, as.name), ":"))
  terms <- c(lapply(setdiff(columns, c(depVars, varsToDrop)), as.name), crossed)
  responses <- lapply(depVars, as.name)
  if (length(responses) > 1) responses <- list(as.call(c(quote(cbind), responses)))
  eval(as.call(c(quote(`~`), responses, joined(terms, "+") %||% 1)), env)
}
