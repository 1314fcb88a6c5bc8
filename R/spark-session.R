# What an executor needs of the driver's session to give the answers that the driver would.

executor_setup <- function(job, cluster) {
  context <- cluster$context
  own <- list(computeContext = NULL, fileSystem = "native", numCoresToUse = task_threads(cluster), reportProgress = 0)
  list(
    version = getNamespaceVersion("rxscale"), packages = context@packagesToLoad, attached = attached_names(),
    methods = global_methods(), r_options = plain_options(),
    options = utils::modifyList(stored_options()[names(option_defaults)], own),
    zone = session_zone(), locales = sapply(c("LC_COLLATE", "LC_CTYPE", "LC_TIME"), Sys.getlocale),
    folder = context@workingDir %||% getwd(), temporary = context_setting(context, "tmpFSWorkDir"),
    hadoop = hadoop_settings(cluster), lessons = mget(c("settles_types", "avoids_engine"), job)
  )
}

set_up_executor <- function(job, setup) {
  own <- getNamespaceVersion("rxscale")
  if (own != setup$version) {
    abort("spark", Sys.info()[["nodename"]], " has rxscale ", own, ", and the driver has ", setup$version, ".")
  }
  rs_watch_driver(setup$lifeline$host, setup$lifeline$port)
  for (package in c("rxscale", setup$packages)) suppressPackageStartupMessages(library(package, character.only = TRUE))
  attach_on_demand(setup$attached)
  list2env(setup$methods, globalenv())
  options(setup$r_options)
  list2env(setup$options, option_values)
  list2env(c(setup$lessons, threads = thread_count()), job)
  close_job(job)
  job$id <- rs_open_job(job$threads)
  list2env(setup[c("hadoop", "temporary")], executor)
  if (dir.exists(setup$folder)) setwd(setup$folder)
  if (!is.na(setup$zone)) Sys.setenv(TZ = setup$zone)
  for (category in names(setup$locales)) Sys.setlocale(category, setup$locales[[category]])
}

# The names that each package on the search path provides, but for those that an executor has anyway.
attached_names <- function() {
  usual <- c("base", "datasets", "graphics", "grDevices", "methods", "rxscale", "stats", "utils")
  sapply(setdiff(.packages(), usual), function(package) ls(paste0("package:", package)), simplify = FALSE)
}

# Code finds what it does on the driver, and only the packages that it uses are loaded, or need to be installed.
attach_on_demand <- function(attached) {
  promise <- function(name, package) {
    force(package)
    delayedAssign(name, getExportedValue(package, name), assign.env = globalenv())
  }
  for (package in rev(names(attached))) mapply(promise, attached[[package]], MoreArgs = list(package = package))
}

# Such as `scipen` and `contrasts`. Those left out concern the process, and not what code computes.
plain_options <- function() {
  all <- Filter(is.atomic, options())
  all[setdiff(names(all), c("echo", "verbose", "warn", "device", "defaultPackages", "encoding"))]
}

# No code names the S3 methods that it comes to call.
global_methods <- function() {
  is_method <- function(name) isTRUE(quietly(utils::isS3method(name, envir = globalenv())))
  dotted <- mget(ls(globalenv(), pattern = ".[.]."), globalenv())
  functions <- Filter(is_users_function, dotted)
  portable(functions[vapply(names(functions), is_method, NA)])
}

session_zone <- function() if (nzchar(Sys.getenv("TZ"))) Sys.getenv("TZ") else suppressWarnings(Sys.timezone())

# As portable(), but a formula keeps its variables, for the function that it is an argument of.
portable_arguments <- function(value) {
  if (inherits(value, "formula")) {
    `environment<-`(value, captured_env(value, environment(value) %||% globalenv()))
  } else if (is.list(value) && !is.object(value)) {
    replace(value, seq_along(value), lapply(value, portable_arguments))
  } else {
    portable(value)
  }
}
