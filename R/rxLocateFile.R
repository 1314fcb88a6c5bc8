rxLocateFile <- function(file, pathsToSearch = NULL, fileSystem = NULL, isOutFile = FALSE, defaultExt = ".xdf",
                         verbose = 0) {
  if (!is.null(fileSystem)) checked_option(fileSystem, "fileSystem")
  if (is_file_source(file)) file <- file@file
  if (!is_string(file) || !nzchar(file)) abort_argument("file", "a path, or the source of a file", file)
  folders <- pathsToSearch %||% search_folders(if (check_flag(isOutFile)) "outDataPath" else "dataPath")
  check_folders(folders, "pathsToSearch")
  extension <- sub("^([^.])", ".\\1", check_string(defaultExt %||% "", "defaultExt"))

  places <- in_folders(file, union(".", folders))
  candidates <- unique(c(rbind(if (!nzchar(extension_of(file))) paste0(places, extension), places)))
  if (isTRUE(verbose > 0)) message("Looking for ", listing(paste0("'", candidates, "'")), ".")
  found <- candidates[file.exists(candidates)]
  if (length(found) == 0) abort("file", "Can't find '", file, "'. Tried ", listing(paste0("'", candidates, "'")), ".")
  full_path(found[1])
}

rxFindFileInPath <- function(path, fileName) {
  if (inherits(path, "RxComputeContext")) path <- path@dataPath %||% "."
  check_folders(path, "path")
  folders <- if (length(path) == 1) strsplit(path, .Platform$path.sep, fixed = TRUE)[[1]] else path
  check_string(fileName)
  Find(function(folder) nzchar(folder) && file.exists(file.path(folder, fileName)), folders)
}
