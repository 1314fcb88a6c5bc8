rxCube <- function(formula, data, outFile = NULL, pweights = NULL, fweights = NULL, means = TRUE, cube = TRUE,
                   rowSelection = NULL, transforms = NULL, transformObjects = NULL, transformFunc = NULL,
                   transformVars = NULL, transformPackages = NULL, transformEnvir = NULL, overwrite = FALSE,
                   useSparseCube = rxGetOption("useSparseCube"), removeZeroCounts = useSparseCube,
                   returnDataFrame = FALSE, blocksPerRead = rxGetOption("blocksPerRead"), rowsPerBlock = 100000,
                   reportProgress = rxGetOption("reportProgress"), verbose = 0,
                   computeContext = rxGetOption("computeContext"), ...) {
  warn_unknown_arguments(dots_names(...))
  statistic <- if (check_flag(means)) "means" else "sums"
  output <- if (!is.null(outFile)) as_output(outFile, "outFile")
  if (is_file_source(output)) check_overwrite(output@file, check_flag(overwrite))
  cells <- tabulated(environment(), match.call(), parent.frame(), check_flag(removeZeroCounts))
  columns <- with_counts(c(cells$factors, cells[[statistic]]), cells$counts)
  result <- structure(columns, class = c("rxCube", "list"), params = c(cells$params, statistic = statistic))
  if (isTRUE(verbose > 0)) print(result)
  if (!is.null(output)) {
    rows <- check_count(rowsPerBlock)
    rxDataStep(as.data.frame(result), outFile, overwrite = overwrite, rowsPerRead = rows, reportProgress = 0)
  } else if (check_flag(returnDataFrame)) {
    as.data.frame(result)
  } else {
    result
  }
}

# The counts keep their name, whatever the variables are called.
with_counts <- function(columns, counts) {
  stats::setNames(c(columns, list(counts)), rev(make.unique(rev(c(names(columns), "Counts")))))
}

print.rxCube <- function(x, header = TRUE, ...) {
  params <- attr(x, "params")
  statistic <- if (length(params$responses) > 0) paste(toString(params$responses), params$statistic)
  if (check_flag(header)) print_table_header("Cube", params, statistic)
  print_rows(as.data.frame(x), ...)
  invisible(x)
}

summary.rxCube <- function(object, header = TRUE, ...) print(object, header, ...)

as.data.frame.rxCube <- function(x, row.names = NULL, optional = FALSE, ...) {
  frame <- as_frame(`attributes<-`(x, list(names = names(x))), length(x[[1]]))
  if (is.null(row.names)) frame else `row.names<-`(frame, row.names)
}

`[.rxCube` <- function(x, ...) as.data.frame(x)[...]

head.rxCube <- function(x, ...) utils::head(as.data.frame(x), ...)

tail.rxCube <- function(x, ...) utils::tail(as.data.frame(x), ...)

subset.rxCube <- function(x, ...) {
  # The condition is evaluated where the user wrote it.
  call <- match.call(subset.data.frame)
  call[c(1, 2)] <- list(subset.data.frame, as.data.frame(x))
  eval.parent(call)
}
