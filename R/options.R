# Session-wide settings. The defaults are those of rxOptions()'s own arguments.

rxOptions <- function(initialize = FALSE, libDir = NULL, linkDllName = NULL, cintSysDir = NULL, includeDir = NULL,
                      unitTestDir = NULL, unitTestDataDir = NULL, sampleDataDir = NULL, demoScriptsDir = NULL,
                      blocksPerRead = 1, reportProgress = 2, rowDisplayMax = -1, memStatsReset = 0, memStatsDiff = 0,
                      numCoresToUse = -1, numDigits = NULL, showTransformFn = FALSE,
                      defaultDecimalColType = "numeric", defaultMissingColType = "logical", computeContext = NULL,
                      dataPath = ".", outDataPath = ".", transformPackages = c("utils", "stats", "methods"),
                      xdfCompressionLevel = 1, fileSystem = "native", useDoSMP = NULL, useSparseCube = FALSE,
                      rngBufferSize = 1, dropMain = TRUE, coefLabelStyle = "Revo", numTasks = 1, hdfsHost = NULL,
                      hdfsPort = NULL, unixRPath = NULL, mrsHadoopPath = NULL, spark.executorCores = 2,
                      spark.executorMem = "4g", spark.executorOverheadMem = "4g", spark.numExecutors = 65535,
                      traceLevel = 0, ..., wholeColumnBudget = 1024) {
  if (nargs() == 0) {
    return(sapply(names(stored_options()), rxGetOption, simplify = FALSE))
  }
  check_flag(initialize)
  frame <- environment()
  supplied <- Filter(function(name) !eval(call("missing", as.name(name)), frame), names(option_defaults))
  # All is checked before anything is stored, so that a refused call changes nothing.
  changes <- c(Map(checked_option, mget(supplied, frame), supplied), unknown_options(list(...)))

  previous <- stored_options()
  if (initialize) {
    rm(list = names(option_values), envir = option_values)
    list2env(option_defaults, option_values)
  }
  list2env(changes, option_values)
  invisible(previous)
}

rxGetOption <- function(opt, default = NULL) {
  # Default arguments call this all the time, so the full check runs only when it is about to fail.
  if (!is.character(opt) || length(opt) != 1L || is.na(opt)) check_string(opt)
  value <- if (nzchar(opt)) option_values[[opt]]
  if (is.null(value)) computed_option(opt, default) else value
}

option_defaults <- lapply(formals(rxOptions)[setdiff(names(formals(rxOptions)), c("initialize", "..."))], eval)
option_values <- list2env(option_defaults, parent = emptyenv())

# A setting that depends on the machine is stored as NULL and worked out when it is read.
computed_option <- function(name, default) {
  switch(name,
    sampleDataDir = sample_data_dir(),
    demoScriptsDir = system.file("demoScripts", package = "rxscale"),
    computeContext = methods::new("RxLocalSeq"),
    numDigits = getOption("digits"),
    hdfsHost = Sys.getenv("REVOHADOOPHOST", "default"),
    hdfsPort = strtoi(Sys.getenv("REVOHADOOPPORT", "0"), 10L),
    default
  )
}

# In the form that do.call(rxOptions, ) restores.
stored_options <- function() {
  mget(union(names(option_defaults), sort(names(option_values))), option_values)
}

unknown_options <- function(values) {
  if (length(values) == 0) {
    return(list())
  }
  if (is.null(names(values)) || !all(nzchar(names(values)))) abort("argument", "Every option needs a name.")
  warn("Stored, but not known to rxscale: ", toString(paste0("`", names(values), "`")), ".")
  values
}

# Returns the value to store.
checked_option <- function(value, name) {
  if (is.null(value) && is.null(option_defaults[[name]])) {
    return(NULL)
  }
  choices <- option_choices[[name]]
  if (!is.null(choices)) {
    return(check_choice(value, choices, name = name))
  }
  switch(name,
    computeContext = return(as_compute_context(value)),
    fileSystem = return(if (is_native(as_file_system(value))) "native" else as_file_system(value)),
    transformPackages = return(package_names(value, name)),
    showTransformFn = , useDoSMP = , useSparseCube = , dropMain = check_flag(value, name = name),
    blocksPerRead = , rngBufferSize = , numTasks = , spark.executorCores = ,
    spark.numExecutors = check_count(value, name = name),
    numCoresToUse = check_cores(value, name),
    rowDisplayMax = check_count(value, least = -1, name = name),
    reportProgress = check_option_range(value, 0, 3, name),
    memStatsReset = , memStatsDiff = check_option_range(value, 0, 1, name),
    numDigits = check_option_range(value, 1, 22, name),
    xdfCompressionLevel = check_option_range(value, -1, 9, name),
    traceLevel = check_option_range(value, 0, 7, name),
    hdfsPort = check_option_range(if (is.character(value)) strtoi(value, 10L) else value, 0, 65535, name),
    dataPath = , outDataPath = check_folders(value, name),
    wholeColumnBudget = check_megabytes(value, name),
    check_string(value, name = name)
  )
  value
}

option_choices <- list(
  defaultDecimalColType = c("numeric", "float32"),
  defaultMissingColType = c("logical", "numeric", "float32", "character"),
  coefLabelStyle = c("Revo", "R")
)

package_names <- function(value, name) {
  if (!is.null(value) && !are_names(value)) abort("argument", "`", name, "` must hold the names of packages.")
  as.character(value)
}

are_names <- function(value) is.character(value) && !anyNA(value) && all(nzchar(value))

check_folders <- function(value, name) {
  if (length(value) == 0 || !are_names(value)) abort("argument", "`", name, "` must hold the paths of folders.")
}

check_option_range <- function(value, least, most, name) {
  check_count(value, least = least, name = name)
  if (value > most) abort("argument", "`", name, "` must be from ", least, " to ", most, ", not ", value, ".")
}

check_cores <- function(value, name) {
  check_count(value, least = -1, name = name)
  if (value == 0) abort("argument", "`", name, "` must be at least 1, or -1 for all cores, not 0.")
}

check_megabytes <- function(value, name) {
  if (!is.numeric(value) || !isTRUE(value >= 0)) {
    abort("argument", "`", name, "` must be one number of megabytes, 0 or more, not ", deparse(value)[1], ".")
  }
}
