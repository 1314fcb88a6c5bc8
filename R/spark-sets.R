# Executors write a composite set. Each task makes a small set of its own in a hidden folder, under a name that no
# other attempt has. The driver then takes the parts of the attempts that Spark reports, and lists them in one manifest.

# `set` is that of a store_sink(). New columns must fall into the parts that the set has.
can_write_set <- function(plan, set, selects) {
  if (is.null(set) || set$append != "cols") {
    return(!is.null(set))
  }
  input <- plan$input
  keeps_rows <- !(selects && selection_name %in% names(plan$hints)) && length(input$complete) == 0
  held <- composite_input(input$job, set$target$path)$manifest$part_rows
  keeps_rows && identical(input$rows, input$fields$rows) && identical(input$spread$rows, held)
}

write_set_on_executors <- function(plan, sink, selects) {
  job <- plan$input$job
  set <- (sink$inner %||% sink)$set
  place <- set$target$mirror$url %||% full_path(set$target$path)
  staging <- scratch_folder(job, plan$input$spread$cluster, file.path(place, unique_name(".rx-")))
  shares <- lapply(usual_shares(plan$input), with_held_parts, job, set)
  results <- run_plan_on_shares(plan, set_writer(job, sink, place, staging, selects), shares)
  written <- drop_null(lapply(results, function(result) result$value))
  if (length(written) > 0) commit_parts(job, set, written, place, staging) else sink$finish()
  list(result = NULL, rows = total_of(results, "kept"), used_r = TRUE)
}

# A task that appends starts from the set's types and levels. With new columns, it also needs its own old parts.
with_held_parts <- function(share, job, set) {
  if (set$append != "none") {
    parts <- if (set$append == "cols") share$parts
    share$held <- unwrap(rs_set_excerpt(job$id, path_bytes(set$target$path), as.double(parts)))
  }
  share
}

set_writer <- function(job, sink, place, staging, selects) {
  inner <- sink$inner %||% sink
  set <- c(inner$set[c("append", "compression", "file_columns")], pick = inner$pick, blocks = inner$set$target$blocks)
  around <- sink$around %||% identity
  complete <- isTRUE(sink$complete)
  function(plan, share) {
    write_in_attempt(job, staging, function(folder) {
      if (!is.null(share$held)) write_manifest(folder, share$held$manifest)
      if (set$append == "cols") lay_out_parts(job, file.path("data", share$held$part_names), place, folder)
      target <- lock_composite_set(job, RxXdfData(folder, blocksPerCompositeFile = set$blocks))
      own <- store_sink(job, target, set$pick, set$append, set$compression, set$file_columns, may_be_idle = TRUE)
      run_pass(plan, c(around(own), complete = complete), selects)
      manifest <- if (is_composite_set(folder)) file_content(manifest_path(folder))
      if (!identical(manifest, share$held$manifest)) list(manifest = manifest)
    })
  }
}

# On an executor: `write(folder)` fills a new folder, which ends in `staging`. Its result gains that folder's name.
write_in_attempt <- function(job, staging, write) {
  if (!is_url(staging)) check_reachable(staging)
  folder <- file.path(if (is_url(staging)) private_folder(job) else staging, unique_name("task-"))
  make_folders(folder)
  result <- write(folder)
  if (is_url(staging) && !is.null(result)) upload(folder, staging)
  if (!is.null(result)) c(result, folder = basename(folder))
}

# Puts the parts `names` of the set at `place` into `folder`.
lay_out_parts <- function(job, names, place, folder) {
  make_folders(file.path(folder, "data"))
  staged <- Find(function(mirror) mirror$url == place, job$mirrors)$path
  if (is_url(place) && is.null(staged)) {
    return(download(place, names, folder))
  }
  from <- file.path(staged %||% place, names)
  check_reachable(from)
  is_linked <- suppressWarnings(file.link(from, file.path(folder, names)))
  file.copy(from[!is_linked], file.path(folder, names[!is_linked]))
}

# Parts that are moved in count for nothing until the manifest lists them.
commit_parts <- function(job, set, written, place, staging) {
  target <- set$target
  manifests <- lapply(written, function(it) it$manifest)
  joined <- unwrap(rs_join_sets(job$id, target$folder, target$lock, set$append, manifests))
  folders <- vapply(written, function(it) it$folder, "")[joined$sets]
  names <- file.path("data", joined$names)
  if (!is.null(target$mirror)) make_folders(file.path(place, "data"))
  move_paths(file.path(staging, folders, "data", joined$own_names), file.path(place, names))
  if (!is.null(target$mirror)) add_stand_ins(target$mirror, names, rep(1, length(names)))
  await(job, unwrap(rs_publish_joined(job$id, joined$id)))
  if (!is.null(target$mirror)) push_set(target$mirror)
}
