rxPairwiseCrossTab <- function(x, pooled = TRUE, FUN = rxRiskRatio, ...) {
  tables <- two_way_tables(as_counts(x, "x"), "")
  names(tables) <- sub("^, ", "", names(tables))
  check_flag(pooled)
  test <- function(table) match.fun(FUN)(table, ...)
  structure(lapply(tables, pairwise_tests, pooled, test), class = "rxPairwiseCrossTabList")
}

pairwise_tests <- function(table, pooled, test) {
  if (min(dim(table)) < 2) abort("argument", "`x` must have at least two rows and two columns.")
  rows <- level_contrasts(rownames(table), pooled)
  columns <- level_contrasts(colnames(table), pooled)
  pairs <- expand.grid(row = seq_along(rows), column = seq_along(columns))
  # Without labels, the figures of all tests have the same names.
  test_pair <- function(row, column) test(structure(unname(row %*% table %*% t(column)), class = "table"))
  tests <- Map(test_pair, rows[pairs$row], columns[pairs$column])
  figures <- rxMultiTest(unname(tests))
  compared <- list(names(rows)[pairs$row], names(columns)[pairs$column])
  structure(
    as_frame(c(stats::setNames(compared, names(dimnames(table))), figures), nrow(pairs)),
    class = c("rxPairwiseCrossTabTable", "data.frame"), title = attr(figures, "title")
  )
}

# For each comparison, a matrix of two rows that marks the levels on each side: first the reference, then the other.
level_contrasts <- function(levels, pooled) {
  at <- seq_along(levels)
  sides <- if (pooled && length(levels) > 2) {
    lapply(at, function(level) list(at[-level], level))
  } else {
    utils::combn(at, 2, as.list, simplify = FALSE)
  }
  contrasts <- lapply(sides, function(side) {
    labels <- vapply(side, function(chosen) if (length(chosen) > 1) "others" else levels[chosen], "")
    matrix(as.double(c(at %in% side[[1]], at %in% side[[2]])), 2, byrow = TRUE, dimnames = list(labels, NULL))
  })
  stats::setNames(contrasts, vapply(contrasts, function(it) paste(rev(rownames(it)), collapse = " vs "), ""))
}

print.rxPairwiseCrossTabList <- function(x, ...) {
  for (at in seq_along(x)) {
    cat(if (at > 1) "\n", names(x)[at], if (nzchar(names(x)[at])) "\n", sep = "")
    print(x[[at]], ...)
  }
  invisible(x)
}

print.rxPairwiseCrossTabTable <- function(x, digits = 3, scientific = FALSE, p.value.digits = 3, ...) {
  shown <- format(structure(x, class = "data.frame"), digits = digits, scientific = scientific)
  if (!is.null(x[["p-value"]])) shown[["p-value"]] <- format.pval(x[["p-value"]], p.value.digits)
  cat(attr(x, "title"), "\n", sep = "")
  print(shown, row.names = FALSE, ...)
  invisible(x)
}
