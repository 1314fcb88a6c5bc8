# Files that may be on this machine or on one of Hadoop's file systems. The path of those is a URL.

is_url <- function(path) grepl("^[A-Za-z][A-Za-z0-9+.-]+:/", path, useBytes = TRUE)

# NULL for the one that Hadoop is set up with.
named_file_system <- function(host, port) {
  if (!host %in% c("default", "")) {
    paste0(if (!is_url(host)) "hdfs://", host, if (isTRUE(as.numeric(port) > 0)) paste0(":", port))
  }
}

default_file_system <- function(cluster = current_cluster()) {
  if (!is.null(cluster)) {
    return(sparklyr::invoke(hadoop_configuration(cluster$connection), "get", "fs.defaultFS"))
  }
  settings <- checked_output(hadoop_process(settings_printer))
  sub(".*<value>(.*)</value>.*", "\\1", grep("<name>fs.defaultFS</name>", settings, fixed = TRUE, value = TRUE))
}

# `path` on the file system `root`, unless it names one. The engine opens a `file:` URL itself, as a plain path.
hadoop_path <- function(path, root) {
  if (!is_url(path) && !startsWith(root, "file:")) {
    path <- paste0(sub("([^/])/$", "\\1", root), if (!startsWith(path, "/")) paste0(hadoop_home(), "/"), path)
  }
  sub("^file:(//(localhost)?)?", "", sub("([^/:])/+$", "\\1", path))
}

hadoop_home <- function() file.path("/user", Sys.getenv("HADOOP_USER_NAME", Sys.info()[["user"]]))

# Hadoop's shell takes the paths that it reads as patterns.
literal <- function(paths) gsub("([][*?{}\\\\])", "\\\\\\1", paths)

# It takes a path of this machine as a URI.
local_uri <- function(paths) {
  escaped <- vapply(full_path(paths), utils::URLencode, "", reserved = TRUE, repeated = TRUE, USE.NAMES = FALSE)
  paste0("file:///", sub("^/", "", gsub("%3A", ":", gsub("%2F", "/", escaped, fixed = TRUE), fixed = TRUE)))
}

# Command lines have a limit.
in_batches <- function(paths) unname(split(paths, (seq_along(paths) - 1) %/% 200))

path_exists <- function(path, cluster = current_cluster()) {
  if (!is_url(path)) {
    return(file.exists(path))
  }
  run <- hadoop_shell(c("-ls", "-d", literal(path)), cluster)
  if (!any(grepl("No such file or directory", run$errors, fixed = TRUE))) checked_output(run)
  run$status == 0
}

# The `size` of each file at or below `path`, by its `name` from there. That of `path` itself is "".
files_at <- function(path, cluster = current_cluster()) {
  if (!is_url(path)) {
    names <- if (dir.exists(path)) list.files(path, recursive = TRUE, all.files = TRUE) else ""
    return(list(name = names, size = file.size(inner_path(path, names))))
  }
  entries <- listed_entries(hadoop_fs(c("-ls", "-R", literal(path)), cluster))
  within <- function(url) sub("^[^/]*:(//[^/]*)?", "", url)
  names <- substring(within(entries$path), nchar(within(path)) + 2)
  list(name = names[!entries$is_folder], size = entries$size[!entries$is_folder])
}

# From the lines of `hadoop fs -ls`.
listed_entries <- function(lines) {
  form <- "^([-dl])\\S+ .*? ([0-9]+) [0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}:[0-9]{2} (.*)$"
  part <- function(group) sub(form, group, grep(form, lines, value = TRUE, perl = TRUE), perl = TRUE)
  list(path = part("\\3"), size = as.numeric(part("\\2")), is_folder = part("\\1") == "d")
}

inner_path <- function(path, names) ifelse(nzchar(names), file.path(path, names), path)

make_folders <- function(paths, cluster = current_cluster()) {
  if (any(is_url(paths))) {
    return(hadoop_fs(c("-mkdir", "-p", literal(paths)), cluster))
  }
  for (path in paths) {
    dir.create(path, showWarnings = FALSE, recursive = TRUE)
    if (!dir.exists(path)) abort("file", "Can't create the folder '", path, "'.")
  }
}

remove_paths <- function(paths, cluster = current_cluster()) {
  if (!any(is_url(paths))) {
    return(unlink(paths, recursive = TRUE, expand = FALSE))
  }
  for (batch in in_batches(paths)) hadoop_fs(c("-rm", "-r", "-f", "-skipTrash", literal(batch)), cluster)
}

move_paths <- function(from, to, cluster = current_cluster()) {
  for (i in seq_along(from)) {
    if (is_url(from[i])) {
      hadoop_fs(c("-mv", literal(c(from[i], to[i]))), cluster)
    } else if (!suppressWarnings(file.rename(from[i], to[i]))) {
      abort("file", "Can't move '", from[i], "' to '", to[i], "'.")
    }
  }
}

# Copies files or folders of this machine into the folder `url`.
upload <- function(paths, url, cluster = current_cluster()) {
  for (batch in in_batches(paths)) hadoop_fs(c("-put", "-f", local_uri(batch), literal(url)), cluster)
}

# Copies the files `names` from below `url` to the same places below `path`.
download <- function(url, names, path, cluster = current_cluster()) {
  for (together in split(names, dirname(names))) {
    folder <- dirname(inner_path(path, together[1]))
    make_folders(folder)
    for (batch in in_batches(inner_path(url, together))) {
      hadoop_fs(c("-get", "-f", literal(batch), local_uri(folder)), cluster)
    }
  }
}

# Puts what is at `new` in the place of `path`. What was there goes to `aside`, and comes back if the move fails.
swap_in <- function(new, path, aside, cluster = current_cluster()) {
  had_old <- path_exists(path, cluster)
  is_done <- FALSE
  suspendInterrupts({
    if (had_old) move_paths(path, aside, cluster)
    on.exit(if (had_old && !is_done) move_paths(aside, path, cluster))
    move_paths(new, path, cluster)
    is_done <- TRUE
  })
}
