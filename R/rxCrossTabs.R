rxCrossTabs <- function(formula, data, pweights = NULL, fweights = NULL, means = FALSE, marginals = FALSE,
                        cube = FALSE, rowSelection = NULL, transforms = NULL, transformObjects = NULL,
                        transformFunc = NULL, transformVars = NULL, transformPackages = NULL, transformEnvir = NULL,
                        useSparseCube = rxGetOption("useSparseCube"), removeZeroCounts = useSparseCube,
                        returnXtabs = FALSE, na.rm = FALSE, blocksPerRead = rxGetOption("blocksPerRead"),
                        reportProgress = rxGetOption("reportProgress"), verbose = 0,
                        computeContext = rxGetOption("computeContext"), ...) {
  warn_unknown_arguments(dots_names(...))
  cells <- tabulated(environment(), match.call(), parent.frame(), check_flag(removeZeroCounts))
  if (removeZeroCounts) cells$factors <- lapply(cells$factors, droplevels)
  if (check_flag(returnXtabs)) {
    return(cells_as_xtabs(cells$factors, cells$sums, cells$counts, cells$params))
  }
  result <- structure(class = "rxCrossTabs", c(cross_tables(cells, check_flag(means)), list(
    call = cells$params$call, formula = cells$params$formula, depvars = cells$params$responses,
    params = c(cells$params, list(levels = lapply(cells$factors, levels)))
  )))
  result$chisquare <- lapply(result$sums %||% result$counts, function(table) suppressWarnings(summary(as.table(table))))
  for (output in if (check_flag(marginals)) names(drop_null(result[c("sums", "counts", "means")]))) {
    margins <- rxMarginals(result, output, na.rm = na.rm)
    result[[output]] <- Map(function(table, margin) structure(table, marginals = margin), result[[output]], margins)
  }
  if (isTRUE(verbose > 0)) print(result)
  result
}

most_tables <- 1e5

cross_tables <- function(cells, with_means) {
  tables_of <- function(columns, empty) {
    slices <- Map(two_way_tables, lapply(columns, cell_array, cells$factors, empty), names(columns))
    if (length(slices) > 0) do.call(c, unname(slices))
  }
  titles <- if (length(cells$sums) > 0) names(cells$sums) else paste(cells$params$labels, collapse = ":")
  counts <- sapply(titles, function(title) cells$counts, simplify = FALSE)
  means <- if (with_means) tables_of(cells$means, NaN)
  list(sums = tables_of(cells$sums, 0), counts = tables_of(counts, 0), means = means)
}

# The cells need not be all combinations of the factors.
cell_array <- function(values, factors, empty) {
  levels <- lapply(factors, levels)
  cells <- prod(lengths(levels))
  if (cells > most_cells) {
    abort(
      "limit", "The table would have ", whole_number(cells), " cells, and the limit is ", whole_number(most_cells),
      ". `rxCube()` with `useSparseCube = TRUE` lists only those that have rows."
    )
  }
  table <- array(empty, unname(lengths(levels)), levels)
  replace(table, do.call(cbind, lapply(factors, as.integer)), values)
}

# A matrix of the first two dimensions for each combination of the others.
two_way_tables <- function(table, title) {
  levels <- lapply(dimnames(table), as.character)
  if (length(levels) == 1) levels <- c(levels, list(" "))
  further <- levels[-(1:2)]
  if (prod(lengths(further)) > most_tables) {
    abort("limit", "There would be more than ", whole_number(most_tables), " tables. Use `rxCube()`.")
  }
  labels <- Map(function(name, level) paste(name, "=", level, recycle0 = TRUE), names(further), expand.grid(further))
  titles <- do.call(paste, c(list(title), unname(labels), sep = ", ", recycle0 = TRUE))
  size <- unname(lengths(levels[1:2]))
  slice <- function(at) array(table[(at - 1) * prod(size) + seq_len(prod(size))], size, levels[1:2])
  stats::setNames(lapply(seq_along(titles), slice), titles)
}

# What a result shows unless asked for something else.
usual_output <- function(x) if (!is.null(x$means)) "means" else if (!is.null(x$sums)) "sums" else "counts"

check_output <- function(output, x) {
  output <- check_choice(output %||% usual_output(x), c("sums", "counts", "means"), "output")
  if (output == "means" && is.null(x$sums)) abort("argument", "The formula has no response, so there are no means.")
  # Without a response, the counts are the sums.
  if (is.null(x$sums)) "counts" else output
}

output_tables <- function(x, output) lapply(x[[output]] %||% Map(`/`, x$sums, x$counts), `attr<-`, "marginals", NULL)

rxMarginals <- function(x, ...) UseMethod("rxMarginals")

rxMarginals.rxCrossTabs <- function(x, output = "sums", ..., na.rm = FALSE) {
  warn_unknown_arguments(dots_names(...))
  output <- check_output(output, x)
  margins <- function(table) {
    if (output != "means") {
      return(list(row = rowSums(table), col = colSums(table), grand = sum(table)))
    }
    list(row = rowMeans(table, na.rm), col = colMeans(table, na.rm), grand = mean(table, na.rm = na.rm))
  }
  check_flag(na.rm)
  lapply(output_tables(x, output), margins)
}

as.list.rxCrossTabs <- function(x, output = NULL, marginals = FALSE, na.rm = FALSE, ...) {
  output <- check_output(output, x)
  tables <- output_tables(x, output)
  if (check_flag(marginals)) Map(with_margins, tables, rxMarginals(x, output, na.rm = na.rm), output) else tables
}

as.data.frame.rxCrossTabs <- function(x, row.names = NULL, optional = FALSE, ..., output = NULL) {
  output <- check_output(output, x)
  cells <- expand.grid(x$params$levels, KEEP.OUT.ATTRS = FALSE, stringsAsFactors = TRUE)
  # The tables of each response follow those of the one before.
  column <- function(at, output) {
    as.double(unlist(output_tables(x, output), use.names = FALSE))[(at - 1) * nrow(cells) + seq_len(nrow(cells))]
  }
  responses <- if (output != "counts") lapply(stats::setNames(seq_along(x$depvars), x$depvars), column, output)
  columns <- with_counts(c(cells, responses), column(1, "counts"))
  as.data.frame(as_frame(columns, nrow(cells)), row.names)
}

mean.rxCrossTabs <- function(x, marginals = TRUE, na.rm = FALSE, ...) as.list(x, "means", marginals, na.rm)

margin_word <- function(output) if (output == "means") "Mean" else "Total"

with_margins <- function(table, margins, output) {
  result <- rbind(cbind(table, margins$row), c(margins$col, margins$grand))
  labels <- Map(c, dimnames(table), paste(c("Col", "Row"), margin_word(output)))
  `dimnames<-`(result, labels)
}
