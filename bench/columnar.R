# Reads, summarises and writes Parquet beside arrow and DuckDB. All use every core, and write with Snappy.
#
#   Rscript bench/columnar.R [rows]
source("bench/helpers.R")

rows <- as.numeric(c(commandArgs(TRUE), 5e6)[1])

set.seed(1)
trips <- data.frame(
  id = seq_len(rows) + 0L,
  start = .POSIXct(1.7e9 + sort(round(runif(rows, 0, 3e6))), "UTC"),
  miles = round(rlnorm(rows, 0.6, 0.9), 2),
  fare = with_gaps(round(2 * rlnorm(rows, 2.3, 0.6)) / 2, 0.02),
  latitude = rnorm(rows, 40.75, 0.03),
  riders = with_gaps(sample(6L, rows, TRUE, c(70, 14, 4, 2, 6, 4)), 0.02),
  shared = runif(rows) < 0.1,
  payment = factor(sample(c("card", "cash", "free"), rows, TRUE, c(66, 33, 1))),
  zone = sample(sprintf("zone %d", 1:260), rows, TRUE)
)
arrow::write_parquet(trips, at("trips.parquet"))
arrow::write_feather(trips, at("trips.arrow"))
store <- rxImport(trips, at("trips.xdf"))
duck <- DBI::dbConnect(duckdb::duckdb(config = list(autoinstall_known_extensions = "false")))
duckdb::duckdb_register(duck, "trips", trips)
sql <- function(text, file) DBI::dbGetQuery(duck, sprintf(text, at(file)))
copy <- function(table, file) DBI::dbExecute(duck, sprintf("copy (from '%s') to '%s'", table, at(file)))

# arrow would otherwise leave the making of R's vectors until they are used.
options(arrow.use_altrep = FALSE)

race <- function(job, ...) {
  seconds <- vapply(list(...), function(work) {
    stats::median(replicate(3, {
      unlink(at("out.*"))
      gc()
      system.time(work(), gcFirst = FALSE)[["elapsed"]]
    }))
  }, 0)
  times <- toString(sprintf("%s %.3f s", names(seconds), seconds))
  cat(sprintf("%-26s %4.1fx  %s\n", job, min(seconds[-1]) / seconds[1], times))
}

race("Parquet to a data frame",
  rxscale = function() rxImport(at("trips.parquet")),
  arrow = function() arrow::read_parquet(at("trips.parquet")),
  duckdb = function() sql("from '%s'", "trips.parquet")
)
race("Summary of Parquet",
  rxscale = function() rxSummary(~ fare + latitude, at("trips.parquet"), rowSelection = miles > 2),
  duckdb = function() {
    five <- function(name) gsub("x_", name, "avg(x_), stddev(x_), min(x_), max(x_), count(x_)")
    sql(paste("select", five("fare"), ",", five("latitude"), "from '%s' where miles > 2"), "trips.parquet")
  }
)
race("Data frame to Parquet",
  rxscale = function() rxDataStep(trips, at("out.parquet")),
  arrow = function() arrow::write_parquet(trips, at("out.parquet")),
  duckdb = function() copy("trips", "out.parquet")
)
race("Parquet to Parquet",
  rxscale = function() rxDataStep(at("trips.parquet"), at("out.parquet")),
  duckdb = function() copy(at("trips.parquet"), "out.parquet")
)
race("Arrow IPC to a data frame",
  rxscale = function() rxImport(at("trips.arrow")),
  arrow = function() arrow::read_feather(at("trips.arrow"))
)
race("Data frame to Arrow IPC",
  rxscale = function() rxDataStep(trips, at("out.arrow")),
  arrow = function() arrow::write_feather(trips, at("out.arrow"), compression = "uncompressed")
)
race(".xdf to an Arrow table",
  rxscale = function() arrow::as_arrow_table(store),
  `arrow from Parquet` = function() arrow::read_parquet(at("trips.parquet"), as_data_frame = FALSE)
)

invisible(rxDataStep(trips, at("ours.parquet")))
invisible(copy("trips", "duck.parquet"))
megabytes <- file.size(at(c("ours.parquet", "trips.parquet", "duck.parquet"))) / 1e6
cat("Size of Parquet:", toString(sprintf("%s %.0f MB", c("rxscale", "arrow", "duckdb"), megabytes)), "\n")
DBI::dbDisconnect(duck, shutdown = TRUE)
