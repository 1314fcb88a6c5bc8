# The files in fixtures/format-1: the values that they hold, and a walk through their bytes that follows
# docs/file-format.md and shares no code with the engine.

# Scattered numbers from 1 to 2^31 - 2. R's own generators may change; this one can't.
scattered <- function(rows, seed) {
  Reduce(function(state, row) (state * 48271) %% 2147483647, seq_len(rows), seed * 7919, accumulate = TRUE)[-1]
}

# Each column leads the writer to the encoding that it is named for.
every_encoding <- function(rows = 300) {
  row <- seq_len(rows)
  draw <- function(seed, below) scattered(rows, seed) %% below
  fraction <- function(seed) (scattered(rows, seed) * 2^22 + draw(seed + 1, 2^22)) / 2^53
  pick <- function(seed, values) values[draw(seed, length(values)) + 1]
  words <- c("store", "p\u00e1gina", "\u5217", "\"q\"", "\n", "row", "block")
  moments <- as.POSIXct(draw(1, 2e9) - 1e8, origin = "1970-01-01", tz = "UTC")
  data.frame(
    blank = NA,
    plain = as.integer(scattered(rows, 2) * pick(3, c(-1, 1))),
    packed = as.integer(replace(draw(4, 50) - 20, 7, NA)),
    stepped = as.integer(draw(5, 200) * 60 + 1),
    outliers = as.integer(replace(draw(6, 16), c(9, 60), c(2e9, -2e9))),
    deltas = as.integer(1000 * row + draw(7, 2)),
    runs = as.integer(scattered(rows, 8)[row %/% 100 + 1]),
    few_integers = as.integer(pick(9, scattered(4, 10))),
    decimals = replace(draw(11, 9999) / 100, c(2, 40, 41), c(NA, pi, Inf)),
    wide_decimals = (draw(12, 2^22) * 2^22 + draw(13, 2^22) - 9e12) / 10,
    nudged_decimals = draw(14, 999) / 100 + draw(15, 99) / 10,
    singles = replace(draw(16, 2^23) / 2^40, c(3, 50), c(NA, 0.1)),
    few_doubles = pick(17, c(fraction(18)[1:5], NaN, NA, -Inf)),
    halves = fraction(20) - 0.5,
    short_text = pick(21, c("a", "", NA, "b\u00e9")),
    free_text = replace(do.call(paste, lapply(22:26, pick, words)), 5, NA),
    date_text = replace(format(moments, "%Y-%m-%d"), 6, NA),
    time_text = format(moments, "%Y-%m-%dT%H:%M:%SZ"),
    key_text = sprintf("CUST-%06d", draw(27, 50000))
  )
}

repetitive_frame <- function(level) {
  data.frame(level = level, x = scattered(5, level + 1) / 7, word = rep(c("one", "two", "three", "four"), 10))
}

# The `first` rows of a file, the `second` that were appended, and `all` that it has once a column was added.
grown_frames <- function() {
  first <- cbind(every_type(), widened = 1:5, short = c(-32767L, 0L, NA, 1L, 32767L), small = c(0L, 65534L, NA, 1L, 2L))
  first$single <- c(0.5, NA, -1.25, 2^100, 0)
  first$wait <- as.difftime(c(1.5, NA, 0, -3, 60), units = "mins")
  second <- transform(first[5:1, ], widened = widened / 4, kind = factor(c("new", "a", NA, "new", "b")))
  all <- without_row_names(rbind(first, second))
  list(first = first, second = second, all = cbind(all, added = all$count %% 2L))
}

# A reader of `bytes` from their start.
byte_reader <- function(bytes) {
  at <- 0
  take <- function(count) {
    positions <- seq_len(count)
    at <<- at + count
    bytes[at - count + positions]
  }
  unsigned <- function(size) sum(as.integer(take(size)) * 256^(seq_len(size) - 1))
  varint <- function() if ((byte <- unsigned(1)) < 128) byte else byte - 128 + 128 * varint()
  list(
    take = take, unsigned = unsigned, varint = varint, rest = function() take(length(bytes) - at),
    string = function() rawToChar(take(varint())),
    optional = function(read) if (unsigned(1) == 1) read(),
    extent = function() c(offset = varint(), length = varint(), checksum = varint())
  )
}

# For each column of a file, its `kind` and the `encodings` that its pages use.
stored_columns <- function(path) {
  bytes <- file_bytes(path)
  open <- function(extent) byte_reader(bytes[extent[[1]] + seq_len(extent[[2]])])
  slot <- byte_reader(bytes[25:40])
  root <- open(c(slot$unsigned(8), slot$unsigned(8)))
  list(root$optional(root$extent), root$varint(), root$varint(), root$optional(root$extent), root$take(1))
  lapply(seq_len(root$varint()), function(column) {
    root$string()
    kind <- root$unsigned(1)
    if (kind >= 10) root$string()
    list(root$optional(root$string), replicate(2, root$optional(function() root$take(8))), root$take(9 * 8))
    chains <- replicate(3, root$optional(root$extent), simplify = FALSE)
    list(kind = kind, encodings = chain_encodings(chains[[1]], open))
  })
}

chain_encodings <- function(chain, open) {
  if (is.null(chain)) {
    return(NULL)
  }
  link <- open(chain)
  earlier <- chain_encodings(link$optional(link$extent), open)
  c(earlier, unlist(lapply(seq_len(link$varint()), function(page) {
    entry <- list(extent = link$extent(), rows = link$varint(), link$varint(), link$varint(), link$take(16))
    page_encodings(open(entry$extent), entry$rows)
  })))
}

page_encodings <- function(page, n) {
  switch(page$unsigned(1) + 1,
    "blank", int_encodings(page, n), real_encodings(page, n), text_encodings(page, n),
    c("zlib", page_encodings(byte_reader(memDecompress(page$rest(), "gzip")), n))
  )
}

# `name`, once `bytes` are passed over.
passing <- function(name, page, bytes) {
  page$take(bytes)
  name
}

int_encodings <- function(page, n) {
  tag <- page$unsigned(1)
  k <- if (tag >= 3) page$unsigned(4)
  switch(tag + 1,
    passing("plain ints", page, 4 * n),
    packed_encodings(page, n),
    c(passing("deltas", page, 4), int_encodings(page, n - 1)),
    c("runs", int_encodings(page, k), int_encodings(page, k)),
    c("int dictionary", int_encodings(page, k), int_encodings(page, n))
  )
}

packed_encodings <- function(page, n) {
  head <- lapply(c(base = 4, step = 4, bits = 1, missing = 1), page$unsigned)
  page$take(ceiling(n / 256) * 32 * head$bits)
  k <- page$unsigned(4)
  exceptions <- if (k > 0) c("packed exceptions", int_encodings(page, k), int_encodings(page, k))
  c("packed", if (head$step > 1) "packed steps", if (head$missing == 1) "packed missing", exceptions)
}

real_encodings <- function(page, n) {
  tag <- page$unsigned(1)
  k <- if (tag == 3) page$unsigned(4)
  switch(tag + 1,
    passing("plain reals", page, 8 * n),
    decimal_encodings(page, n),
    c("float32", int_encodings(page, n), exception_encodings(page, "float32 exceptions")),
    c("real dictionary", int_encodings(page, k), int_encodings(page, k), int_encodings(page, n)),
    c("halves", int_encodings(page, n), int_encodings(page, n))
  )
}

decimal_encodings <- function(page, n) {
  head <- lapply(c(places = 1, wide = 1, nudged = 1, base = 8), page$unsigned)
  lists <- c("decimal", "wide decimal"[head$wide], "nudged decimal"[head$nudged])
  inner <- unlist(lapply(lists, function(list) int_encodings(page, n)))
  c(lists, inner, exception_encodings(page, "decimal exceptions"))
}

exception_encodings <- function(page, name) {
  k <- page$unsigned(4)
  c(int_encodings(page, k), passing(if (k > 0) name, page, 8 * k))
}

# Only a dictionary has anything after its strings, and that is left unread.
text_encodings <- function(page, n) {
  tag <- page$unsigned(1)
  k <- if (tag == 3) page$unsigned(4)
  switch(tag + 1,
    c("plain text", int_encodings(page, n)),
    c("zstd", int_encodings(page, n)),
    c("spelt dates", "spelt times", "spelt numbers")[page$unsigned(1) + 1],
    c("text dictionary", text_encodings(page, k))
  )
}
