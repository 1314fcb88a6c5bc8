# The commands of `hadoop fs`, as functions.

rxHadoopCommand <- function(cmd, computeContext, sshUsername = NULL, sshHostname = NULL, sshSwitches = NULL,
                            sshProfileScript = NULL, intern = FALSE) {
  words <- command_words(check_string(cmd))
  if (length(words) == 0) abort_argument("cmd", "a command, such as \"fs -ls /\"", cmd)
  hadoop_command(words, if (!missing(computeContext)) computeContext, sshHostname = sshHostname, intern = intern)
}

# With `intern`, the output is returned. Otherwise it is printed, and the result is TRUE.
hadoop_command <- function(words, computeContext = NULL, sshUsername = NULL, sshHostname = NULL, sshSwitches = NULL,
                           sshProfileScript = NULL, intern = FALSE) {
  use_context(environment(), as_compute_context(computeContext %||% rxGetComputeContext()))
  check_no_ssh(sshHostname)
  output <- checked_output(
    if (words[1] %in% c("fs", "dfs")) hadoop_shell(words[-1]) else hadoop_process(words[1], words[-1])
  )
  if (check_flag(intern)) {
    return(output)
  }
  writeLines(output)
  invisible(TRUE)
}

# A path that starts with a dash would be taken for an option.
hadoop_operands <- function(paths, name = deparse(substitute(paths))) {
  if (length(paths) == 0 || !are_names(paths)) abort_argument(name, "one or more paths", paths)
  sub("^-", "./-", paths)
}

local_operands <- function(paths, name = deparse(substitute(paths))) {
  paths <- hadoop_operands(paths, name)
  ifelse(is_url(paths), paths, local_uri(file.path(full_path(dirname(paths)), basename(paths))))
}

rxHadoopCopyFromLocal <- function(source, dest, ...) {
  found <- unlist(lapply(hadoop_operands(source), function(path) if (length(all <- Sys.glob(path))) all else path))
  hadoop_command(c("fs", "-copyFromLocal", local_operands(found), hadoop_operands(dest)), ...)
}

rxHadoopCopyFromClient <- function(source, nativeTarget = "/tmp", hdfsDest, computeContext, sshUsername = NULL,
                                   sshHostname = NULL, sshSwitches = NULL, sshProfileScript = NULL) {
  context <- if (!missing(computeContext)) computeContext
  rxHadoopCopyFromLocal(source, hdfsDest, computeContext = context, sshHostname = sshHostname)
}

rxHadoopCopyToLocal <- function(source, dest, ...) {
  hadoop_command(c("fs", "-copyToLocal", hadoop_operands(source), local_operands(dest)), ...)
}

rxHadoopCopy <- function(source, dest, ...) {
  hadoop_command(c("fs", "-cp", hadoop_operands(source), hadoop_operands(dest)), ...)
}

rxHadoopMove <- function(source, dest, ...) {
  hadoop_command(c("fs", "-mv", hadoop_operands(source), hadoop_operands(dest)), ...)
}

rxHadoopMakeDir <- function(path, ...) hadoop_command(c("fs", "-mkdir", "-p", hadoop_operands(path)), ...)

rxHadoopRemove <- function(path, skipTrash = FALSE, ...) {
  hadoop_command(c("fs", "-rm", if (check_flag(skipTrash)) "-skipTrash", hadoop_operands(path)), ...)
}

rxHadoopRemoveDir <- function(path, skipTrash = FALSE, ...) {
  hadoop_command(c("fs", "-rm", "-r", if (check_flag(skipTrash)) "-skipTrash", hadoop_operands(path)), ...)
}

rxHadoopFileExists <- function(path) {
  exists <- function(one) hadoop_shell(c("-test", "-e", one))$status == 0
  vapply(hadoop_operands(path), exists, NA, USE.NAMES = FALSE)
}

rxHadoopListFiles <- function(path = "", recursive = FALSE, print, computeContext = rxGetComputeContext(), ...) {
  words <- c("fs", "-ls", if (check_flag(recursive)) "-R", if (!identical(path, "")) hadoop_operands(path))
  if (missing(print) || check_flag(print)) {
    return(hadoop_command(words, computeContext, ...))
  }
  settings <- utils::modifyList(list(...), list(intern = TRUE))
  listed_entries(do.call(hadoop_command, c(list(words, computeContext), settings)))$path
}

rxHadoopVersion <- function() sub("^Hadoop ", "", hadoop_command("version", intern = TRUE)[1])

check_no_ssh <- function(host) {
  if (!is.null(host) && !host %in% c("localhost", Sys.info()[["nodename"]])) {
    abort("unsupported", "Work can't be sent through `sshHostname`. Run R on ", host, ", or another edge node.")
  }
}
