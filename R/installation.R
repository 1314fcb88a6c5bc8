# What scripts ask about the installation that they run in.

rxFindPackage <- function(package, computeContext = NULL, allNodes = FALSE, lib.loc = NULL, quiet = TRUE,
                          verbose = getOption("verbose")) {
  find.package(package, lib.loc, check_flag(quiet), verbose)
}

rxInstalledPackages <- function(computeContext = NULL, allNodes = FALSE, lib.loc = NULL, priority = NULL,
                                noCache = FALSE, fields = "Package", subarch = NULL) {
  packages <- utils::installed.packages(lib.loc, priority, noCache = noCache, fields = fields, subarch = subarch)
  if (is.null(fields)) packages else packages[, fields, drop = identical(fields, "Package")]
}

rxMakeRNodeNames <- function(nodeNames) {
  if (!is.character(nodeNames)) abort_argument("nodeNames", "names of computers", nodeNames)
  chartr("-", "_", toupper(gsub("\\s|[.].*", "", nodeNames)))
}

rxIsExpressEdition <- function() FALSE

# Threads are managed in one way, which is safe under fork, so this is only kept for scripts to read back.
thread_pool <- list2env(list(is_enabled = FALSE))

rxGetEnableThreadPool <- function() thread_pool$is_enabled

rxSetEnableThreadPool <- function(enable) {
  previous <- thread_pool$is_enabled
  thread_pool$is_enabled <- check_flag(enable)
  previous
}
