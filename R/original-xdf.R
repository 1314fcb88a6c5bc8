# The .xdf files that RevoScaleR itself wrote. They are read as they are, and converted when they are written to.

is_original_xdf <- function(path) rs_is_original(path_bytes(path))

# The input also has the `reported_ranges` that the file stores, which need not be bounds. A column that can't be
# read has the type NA.
original_input <- function(job, path) {
  if (extension_of(path) %in% c("xdfd", "xdfm")) {
    abort("format", "'", path, "' is part of a composite set that RevoScaleR wrote. The layout of those is not known.")
  }
  opened <- unwrap(rs_open_original(job$id, path_bytes(path)))
  input <- new_input(job, "original", opened$table, path, list(blocks_merged = 1))
  input$fields$type[!opened$is_readable] <- NA
  c(input, list(reported_ranges = opened[c("min", "max")]))
}

# What rxGetInfo() tells of the file.
original_size_info <- function(input, with_blocks) {
  blocks <- unwrap(rs_block_sizes(input$job$id, input$table))
  drop_null(list(
    fileName = full_path(input$path), numRows = input$rows, numVars = length(input$columns),
    numBlocks = as.double(length(blocks)), rowsPerBlock = if (with_blocks) blocks, compressionType = "zlib"
  ))
}

# The target for writing to the original at `path`, which the job has locked. It is a draft beside the original,
# which starts with its rows if it is appended to, and takes its place only once the whole job has succeeded.
lock_draft <- function(job, path, append, compression) {
  path <- full_path(path)
  draft <- file.path(dirname(path), paste0(".", basename(path), ".converted"))
  if (!suppressWarnings(file.create(draft))) abort("file", "Can't write '", draft, "'.")
  on_close(job, function() unlink(draft))
  Sys.chmod(draft, file.mode(path), use_umask = FALSE)
  lock <- function() unwrap(rs_lock(job$id, path_bytes(draft)))
  if (append != "none") {
    whole <- store_sink(job, lock(), function(names, types) names, "none", compression)
    run_pass(make_plan(original_input(job, path)), whole)
  }
  on_success(job, function() if (file.size(draft) > 0) replace_original(job, path, draft))
  lock()
}

replace_original <- function(job, path, draft) {
  kept <- unused_path(paste0(path, ".original"))
  # A second name costs no space, and leaves no moment without a file. Not every file system has such links.
  is_kept <- suppressWarnings(file.link(path, kept) || file.copy(path, kept, copy.date = TRUE))
  if (!is_kept || !rs_replace_file(path_bytes(draft), path_bytes(path))) {
    abort("file", "Can't keep the original of '", path, "' as '", kept, "' and replace it, so it is unchanged.")
  }
  add_notes(job, paste0(
    "'", path, "' is now in rxscale's format, which RevoScaleR can't read. The original is kept as '", kept, "'."
  ))
}

unused_path <- function(wanted) {
  path <- wanted
  number <- 1
  while (file.exists(path)) path <- paste0(wanted, "-", number <- number + 1)
  path
}
