# A cluster is a running Spark application: its sparklyr `connection`, the `context` that asked for it, and the data
# that is `cached` for it. Contexts with the same settings share one, which lasts until it is stopped or R ends.

clusters <- new.env(parent = emptyenv())

context_setting <- function(context, name) if (methods::.hasSlot(context, name)) methods::slot(context, name)

spark_master <- function(context) {
  master <- check_string(context_setting(context, "master") %||% "yarn", "master")
  switch(master, local = "local[*]", standalone = paste0("spark://", Sys.info()[["nodename"]], ":7077"), master)
}

is_one_machine <- function(master) startsWith(master, "local")

# What the context asks of Spark, by Spark's own names.
spark_properties <- function(context) {
  of_executors <- function(name) {
    value <- context_setting(context, name)
    # The defaults suit a cluster, and may be more than one machine has.
    is_usual <- isTRUE(value == option_defaults[[paste0("spark.", name)]])
    if (!is_usual || name != "numExecutors" && !is_one_machine(spark_master(context))) value
  }
  count <- of_executors("numExecutors")
  cores <- of_executors("executorCores")
  properties <- drop_null(list(
    spark.executor.instances = count, spark.executor.cores = cores,
    spark.cores.max = if (!is.null(count)) check_count(count, name = "numExecutors") * (cores %||% 1),
    spark.executor.memory = of_executors("executorMem"),
    spark.executor.memoryOverhead = of_executors("executorOverheadMem"),
    spark.driver.memory = context_setting(context, "driverMem"),
    spark.hadoop.fs.defaultFS = named_file_system(context@nameNode, context@port)
  ))
  extras <- c(
    switched_properties(context_setting(context, "extraSparkConfig"), "--conf", "", "extraSparkConfig"),
    switched_properties(context@hadoopSwitches, "-D", "spark.hadoop.", "hadoopSwitches")
  )
  utils::modifyList(lapply(properties, format, scientific = FALSE), extras)
}

# From text such as "--conf a=1 --conf b=2".
switched_properties <- function(text, switch, prefix, name) {
  words <- command_words(check_string(text %||% "", name))
  pairs <- sub(paste0("^", switch, "=?"), "", words[words != switch])
  if (!all(grepl("^[^-=][^=]*=", pairs))) {
    abort("argument", backticks(name), " must look like \"", switch, " name=value ", switch, " name=value\".")
  }
  stats::setNames(as.list(sub("^[^=]*=", "", pairs)), paste0(prefix, sub("=.*", "", pairs), recycle0 = TRUE))
}

command_words <- function(text) scan(text = text, what = "", quiet = TRUE, na.strings = character())

cluster_key <- function(context) {
  given <- context_setting(context, "connection")
  # A forked process has connections of its own.
  list(Sys.getpid(), if (!is.null(given)) given$sessionId else list(spark_master(context), spark_properties(context)))
}

running_cluster <- function(context) {
  key <- cluster_key(context)
  Find(function(it) identical(it$key, key) && sparklyr::connection_is_open(it$connection), clusters$all)
}

# Connects, if that is still to do.
cluster_of <- function(context) {
  cluster <- running_cluster(context)
  if (is.null(cluster)) {
    need_package("sparklyr", "A Spark context")
    given <- context_setting(context, "connection")
    if (!is.null(given) && !sparklyr::connection_is_open(given)) abort("spark", "The context's `connection` is closed.")
    cluster <- list2env(list(key = cluster_key(context), connection = given %||% connect_spark(context)))
    cluster$is_ours <- is.null(given)
    cluster$properties <- sparklyr::spark_context_config(cluster$connection)
    clusters$all <- c(clusters$all, cluster)
  }
  cluster$context <- context
  cluster
}

connect_spark <- function(context) {
  if (!isTRUE(context@onClusterNode)) check_no_ssh(context@sshHostname)
  master <- spark_master(context)
  name <- paste("rxscale", Sys.getpid(), length(clusters$all) + 1, sep = "-")
  connect <- function() {
    withCallingHandlers(
      sparklyr::spark_connect(master, app_name = name, config = sparklyr_config(context)),
      warning = function(problem) {
        if (grepl("Spark UI|writing to connection", conditionMessage(problem))) tryInvokeRestart("muffleWarning")
      }
    )
  }
  # While Spark starts, sparklyr's first call on it is now and then cut off.
  again <- function(problem) if (grepl("SIGPIPE", conditionMessage(problem))) connect() else stop(problem)
  from_spark(paste0("Can't start Spark with the master \"", master, "\""), tryCatch(connect(), error = again))
}

sparklyr_config <- function(context) {
  config <- utils::modifyList(sparklyr::spark_config(), list(
    sparklyr.gateway.port = free_port(), sparklyr.gateway.routing = FALSE,
    # On a busy machine, sparklyr's usual waits are too short.
    sparklyr.connect.timeout = 300, sparklyr.gateway.interval = 60, sparklyr.gateway.wait = 0.5,
    # Spark otherwise refuses to write dates before 1582, and times before 1900.
    spark.sql.parquet.datetimeRebaseModeInWrite = "CORRECTED", spark.sql.parquet.int96RebaseModeInWrite = "CORRECTED"
  ))
  if (is_one_machine(spark_master(context))) {
    config[c("spark.driver.host", "spark.driver.bindAddress")] <- "127.0.0.1"
    config$spark.ui.enabled <- "false"
  }
  config <- utils::modifyList(config, spark_properties(context))
  config$`sparklyr.shell.driver-memory` <- config$spark.driver.memory
  config
}

free_port <- function() with_job(0, function(job) unwrap(rs_open_hub(job$id, "127.0.0.1"))$port)

# Spark's errors come with pages of Java's stack.
from_spark <- function(what, code) {
  previous <- options(sparklyr.simple.errors = TRUE)
  on.exit(options(previous))
  tryCatch(code, error = function(problem) {
    lines <- strsplit(conditionMessage(problem), "\n", fixed = TRUE)[[1]]
    lines <- grep("^\\s*(at |\\.\\.\\. |Driver stacktrace|$)", lines, value = TRUE, invert = TRUE)
    abort("spark", what, ": ", paste(utils::head(unique(lines), 8), collapse = "\n"))
  })
}

# All of this process's, or that with `key`. A connection that the user made stays open.
stop_clusters <- function(key = NULL) {
  is_stopped <- function(it) if (is.null(key)) it$key[[1]] == Sys.getpid() else identical(it$key, key)
  for (cluster in Filter(is_stopped, clusters$all)) {
    for (entry in cluster$cached) remove_paths(entry$folder, cluster)
    if (cluster$is_ours) sparklyr::spark_disconnect(cluster$connection)
    clusters$all <- Filter(function(it) !identical(it, cluster), clusters$all)
  }
  invisible()
}

spark_property <- function(cluster, name, otherwise = NULL) cluster$properties[[name]] %||% otherwise

task_threads <- function(cluster) as.integer(spark_property(cluster, "spark.task.cpus", 1))

# The tasks that can run at once on the executors that are up.
task_slots <- function(cluster) {
  context <- sparklyr::spark_context(cluster$connection)
  cores <- spark_property(cluster, "spark.executor.cores")
  if (is.null(cores) || sparklyr::invoke(context, "isLocal")) {
    return(max(sparklyr::invoke(context, "defaultParallelism") %/% task_threads(cluster), 1))
  }
  max(length(executor_hosts(cluster)) * (as.integer(cores) %/% task_threads(cluster)), 1)
}

# Executors may yet start, and Spark keeps what has no slot in its queue.
usual_task_count <- function(cluster) {
  max(task_slots(cluster), sparklyr::invoke(sparklyr::spark_context(cluster$connection), "defaultParallelism"))
}

# The host of each executor. Where the driver is its own executor, it is the only one.
executor_hosts <- function(cluster) {
  tracker <- sparklyr::invoke(sparklyr::spark_context(cluster$connection), "statusTracker")
  hosts <- vapply(sparklyr::invoke(tracker, "getExecutorInfos"), sparklyr::invoke, "", "host")
  if (length(hosts) > 1) hosts[-match(spark_property(cluster, "spark.driver.host"), hosts, nomatch = 1)] else hosts
}

# A new path that the driver and all executors can reach.
scratch_path <- function(cluster) {
  context <- cluster$context
  folder <- hadoop_path(context@hdfsShareDir, default_file_system(cluster))
  if (!is_url(folder) && !is_url(context@hdfsShareDir)) {
    folder <- if (is_one_machine(spark_property(cluster, "spark.master"))) tempdir(check = TRUE) else context@shareDir
  }
  file.path(folder, unique_name("rxscale-"))
}

# A new folder of that kind, which lasts as long as the job.
scratch_folder <- function(job, cluster, path = scratch_path(cluster)) {
  make_folders(path, cluster)
  # If Spark has failed, that is the error to hear of.
  on_close(job, function() quietly(remove_paths(path, cluster)))
  path
}

# Unique among the processes of a cluster, and drawn without touching R's generator.
unique_name <- function(prefix) paste0(basename(tempfile(prefix)), sprintf("-%.0f", now() * 1e6))
