# The sink that sorts one input, or two that are to be joined, within a budget of memory.

usual_buffer_megabytes <- 1500

buffer_bytes <- function(megabytes) {
  if (is.null(check_limit(megabytes, name = "bufferLimit")) && !identical(megabytes, Inf)) {
    return(min(usual_buffer_megabytes * 2^20, memory_bytes() / 4))
  }
  megabytes * 2^20
}

# The memory of the machine, or less if a container, a batch system or `ulimit` caps R. Inf if the system does not say.
memory_bytes <- function(root = "") {
  lines_of <- function(files) unlist(lapply(files[file.access(files, 4) == 0], readLines, warn = FALSE))
  first_number <- function(file, pattern) {
    found <- grep(paste0(pattern, " +[0-9]"), lines_of(paste0(root, file)), value = TRUE)
    as.numeric(sub("^\\D*(\\d+).*", "\\1", found))
  }
  groups <- with_parents(unique(sub("^[^:]*:[^:]*:", "", lines_of(paste0(root, "/proc/self/cgroup")))))
  limits <- lines_of(c(
    paste0(root, "/sys/fs/cgroup", groups, "/memory.max"),
    paste0(root, "/sys/fs/cgroup/memory", groups, "/memory.limit_in_bytes")
  ))
  min(
    1024 * first_number("/proc/meminfo", "^MemTotal:"), as.numeric(grep("^[0-9]+$", limits, value = TRUE)),
    first_number("/proc/self/limits", "^Max (address space|data size)"), Inf
  )
}

# A control group is also bound by the limits of those above it.
with_parents <- function(groups) {
  all <- union(groups, sub("/[^/]*$", "", groups))
  if (length(all) > length(groups)) with_parents(all) else union("", all)
}

# A key for each of `names`. The rules are one for all keys, or one for each.
sort_keys <- function(names, decreasing = FALSE, missing_low = TRUE, ignores_case = FALSE) {
  if (!length(decreasing) %in% c(1, length(names))) {
    abort_argument("decreasing", paste("one value, or one for each of the", length(names), "keys"), decreasing)
  }
  decreasing <- vapply(decreasing, check_flag, NA, "decreasing")
  key <- function(name, descending) {
    list(name = name, descending = descending, missing_low = missing_low, ignores_case = ignores_case)
  }
  unname(Map(key, names, decreasing))[!duplicated(names)]
}

key_names <- function(keys) vapply(keys, function(key) key$name, "")

# Runs one plan, or two, into a sorter, and returns the number of its sorted runs in the job. An input may have a
# `sieve` for its rows.
sorted_runs <- function(plans, keys, budget, complete = FALSE) {
  job <- plans[[1]]$input$job
  on_close(job, rs_return_memory)
  sorter <- NULL
  for (plan in plans) {
    is_started <- FALSE
    start <- function(stream) {
      if (!is_started) sorter <<- start_sorter_input(job, sorter, stream, keys, budget)
      if (!is.null(plan$input$sieve)) unwrap(rs_sift_input(job$id, sorter, plan$input$sieve))
      is_started <<- TRUE
      unwrap(rs_feed_sorter(job$id, sorter, stream$id))
    }
    pick <- function(names, types) union(names, key_names(keys))
    run_pass(plan, list(pick = pick, start = start, finish = function() NULL, complete = complete))
    if (!is_started) abort("transform", "`transformFunc` gave no columns.")
    if (!is.null(plan$input$table)) release(job, plan$input$table)
  }
  await(job, unwrap(rs_finish_sorter(job$id, sorter)))
}

start_sorter_input <- function(job, sorter, stream, keys, budget) {
  columns <- match(key_names(keys), stream$names)
  if (!is.null(sorter)) {
    unwrap(rs_start_second_input(job$id, sorter, stream$id, columns))
    return(sorter)
  }
  keys <- Map(function(key, column) c(key, column = column), keys, columns)
  unwrap(rs_sorter(job$id, stream$id, keys, budget, path_bytes(spill_folder())))
}

spill_folder <- function() path.expand(check_string(getOption("rxscale.spillDir", tempdir(TRUE)), "rxscale.spillDir"))

# The sorted rows of `plans` as an input. `shape` is "sorted", "distinct", or the type of a join.
sorted_input <- function(plans, keys, shape, request) {
  inputs <- lapply(plans, function(plan) plan$input)
  job <- inputs[[1]]$job
  blocking <- list(block_rows = request$block_rows %||% result_block_rows(inputs))
  runs <- sorted_runs(plans, keys, request$budget, isTRUE(request$complete_output))
  if (request$is_verbose) {
    files <- unwrap(rs_spilled_files(job$id, runs))
    where <- if (files == 0) "in memory" else paste0("with ", files, " temporary file", if (files > 1) "s")
    cat("Sorted by ", toString(key_names(keys)), ", ", where, ".\n", sep = "")
  }
  table <- unwrap(rs_sorted_table(job$id, runs, shape))
  release(job, runs)
  derived_input(table, inputs, blocking)
}
