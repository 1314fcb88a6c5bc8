# Writes small files of each format into a folder for each fuzz target. Usage: Rscript tools/fuzz-seeds.R FOLDER

library(rxscale)
library(testthat)
rxOptions(reportProgress = 0)
corpus <- commandArgs(trailingOnly = TRUE)
helpers <- new.env(parent = asNamespace("rxscale"))
invisible(source_test_helpers("tests/testthat", helpers))

add_bytes <- function(target, bytes) {
  folder <- file.path(corpus, target)
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  writeBin(bytes, tempfile("seed-", folder))
}

add_files <- function(target, paths) for (path in paths) add_bytes(target, helpers$file_bytes(path))

# The first eight bytes choose the options: see src/rust/fuzz/targets/text.rs.
text_seeds <- function() {
  frame <- helpers$every_type()
  lines <- function(...) utils::capture.output(utils::write.table(frame, row.names = FALSE, ...))
  texts <- list(
    lines(sep = ","), lines(sep = ";", dec = ","), lines(sep = "\t", quote = FALSE), c("A title", "", lines(sep = "|")),
    c("sep=;", "a;b", "1,5;M", "1_000;-99"), c("007   -1.5e3 2024-02-2912.50", "  12  TRUE   1999-12-31 0001"),
    c("day,time", "5 Jan 69,01/02/2024 11:59:59 PM", "2024-01-05,2024-01-05T01:02:03.5+01:00"),
    c("x,y", paste0(round(1.7^(1:70)), ",", round(sin(1:70), 1:14)), "1e400,late")
  )
  for (text in texts) {
    for (ending in c("\n", "\r\n", "\r")) {
      bytes <- charToRaw(paste0(text, ending, collapse = ""))
      add_bytes("text", c(raw(8), bytes))
      add_bytes("text", c(as.raw(sample(0:255, 8)), bytes))
    }
  }
  add_bytes("text", c(raw(8), memCompress(bytes, "gzip")))
  add_bytes("text", c(raw(8), as.raw(c(0xff, 0xfe)), rbind(bytes, as.raw(0))))
}

store_seeds <- function() {
  frame <- helpers$every_encoding()
  for (column in names(frame)) add_files("store", helpers$local_store(frame[column])@file)
  for (level in 0:2) add_files("store", helpers$local_store(helpers$every_type(), 2, xdfCompressionLevel = level)@file)
  set <- RxXdfData(helpers$local_path("set"), createCompositeSet = TRUE)
  rxImport(helpers$every_type(), set, rowsPerRead = 2)
  add_files("store", file.path(set@file, "metadata", "manifest.xdfm"))
}

original_seeds <- function() {
  frame <- helpers$every_type()[c("count", "amount", "word", "kind")]
  frame$word[5] <- "last"
  for (version in c(3, 4.2)) {
    for (odd in list(list(), list(amount = list(storage = "float32")))) {
      add_bytes("original", helpers$original_xdf_bytes(frame, c(2, 3), version, odd))
    }
  }
}

data_set_seeds <- function() {
  frame <- helpers$every_type()[c("count", "word", "day", "time")]
  add_files("sas", helpers$local_data_set(frame, "sas7bdat"))
  add_files("sas", helpers$local_catalog(list(SIZE = list(small = 1, none = "A"), `$SEX` = list(Male = "M"))))
  frame$coded <- haven::labelled_spss(c(1, 2, 9, 8, NA), c(yes = 1, no = 2), na_values = 9, na_range = c(7, 8))
  frame$long <- haven::labelled(strrep(letters[1:5], 300), c(first = strrep("a", 300)))
  for (kind in c("none", "byte", "zsav")) {
    add_files("spss", c(helpers$local_data_set(frame, kind), helpers$local_data_set(frame[-6], kind)))
  }
}

arrow_seeds <- function() {
  frame <- helpers$every_type()[rep(1:5, 8), ]
  path <- helpers$local_path()
  for (columns in split(names(frame), 1:4)) {
    for (compression in c("uncompressed", "lz4", "snappy", "zstd")) {
      arrow::write_parquet(frame[columns], path, compression = compression, use_dictionary = compression != "lz4")
      add_files("columnar", path)
      if (compression != "snappy") arrow::write_feather(frame[columns], path, compression = compression)
      add_files("columnar", path)
    }
  }
}

set.seed(1)
text_seeds()
store_seeds()
original_seeds()
data_set_seeds()
add_files("columnar", list.files("tests/testthat/fixtures/columnar", "[.](parquet|arrows|orc)$", full.names = TRUE))
if (requireNamespace("arrow", quietly = TRUE)) arrow_seeds()
