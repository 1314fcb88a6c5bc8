test_databases("every type is written and comes back", function(database) {
  frame <- every_type()
  frame$amount <- c(0.1, -1e300, 2.5, NA, 1e-7)
  declared <- c(flag = "logical", day = "Date", time = "POSIXct")
  table <- rxDataStep(frame, table_in(database, colClasses = declared))
  frame[c("kind", "size")] <- lapply(frame[c("kind", "size")], as.character)
  attr(frame$time, "tzone") <- "UTC"
  expect_identical(rxImport(table), frame)
  expect_identical(ask_sql(database, "SELECT word, count FROM t"), frame[c("word", "count")])
  spelt <- ask_sql(database, "SELECT CAST(\"time\" AS TEXT) AS spelt FROM t")$spelt
  expect_match(spelt[4], "^1969-12-30 23:59:59.75")
})

test_that("PostgreSQL keeps every double and microsecond", {
  frame <- withr::with_seed(1, data.frame(
    x = c(Inf, -Inf, NaN, NA, stats::rnorm(496) * 10^sample(-200:200, 496, replace = TRUE)),
    time = .POSIXct(round(stats::runif(500, -2e9, 2e9) * 1e6) / 1e6, "UTC")
  ))
  expect_identical(rxImport(rxDataStep(frame, table_in(local_postgres()))), frame)
})

test_databases("names and values that look like SQL stay text", function(database) {
  odd <- c("a\"; DROP TABLE kept; --", "it's", "what?", "{fn now()}", "[b]", "c.d", "%s $1", "\\", "\u00fc", "select")
  frame <- stats::setNames(as.data.frame(rep(list(c(odd, "", NA)), length(odd))), odd)
  run_sql(database, "CREATE TABLE kept (id INTEGER)")
  for (name in c("x\"; DROP TABLE kept; --", "\"a.b\"", "my table")) {
    table <- rxDataStep(frame, table_in(database, name))
    expect_identical(rxImport(table), frame)
  }
  expect_identical(rxImport(query_in(database, "SELECT * FROM \"my table\"")), frame)
  expect_identical(nrow(ask_sql(database, "SELECT * FROM \"a.b\"")), nrow(frame))
  expect_identical(nrow(ask_sql(database, "SELECT * FROM kept")), 0L)
})

test_databases("a table is created, appended to and replaced on request", function(database) {
  frame <- plain_rows(700)
  table <- table_in(database)
  rxDataStep(frame, table, append = "rows")
  expect_error(rxDataStep(frame, table), "overwrite = TRUE")
  rxImport(local_csv(rev(stats::setNames(frame, toupper(names(frame))))), table, append = "rows", overwrite = TRUE)
  expect_identical(ask_sql(database, "SELECT * FROM t"), rbind(frame, frame))
  expect_error(rxDataStep(data.frame(z = 1), table, append = "rows"), "`z` in table `t`")
  expect_error(rxDataStep(frame, table, append = "cols"), "only rows")
  expect_error(rxDataStep(frame, query_in(database, "SELECT 1")), "`table`")
  rxDataStep(frame, table, varsToKeep = "id", rowSelection = id < 0, overwrite = TRUE)
  expect_identical(ask_sql(database, "SELECT * FROM t"), frame[0, "id", drop = FALSE])
  rxDataStep(frame["id"], table)
  expect_identical(ask_sql(database, "SELECT * FROM t"), frame["id"])
})

test_databases("a table can be read and written in one step", function(database) {
  frame <- plain_rows(3000)
  table <- filled_table(database, frame, rowsPerRead = 500)
  rxDataStep(table, table, append = "rows")
  rxDataStep(table, table, transforms = list(twice = 2L * id), rowSelection = w > 1, overwrite = TRUE)
  expected <- transform(rbind(frame, frame), twice = 2L * id)
  expect_identical(ask_sql(database, "SELECT * FROM t"), without_row_names(expected[expected$w > 1, ]))
})

test_databases("a table can be replaced while it is open for reading", function(database) {
  table <- filled_table(database, data.frame(id = 1:12000), rowsPerRead = 10)
  rxOpen(table)
  withr::defer(rxClose(table))
  rxReadNext(table)
  rxDataStep(cars, table, overwrite = TRUE)
  expect_identical(rxReadNext(table), data.frame(id = 11:20))
  expect_identical(rxImport(table), cars)
})

test_databases("a type that widens in a later chunk is that of the whole column", function(database) {
  late <- function(chunk) list(number = if (.rxChunkNum < 3) 1L else 0.5, word = if (.rxChunkNum < 3) NA else "a")
  rxDataStep(data.frame(id = 1:3), table_in(database), transformFunc = late, rowsPerRead = 1)
  expected <- data.frame(number = c(1, 1, 0.5), word = c(NA, NA, "a"))
  expect_identical(ask_sql(database, "SELECT number, word FROM t"), expected)
})

test_databases("factors are written as their indexes on request", function(database) {
  frame <- measurements()["g"]
  info <- list(g = list(type = "factorIndex", levels = levels(frame$g)))
  table <- rxDataStep(frame, table_in(database, writeFactorsAsIndexes = TRUE, colInfo = info))
  expect_identical(ask_sql(database, "SELECT g FROM t")$g, as.integer(frame$g) - 1L)
  expect_identical(rxImport(table), frame)
})

# Makes the insert that follows `after` others signal `condition`, as Ctrl-C or a broken connection would.
local_failing_insert <- function(condition, after = 1, env = parent.frame()) {
  count <- 0
  real <- asNamespace("rxscale")$execute_sql
  local_stand_in("execute_sql", env = env, function(db, sql, ...) {
    if (startsWith(sql, "INSERT") && (count <<- count + 1) > after) stop(condition)
    real(db, sql, ...)
  })
}

test_databases("a failed write leaves the table as it was", function(database) {
  run_sql(database, "CREATE TABLE t (id INTEGER CHECK (id < 900))", "INSERT INTO t VALUES (7)")
  table <- table_in(database)
  rows <- data.frame(id = 1:1000)
  expect_error(rxDataStep(rows, table, append = "rows"), "table `t`", class = "rxscale_error_database")
  failing <- function(chunk) if (.rxChunkNum == 2) stop("no luck") else chunk
  expect_error(rxDataStep(rows, table, overwrite = TRUE, transformFunc = failing, rowsPerRead = 10), "no luck")
  expect_error(rxDataStep(data.frame(a = 1), table, overwrite = TRUE, transforms = list(a = NULL)), "no columns")
  expect_identical(ask_sql(database, "SELECT * FROM t"), data.frame(id = 7L))
})

test_databases("an interrupt leaves the database as it was, with or without DDL in transactions", function(database) {
  filled_table(database, data.frame(id = 7L))
  rows <- data.frame(id = 1:200, word = c(strrep("a", 1e5), rep("a", 199)))
  local_failing_insert(structure(list(), class = c("interrupt", "condition")))
  tables <- function() sort(with_dbi(database, DBI::dbListTables))
  before <- tables()
  for (dbms in list(NULL, "Another DBMS")) {
    for (name in c("t", "new")) {
      write <- function() rxDataStep(rows, table_in(database, name, dbmsName = dbms), overwrite = TRUE)
      expect_identical(tryCatch(write(), interrupt = function(signal) "stopped"), "stopped")
    }
  }
  expect_identical(ask_sql(database, "SELECT * FROM t"), data.frame(id = 7L))
  expect_identical(tables(), before)
})

test_databases("a DBMS that is not known gets its table by a rename", function(database) {
  frame <- plain_rows()
  table <- table_in(database, dbmsName = "Another DBMS")
  rxDataStep(frame["id"], table)
  before <- with_dbi(database, DBI::dbListTables)
  rxDataStep(frame, table, overwrite = TRUE)
  expect_identical(ask_sql(database, "SELECT * FROM t"), frame)
  expect_setequal(with_dbi(database, DBI::dbListTables), before)
})

test_that("appended values are not cut in silence", {
  database <- local_postgres()
  columns <- "id BIGINT, price NUMERIC(30, 2), free NUMERIC, day DATE, at TIMESTAMPTZ, note TEXT"
  run_sql(database, sprintf("CREATE TABLE t (%s)", columns))
  append <- function(...) rxDataStep(data.frame(...), table_in(database), append = "rows")
  withr::local_timezone("Asia/Tokyo")
  expect_no_warning(append(
    id = "9007199254740993", price = "1234567890123456789.50", free = 0.1, at = .POSIXct(1.5), note = 1 / 3, day = NA
  ))
  held <- ask_sql(database, "SELECT id::text, price::text, free::text, EXTRACT(EPOCH FROM at)::float8, note FROM t")
  expected <- list("9007199254740993", "1234567890123456789.50", "0.1", 1.5, "0.33333333333333331")
  expect_identical(unname(as.list(held)), expected)
  expect_warning(append(price = 0.125), "rounds the new values to 2 decimal places")
  expect_warning(append(price = 1e-5), "rounds the new values")
  expect_error(append(id = 1.5), "can't hold the fractions")
  expect_error(append(day = .POSIXct(3600)), "can't hold the times of day")
  long <- stats::setNames(data.frame(1), strrep("a", 64))
  expect_error(rxDataStep(long, table_in(database, "long")), class = "rxscale_error_limit")
})

test_that("a table's name may have a schema", {
  database <- local_postgres()
  schema <- ask_sql(database, "SELECT current_schema()")[[1]]
  server <- Sys.getenv("RXSCALE_TEST_POSTGRES")
  rxDataStep(cars, table_in(server, paste0(schema, ".[My Cars]")))
  expect_identical(rxImport(table_in(server, DBI::Id(schema = schema, table = "My Cars"))), cars)
  expect_identical(ask_sql(database, "SELECT * FROM \"My Cars\""), cars)
})

test_databases("statements run, and tables are found and dropped", function(database) {
  source <- table_in(database)
  expect_null(rxExecuteSQLDDL(source, "CREATE TABLE t (id INTEGER)"))
  rxExecuteSQLDDL(source, sSQLString = "INSERT INTO t VALUES (1)")
  rxTeradataSql("CREATE TABLE u AS SELECT * FROM t", database)
  expect_identical(ask_sql(database, "SELECT * FROM u"), data.frame(id = 1L))
  expect_error(rxExecuteSQLDDL(source, "NOT SQL"), class = "rxscale_error_database")
  expect_identical(c(rxSqlServerTableExists(source), rxTeradataTableExists("u", database)), c(TRUE, TRUE))
  expect_false(rxSqlServerTableExists("_", database))
  expect_identical(c(rxSqlServerDropTable("t", database), rxSqlServerDropTable(source)), c(TRUE, FALSE))
  expect_identical(c(rxTeradataDropTable("u", database), rxTeradataTableExists("u", database)), c(TRUE, FALSE))
})

test_that("objects become bytes and come back", {
  for (type in c("gzip", "xz", "none")) {
    bytes <- rxWriteObject(iris, compress = type)
    expect_identical(unserialize(memDecompress(bytes, type)), iris)
    expect_identical(rxReadObject(bytes, decompress = type), iris)
  }
  expect_identical(rxReadObject(rxWriteObject(as.raw(1:3), serialize = FALSE), deserialize = FALSE), as.raw(1:3))
  expect_error(rxWriteObject(iris, serialize = FALSE), "raw vector")
  expect_error(rxReadObject(as.raw(1:30)), "damaged")
})

test_databases("objects are kept by key and version", function(database) {
  store <- table_in(database, "objects")
  large <- withr::with_seed(1, stats::runif(1e5))
  expect_true(rxWriteObject(store, "it's", iris, "v1"))
  rxWriteObject(store, "it's", large, "v2")
  expect_error(rxWriteObject(store, "it's", cars, "v1"), "overwrite = TRUE")
  expect_identical(rxReadObject(store, "it's", "v1"), iris)
  rxWriteObject(store, "it's", cars, "v1", overwrite = TRUE)
  expect_identical(rxReadObject(store, "it's", "v1"), cars)
  expect_identical(rxReadObject(query_in(database, "SELECT * FROM objects WHERE version = 'v2'")), large)
  expect_error(rxReadObject(store, "it's"), "one object.*not 2")
  expect_error(rxReadObject(store, "it's", keyName = "absent"), "`absent`")
  expect_identical(rxListKeys(store), data.frame(id = "it's"))
  expect_identical(rxListKeys(store, "it's"), data.frame(version = c("v1", "v2")))
  rxDeleteObject(store, "it's", "v1")
  expect_identical(rxListKeys(store, "it's")$version, "v2")
  rxDeleteObject(store, all = TRUE)
  expect_identical(nrow(rxListKeys(store)), 0L)

  named <- list(keyName = "k", valueName = "v", versionName = "n", version = "1")
  other <- table_in(database, "other")
  do.call(rxWriteObject, c(list(other, "a", as.raw(0:3), serialize = FALSE, compress = "none"), named))
  expect_identical(ask_sql(database, "SELECT v FROM other WHERE k = 'a' AND n = '1'")$v[[1]], as.raw(0:3))
  bytes <- do.call(rxReadObject, c(list(other, "a", deserialize = FALSE, decompress = "none"), named))
  expect_identical(bytes, as.raw(0:3))
})

test_databases("dates do not join a column that keeps them as numbers", kinds = sqlite_kinds, function(database) {
  run_sql(database, "CREATE TABLE t (day REAL)", "INSERT INTO t VALUES (18262)")
  new <- data.frame(day = as.Date("2020-01-03"))
  expect_error(rxDataStep(new, table_in(database), append = "rows"), "`day`.*holds numbers")
  rxDataStep(new, table_in(database), append = "rows", transforms = list(day = as.numeric(day)))
  expect_equal(ask_sql(database, "SELECT day FROM t")$day, c(18262, 18264))
})

test_databases("a table is not replaced by a range of its own rows", function(database) {
  table <- filled_table(database)
  expect_error(rxDataStep(table, table, numRows = 3, overwrite = TRUE), "would delete rows")
  expect_equal(nrow(ask_sql(database, "SELECT * FROM t")), nrow(plain_rows()))
})
