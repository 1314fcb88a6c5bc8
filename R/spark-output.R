# Outputs that go through a cluster or Hadoop.
#
# Executors write text and Parquet as a folder with a file for each share. The rows first go to a temporary set, which
# gives all files the same types and levels.

# NULL, or the function that does the work of open_output().
output_route <- function(output, job, writing) {
  if (!is_file_source(output)) {
    return(NULL)
  }
  if (inherits(output, "RxOrcData") && is_spark_context(current_context())) {
    orc_output
  } else if (!is.null(job$context) && is_folder_of_shares(output, writing)) {
    shared_folder_output
  } else if (is_url(output@file)) {
    mirrored_output
  }
}

is_folder_of_shares <- function(output, writing) {
  is_text_set <- inherits(output, "RxTextData") && !is_fixed_width(output) && writes_text_set(output, writing)
  is_new <- function() writing$append == "none" || !path_exists(shared_folder(output))
  (is_text_set || inherits(output, "RxParquetData")) && is_new()
}

shared_folder <- function(output) if (inherits(output, "RxTextData")) file_set_folder(output@file) else output@file

shared_folder_output <- function(output, job, writing) {
  path <- shared_folder(output)
  prefix <- if (inherits(output, "RxTextData")) paste0(basename(path), "_") else "part-"
  check_replaceable(path, prefix, writing$overwrite)
  output_through_set(job, cluster_of(job$context), function(input) {
    staging <- staging_beside(job, path)
    files <- write_shares(input, output, writing, staging)
    names <- if (inherits(output, "RxTextData")) {
      paste0(prefix, seq_along(files), text_extension(output@file))
    } else {
      sprintf("part-%05d.parquet", seq_along(files) - 1L)
    }
    make_folders(file.path(staging, "whole"))
    move_paths(files, file.path(staging, "whole", names))
    swap_in(file.path(staging, "whole"), path, file.path(staging, "old"))
  })
}

# Takes rows into a temporary set, and then has `deliver(input)` put them in their place.
output_through_set <- function(job, cluster, deliver, append = "none") {
  spool <- scratch_set(job, cluster)
  on_success(job, function() {
    input <- spool$open()
    if (length(input$fields$name) == 0) abort("column", "The step gave no columns, so there is nothing to write.")
    deliver(input)
  })
  list(append = append, sink = spool$output$sink)
}

# The whole folder is replaced, so it may hold nothing but the parts of an earlier output.
check_replaceable <- function(path, prefix, overwrite) {
  names <- if (path_exists(path)) files_at(path)$name
  if (length(names) > 0) check_overwrite(path, overwrite, TRUE)
  is_marker <- grepl("^(_SUCCESS|_metadata|_common_metadata|[.]lock|[.].*[.]crc)$", basename(names %||% ""))
  check_own_files(names[nzchar(names) & !is_marker & !startsWith(basename(names %||% ""), prefix)], path)
}

# The paths of the files that executors write into `staging`, in the order of the rows.
write_shares <- function(input, output, writing, staging) {
  job <- input$job
  settings <- c(list(append = "none", overwrite = FALSE), writing[names(writing) %in% c("compression", "text_style")])
  is_text <- inherits(output, "RxTextData")
  name <- paste0("files", if (is_text) text_extension(output@file))
  if (is_text) output@createFileSet <- TRUE
  results <- run_plan_on_shares(make_plan(input), function(plan, share) {
    write_in_attempt(job, staging, function(folder) {
      make_folders(file.path(folder, "files"))
      output@file <- file.path(folder, name)
      run_pass(plan, open_output(output, job, settings)$sink(all_names))
      list(names = basename(visible_files(file.path(folder, "files"))))
    })
  })
  unlist(lapply(results, function(result) file.path(staging, result$value$folder, "files", result$value$names)))
}
