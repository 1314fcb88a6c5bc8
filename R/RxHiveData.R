# Hive tables and queries. Spark reads and writes them, and the rows pass to and from it as Parquet.

setClass("RxHiveData", contains = "RxSparkData", representation(
  query = "ANY", table = "ANY", saveAsTempTable = "ANY", writeFactorsAsIndexes = "ANY"
))

RxHiveData <- function(query = NULL, table = NULL, colInfo = NULL, saveAsTempTable = FALSE, cache = FALSE,
                       writeFactorsAsIndexes = FALSE, varsToKeep = NULL, varsToDrop = NULL, stringsAsFactors = FALSE) {
  new_source("RxHiveData", environment(), match.call())
}

check_settings.RxHiveData <- function(source) {
  if (is.null(source@query) == is.null(source@table)) abort("argument", "Give `query` or `table`, and not both.")
  check_string(source@query %||% source@table, if (is.null(source@query)) "table" else "query")
  for (name in c("saveAsTempTable", "cache", "writeFactorsAsIndexes")) check_flag(setting(source, name), name)
}

setMethod("show", "RxHiveData", function(object) {
  cat("RxHiveData Source\n", if (is.null(object@table)) "query: " else "table: ", hive_name(object), "\n", sep = "")
})

hive_name <- function(source) source@table %||% source@query

hive_cluster <- function() cluster_of(spark_context_in(current_context() %||% "local", "`RxHiveData`"))

in_session <- function(cluster, ...) sparklyr::invoke(sparklyr::spark_session(cluster$connection), ...)

spark_uri <- function(path) if (is_url(path)) path else paste0("file:", full_path(path))

open_source.RxHiveData <- function(source, job, reading) {
  cluster <- hive_cluster()
  is_copy <- function(entry) !isTRUE(entry$is_view) && hive_name(entry$source) == hive_name(source)
  folder <- if (source@cache) Find(is_copy, cluster$cached)$folder
  if (is.null(folder)) {
    folder <- if (source@cache) scratch_path(cluster) else file.path(scratch_folder(job, cluster), "rows")
    from_spark(paste("Can't read", brief(hive_name(source))), {
      rows <- in_session(cluster, if (is.null(source@table)) "sql" else "table", hive_name(source))
      sparklyr::invoke(sparklyr::invoke(rows, "write"), "parquet", spark_uri(folder))
    })
    if (source@cache) cluster$cached <- c(cluster$cached, list(list(source = source, folder = folder)))
  }
  staged <- RxParquetData(folder)
  for (name in c("colInfo", "colClasses", "stringsAsFactors")) {
    methods::slot(staged, name, check = FALSE) <- methods::slot(source, name)
  }
  place <- if (is.null(source@table)) "the query" else paste("the table", backticks(source@table))
  replace(open_anywhere(staged, job, reading), c("path", "place"), list(NULL, place))
}

open_output.RxHiveData <- function(output, job, writing) {
  table <- output@table %||% abort("argument", "Only a `table` can be written, not a `query`.")
  cluster <- hive_cluster()
  failure <- paste("Can't write the table", backticks(table))
  exists <- from_spark(failure, sparklyr::invoke(in_session(cluster, "catalog"), "tableExists", table))
  appends <- appends_rows(exists, writing, paste("The table", backticks(table)))
  output_through_set(job, cluster, append = if (appends) "rows" else "none", function(input) {
    folder <- if (output@saveAsTempTable) scratch_path(cluster) else scratch_folder(job, cluster)
    rows <- spark_rows(input, output, folder)
    if (!output@saveAsTempTable) {
      from_spark(failure, save_rows(rows, appends, "saveAsTable", table))
      return(forget_cached(cluster, function(entry) !isTRUE(entry$is_view)))
    }
    from_spark(failure, {
      if (appends) rows <- sparklyr::invoke(in_session(cluster, "table", table), "unionByName", rows)
      sparklyr::invoke(rows, "createOrReplaceTempView", table)
    })
    forget_cached(cluster, function(entry) !isTRUE(entry$is_view) || !appends && hive_name(entry$source) == table)
    cluster$cached <- c(cluster$cached, list(list(source = output, folder = folder, is_view = TRUE)))
  })
}

appends_rows <- function(exists, writing, what) {
  if (exists && writing$append == "cols") abort("argument", what, " can't gain columns. Write a new one.")
  if (exists && writing$append == "none" && !writing$overwrite) {
    abort("file", what, " exists already. Set `overwrite = TRUE` to replace it.")
  }
  exists && writing$append == "rows"
}

# The rows of an input as a data frame of Spark's, whose files are in `folder`.
spark_rows <- function(input, output, folder) {
  cluster <- input$spread$cluster
  make_folders(folder)
  parquet <- RxParquetData(folder, writeFactorsAsIndexes = output@writeFactorsAsIndexes)
  files <- write_shares(input, parquet, list(compression = 1L), folder)
  uris <- sparklyr::jarray(cluster$connection, literal(vapply(files, spark_uri, "")), "java.lang.String")
  # Our dates are Gregorian, however early.
  reader <- sparklyr::invoke(in_session(cluster, "read"), "option", "datetimeRebaseMode", "CORRECTED")
  from_spark("Spark can't take these rows", sparklyr::invoke(reader, "parquet", uris))
}

save_rows <- function(rows, appends, method, where) {
  writer <- sparklyr::invoke(sparklyr::invoke(rows, "write"), "mode", if (appends) "append" else "overwrite")
  sparklyr::invoke(writer, method, where)
}
