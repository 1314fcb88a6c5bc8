# Writes delimited text: one file, or a folder of numbered ones.

# `writing` may have a `text_style`, whose elements override those that the source gives.
open_output.RxTextData <- function(output, job, writing) {
  if (is_fixed_width(output)) abort("unsupported", "Fixed-width text can be read, but not written.")
  if (writing$append == "cols" && file.exists(text_location(output))) {
    abort("argument", "Columns can't be appended to text. Write an .xdf file, or a new text file with all columns.")
  }
  open <- if (writes_text_set(output, writing)) text_set_output else text_file_output
  open(output, job, writing)
}

writes_text_set <- function(output, writing) {
  if (is_url(output@file)) {
    return(wants_file_set(output) %||% !nzchar(extension_of(output@file)))
  }
  is_like_input <- is_folder_source(writing$data) && !nzchar(extension_of(output@file)) && !file.exists(output@file)
  wants_file_set(output) %||% (is_like_input || dir.exists(output@file))
}

is_folder_source <- function(data) is_file_source(data) && dir.exists(find_file(data@file, "xdf"))

text_file_output <- function(output, job, writing) {
  path <- output@file
  target <- lock_file(job, path)
  if (writing$append == "none") check_overwrite(path, writing$overwrite) else check_not_read(path, writing$data)
  earlier <- if (writing$append == "rows" && isTRUE(file.size(path) > 0)) earlier_text(job, output, path)
  text_output(output, job, writing, earlier, function(stream, style) rs_text_sink(job$id, stream$id, target, style))
}

# The reader would come to the rows that are appended, and never end.
check_not_read <- function(path, data) {
  if (is_folder_source(data) && full_path(path) %in% full_path(visible_files(find_file(data@file)))) {
    abort("argument", "'", path, "' is in the folder that is read, so rows can't be appended to it.")
  }
}

text_set_output <- function(output, job, writing) {
  folder <- file_set_folder(output@file)
  claim_folder(job, folder)
  lock_file(job, file.path(folder, ".lock"))
  old <- visible_files(folder)
  files <- list(prefix = paste0(enc2utf8(basename(full_path(folder))), "_"), suffix = text_extension(output@file))
  numbers <- file_numbers(old, files$prefix)
  earlier <- NULL
  if (writing$append == "rows" && length(old) > 0) {
    earlier <- earlier_text(job, output, utils::tail(old, 1))
    files$suffix <- text_extension(utils::tail(old, 1))
    files$number <- max(numbers, 0, na.rm = TRUE) + 1
  } else if (length(old) > 0) {
    check_overwrite(folder, writing$overwrite)
    check_own_files(old[is.na(numbers)], folder)
    files$replaced <- lapply(old, path_bytes)
  }
  files$rows <- check_limit(output@rowsPerOutFile, name = "rowsPerOutFile")
  files$blocks <- if (inherits(writing$data, "RxXdfData")) writing$data@blocksPerCompositeFile else 3
  text_output(output, job, writing, earlier, function(stream, style) {
    rs_text_set_sink(job$id, stream$id, path_bytes(folder), style, files)
  })
}

# NA for a file whose name is not `prefix` and a number.
file_numbers <- function(paths, prefix) {
  stems <- without_text_extension(basename(paths))
  digits <- substring(stems, nchar(prefix) + 1)
  as.numeric(ifelse(startsWith(stems, prefix) & grepl("^[0-9]{1,15}$", digits), digits, NA))
}

# Any other file would be read as a part of the new set.
check_own_files <- function(others, folder) {
  if (length(others) > 0) {
    abort(
      "file", "'", folder, "' holds files that are not those of a file set, such as '", basename(others[1]),
      "'. They are never deleted, so move them or give another folder."
    )
  }
}

# What new rows must agree with: the `fields`, whether those `have_names`, and the `style` of the file at `path`.
earlier_text <- function(job, output, path) {
  table <- open_text(job, path, text_options(output))
  layout <- unwrap(rs_text_layout(job$id, table))
  ending <- unwrap(rs_describe_ending(job$id, await(job, unwrap(rs_find_ending(job$id, path_bytes(path))))))
  style <- c(ending, layout[c("delimiter", "decimal_mark", "header")])
  list(path = path, fields = describe(job, table), have_names = layout$header, style = drop_null(style))
}

# The result of open_output(). `new_sink(stream, style)` makes the engine's sink.
text_output <- function(output, job, writing, earlier, new_sink) {
  style <- utils::modifyList(text_style(output), as.list(earlier$style))
  style <- check_text_style(utils::modifyList(style, as.list(writing$text_style)))
  make <- function(stream) {
    zones <- unique(stream$fields$unit[stream$types == "POSIXct"])
    new_sink(stream, c(style, list(zones = lapply(zones, zone_periods), held = earlier_names(earlier, stream$names))))
  }
  appends <- !is.null(earlier)
  list(
    append = if (appends) "rows" else "none", held = earlier$fields,
    sink = function(pick) file_sink(job, pick, make, may_be_idle = appends)
  )
}

# Without a header, columns go by position.
earlier_names <- function(earlier, names) {
  if (is.null(earlier) || earlier$have_names) {
    return(earlier$fields$name)
  }
  width <- length(earlier$fields$name)
  if (width != length(names)) {
    abort("column", "'", earlier$path, "' has ", width, " columns, and the new rows have ", length(names), ".")
  }
  NULL
}
