# Checks of single arguments. Each names the argument, what it must be and what it was.

abort_argument <- function(name, need, value) {
  abort("argument", backticks(name), " must be ", need, ", not ", described(value), ".")
}

# A value as a message shows it. The code of a large object would say less than its kind.
described <- function(value) {
  if (is.name(value) && !nzchar(value)) {
    "left out"
  } else if (is.function(value)) {
    "a function"
  } else if (is.data.frame(value)) {
    "a data frame"
  } else if (is.array(value) || is.object(value) && !is.language(value)) {
    paste("an object of class", class(value)[1])
  } else {
    brief(value)
  }
}

is_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x)

is_number <- function(x) is.numeric(x) && length(x) == 1 && is.finite(x)

check_flag <- function(x, name = deparse(substitute(x))) {
  if (!(is.logical(x) || is.numeric(x)) || !isTRUE(x %in% 0:1)) abort_argument(name, "TRUE or FALSE", x)
  as.logical(x)
}

check_string <- function(x, name = deparse(substitute(x))) {
  if (!is_string(x)) abort_argument(name, "one string", x)
  x
}

check_number <- function(x, name = deparse(substitute(x))) {
  if (!is_number(x)) abort_argument(name, "one finite number", x)
  x
}

check_count <- function(x, least = 1, name = deparse(substitute(x))) {
  if (!is_number(x) || x != trunc(x) || x < least) abort_argument(name, paste("a whole number of at least", least), x)
  x
}

check_between <- function(x, least, most, name = deparse(substitute(x))) {
  if (!is_number(x) || x < least || x > most) {
    need <- if (is.finite(most)) paste("a number from", least, "to", most) else paste("a number of at least", least)
    abort_argument(name, need, x)
  }
  x
}

# RevoScaleR says "no limit" with -1, which becomes NULL.
check_limit <- function(x, least = 1, name = deparse(substitute(x))) {
  if (is.null(x) || is.numeric(x) && isTRUE(x == -1 | x == Inf)) {
    return(NULL)
  }
  if (!is_number(x) || x < least) abort_argument(name, paste0("a number of at least ", least, ", or -1"), x)
  floor(x)
}

# Returns the choice as it is spelt in `choices`.
check_choice <- function(x, choices, name = deparse(substitute(x))) {
  at <- if (is_string(x)) pmatch(tolower(x), tolower(choices)) else NA
  if (is.na(at)) abort_argument(name, paste("one of", toString(dQuote(choices, FALSE))), x)
  choices[at]
}

check_names <- function(x, name = deparse(substitute(x))) {
  if (is.list(x) || is.factor(x)) x <- as.character(unlist(x))
  if (!is.null(x) && (!is.character(x) || anyNA(x))) abort_argument(name, "names of columns", x)
  if (!is.null(x)) unique(as_utf8(x, name))
}

check_key_names <- function(x, name) {
  if (length(check_names(x, name)) == 0) abort_argument(name, "the names of one or more columns", x)
  as_utf8(as.character(unlist(x)), name)
}

check_new_name <- function(x, name = deparse(substitute(x))) {
  if (!is_string(x) || !nzchar(x)) abort_argument(name, "a name for a column", x)
  as_utf8(x, name)
}

check_named_list <- function(x, name = deparse(substitute(x))) {
  if (length(x) > 0 && (!is.list(x) || is.null(names(x)) || !all(nzchar(names(x))))) {
    abort_argument(name, "a list whose elements all have names", x)
  }
  as.list(x)
}

check_compression <- function(x, name = deparse(substitute(x))) {
  if (!is_number(x) || !x %in% -1:9) abort_argument(name, "a whole number from -1 to 9", x)
  as.integer(abs(x))
}
