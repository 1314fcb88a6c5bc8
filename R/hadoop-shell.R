# Runs Hadoop's own client for file systems: inside Spark's driver if one is running, and else as a process.

# The cluster of the current context, if it is running.
current_cluster <- function() {
  context <- current_context()
  if (is_spark_context(context)) running_cluster(context)
}

# The `status` of `hadoop fs` with these arguments, and its lines of `output` and of `errors`.
hadoop_shell <- function(arguments, cluster = current_cluster()) {
  if (is.null(cluster)) hadoop_process("fs", arguments) else shell_in_driver(cluster$connection, enc2utf8(arguments))
}

# The lines of output. A failure is an error.
hadoop_fs <- function(arguments, cluster = current_cluster()) checked_output(hadoop_shell(arguments, cluster))

checked_output <- function(run) {
  if (run$status != 0) {
    causes <- grep("^[0-9/: ,-]+(WARN|INFO) |^\\s*at |^(SLF4J|log4j)|^$", run$errors, value = TRUE, invert = TRUE)
    abort("file", "Hadoop's file system failed: ", paste(utils::head(causes, 3), collapse = "\n"))
  }
  run$output
}

hadoop_configuration <- function(spark) sparklyr::invoke(sparklyr::java_context(spark), "hadoopConfiguration")

shell_in_driver <- function(spark, arguments) {
  system <- function(...) sparklyr::invoke_static(spark, "java.lang.System", ...)
  usual <- list(setOut = system("out"), setErr = system("err"))
  on.exit(Map(system, names(usual), usual))
  buffers <- lapply(names(usual), function(setter) {
    buffer <- sparklyr::invoke_new(spark, "java.io.ByteArrayOutputStream")
    system(setter, sparklyr::invoke_new(spark, "java.io.PrintStream", buffer, TRUE, "UTF-8"))
    buffer
  })
  # The shell changes the settings that it is given.
  settings <- sparklyr::invoke_new(spark, "org.apache.hadoop.conf.Configuration", hadoop_configuration(spark))
  shell <- sparklyr::invoke_new(spark, "org.apache.hadoop.fs.FsShell", settings)
  status <- from_spark("Hadoop's file system failed", {
    sparklyr::invoke(shell, "run", sparklyr::jarray(spark, arguments, "java.lang.String"))
  })
  lines <- lapply(buffers, function(buffer) strsplit(sparklyr::invoke(buffer, "toString", "UTF-8"), "\r?\n")[[1]])
  list(status = status, output = lines[[1]], errors = lines[[2]])
}

# What a process on an executor needs to see the file systems as the driver does.
hadoop_settings <- function(cluster) {
  list(properties = hadoop_properties(cluster$properties), spark_home = cluster$connection$spark_home)
}

hadoop_properties <- function(spark_properties) {
  properties <- spark_properties[startsWith(names(spark_properties), "spark.hadoop.")]
  stats::setNames(as.character(properties), substring(names(properties), nchar("spark.hadoop.") + 1))
}

# The program `hadoop` also takes the name of a class as its command.
settings_printer <- "org.apache.hadoop.conf.Configuration"

hadoop_classes <- c(
  fs = "org.apache.hadoop.fs.FsShell", version = "org.apache.hadoop.util.VersionInfo",
  stats::setNames(settings_printer, settings_printer)
)

hadoop_process <- function(command, arguments = character()) {
  context <- current_context()
  own <- if (is_spark_context(context)) hadoop_properties(spark_properties(context))
  properties <- if (command == "fs") executor$hadoop$properties %||% own
  # Values may be secrets, which a command line would show to other users. Hadoop reads them from the environment.
  variables <- sprintf("RXSCALE_HADOOP_%d", seq_along(properties))
  if (length(properties) > 0) do.call(Sys.setenv, as.list(stats::setNames(properties, variables)))
  errors <- tempfile("rxscale-")
  on.exit({
    Sys.unsetenv(variables)
    unlink(errors)
  })
  # It does not do so for the entries of a mount table.
  values <- ifelse(grepl("^fs[.]viewfs[.]", names(properties)), properties, sprintf("${env.%s}", variables))
  words <- c(hadoop_program(command), sprintf("-D%s=%s", names(properties), values), arguments)
  output <- suppressWarnings(system2(words[1], shQuote(words[-1]), stdout = TRUE, stderr = errors))
  list(status = attr(output, "status") %||% 0, output = as.vector(output), errors = readLines(errors, warn = FALSE))
}

# Spark comes with Hadoop's client, so no `hadoop` program is needed for files.
hadoop_program <- function(command) {
  if (nzchar(Sys.which("hadoop"))) {
    return(c("hadoop", command))
  }
  jars <- file.path(c(Sys.getenv("SPARK_HOME"), executor$hadoop$spark_home), "jars")
  jars <- file.path(jars[dir.exists(jars)], "*")
  if (!command %in% names(hadoop_classes) || length(jars) == 0 && !nzchar(Sys.getenv("CLASSPATH"))) {
    abort("unsupported", "`hadoop ", command, "` needs `hadoop` on the PATH, or for files SPARK_HOME to be set.")
  }
  places <- c(Sys.getenv(c("HADOOP_CONF_DIR", "CLASSPATH")), jars, system.file("hadoop", package = "rxscale"))
  java <- if (nzchar(Sys.getenv("JAVA_HOME"))) file.path(Sys.getenv("JAVA_HOME"), "bin", "java") else "java"
  c(java, "-cp", paste(places[nzchar(places)], collapse = .Platform$path.sep), hadoop_classes[[command]])
}
