# The files of a Parquet, ORC or Arrow source: one, or those of a folder as Spark and Hive write it.

# These folders keep a log of which files are current. Reading all files would bring back deleted rows.
table_logs <- c("_delta_log" = "Delta Lake", ".hoodie" = "Hudi")

missing_partition <- "__HIVE_DEFAULT_PARTITION__"

# A list for each file: its `path`, and the `keys` and `values` that the folders above it give.
columnar_files <- function(path, format, parts = NULL) {
  if (!dir.exists(path)) {
    return(list(list(path = path_bytes(path))))
  }
  described <- function(part) c(list(path = path_bytes(file.path(path, part))), partition_of(part))
  lapply(parts %||% parts_to_read(path, format), described)
}

parts_to_read <- function(folder, format) {
  parts <- columnar_parts(folder, format)
  if (length(parts) == 0) abort("file", "The folder '", folder, "' holds no ", format, " files.")
  parts
}

# Paths within the folder, with their numbers in order.
columnar_parts <- function(folder, format) {
  logs <- table_logs[dir.exists(file.path(folder, names(table_logs)))]
  if (length(logs) > 0) {
    abort("unsupported", "'", folder, "' is a ", logs[1], " table, in which only the log tells which files count.")
  }
  parts <- list.files(folder, recursive = TRUE)
  # A name that starts with an underscore is a marker or unfinished work, unless it is that of a partition.
  parts <- parts[!grepl("(^|/)_[^/=]*(/|$)", parts, useBytes = TRUE)]
  # Hive leaves an empty file for a bucket with no rows.
  if (format == "ORC") parts <- parts[!file.size(file.path(folder, parts)) %in% 0]
  parts[natural_order(parts)]
}

partition_of <- function(part) {
  folders <- utils::head(strsplit(part, "/", fixed = TRUE, useBytes = TRUE)[[1]], -1)
  pairs <- grep("^[^=]+=", folders, value = TRUE, useBytes = TRUE)
  if (length(pairs) == 0) {
    return(NULL)
  }
  values <- unescaped(sub("^[^=]+=", "", pairs, useBytes = TRUE))
  keys <- unescaped(sub("=.*", "", pairs, useBytes = TRUE))
  list(keys = keys, values = replace(values, values == missing_partition, ""))
}

# Writers spell the bytes that a folder's name can't have as %XX.
unescaped <- function(names) {
  is_escaped <- grepl("%", names, fixed = TRUE, useBytes = TRUE)
  lone_percents <- gsub("%(?![[:xdigit:]]{2})|%(?=00)", "%25", names[is_escaped], perl = TRUE, useBytes = TRUE)
  names[is_escaped] <- vapply(lone_percents, utils::URLdecode, "")
  if (!all(validUTF8(names))) abort("file", "The name of a key=value folder is not valid UTF-8.")
  `Encoding<-`(names, "UTF-8")
}
