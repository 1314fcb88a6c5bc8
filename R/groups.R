# Groups of a tally as factors: which variables group, their levels, and every combination of those.

most_cells <- 2e7

is_grouping <- function(variable, stream) {
  !is.null(variable$floor) || isTRUE(variable$sorts) || type_in(stream, variable) %in% c("character", factor_types)
}

position_in <- function(stream, variable) as.double(match(variable$column, stream$names))

type_in <- function(stream, variable) stream$types[position_in(stream, variable)]

# `also` names the types that will do besides numbers.
check_measurable <- function(variable, stream, also = NULL) {
  type <- type_in(stream, variable)
  if (is_grouping(variable, stream) && type != "character") type <- "factor"
  if (!type %in% c(number_types, also)) {
    abort("type", backticks(variable$label), " must be numbers, not ", type, " values.")
  }
}

# The variable with the `key` that the engine groups by. F() takes a range that is not given from the input.
with_key <- function(variable, stream, plan) {
  variable$key <- list(column = position_in(stream, variable))
  if (is.null(variable$floor) || type_in(stream, variable) %in% c("character", factor_types)) {
    return(variable)
  }
  at <- match(variable$column, plan$input$fields$name)
  if (!is.na(at) && is.null(plan$func) && !variable$column %in% step_names(plan$steps)) {
    variable$floor <- with_default_ends(variable$floor, floor(column_ranges(plan$input, at)[[1]]))
  }
  variable$key[c("low", "high")] <- list(variable$floor$low %||% -Inf, variable$floor$high %||% Inf)
  variable
}

with_default_ends <- function(ends, range) {
  if (is.null(ends$low) && is.finite(range[1])) ends$low <- min(range[1], ends$high)
  if (is.null(ends$high) && is.finite(range[2])) ends$high <- max(range[2], ends$low)
  ends
}

# The factor for one key of a tally's groups. It is missing where the group is left out. A `sparse` one may lack
# levels that no group has.
group_factor <- function(variable, key, sparse) {
  values <- if (key$type == "integer") key$values else as_vector(key)
  if (!is.null(variable$floor)) {
    return(floor_factor(variable, values, sparse))
  }
  if (!isTRUE(variable$sorts)) {
    return(values)
  }
  # Text arrives as a factor in order of appearance.
  if (identical(variable$type, "character")) values <- as.character(values)
  if (isTRUE(variable$drops_empty)) factor(values) else as.factor(values)
}

floor_factor <- function(variable, values, sparse) {
  labels <- levels(values)
  numbers <- as.integer(values)
  seen <- if (is.null(labels)) present_range(numbers) else seq_along(labels)
  low <- variable$floor$low %||% min(seen, variable$floor$high, if (length(seen) == 0) 1)
  high <- variable$floor$high %||% max(seen, variable$floor$low, if (length(seen) == 0) 0)
  if (!is.null(labels) && (low < 1 || high > length(labels))) {
    need <- paste("level numbers, from 1 to", length(labels))
    abort("argument", "In `", variable$label, "`, `low` and `high` must be ", need, ".")
  }
  if (!sparse) check_cell_count(high - low + 1, variable$label)
  coded <- numbered_within(numbers, low, high, sparse && is.null(labels))
  levels <- labels[coded$inside] %||% sprintf("%.0f", coded$inside)
  codes <- coded$codes
  if (!variable$floor$exclude) {
    is_below <- any(numbers < low, na.rm = TRUE)
    is_above <- any(numbers > high, na.rm = TRUE)
    levels <- c(if (is_below) sprintf("<%.0f", low), levels, if (is_above) sprintf(">%.0f", high))
    codes <- replace(replace(codes + is_below, which(numbers < low), 1L), which(numbers > high), length(levels))
  }
  structure(codes, levels = levels, class = "factor")
}

# Nothing, if all numbers are missing.
present_range <- function(numbers) {
  ends <- c(min(numbers, Inf, na.rm = TRUE), max(numbers, -Inf, na.rm = TRUE))
  if (ends[1] <= ends[2]) ends
}

# The whole numbers from `low` to `high` that become levels, and each of `numbers`' position among them. If `sparse`,
# they are only those that occur.
numbered_within <- function(numbers, low, high, sparse) {
  count <- high - low + 1
  ends <- present_range(numbers)
  if (any(ends < low | ends > high)) numbers[which(numbers < low | numbers > high)] <- NA
  # Counting is much quicker than hashing, while the range is not far wider than the data.
  if (sparse && count > 4 * length(numbers)) {
    inside <- sort(unique(numbers))
    return(list(inside = inside, codes = match(numbers, inside)))
  }
  offsets <- if (low == 1) numbers else as.integer(numbers - (low - 1))
  occurs <- if (sparse) tabulate(offsets, count) > 0 else rep(TRUE, count)
  list(inside = low - 1 + which(occurs), codes = if (all(occurs)) offsets else cumsum(occurs)[offsets])
}

check_cell_count <- function(cells, label) {
  if (cells > most_cells) {
    abort(
      "limit", "`", label, "` has ", whole_number(cells), " combinations of levels, and the limit is ",
      whole_number(most_cells), ". Set `useSparseCube = TRUE` to list only those that have rows."
    )
  }
}

# Arranges a tally's groups as cells, the first factor varying fastest. The result has the cells' `factors`, the
# `group` of each cell, which is NA if it is empty, the positions of the groups that are `left_out` for a missing key,
# and the `twins`, which are sets of groups that share a cell.
group_cells <- function(variables, keys, sparse) {
  factors <- stats::setNames(Map(group_factor, variables, keys, sparse), vapply(variables, function(it) it$name, ""))
  codes <- unname(lapply(factors, unclass))
  left_out <- which(Reduce(`|`, lapply(Filter(anyNA, codes), is.na), FALSE))
  twins <- if (any(unlist(Map(may_share_levels, variables, keys)))) twin_groups(codes, left_out)
  if (length(twins) > 0) codes[[1]][unlist(lapply(twins, `[`, -1))] <- NA
  if (sparse) {
    group <- do.call(order, c(rev(codes), na.last = NA, method = "radix"))
    cells <- list(codes = lapply(codes, `[`, group), group = group)
  } else {
    check_cell_count(prod(vapply(factors, nlevels, 0)), term_label(variables))
    cells <- all_cells(codes, vapply(factors, nlevels, 0L))
  }
  factors <- Map(function(factor, codes) `attributes<-`(codes, attributes(factor)), factors, cells$codes)
  list(factors = factors, group = cells$group, left_out = left_out, twins = twins)
}

# Numbers that are printed alike have one level, and so have all values below or above the range of an F().
may_share_levels <- function(variable, key) {
  if (is.null(variable$floor)) isTRUE(variable$sorts) && is.double(key$values) else !variable$floor$exclude
}

twin_groups <- function(codes, left_out) {
  cells <- replace(do.call(paste, codes), left_out, NA)
  shared <- which(cells %in% cells[duplicated(cells, incomparables = NA)])
  unname(split(shared, match(cells[shared], cells)))
}

# Every combination of `counts` levels, and the position of each among `codes`.
all_cells <- function(codes, counts) {
  group <- rep(NA_integer_, prod(counts))
  if (length(group) == 0) {
    return(list(codes = lapply(codes, `[`, 0), group = group))
  }
  strides <- as.integer(cumprod(c(1, counts))[seq_along(counts)])
  cell <- 1L + Reduce(`+`, Map(function(codes, stride) (codes - 1L) * stride, codes, strides))
  kept <- which(!is.na(cell))
  group[cell[kept]] <- kept
  grid <- Map(function(count, stride) rep(seq_len(count), each = stride, length.out = length(group)), counts, strides)
  list(codes = grid, group = group)
}

# The moments of each of group_cells(), where an empty one has those of no rows.
cell_moments <- function(moments, cells) {
  firsts <- vapply(cells$twins, `[`, 0L, 1)
  combined <- if (is.null(moments$mean)) function(parts) lapply(parts, sum) else pooled
  totals <- lapply(cells$twins, function(groups) combined(lapply(moments, `[`, groups)))
  empty <- if (anyNA(cells$group)) which(is.na(cells$group))
  Map(function(name, values) {
    if (length(firsts) > 0) values[firsts] <- vapply(totals, `[[`, 0, name)
    arranged <- values[cells$group]
    arranged[empty] <- counted(0)[[name]]
    arranged
  }, names(moments), moments)
}

without <- function(values, positions) if (length(positions) > 0) values[-positions] else values

# Where a pass takes every row of a data frame, text that it only groups by can be a factor from the start. That spares
# the engine the strings, and R making them anew.
with_text_as_factors <- function(plan, groups, others) {
  input <- plan$input
  if (input$kind != "frame" || !is.null(plan$func) || selection_name %in% step_names(plan$steps)) {
    return(plan)
  }
  is_bare <- vapply(groups, function(it) identical(it$label, it$column), NA)
  taken <- c(columns_of(c(groups[!is_bare], others)), plan$mentioned, step_names(plan$steps))
  chosen <- which(input$fields$type %in% "character" & input$fields$name %in% setdiff(columns_of(groups), taken))
  plan$input$frame[chosen] <- Map(factor_by_appearance, input$frame[chosen], input$fields$name[chosen])
  plan$input$fields$type[chosen] <- "factor"
  plan
}

factor_by_appearance <- function(text, name) {
  codes <- rs_allocate(integer(), length(text))
  levels <- .subset(text, rs_number_strings(text, codes))
  if (length(rs_which_not_utf8(levels)) > 0) {
    return(factor_by_appearance(as_utf8(text, name), name))
  }
  `attributes<-`(codes, list(levels = unname(levels), class = "factor"))
}
