# Times each feature through each interface beside the fastest peer, on awkward data. docs/benchmarks.md has the method.
#
#   Rscript bench/everywhere.R [WORD ...] [scale=1] [csv=bench/everywhere.csv]
#
# Words are names of shapes, interfaces and features, and limit the run to these. New results replace their rows
# in the CSV file.
source("bench/helpers.R")
library(data.table)
for (part in c("shapes", "interfaces", "features", "contest")) source(file.path("bench/everywhere", paste0(part, ".R")))

arguments <- commandArgs(TRUE)
words <- grep("=", arguments, value = TRUE, invert = TRUE)
known <- c(names(shapes), names(interfaces), names(features))
if (!all(words %in% known)) stop("Choose among: ", toString(known), call. = FALSE)

chosen <- function(choices) if (any(names(choices) %in% words)) intersect(names(choices), words) else names(choices)

setting <- function(name, default) {
  c(sub("^[^=]*=", "", arguments[startsWith(arguments, paste0(name, "="))]), default)[1]
}

record <- function(row, path) {
  cat(with(row, sprintf(
    "%-9s %-9s %-11s %9.1f ms   %-20s %9.1f ms %7.2fx%s\n", shape, interface, feature, 1000 * rxscale, peer,
    1000 * peer_seconds, ratio, if (ratio < 1 && rxscale > 0.005) "  slower" else ""
  )))
  rows <- unique(rbind(row, if (file.exists(path)) fread(path)), by = c("shape", "interface", "feature"))
  fwrite(rows[order(match(shape, known), match(interface, known), match(feature, known))], path)
}

# A data frame needs no reading, nothing writes RevoScaleR's files, and other features have what export would repeat.
applies <- function(feature, interface) {
  !paste(feature, interface) %in% c("read frame", paste("export", c("frame", "original", "text", "xdf", "parquet")))
}

run_shape <- function(name, shape, interface_names) {
  duckdb::duckdb_register(duck, "frame", shape$frame, overwrite = TRUE)
  memory <- list2env(list(frame = shape$frame, as_frame = c(interfaces$frame(shape), name = "frame")))
  # DuckDB takes seconds to plan a query of thousands of columns, and is never the fastest there.
  memory$suits_duckdb <- ncol(shape$frame) < 1000
  jobs <- lapply(chosen(features), function(feature) c(features[[feature]](shape), name = feature))
  for (interface in interface_names) {
    input <- c(interfaces[[interface]](shape), name = interface)
    for (job in Filter(function(job) applies(job$name, interface), jobs)) {
      result <- suppressWarnings(contest(job, input, memory))
      row <- data.table(shape = name, interface = interface, feature = job$name, result)
      record(row, setting("csv", "bench/everywhere.csv"))
    }
  }
}

for (name in chosen(shapes)) {
  set.seed(1)
  shape <- shapes[[name]](as.numeric(setting("scale", 1)))
  run_shape(name, shape, setdiff(chosen(interfaces), "database"))
  # SQLite holds no more than 2,000 columns.
  shape$frame <- shape$frame[seq_len(min(ncol(shape$frame), 2000))]
  if ("database" %in% chosen(interfaces)) run_shape(name, shape, "database")
}
DBI::dbDisconnect(duck, shutdown = TRUE)
DBI::dbDisconnect(lite)
