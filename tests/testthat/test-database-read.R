test_databases("a table and a query give the rows that DBI wrote", function(database) {
  frame <- plain_rows(3000)
  table <- filled_table(database, frame, rowsPerRead = 700)
  expect_identical(rxImport(table), frame)
  expect_equal(rxGetInfo(rxImport(table, local_path()), getBlockSizes = TRUE)$rowsPerBlock, c(rep(700, 4), 200))
  query <- query_in(database, "SELECT id, x * 2 AS twice FROM t WHERE w = 1 ORDER BY id DESC; -- the last first")
  expected <- with(frame[rev(which(frame$w == 1)), ], data.frame(id, twice = x * 2))
  expect_equal(rxImport(query), expected)
  expect_identical(rxImport(query_in(database, "SELECT id, g FROM t WHERE id < 0")), frame[0, c("id", "g")])
  part <- rxDataStep(table, startRow = 990, numRows = 1500)
  expect_identical(part, without_row_names(frame[989 + 1:1500, ]))
})

test_databases("analyses and transforms agree with base R", function(database) {
  frame <- plain_rows()
  table <- filled_table(database, frame, rowsPerRead = 7, stringsAsFactors = TRUE)
  summary <- rxSummary(~ x + y:h, table, rowSelection = w > 1)
  kept <- frame[frame$w > 1, ]
  expect_equal(summary$sDataFrame$Mean[1], mean(kept$x, na.rm = TRUE))
  expect_equal(summary$categorical[[1]]$Means, as.vector(tapply(kept$y, kept$h, mean)[unique(frame$h)]))
  for (cores in 1:2) {
    local_rx_options(numCoresToUse = cores)
    made <- rxDataStep(table, transforms = list(centred = y - mean(y), label = paste(g, id), chunk = .rxChunkNum))
    expect_equal(made$centred, frame$y - mean(frame$y))
    expect_identical(made$label, paste(frame$g, frame$id))
    expect_equal(made$chunk, (frame$id - 1) %/% 7 + 1)
  }
})

test_databases("other functions give what they give for a data frame", function(database) {
  frame <- plain_rows()
  table <- filled_table(database, frame, rowsPerRead = 7, stringsAsFactors = TRUE)
  frame <- rxImport(frame, stringsAsFactors = TRUE)
  expect_equal(rxQuantile("y", table), stats::quantile(frame$y))
  expect_equal(rxCor(~ y + w, table), stats::cor(frame[c("y", "w")]))
  expect_equal(rxCube(y ~ h:F(w), table, returnDataFrame = TRUE), rxCube(y ~ h:F(w), frame, returnDataFrame = TRUE))
})

test_databases("only the columns and rows that are used are fetched", function(database) {
  table <- filled_table(database)
  sent <- statements_of(rxSummary(~x, table, rowSelection = w > 1))
  expect_length(sent, 1)
  expect_setequal(regmatches(sent, gregexpr("\"\\w+\"", sent))[[1]], c("\"x\"", "\"w\"", "\"t\""))
  expect_match(statements_of(head(table, 3)), "LIMIT 3$")
  expect_identical(statements_of(dim(table)), "SELECT COUNT(*) FROM \"t\"")
})

test_databases("a source answers questions about itself", function(database) {
  frame <- plain_rows()
  table <- filled_table(database, frame)
  expect_identical(head(table, 3), head(frame, 3))
  expect_identical(head(table, -37), head(frame, 3))
  expect_identical(tail(table, 3), tail(frame, 3))
  expect_identical(list(dim(table), names(table)), list(dim(frame), names(frame)))
  expect_length(statements_of(expect_output(str(list(table, length(table))), "table `t`")), 0)
  info <- rxGetInfo(table, getVarInfo = TRUE, numRows = 2)
  expect_identical(info$data, head(frame, 2))
  expect_identical(vapply(info$varInfo, function(it) it$varType, ""), vapply(frame, class, ""))
  expect_equal(rxGetVarInfo(table, computeInfo = TRUE)$y$high, max(frame$y))
  expect_message(names(table_in(database, verbose = 1)), "Reading table `t` from")
})

test_databases("declarations apply to each chunk", function(database) {
  frame <- plain_rows(1500)
  info <- list(
    g = list(levels = c("c", "b", "a"), newLevels = c("C", "B", "A"), newName = "grade", description = "Grade"),
    w = list(type = "factorIndex", levels = letters[1:5]), id = list(low = 0, high = 2000)
  )
  table <- filled_table(database, frame, colInfo = info, colClasses = c(y = "float32"), stringsAsFactors = TRUE)
  read <- rxImport(table)
  expect_identical(read$grade, factor(toupper(frame$g), c("C", "B", "A")))
  expect_identical(read$w, factor(letters[frame$w + 1], letters[1:5]))
  expect_identical(read$h, factor(frame$h, unique(frame$h)))
  variables <- rxGetVarInfo(table)
  expect_identical(variables$grade[c("description", "levels")], list(description = "Grade", levels = c("C", "B", "A")))
  expect_identical(list(variables$y$storage, variables$id$high), list("float32", 2000))
  expect_identical(rxImport(table_in(database), colClasses = c(id = "character"))$id, as.character(frame$id))
  expect_error(rxImport(table_in(database, colClasses = c(y = "integer"))), class = "rxscale_error_value")
})

test_databases("all passes over a query see the same rows", function(database) {
  filled_table(database, data.frame(id = 1:400))
  query <- query_in(database, "SELECT id FROM t ORDER BY random() LIMIT 100", rowsPerRead = 30)
  made <- rxDataStep(query, transforms = list(centred = id - mean(id), place = rank(id)))
  expect_equal(made$centred, made$id - mean(made$id))
  expect_equal(made$place, rank(made$id))
  expect_length(statements_of(tail(query)), 1)
})

test_databases("chunks can be read one by one, and written to the same database meanwhile", function(database) {
  frame <- plain_rows(30000)
  table <- filled_table(database, frame, rowsPerRead = 8000)
  copy <- table_in(database, "copy")
  rxOpen(table)
  rxOpen(copy, "w")
  sizes <- NULL
  while (length(chunk <- rxReadNext(table)) > 0) {
    sizes <- c(sizes, nrow(chunk))
    rxWriteNext(chunk["id"], copy)
  }
  expect_equal(sizes, c(8000, 8000, 8000, 6000))
  expect_identical(ask_sql(database, "SELECT id FROM copy ORDER BY id")$id, frame$id)
  listed <- table_in(database, returnDataFrame = FALSE, rowsPerRead = 2)
  rxOpen(listed)
  expect_identical(rxReadNext(listed), as.list(frame[1:2, ]))
  rxClose(listed)
  expect_length(open_cursors, 0)
})

test_databases("whole numbers past 2^53 are read as text, wherever they first appear", function(database) {
  filled_table(database, data.frame(id = 1:3000))
  run_sql(
    database, "CREATE TABLE big (small BIGINT, large BIGINT)", "INSERT INTO big SELECT id, id FROM t",
    "INSERT INTO big VALUES (9007199254740991, -9007199254740993)"
  )
  table <- table_in(database, "big")
  expected <- data.frame(small = c(1:3000, 2^53 - 1), large = c(1:3000, "-9007199254740993"))
  expect_identical(rxImport(table), expected)
  expect_identical(rxImport(table, colClasses = c(large = "character")), expected)
  expect_identical(rxImport(table, colClasses = c(large = "numeric"))$large, c(1:3000, -2^53))
  expect_identical(as.character(rxImport(table, colClasses = c(large = "factor"))$large), expected$large)
  expect_error(rxDataStep(table, transformFunc = identity, varsToKeep = "large"), "`large`.*`colClasses`")
})

test_databases("SQLite's values keep their types, whatever is declared", kinds = sqlite_kinds, function(database) {
  filled_table(database, data.frame(id = 1:1500, wide = 1:1500, mixed = 1:1500, word = "a"))
  run_sql(database, "UPDATE t SET wide = 5000000000, mixed = 'none' WHERE id = 1400")
  read <- rxImport(table_in(database))
  expect_identical(read$wide, replace(as.double(1:1500), 1400, 5e9))
  expect_identical(read$mixed, replace(as.character(1:1500), 1400, "none"))
  sql <- "SELECT CASE WHEN id > 1200 THEN 0.5 ELSE 1 END AS a, CASE WHEN id > 1200 THEN id END AS b, '01' AS c FROM t"
  expected <- data.frame(a = rep(c(1, 0.5), c(1200, 300)), b = c(rep(NA, 1200), 1201:1500), c = "01")
  expect_identical(rxImport(query_in(database, sql)), expected)
})

test_databases("no odd value of SQLite is forced into a guessed type", kinds = sqlite_kinds, function(database) {
  odd <- list("-2147483648" = -2^31, "2.5" = 2.5, "3000000000" = 3e9, "'none'" = "none", "x'6162'" = "6162")
  for (type in c("INTEGER", "REAL", "NUMERIC")) {
    for (i in seq_along(odd)) {
      run_sql(
        database, "DROP TABLE IF EXISTS t", sprintf("CREATE TABLE t (x %s)", type),
        "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000) INSERT INTO t SELECT i FROM n",
        sprintf("INSERT INTO t VALUES (%s), (NULL), (7)", names(odd)[i])
      )
      expect_equal(rxImport(table_in(database))$x[1001:1002], c(odd[[i]], NA), info = paste(type, names(odd)[i]))
    }
  }
})

test_that("a fraction that follows a large integer is kept", {
  database <- local_sqlite_dbi()
  run_sql(database, "CREATE TABLE t (x NUMERIC)", "INSERT INTO t VALUES (3000000000), (1.5)")
  expect_no_warning(expect_identical(rxImport(table_in(database))$x, c(3e9, 1.5)))
})

test_that("a table with as many columns as SQLite allows is read", {
  frame <- as.data.frame(matrix(1:4000, 2))
  table <- filled_table(local_sqlite_dbi(), frame)
  expect_identical(rxImport(table), frame)
  expect_identical(rxImport(table, colClasses = c(V1 = "integer")), frame)
})

test_that("decimals lose no digits in silence", {
  database <- local_postgres()
  run_sql(
    database, "CREATE TABLE t (price NUMERIC(30, 20), fine NUMERIC, huge NUMERIC)",
    "INSERT INTO t VALUES (19.99, 1.000000000000000000001, 123456789012345678901234567890.5), (NULL, 2, 3)"
  )
  table <- table_in(database)
  expect_no_warning(read <- rxImport(table, varsToDrop = "fine"))
  expect_identical(read, data.frame(price = c(19.99, NA), huge = c("123456789012345678901234567890.5", "3")))
  expect_warning(rxImport(table), "`fine` has decimals with more digits")
  expect_identical(rxImport(table, colClasses = c(fine = "character"))$fine, c("1.000000000000000000001", "2"))
  expect_no_warning(rxImport(table, colClasses = c(fine = "numeric")))
})

test_that("PostgreSQL's types arrive whole, in any time zone", {
  database <- local_postgres()
  withr::local_timezone("Asia/Tokyo")
  sql <- paste(
    "SELECT true AS flag, DATE '1900-03-01' AS day, TIMESTAMP '1970-01-01 00:00:01.25' AS plain,",
    "TIMESTAMPTZ '1970-01-01 03:00:00+02' AS zoned, TIME '01:00:30' AS clock, CAST(' a' AS CHAR(5)) AS padded,",
    "' b ' AS spaced, CAST('AZ' AS BYTEA) AS bytes, repeat('\u00e9', 9000) AS long, DATE 'infinity' AS never"
  )
  expected <- data.frame(
    flag = TRUE, day = as.Date("1900-03-01"), plain = .POSIXct(1.25, "UTC"), zoned = .POSIXct(3600, "UTC"),
    clock = .difftime(3630, "secs"), padded = " a", spaced = " b ", bytes = "415a", long = strrep("\u00e9", 9000),
    never = .Date(Inf)
  )
  expect_identical(rxImport(query_in(database, sql)), expected)
  texts <- function(...) unlist(rxImport(query_in(database, sql, ...))[c("padded", "spaced")], use.names = FALSE)
  expect_identical(texts(trimSpace = TRUE), c("a", "b"))
  expect_identical(texts(trimSpace = FALSE), c(" a   ", " b "))
})

test_that("a query that can't be a subquery runs once, as it is written", {
  database <- local_postgres()
  filled_table(database, data.frame(id = 1:2500))
  moved <- query_in(database, "UPDATE t SET id = id + 1 RETURNING id, id * 2 AS twice")
  expect_identical(sort(rxImport(moved, varsToKeep = "twice")$twice), 2L * (2:2501))
  expect_identical(ask_sql(database, "SELECT MIN(id) FROM t")[[1]], 2L)
  expect_named(rxImport(query_in(database, "SELECT id, id FROM t")), c("id", "id.1"))
  expect_error(rxImport(query_in(database, "SELECT 9007199254740993 AS a, 1 AS a")), class = "rxscale_error_value")
  ordered <- query_in(database, "SELECT id FROM t ORDER BY id DESC", dbmsName = "Another DBMS")
  expect_identical(statements_of(read <- rxImport(ordered)), ordered@sqlQuery)
  expect_identical(read$id, 2501:2)
})

test_that("rows stream from PostgreSQL, and a late failure is an error", {
  database <- local_postgres()
  failing <- query_in(database, "SELECT 1 / (200000 - id) AS x FROM generate_series(1, 300000) id", rowsPerRead = 10)
  rxOpen(failing)
  expect_identical(nrow(rxReadNext(failing)), 10L)
  rxClose(failing)
  expect_error(rxImport(failing, rowsPerRead = 1e5), "division by zero", class = "rxscale_error_database")
})

test_databases("bad requests name their cause", function(database) {
  table <- filled_table(database)
  expect_error(rxImport(table_in(database, "absent")), "table `absent`", class = "rxscale_error_database")
  expect_error(rxImport(query_in(database, "SELECT nothing_here FROM t")), "nothing_here")
  expect_length(statements_of(expect_error(do.call(rxImport, list(query_in(database, "NOT SQL"))))), 1)
  expect_error(rxSummary(~z, table), "`z` in table `t`", class = "rxscale_error_column")
  table@sqlQuery <- "SELECT 1 AS one"
  expect_error(rxImport(table), "not both")
  table@table <- NULL
  expect_identical(rxImport(table), data.frame(one = 1L))
  expect_error(rxImport(RxOdbcData(connectionString = database)), "`table` or a `sqlQuery`")
})

test_that("a connection that is closed or taken over is an error, not the end of the rows", {
  connection <- local_sqlite_dbi()
  table <- filled_table(connection, data.frame(id = 1:300000), rowsPerRead = 100)
  rxOpen(table)
  rxReadNext(table)
  suppressWarnings(DBI::dbGetQuery(connection, "SELECT 1"))
  expect_error(while (length(rxReadNext(table)) > 0) NULL, "another query", class = "rxscale_error_database")
  closed <- DBI::dbConnect(RSQLite::SQLite())
  DBI::dbDisconnect(closed)
  expect_error(rxImport(table_in(closed)), "closed")
})

test_that("another DBI driver works, and its decimals keep their digits", {
  skip_if_not_installed("duckdb")
  connection <- DBI::dbConnect(duckdb::duckdb())
  withr::defer(DBI::dbDisconnect(connection, shutdown = TRUE))
  frame <- every_type()[c("flag", "count", "amount", "word", "day")]
  expect_identical(rxImport(rxDataStep(frame, table_in(connection))), frame)
  query <- query_in(connection, "SELECT 9007199254740993 AS id, 1.25 AS price, 0.1234567890123456789 AS fine")
  expect_warning(read <- rxImport(query), "`fine`")
  expect_identical(read[1:2], data.frame(id = "9007199254740993", price = 1.25))
})
