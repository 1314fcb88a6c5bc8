# The rows that are kept for a Spark application: temporary tables, and Hive sources with `cache`.
#
# An entry of the cache has the `source`, and the `folder` with its rows. That of a temporary table `is_view`.
forget_cached <- function(cluster, is_forgotten) {
  for (entry in Filter(is_forgotten, cluster$cached)) remove_paths(entry$folder, cluster)
  cluster$cached <- Filter(Negate(is_forgotten), cluster$cached)
}

rxSparkListData <- function(showDescription = TRUE, computeContext = rxGetOption("computeContext")) {
  sources <- lapply(running_cluster(spark_context_in(computeContext))$cached, function(entry) entry$source)
  sources <- sources[!duplicated(vapply(sources, hive_name, ""))]
  if (check_flag(showDescription)) for (source in sources) show(source)
  invisible(sources)
}

rxSparkRemoveData <- function(list, computeContext = rxGetOption("computeContext")) {
  cluster <- running_cluster(spark_context_in(computeContext))
  names <- vapply(Filter(function(source) inherits(source, "RxHiveData"), c(list)), hive_name, "")
  is_named <- function(entry) hive_name(entry$source) %in% names
  for (entry in Filter(function(entry) is_named(entry) && isTRUE(entry$is_view), cluster$cached)) {
    sparklyr::invoke(in_session(cluster, "catalog"), "dropTempView", entry$source@table)
  }
  if (!is.null(cluster)) forget_cached(cluster, is_named)
  invisible()
}

rxSparkCacheData <- function(data, cache = TRUE) {
  if (!inherits(data, "RxSparkData")) abort_argument("data", "a Hive, Parquet or ORC source", class(data))
  with_settings(data, list(cache = cache))
}
