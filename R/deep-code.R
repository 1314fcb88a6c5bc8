# Code is analysed by recursion, for which R has little room. A script that pastes a sum of 1,000 columns together
# makes calls that nest 1,000 deep, so such chains are laid flat first.

most_nesting <- 200
chain_operators <- c("+", "-", "*", "&", "|")

# Code with the same value as `expr`, whose calls nest no deeper than the limit.
shallow <- function(expr) {
  if (is.call(expr) && length(all.names(expr)) > most_nesting) flattened(expr, 1) else expr
}

flattened <- function(expr, depth) {
  if (depth > most_nesting) {
    abort("limit", "An expression has calls nested more than ", most_nesting, " deep. Split it into several.")
  }
  operands <- chain_operands(expr)
  if (length(operands) > most_depth) {
    expr <- as.call(list(quote(base::Reduce), expr[[1]], as.call(c(quote(base::list), operands))))
  }
  with_parts(expr, flattened, depth + 1)
}

# Those of `a + b + c`, which is `(a + b) + c`.
chain_operands <- function(expr) {
  operator <- if (is_call_to(expr, chain_operators)) as.character(expr[[1]])
  operands <- list()
  while (is_call_to(expr, operator) && length(expr) == 3) {
    operands[length(operands) + 1] <- list(expr[[3]])
    expr <- expr[[2]]
  }
  rev(c(operands, list(expr)))
}
