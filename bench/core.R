# The everyday jobs beside data.table and DuckDB, on orders with missing values, text keys and quoted fields.
# Usage: Rscript bench/core.R [ROWS]
source("bench/helpers.R")
library(data.table)

rows <- as.numeric(c(commandArgs(TRUE), 5e6)[1])

set.seed(1)
stamps <- format(.POSIXct(1.5e9 + sort(runif(rows / 10, 0, 9e7)), "UTC"), "%Y-%m-%d %H:%M:%S")
notes <- c("left at the door", "fragile, this side up", "ring \"twice\"", "gift wrap")
orders <- data.frame(
  id = seq_len(rows), placed = rep_len(rep(stamps, each = 10), rows),
  customer = sprintf("C-%06d", seq_len(rows / 25))[sample(rows / 25, rows, TRUE)],
  state = sample(state.name, rows, TRUE, state.x77[, "Population"]), note = with_gaps(sample(notes, rows, TRUE), 0.7),
  items = with_gaps(rpois(rows, 2) + 1L, 0.02), price = with_gaps(round(rlnorm(rows, 3), 2), 0.05),
  weight = with_gaps(rexp(rows), 0.1), rush = runif(rows) < 0.1
)
fwrite(orders, at("orders.csv"), quote = TRUE)
fwrite(head(orders, rows / 5), at("orders.csv.gz"), quote = TRUE)
store <- rxImport(at("orders.csv"), at("orders.xdf"), colClasses = c(state = "factor"))
table <- as.data.table(orders)
database <- DBI::dbConnect(duckdb::duckdb(at("orders.duckdb")))
DBI::dbWriteTable(database, "orders", orders)
sql <- function(...) DBI::dbGetQuery(database, paste(...))
invisible(DBI::dbExecute(database, "checkpoint"))

seconds <- function(job, times) {
  once <- function() {
    gc()
    timed(function() eval(job, globalenv()))$seconds
  }
  median(replicate(times, once()))
}

compare <- function(job, ours, ..., times = 3) {
  ours <- seconds(substitute(ours), times)
  peers <- vapply(as.list(substitute(list(...)))[-1], seconds, 0, times)
  best <- which.min(peers)
  cat(sprintf("%-32s %7.3f s   %-10s %7.3f s   %5.1fx\n", job, ours, names(best), peers[best], peers[best] / ours))
}

compare(
  "text to a file", rxImport(at("orders.csv"), at("copy.xdf"), overwrite = TRUE),
  `fread+fst` = fst::write_fst(fread(at("orders.csv")), at("copy.fst"))
)
compare("text to a data frame", rxImport(at("orders.csv")), fread = fread(at("orders.csv")))
compare(
  "gzip to a data frame", rxImport(at("orders.csv.gz")),
  fread = fread(cmd = paste("gzip -dc", shQuote(at("orders.csv.gz"))))
)
compare("file to a data frame", rxDataStep(store), fst = fst::read_fst(at("copy.fst")))
compare(
  "cube of text", rxCube(price ~ state, at("orders.csv")),
  fread = fread(at("orders.csv"), select = c("price", "state"))[, mean(price, na.rm = TRUE), state]
)
compare(
  "cube of a file", rxCube(price ~ state:rush, store),
  duckdb = sql("select avg(price), count(*) from orders group by state, rush")
)
compare(
  "cube of a data frame", rxCube(price ~ state:rush, orders),
  data.table = table[, .(mean(price, na.rm = TRUE), .N), .(state, rush)]
)
compare(
  "cube of a file, by a text key", rxCube(price ~ customer, store),
  duckdb = sql("select customer, avg(price), count(*) from orders group by customer")
)
compare(
  "cube of a data frame, text key", rxCube(price ~ customer, orders),
  data.table = table[, .(mean(price, na.rm = TRUE), .N), customer]
)
compare(
  "sparse cube, a cell for each row", rxCube(price ~ F(id):state, orders, useSparseCube = TRUE),
  data.table = table[, .(mean(price, na.rm = TRUE), .N), keyby = .(state, id)]
)
compare(
  "quantiles of a file", rxQuantile("weight", store),
  duckdb = sql("select quantile_cont(weight, [0, 0.25, 0.5, 0.75, 1]) from orders")
)
compare("quantiles of a data frame", rxQuantile("weight", orders), stats = quantile(orders$weight, na.rm = TRUE))
compare(
  "months and years from text",
  rxCrossTabs(~ month:year, store, transformPackages = "lubridate", transforms = list(
    date = ymd_hms(placed), year = factor(year(date), levels = 2017:2020), month = factor(month(date), levels = 1:12)
  )),
  lubridate = (function(date) list(lubridate::year(date), lubridate::month(date)))(lubridate::ymd_hms(orders$placed)),
  times = 1
)
DBI::dbDisconnect(database, shutdown = TRUE)
