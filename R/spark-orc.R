# Spark writes ORC, from the Parquet files that executors give it.

orc_output <- function(output, job, writing) {
  path <- output@file
  cluster <- cluster_of(current_context())
  appends <- appends_rows(path_exists(path), writing, paste0("'", path, "'"))
  if (!appends) check_replaceable(path, "part-", writing$overwrite)
  output_through_set(job, cluster, append = if (appends) "rows" else "none", function(input) {
    check_orc_calendar(input)
    rows <- spark_rows(input, output, scratch_folder(job, cluster))
    staging <- staging_beside(job, path)
    from_spark(paste0("Can't write '", path, "'"), {
      if (appends) {
        held <- sparklyr::invoke(in_session(cluster, "read"), "orc", literal(spark_uri(path)))
        rows <- sparklyr::invoke(held, "unionByName", rows)
      }
      save_rows(rows, FALSE, "orc", spark_uri(file.path(staging, "whole")))
    })
    swap_in(file.path(staging, "whole"), path, file.path(staging, "old"))
  })
}

# Spark writes ORC in the Julian calendar and with historic time zones, which other readers would take for other times.
check_orc_calendar <- function(input) {
  earliest <- c(Date = as.double(as.Date("1582-10-15")), POSIXct = as.double(as.POSIXct("1900-01-01", "UTC")))
  early <- which(store_facts(input)$moments$min < earliest[input$fields$type])
  if (length(early) > 0) {
    abort(
      "value", "Column ", backticks(input$fields$name[early[1]]), " has dates before 15 October 1582, or times before ",
      "1900, which Spark would shift in ORC. Write Parquet, or make the column text."
    )
  }
}
