# Reads and writes a table beside plain DBI, on SQLite and, if RXSCALE_TEST_POSTGRES names a server, on PostgreSQL.
# Usage: .ci/with-databases Rscript bench/database.R [ROWS]
source("bench/helpers.R")

rows <- as.numeric(c(commandArgs(TRUE), 1e6)[1])
set.seed(1)
frame <- data.frame(
  id = seq_len(rows), count = sample(100L, rows, replace = TRUE), x = rnorm(rows), price = round(rexp(rows) * 20, 2),
  city = sample(state.name, rows, replace = TRUE)
)

# The two take turns, so that a busy moment does not fall on one alone.
compare <- function(job, ours, theirs, times = 3) {
  seconds <- function(run) system.time(run())[["elapsed"]]
  best <- apply(replicate(times, c(seconds(ours), seconds(theirs))), 1, min)
  cat(sprintf("  %-24s rxscale %6.2f s   DBI %6.2f s   %5.2fx\n", job, best[1], best[2], best[2] / best[1]))
}

# Both sides connect for each job, unless `database` is a connection already.
with_dbi <- function(database, work, ...) {
  if (is.character(database)) {
    database <- DBI::dbConnect(odbc::odbc(), .connection_string = database)
    on.exit(DBI::dbDisconnect(database))
  }
  work(database, ...)
}

race <- function(name, database) {
  cat(name, "\n")
  on.exit(for (table in c("bench", "bench_copy")) execute(paste("DROP TABLE IF EXISTS", table)))
  source <- function(table) RxOdbcData(table, connectionString = database)
  fetch <- function(columns) with_dbi(database, DBI::dbGetQuery, paste("SELECT", columns, "FROM bench"))
  execute <- function(sql) with_dbi(database, DBI::dbExecute, sql)
  part <- head(frame, rows / 10)
  compare(
    "write a tenth", function() rxDataStep(part, source("bench_copy"), overwrite = TRUE),
    function() with_dbi(database, DBI::dbWriteTable, "bench_copy", part, overwrite = TRUE), times = 2
  )
  rxDataStep(frame, source("bench"), overwrite = TRUE)
  compare("read all", function() rxImport(source("bench")), function() fetch("*"))
  compare("summarise one column", function() rxSummary(~x, source("bench")), function() summary(fetch("x")))
  if (name == "PostgreSQL") {
    execute("ALTER TABLE bench ALTER price TYPE NUMERIC(10, 2), ALTER id TYPE BIGINT")
    compare("read all, with decimals", function() rxImport(source("bench")), function() fetch("*"))
  }
}

race("SQLite through ODBC", paste0("Driver=SQLite3;Database=", tempfile()))
race("RSQLite", DBI::dbConnect(RSQLite::SQLite(), tempfile()))
if (nzchar(Sys.getenv("RXSCALE_TEST_POSTGRES"))) race("PostgreSQL", Sys.getenv("RXSCALE_TEST_POSTGRES"))
