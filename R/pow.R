# Also exported: pow
pow <- function(x, exponent) x^exponent
