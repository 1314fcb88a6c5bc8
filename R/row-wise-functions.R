# The functions known to work on each row by itself. Any other is taken to need whole columns, which is always right.

# `rows` names the arguments that may be columns, or is NULL for all. `gives` is a hint at the type: see hint_of().
# `holds` tells from the nodes of the arguments whether this call is row-wise.
row_wise <- function(package, names, rows = NULL, gives = "", holds = function(arguments) TRUE) {
  names <- strsplit(names, " ", fixed = TRUE)[[1]]
  entry <- function(name) list(name = name, package = package, rows = rows, gives = gives, holds = holds)
  sapply(names, entry, simplify = FALSE)
}

hints_of <- function(arguments) vapply(arguments, function(node) node$hint, "")

has <- function(...) function(arguments) any(c(...) %in% names(arguments))

# R spells all times of a vector in one format, which it chooses by their values.
has_no_times <- function(arguments) !"time" %in% hints_of(arguments)

# Text is parsed in the first format that suits all of it.
has_fixed_format <- function(arguments) {
  has("", "format", "origin")(arguments) || arguments[[1]]$hint %in% c("date", "time")
}

has_fixed_units <- function(arguments) !(arguments$units$value %||% "auto") %in% "auto"

keeps_rows_apart <- function(arguments) is.null(arguments$collapse) && has_no_times(arguments)

distributions <- c("norm", "logis", "lnorm", "exp", "unif", "t", "chisq", "gamma", "beta", "binom", "pois")

row_wise_functions <- c(
  row_wise("base", paste(
    "* / ^ %% %/% == != < <= > >= & | ! xor is.na is.nan is.finite is.infinite abs sign sqrt floor ceiling exp expm1",
    "log log2 log10 log1p logb sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sinpi cospi gamma",
    "lgamma digamma trigamma beta lbeta choose lchoose factorial lfactorial signif as.numeric as.double as.integer",
    "as.logical bitwAnd bitwOr bitwXor bitwNot bitwShiftL bitwShiftR nchar nzchar startsWith endsWith strtoi unclass"
  )),
  row_wise("base", "+ round trunc pmin pmax", gives = "first"),
  # The difference of two times takes its units from the smallest.
  row_wise("base", "-", gives = "first", holds = function(arguments) sum(hints_of(arguments) == "time") < 2),
  row_wise("base", "difftime", c("time1", "time2"), holds = has_fixed_units),
  row_wise("base", "as.vector unname suppressWarnings", c("x", "obj", "expr"), gives = "first"),
  # With text on one side only, the other side's numbers become text or not, as the rows have it.
  row_wise("base", "ifelse", gives = "any text", holds = function(arguments) {
    hints <- hints_of(arguments[c("yes", "no")])
    arguments$test$reach == "row" && (!"text" %in% hints || all(hints %in% c("text", "missing")))
  }),
  row_wise("base", "replace", c("x", "list"), gives = "first", holds = function(arguments) {
    arguments$x$reach == "row" && arguments$list$hint == "logical" && length(arguments$values$value) <= 1 &&
      (arguments$values$hint != "text" || arguments$x$hint == "text")
  }),
  row_wise("base", "as.character toupper tolower substr substring", gives = "text", holds = has_no_times),
  row_wise("base", "strrep sprintf basename dirname", gives = "text", holds = has_no_times),
  row_wise("base", "paste paste0", gives = "text", holds = keeps_rows_apart),
  row_wise("base", "sub gsub chartr trimws iconv enc2utf8", "x", "text", has_no_times),
  row_wise("base", "grepl %in% match findInterval", "x"),
  row_wise("base", "is.element", "el"),
  row_wise("base", "weekdays months quarters", "x", "text"),
  row_wise("base", "strftime", "x", "text", has("format")),
  row_wise("base", "format", "x", "text", function(arguments) {
    arguments$x$hint == "date" || arguments$x$hint == "time" && any(names(arguments) %in% c("", "format"))
  }),
  row_wise("base", "as.Date", "x", "date", function(arguments) {
    arguments$x$hint != "text" || has("", "format")(arguments)
  }),
  row_wise("base", "as.POSIXct as.POSIXlt", "x", "time", has_fixed_format),
  row_wise("base", "strptime ISOdate ISOdatetime", gives = "time"),
  row_wise("base", "cut", "x", holds = function(arguments) {
    breaks <- arguments$breaks %||% arguments[-1][names(arguments)[-1] == ""][1][[1]]
    identical(breaks$reach, "total") || length(breaks$value) > 1
  }),
  row_wise("base", "factor", "x", holds = has("levels")),
  row_wise("base", "ordered", "x", holds = function(arguments) any(names(arguments) %in% c("", "levels"))),
  row_wise("stats", paste(outer(c("d", "p", "q"), distributions, paste0), collapse = " ")),
  row_wise("rxscale", "basis_column", "x"),
  row_wise("lubridate", "year month day mday wday yday week isoweek quarter hour minute second am pm", "x"),
  row_wise("lubridate", "leap_year", "date"),
  row_wise("lubridate", "ymd mdy dmy as_date make_date", gives = "date"),
  row_wise("lubridate", "ymd_hms ymd_hm ymd_h mdy_hms mdy_hm dmy_hms dmy_hm make_datetime", gives = "time"),
  row_wise("lubridate", "floor_date ceiling_date round_date with_tz force_tz", c("x", "time"), "first"),
  row_wise("stringr", "str_sub str_trim str_pad str_to_lower str_to_upper", gives = "text"),
  row_wise("stringr", "str_replace str_replace_all str_extract str_remove", gives = "text"),
  row_wise("stringr", "str_length str_detect str_count")
)

# Calls that make a value for each row when one argument is the number of rows.
sized_functions <- c(
  rep = "times", rep_len = "length.out", sample = "size", sample.int = "size",
  numeric = "length", integer = "length", logical = "length", character = "length",
  runif = "n", rnorm = "n", rbinom = "n", rpois = "n", rexp = "n", rlnorm = "n",
  rgamma = "n", rbeta = "n", rt = "n", rchisq = "n", rlogis = "n", rweibull = "n", rgeom = "n", rcauchy = "n"
)

# Calls that make one figure, or a few, from a column.
reducing_functions <- c(
  mean = "base", sum = "base", min = "base", max = "base", range = "base", length = "base", NROW = "base", any = "base",
  all = "base", unique = "base", sd = "stats", var = "stats", median = "stats", quantile = "stats",
  fitted_basis_settings = "rxscale"
)

is_function_of <- function(f, name, package) {
  isNamespaceLoaded(package) && identical(f, get0(name, asNamespace(package)))
}
