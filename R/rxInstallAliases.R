alias_packages <- c("RevoScaleR", "RevoPemaR", "RevoTreeView")

rxInstallAliases <- function(lib = .libPaths()[1]) {
  if (!dir.exists(check_string(lib))) abort("file", "The library '", lib, "' does not exist.")
  for (package in alias_packages) {
    found <- file.path(union(lib, .libPaths()), package, "DESCRIPTION")
    real <- Find(function(path) is.na(read.dcf(path, "Config/rxscale/alias")), found[file.exists(found)])
    if (!is.null(real)) abort("file", "'", dirname(real), "' holds the real ", package, ", which is left alone.")
  }
  folder <- tempfile("rxscale-")
  on.exit(unlink(folder, recursive = TRUE))
  sources <- vapply(alias_packages, write_alias_package, "", folder)
  # Scripts also find these with system.file().
  copy_files(sample_data_dir(), file.path(sources[["RevoScaleR"]], "inst", "SampleData"))
  copy_files(system.file("demoScripts", package = "rxscale"), file.path(sources[["RevoScaleR"]], "inst", "demoScripts"))
  command <- c("CMD", "INSTALL", "--no-test-load", paste0("--library=", shQuote(lib)), shQuote(sources))
  said <- suppressWarnings(system2(file.path(R.home("bin"), "R"), command, stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(said, "status"))) abort("file", "Can't install into '", lib, "':\n", paste(said, collapse = "\n"))
  invisible(file.path(lib, alias_packages))
}

copy_files <- function(from, to) {
  dir.create(to, recursive = TRUE)
  file.copy(list.files(from, full.names = TRUE), to)
}

# The exports are looked up at each load, so the package needs no update when rxscale gets one.
write_alias_package <- function(package, folder) {
  root <- file.path(folder, package)
  dir.create(file.path(root, "R"), recursive = TRUE)
  description <- list(
    Package = package, Version = "0.0.1", Title = "Another Name for 'rxscale'", Author = "The rxscale authors",
    Description = "Exports the functions of 'rxscale', for scripts that load this name.", License = "MIT",
    Maintainer = utils::maintainer("rxscale"), `Config/rxscale/alias` = "true"
  )
  write.dcf(description, file.path(root, "DESCRIPTION"))
  file.create(file.path(root, "NAMESPACE"))
  loader <- quote(.onLoad <- function(libname, pkgname) {
    names <- grep("^[.]__", getNamespaceExports("rxscale"), value = TRUE, invert = TRUE)
    for (name in names) assign(name, getExportedValue("rxscale", name), asNamespace(pkgname))
    namespaceExport(asNamespace(pkgname), names)
  })
  writeLines(deparse(loader), file.path(root, "R", "alias.R"))
  root
}
