# Opens sources whose files executors can read, or that are on Hadoop's file systems.
#
# Such an input has a `spread`: the `source` and its `reading`; the `names` of its files, with their `sizes` and, for
# .xdf, the `rows` of each; perhaps its `mirror`; and the `cluster`, if executors are to read it. A share is a run of
# those files, or of the blocks of one .xdf file.

# Larger data get more tasks than the cluster has slots, so that a lost task costs little.
most_in_share <- c(rows = 2e8, bytes = 4 * 2^30)

open_anywhere <- function(source, job, reading) {
  is_remote <- is_file_source(source) && is_url(source@file)
  if (!is_remote && is.null(job$context)) {
    return(open_source(source, job, reading))
  }
  mirror <- if (is_remote) source_mirror(job, source)
  if (is_remote) source@file <- mirror$path
  spread <- list(source = source, reading = reading, mirror = mirror)
  input <- if (inherits(source, "RxXdfData")) {
    spread_store(job, spread, job$context)
  } else if (!is.null(job$context) && has_shareable_files(source, reading)) {
    spread_files(job, c(spread, cluster = cluster_of(job$context)))
  }
  if (is.null(input)) {
    fetch(mirror)
    input <- open_source(source, job, reading)
  }
  if (is.null(input$spread$cluster)) note_on_driver(job, paste("executors can't read", input$place))
  if (is_remote) replace(input, c("path", "place"), list(mirror$url, paste0("'", mirror$url, "'"))) else input
}

note_on_driver <- function(job, reason) {
  if (!is.null(job$context) && !job$is_nested) add_notes(job, paste0("The work runs on the driver, as ", reason, "."))
}

# Only the manifest of a set is read, or the index of a file.
spread_store <- function(job, spread, context) {
  fetch(spread$mirror, c("", manifest_name))
  input <- open_source(spread$source, job, spread$reading)
  if (!is.null(input$manifest)) {
    spread[c("names", "rows")] <- list(file.path("data", input$manifest$part_names), input$manifest$part_rows)
    spread$manifest <- if (!is.null(spread$mirror)) file_content(manifest_path(input$path))
  } else if (input$kind == "xdf" && is.null(spread$mirror)) {
    spread$rows <- unwrap(rs_block_sizes(job$id, input$table))
    spread[c("names", "sizes")] <- lapply(list("", file.size(input$path)), rep, length(spread$rows))
  } else {
    return(input)
  }
  spread$source@file <- full_path(input$path)
  input$spread <- c(spread, list(cluster = if (!is.null(context)) cluster_of(context)))
  input
}

file_content <- function(path) readBin(path, "raw", file.size(path))

# Where a row is in text or a folder of Parquet shows only by reading from the start.
has_shareable_files <- function(source, reading) {
  reads_all <- !isTRUE(reading$start_row > 1) && is.null(reading[["rows"]])
  is_text <- inherits(source, "RxTextData") && extension_of(source@file) != "sts"
  reads_all && (is_text || inherits(source, "RxColumnarData"))
}

# The driver reads none of the files. Executors describe them, and it gets a table of those columns without rows.
# NULL if the files can't be shared after all.
spread_files <- function(job, spread) {
  is_text <- inherits(spread$source, "RxTextData")
  path <- full_path(if (is_text) text_location(spread$source) else find_file(spread$source@file))
  if (!file.exists(path)) abort("file", "Can't find '", path, "'.")
  spread$source@file <- path
  spread$names <- if (dir.exists(path)) names_to_read(job, spread$source) else ""
  spread$sizes <- spread$mirror$sizes[match(spread$names, spread$mirror$names)] %||%
    file.size(inner_path(path, spread$names))
  found <- for_each_share(job, list(spread = spread), describe_share)
  names <- lapply(found, function(share) sort(names(share$columns)))
  # The readers know what to make of files with different columns, but only if they see them all.
  if (length(unique(names)) > 1) {
    return(NULL)
  }
  of_name <- function(name) unified_column(lapply(found, function(share) share$columns[[name]]), path)
  columns <- lapply(names(found[[1]]$columns), of_name)
  table <- new_table(job, columns, 0)
  input <- replace(new_input(job, found[[1]]$kind, table, path, found[[1]]$blocking), "is_declared", TRUE)
  input$rows <- input$fields$rows <- sum(vapply(found, function(it) it$rows, 0))
  input$has_levels <- vapply(columns, function(column) column$has_levels, NA, USE.NAMES = FALSE)
  # Each executor would guess types from its own files alone.
  is_imposed <- is_text | vapply(columns, function(column) column$was_widened, NA)
  spread$reading$shared_types <- stats::setNames(input$fields$type, input$fields$name)[is_imposed]
  replace(if (is_text) input else with_hidden_row_names(input), "spread", list(spread))
}

names_to_read <- function(job, source) {
  if (inherits(source, "RxTextData")) {
    basename(text_files(job, source@file))
  } else {
    parts_to_read(source@file, columnar_format(source))
  }
}

describe_share <- function(input, share) {
  if (input$kind == "text") input <- with_settled_types(input, input$fields$name)
  fields <- input$fields
  labels <- value_labels_of(input$job, input$table)
  column <- function(at) {
    levels <- if (fields$type[at] %in% factor_types) column_levels(input, at)
    prototype <- with_value_labels(prototype_of(fields$type[at], fields$unit[at], levels), labels[[at]])
    c(declared_column(prototype, fields$name[at], fields), has_levels = input$has_levels[at])
  }
  columns <- stats::setNames(lapply(seq_along(fields$name), column), fields$name)
  c(input[c("kind", "blocking", "rows")], list(columns = columns))
}

# The column that holds the values of all shares.
unified_column <- function(versions, path) {
  types <- vapply(versions, function(column) column$type, "")
  ranks <- match(types, c("logical", "uint16", "int16", "integer", "float32", "numeric", "factor", "character"))
  if (anyNA(ranks) && length(setdiff(types, "logical")) > 1) {
    name <- backticks(versions[[1]]$name)
    abort("type", "In the files of '", path, "', ", name, " has the types ", toString(unique(types)), ".")
  }
  column <- versions[[which.max(replace(ranks, is.na(ranks), Inf))]]
  if (column$type %in% factor_types) {
    levels <- lapply(versions, function(it) it$levels)
    column$levels <- as.character(unique(unlist(levels)))
    column$has_levels <- column$has_levels && length(unique(levels)) == 1
  }
  c(column, was_widened = length(unique(types)) > 1)
}

# About `count` shares of the input's rows.
shares_of <- function(input, count = usual_task_count(input$spread$cluster)) {
  spread <- input$spread
  if (is.null(spread$rows)) {
    runs <- even_runs(spread$sizes, max(count, sum(spread$sizes) / most_in_share[["bytes"]]))
    return(lapply(runs, function(at) list(names = spread$names[at], sizes = spread$sizes[at])))
  }
  starts <- pmax(cumsum(spread$rows) - spread$rows, input$skip)
  rows <- pmax(pmin(cumsum(spread$rows), input$skip + input$rows) - starts, 0)
  # Parts without rows are kept where all are read, as they are parts of an output that gains columns.
  used <- which(rows > 0 | input$rows == input$fields$rows)
  runs <- if (length(used) > 0) even_runs(rows[used], count) else list(integer())
  lapply(runs, function(run) {
    at <- used[run]
    window <- list(skip = c(starts[at], 0)[1], rows = sum(rows[at]))
    c(window, list(parts = at, names = spread$names[at], sizes = spread$sizes[at]))
  })
}

usual_shares <- function(input) {
  needed <- if (!is.null(input$spread$rows)) input$rows / most_in_share[["rows"]]
  shares_of(input, max(usual_task_count(input$spread$cluster), needed))
}

# The positions of `sizes`, in at most `count` runs with similar sums.
even_runs <- function(sizes, count) {
  middles <- (cumsum(sizes) - sizes / 2) / max(sum(sizes), 1)
  unname(split(seq_along(sizes), pmin(floor(middles * ceiling(count)), ceiling(count) - 1)))
}

# The value of `f(input, share)` on an executor, for each share.
for_each_share <- function(job, input, f, shares = usual_shares(input)) {
  task_values(job, start_share_tasks(job, input, f, shares))
}

start_share_tasks <- function(job, input, f, shares) {
  sent <- input[setdiff(names(input), c("table", "manifest"))]
  sent$spread <- c(input$spread[c("source", "reading", "manifest")], url = input$spread$mirror$url)
  sent$spread$reading$declarations <- NULL
  start_tasks(job, input$spread$cluster, function(share) f(share_input(job, sent, share), share), shares)
}

# On an executor: the driver's `input`, with only the rows of a share.
share_input <- function(job, input, share) {
  spread <- input$spread
  spread$source@file <- reached_path(job, spread, share)
  reading <- c(spread$reading, list(parts = if (!identical(share$names, "")) share$names))
  own <- open_source(spread$source, job, reading)
  common <- intersect(c("columns", "complete", "blocking", "path", "place", "row_names"), names(input))
  own[common] <- input[common]
  if (is.null(share$rows)) {
    own$fields$annotations <- input$fields$annotations
    # Rows are counted within the share.
    if (!is.null(reading$parts)) own$place <- paste0(own$place, " from its file '", reading$parts[1], "' on")
    return(own)
  }
  own[c("fields", "first_row")] <- list(input$fields, input$first_row - input$skip)
  with_rows(own, share$skip, share$rows)
}

# Where this machine has the files of a share.
reached_path <- function(job, spread, share) {
  if (is.null(spread$url)) {
    check_reachable(inner_path(spread$source@file, share$names), share$sizes)
    return(spread$source@file)
  }
  mirror <- mirror_of(job, spread$url, list(name = share$names, size = rep(1, length(share$names))))
  fetch(mirror)
  if (!is.null(spread$manifest)) write_manifest(mirror$path, spread$manifest)
  mirror$path
}

write_manifest <- function(folder, bytes) {
  make_folders(dirname(manifest_path(folder)))
  writeBin(bytes, manifest_path(folder))
}

# The input as this process can read it.
local_input <- function(input) {
  spread <- input$spread
  if (is.null(spread)) {
    return(input)
  }
  if (is.null(spread$rows)) {
    fetch(spread$mirror, spread$names)
    own <- open_source(spread$source, input$job, spread$reading)
    input[c("table", "has_levels")] <- own[c("table", "has_levels")]
  } else {
    fetch(spread$mirror, shares_of(input, 1)[[1]]$names)
  }
  replace(input, "spread", list(NULL))
}
