# The ways in and out. Each holds a data set for rxscale and for its peers, who use the same file if they can, and
# else their own nearest format.
#
#   ours       what rxscale is given
#   file       the peers' file, if they have one
#   read       a function from the names of columns, or NULL for all, to a data.table, by the peer `reader`
#   describe   a peer's way to the type of each column, and to its range where rxscale gives that too
#   duckdb     the table in DuckDB's SQL
#   write      a peer's way to write a data.table there
#   copy       DuckDB's SQL to write the query `%s` there
#   add        a peer's way to add the rows of a data.table

# arrow would otherwise leave the making of R's vectors until they are used.
options(arrow.use_altrep = FALSE)

original_format <- new.env()
sys.source("tests/testthat/helper-original-xdf.R", original_format)

duck <- DBI::dbConnect(duckdb::duckdb(at("peer.duckdb"), config = list(autoinstall_known_extensions = "false")))
lite <- DBI::dbConnect(RSQLite::SQLite(), at("both.sqlite"))

# Each place has a `name`, which keeps its files and tables apart from those of others.
text_place <- function(name, extension) {
  path <- at(paste0(name, extension))
  fread_part <- function(...) {
    if (extension == ".csv") fread(path, ...) else fread(cmd = paste("gzip -dc", shQuote(path)), ...)
  }
  read <- function(columns) {
    table <- fread_part(select = columns, na.strings = "")
    # fread() leaves the quotes within a field doubled.
    if ("text" %in% names(table)) table[, text := gsub("\"\"", "\"", text, fixed = TRUE, useBytes = TRUE)]
    table
  }
  list(
    ours = path, file = path, reader = "data.table", read = read,
    describe = function() lapply(fread_part(nrows = 0), class),
    duckdb = sprintf("read_csv('%s')", path), copy = sprintf("copy (%%s) to '%s'", path),
    write = function(table) fwrite(table, path), add = function(table) fwrite(table, path, append = TRUE)
  )
}

parquet_place <- function(name, compression = "snappy") {
  path <- at(paste0(name, ".parquet"))
  read <- function(columns) {
    file <- arrow::ParquetFileReader$create(path)
    table <- if (is.null(columns)) file$ReadTable() else file$ReadTable(match(columns, names(file$GetSchema())) - 1L)
    setDT(as.data.frame(table))
  }
  list(
    ours = path, file = path, reader = "arrow", read = read,
    describe = function() lapply(as.data.frame(arrow::ParquetFileReader$create(path)$GetSchema()), class),
    duckdb = sprintf("read_parquet('%s')", path), copy = sprintf("copy (%%s) to '%s'", path),
    write = function(table, ...) arrow::write_parquet(table, path, compression = compression, ...)
  )
}

store_place <- function(name) {
  path <- at(paste0(name, ".fst"))
  list(
    ours = at(paste0(name, ".xdf")), file = path,
    reader = "fst", read = function(columns) fst::read_fst(path, columns, as.data.table = TRUE),
    describe = function() {
      about <- fst::metadata_fst(path)
      is_number <- about$columnBaseTypes %in% 4:5
      c(ranges(fst::read_fst(path, about$columnNames[is_number])), about$columnTypes[!is_number])
    },
    duckdb = name, copy = sprintf("create or replace table %s as %%s; checkpoint", name),
    write = function(table) fst::write_fst(table, path)
  )
}

database_place <- function(name) {
  select <- function(columns, ...) {
    DBI::dbGetQuery(lite, paste("select", if (is.null(columns)) "*" else toString(quoted(columns)), "from", name, ...))
  }
  list(
    ours = RxOdbcData(name, connectionString = lite),
    reader = "DBI", read = function(columns) setDT(select(columns)),
    describe = function() lapply(select(NULL, "limit 0"), class),
    write = function(table) DBI::dbWriteTable(lite, name, table, overwrite = TRUE),
    add = function(table) DBI::dbAppendTable(lite, name, table)
  )
}

places <- list(
  text = function(name) text_place(name, ".csv"), gzip = function(name) text_place(name, ".csv.gz"),
  xdf = store_place, parquet = parquet_place, database = database_place
)

ranges <- function(frame) lapply(frame, function(x) if (is.numeric(x)) range(x, na.rm = TRUE) else class(x))

quoted <- function(names) paste0("\"", names, "\"")

parts_of <- function(shape) {
  rows <- nrow(shape$frame)
  if (shape$appends == 1) list(shape$frame) else split(shape$frame, ceiling(seq_len(rows) * shape$appends / rows))
}

filled_text <- function(place, shape) {
  unlink(place$ours)
  for (part in parts_of(shape)) place$add(part)
  place
}

filled_parquet <- function(place, shape) {
  place$write(shape$frame, chunk_size = min(nrow(shape$frame) / shape$appends, 2^17))
  place
}

# Each takes a shape, and returns a place that holds it. DuckDB knows the shape's data frame as `frame`.
interfaces <- list(
  frame = function(shape) {
    table <- as.data.table(shape$frame)
    describe <- function() ranges(shape$frame)
    read <- function(columns) if (is.null(columns)) table else setDT(as.list(table)[columns])
    list(ours = shape$frame, reader = "data.table", read = read, describe = describe, duckdb = "frame")
  },
  text = function(shape) filled_text(places$text("input"), shape),
  gzip = function(shape) filled_text(places$gzip("input"), shape),
  # fst can't append, so it has the advantage of a file that was written at once.
  xdf = function(shape) {
    place <- places$xdf("input")
    unlink(place$ours)
    for (part in parts_of(shape)) rxDataStep(part, place$ours, append = "rows")
    place$write(shape$frame)
    DBI::dbExecute(duck, sprintf(place$copy, "from frame"))
    place
  },
  # No peer reads RevoScaleR's files. Their like is Parquet with zlib, in as many blocks.
  original = function(shape) {
    rows <- nrow(shape$frame)
    blocks <- tabulate(ceiling(seq_len(rows) / min(rows / shape$appends, 2^17)))
    text <- vapply(shape$frame, is.character, NA)
    frame <- replace(shape$frame, text, lapply(shape$frame[text], function(x) replace(x, is.na(x), "")))
    writeBin(original_format$original_xdf_bytes(frame, blocks), at("original.xdf"))
    replace(filled_parquet(parquet_place("zlib", "gzip"), shape), "ours", at("original.xdf"))
  },
  parquet = function(shape) filled_parquet(places$parquet("input"), shape),
  database = function(shape) {
    place <- places$database("input")
    place$write(shape$frame)
    place
  }
)
