# Empty databases that last until the end of the test. Each is a connection string or a DBI connection.

local_sqlite_odbc <- function(env = parent.frame()) {
  skip_if_not_installed("odbc")
  skip_if_not("SQLite3" %in% odbc::odbcListDrivers()$name, "no ODBC driver is registered as SQLite3")
  paste0("Driver=SQLite3;Database=", local_path("data.db", env))
}

local_sqlite_dbi <- function(env = parent.frame()) {
  skip_if_not_installed("RSQLite")
  connection <- DBI::dbConnect(RSQLite::SQLite(), local_path("data.db", env))
  withr::defer(DBI::dbDisconnect(connection), env)
  connection
}

# A schema of its own on the server that .ci/with-databases starts.
local_postgres <- function(env = parent.frame()) {
  skip_if_not_installed("odbc")
  server <- Sys.getenv("RXSCALE_TEST_POSTGRES")
  skip_if_not(nzchar(server), "RXSCALE_TEST_POSTGRES names no server")
  schema <- basename(tempfile("test_"))
  run_sql(server, paste("CREATE SCHEMA", schema))
  withr::defer(run_sql(server, paste("DROP SCHEMA", schema, "CASCADE")), env)
  paste0(server, ";ConnSettings=SET search_path TO ", schema)
}

local_postgres_dbi <- function(env = parent.frame()) {
  database <- local_postgres(env)
  connection <- DBI::dbConnect(odbc::odbc(), .connection_string = paste0(database, ";BoolsAsChar=0"))
  withr::defer(DBI::dbDisconnect(connection), env)
  connection
}

local_databases <- list(
  "SQLite through ODBC" = local_sqlite_odbc, "RSQLite" = local_sqlite_dbi, "PostgreSQL" = local_postgres,
  "an open ODBC connection" = local_postgres_dbi
)

sqlite_kinds <- names(local_databases)[1:2]

# Runs `test(database)` as a test of its own on each kind of database.
test_databases <- function(description, test, kinds = names(local_databases)) {
  for (kind in kinds) {
    test_that(paste0(description, " (", kind, ")"), {
      test(local_databases[[kind]](environment()))
    })
  }
}

# Plain DBI, which is the independent side of these tests.
with_dbi <- function(database, work) {
  if (is.character(database)) {
    database <- DBI::dbConnect(odbc::odbc(), .connection_string = database)
    on.exit(DBI::dbDisconnect(database))
  }
  work(database)
}

run_sql <- function(database, ...) with_dbi(database, function(dbi) for (sql in c(...)) DBI::dbExecute(dbi, sql))

ask_sql <- function(database, sql) with_dbi(database, function(dbi) DBI::dbGetQuery(dbi, sql))

table_in <- function(database, table = "t", ...) RxOdbcData(table, connectionString = database, ...)

query_in <- function(database, sql, ...) RxOdbcData(sqlQuery = sql, connectionString = database, ...)

plain_rows <- function(rows = 40) {
  frame <- measurements(rows)
  frame[c("g", "h")] <- lapply(frame[c("g", "h")], as.character)
  frame
}

# The source for a table that plain DBI has filled with `frame`.
filled_table <- function(database, frame = plain_rows(), ...) {
  with_dbi(database, function(dbi) DBI::dbWriteTable(dbi, "t", frame))
  table_in(database, ...)
}

# The statements that `code` sends for rows.
statements_of <- function(code) {
  sent <- character()
  real <- asNamespace("rxscale")$send_sql
  local_stand_in("send_sql", function(db, send, sql, ...) {
    sent <<- c(sent, sql)
    real(db, send, sql, ...)
  })
  force(code)
  grep("1 = 0|^SELECT MAX|rx_names", sent, value = TRUE, invert = TRUE)
}
