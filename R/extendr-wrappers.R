# Written by tools/wrappers from src/rust. Do not edit.

#' Without a seed, the sample is the first rows.
rs_sample_sink <- function(job, design, size, seed) .Call(wrap__rs_sample_sink, job, design, size, seed)

rs_finish_sample <- function(job, sink) .Call(wrap__rs_finish_sample, job, sink)

#' Each of `starts` is a matrix with a column for each centre.
rs_lloyd_sink <- function(job, design, starts) .Call(wrap__rs_lloyd_sink, job, design, starts)

rs_finish_lloyd <- function(job, sink) .Call(wrap__rs_finish_lloyd, job, sink)

rs_cluster_scorer <- function(job, design, centres) .Call(wrap__rs_cluster_scorer, job, design, centres)

rs_bayes_scorer <- function(job, model) .Call(wrap__rs_bayes_scorer, job, model)

rs_to_base64 <- function(bytes) .Call(wrap__rs_to_base64, bytes)

#' `NULL` if the text is not Base64.
rs_from_base64 <- function(text) .Call(wrap__rs_from_base64, text)

#' The result of a task that gives bytes.
rs_take_bytes <- function(job, id) .Call(wrap__rs_take_bytes, job, id)

rs_sink_brief <- function(job, sink) .Call(wrap__rs_sink_brief, job, sink)

#' `numbering` is empty, or has the rows before those of this process, and all rows.
rs_follow_brief <- function(job, sink, brief, numbering) .Call(wrap__rs_follow_brief, job, sink, brief, numbering)

#' `NULL` unless the sink numbers its rows.
rs_rows_numbered <- function(job, sink) .Call(wrap__rs_rows_numbered, job, sink)

rs_sink_state <- function(job, sink) .Call(wrap__rs_sink_state, job, sink)

rs_absorb_state <- function(job, sink, state) .Call(wrap__rs_absorb_state, job, sink, state)

#' The hub's `id`, and the `port` and `token` with which members join.
rs_open_hub <- function(job, host) .Call(wrap__rs_open_hub, job, host)

#' Starts the task whose result is the driver's gang.
rs_gather_gang <- function(job, hub, size, seconds) .Call(wrap__rs_gather_gang, job, hub, size, seconds)

#' `hub` has the `host`, the `port` and the `token`.
rs_join_gang <- function(job, hub, rank) .Call(wrap__rs_join_gang, job, hub, rank)

#' Starts the task whose result is the driver's `message`.
rs_announce <- function(job, gang, message) .Call(wrap__rs_announce, job, gang, message)

rs_watch_driver <- function(host, port) .Call(wrap__rs_watch_driver, host, port)

#' Starts the task whose result is the data set of the files.
rs_open_dataset <- function(job, files, format) .Call(wrap__rs_open_dataset, job, files, format)

#' Starts the task whose result is the data set as declared. If it `settles`, its types hold for all values.
rs_declare_dataset <- function(job, dataset, declarations, settles) .Call(wrap__rs_declare_dataset, job, dataset, declarations, settles)

rs_dataset_table <- function(job, dataset) .Call(wrap__rs_dataset_table, job, dataset)

#' The name and type of a column whose type we don't write, or nothing.
rs_foreign_column <- function(job, dataset) .Call(wrap__rs_foreign_column, job, dataset)

rs_columnar_file <- function(job, target) .Call(wrap__rs_columnar_file, job, target)

#' Starts the task that writes all of a stream, whose types and levels are final.
rs_write_columnar <- function(job, stream, file, options) .Call(wrap__rs_write_columnar, job, stream, file, options)

rs_publish_file <- function(job, file) .Call(wrap__rs_publish_file, job, file)

#' An external pointer to an `ArrowArrayStream`. It outlives the job, so the stream must not read R's memory.
rs_export_stream <- function(job, stream, threads) .Call(wrap__rs_export_stream, job, stream, threads)

#' Starts the task that gives the data at `path` the `fields` and the `description` of `changes`. `target` is the lock
#' on the store, or on the manifest of the set.
rs_amend <- function(job, path, target, changes) .Call(wrap__rs_amend, job, path, target, changes)

#' Empty if `path` is not a store or a set that can be read.
rs_description <- function(job, path) .Call(wrap__rs_description, job, path)

#' A `table` with the fields of the data frame `like`, and the `feeds` through which it gets its rows.
rs_fed_table <- function(job, like) .Call(wrap__rs_fed_table, job, like)

#' The `number`, `columns`, `skip` and `limit` of a scan that has room for a chunk, or `NULL`.
rs_hungry_scan <- function(job, feeds) .Call(wrap__rs_hungry_scan, job, feeds)

#' Gives the data frame `chunk` away to the scan. Without one, the scan's rows end.
rs_feed <- function(job, feeds, number, chunk) .Call(wrap__rs_feed, job, feeds, number, chunk)

#' The set's `table`, and the `facts` of its manifest: those of `rs_store_facts`, its number of `parts`, and
#' their names and rows.
rs_open_set <- function(job, folder) .Call(wrap__rs_open_set, job, folder)

#' As `rs_store_sink`. `set` has the `folder`, the `lock` on its manifest, and the `blocks` of each part.
rs_set_sink <- function(job, stream, set, append, names, compression) .Call(wrap__rs_set_sink, job, stream, set, append, names, compression)

#' The `manifest` of a set with only some `parts` of that in `folder`, and their `part_names`.
rs_set_excerpt <- function(job, folder, parts) .Call(wrap__rs_set_excerpt, job, folder, parts)

#' The joined set's `id`. R is to move each part with one of `own_names` from one of the `sets` to one of `names`.
rs_join_sets <- function(job, folder, lock, append, manifests) .Call(wrap__rs_join_sets, job, folder, lock, append, manifests)

#' Starts the task that makes a joined set what readers see.
rs_publish_joined <- function(job, id) .Call(wrap__rs_publish_joined, job, id)

#' The style has the flag `unfinished` only if the rows are to be added to the file's own.
rs_text_sink <- function(job, stream, target, style) .Call(wrap__rs_text_sink, job, stream, target, style)

#' `files` has the `prefix`, first `number` and `suffix` of their names, the `rows` or else the `blocks` of each,
#' and the paths of those that are `replaced`.
rs_text_set_sink <- function(job, stream, folder, style, files) .Call(wrap__rs_text_set_sink, job, stream, folder, style, files)

#' Starts the task whose result `rs_describe_ending` takes.
rs_find_ending <- function(job, path) .Call(wrap__rs_find_ending, job, path)

rs_describe_ending <- function(job, ending) .Call(wrap__rs_describe_ending, job, ending)

rs_make_room <- function(bytes) .Call(wrap__rs_make_room, bytes)

#' A vector like `prototype` with unset elements. It holds no job, so R may fail to allocate and jump out.
rs_allocate <- function(prototype, rows) .Call(wrap__rs_allocate, prototype, rows)

#' Starts the task that fills `vectors`, which come from `rs_allocate()` and are shared with nothing.
rs_fill <- function(job, stream, vectors) .Call(wrap__rs_fill, job, stream, vectors)

#' On Windows, R's own `file.rename()` can't replace a file that is open, as a locked original is.
rs_replace_file <- function(from, to) .Call(wrap__rs_replace_file, from, to)

rs_is_original <- function(path) .Call(wrap__rs_is_original, path)

#' The `table`, and for each column whether it `is_readable`, and its stored `min` and `max`.
rs_open_original <- function(job, path) .Call(wrap__rs_open_original, job, path)

rs_is_encoding <- function(name) .Call(wrap__rs_is_encoding, name)

#' The `data` set, and its `fields` apart from their labels. An empty `catalog` or `encoding` is none.
rs_open_data_set <- function(job, product, path, catalog, encoding) .Call(wrap__rs_open_data_set, job, product, path, catalog, encoding)

#' The `table` of a data set, and whether each column `has_levels` that are complete.
rs_data_set_table <- function(job, data, options) .Call(wrap__rs_data_set_table, job, data, options)

rs_which_not_utf8 <- function(text) .Call(wrap__rs_which_not_utf8, text)

#' Fills `codes`, which come from `rs_allocate()` and are shared with nothing. Returns the first row of each code.
rs_number_strings <- function(text, codes) .Call(wrap__rs_number_strings, text, codes)

#' Each of `columns` is a list that describes a column, a list with its `position` in the table `from`, or a bare
#' vector that is named in `columns`.
rs_new_frame <- function(job, rows, columns, from) .Call(wrap__rs_new_frame, job, rows, columns, from)

#' Starts the task that fills each of `targets` with the `rows` of the same element of `sources`, as `[` would.
#' The targets come from `rs_allocate()` and are shared with nothing.
rs_gather <- function(job, sources, rows, targets) .Call(wrap__rs_gather, job, sources, rows, targets)

rs_cores <- function() .Call(wrap__rs_cores)

rs_open_job <- function(threads) .Call(wrap__rs_open_job, threads)

#' Stops the job's tasks and undoes whatever they did not commit.
rs_close_job <- function(job) .Call(wrap__rs_close_job, job)

rs_release <- function(job, ids) .Call(wrap__rs_release, job, ids)

#' `NULL` while the task runs. Then the number of its result, or 0 if it has none.
rs_wait <- function(job, task, seconds) .Call(wrap__rs_wait, job, task, seconds)

rs_origin_sink <- function(job, design) .Call(wrap__rs_origin_sink, job, design)

rs_finish_origins <- function(job, sink) .Call(wrap__rs_finish_origins, job, sink)

rs_product_sink <- function(job, design, pass) .Call(wrap__rs_product_sink, job, design, pass)

rs_take_products <- function(job, sink, is_wide) .Call(wrap__rs_take_products, job, sink, is_wide)

#' The counts, and for each column its mean and its sums of squares about its origin and about its mean.
rs_product_margins <- function(job, id) .Call(wrap__rs_product_margins, job, id)

#' The cross-products of some columns about their means, as the elements of a square matrix.
rs_centred_products <- function(job, id, columns) .Call(wrap__rs_centred_products, job, id, columns)

#' Starts the task whose result is a solution.
rs_solve <- function(job, id, problem) .Call(wrap__rs_solve, job, id, problem)

rs_take_solution <- function(job, id) .Call(wrap__rs_take_solution, job, id)

rs_linear_scorer <- function(job, design, model) .Call(wrap__rs_linear_scorer, job, design, model)

#' `budget` is in bytes.
rs_sorter <- function(job, stream, keys, budget, folder) .Call(wrap__rs_sorter, job, stream, keys, budget, folder)

rs_start_second_input <- function(job, sorter, stream, key_columns) .Call(wrap__rs_start_second_input, job, sorter, stream, key_columns)

rs_sieve_sink <- function(job, keys) .Call(wrap__rs_sieve_sink, job, keys)

rs_sift_input <- function(job, sorter, sieve) .Call(wrap__rs_sift_input, job, sorter, sieve)

#' Starts the task that drains a whole stream into the sorter.
rs_feed_sorter <- function(job, sorter, stream) .Call(wrap__rs_feed_sorter, job, sorter, stream)

#' Starts the task whose result is the sorted runs.
rs_finish_sorter <- function(job, sorter) .Call(wrap__rs_finish_sorter, job, sorter)

rs_spilled_files <- function(job, sorted) .Call(wrap__rs_spilled_files, job, sorted)

#' The allocator would otherwise keep a sort's memory from R until the engine next runs.
rs_return_memory <- function() .Call(wrap__rs_return_memory)

#' `shape` is "sorted", "distinct", or the type of a join.
rs_sorted_table <- function(job, sorted, shape) .Call(wrap__rs_sorted_table, job, sorted, shape)

#' Takes over `table`. `fields` have the `position`, `name`, `low` and `high` of each column.
rs_view <- function(job, table, fields) .Call(wrap__rs_view, job, table, fields)

#' Takes over `tables`, and puts them side by side.
rs_zip <- function(job, tables) .Call(wrap__rs_zip, job, tables)

#' Takes over `tables`, and starts the task whose result has them end to end. Errors use their distinct `labels`.
rs_stack <- function(job, tables, labels) .Call(wrap__rs_stack, job, tables, labels)

#' Starts the task that drains a stream, until it ends or the sink is full.
rs_drain <- function(job, stream, sink) .Call(wrap__rs_drain, job, stream, sink)

rs_lock <- function(job, path) .Call(wrap__rs_lock, job, path)

#' `append` is "none", "rows" or "cols". With "cols", the file will have the columns `names`.
rs_store_sink <- function(job, stream, target, append, names, compression) .Call(wrap__rs_store_sink, job, stream, target, append, names, compression)

#' Starts the task that does all of a commit but the last step.
rs_settle_store <- function(job, sink) .Call(wrap__rs_settle_store, job, sink)

rs_publish_store <- function(job, sink) .Call(wrap__rs_publish_store, job, sink)

rs_memory_sink <- function(job, stream, most_rows) .Call(wrap__rs_memory_sink, job, stream, most_rows)

#' The rows gathered, as a table that can be read once.
rs_finish_memory <- function(job, sink) .Call(wrap__rs_finish_memory, job, sink)

rs_chunk_sink <- function(job, stream) .Call(wrap__rs_chunk_sink, job, stream)

rs_take_chunk <- function(job, sink) .Call(wrap__rs_take_chunk, job, sink)

#' `columns` has the positions of the `values`, and perhaps of `weights`.
rs_rank_sink <- function(job, stream, columns) .Call(wrap__rs_rank_sink, job, stream, columns)

#' The number and the weight of all values, after the first pass.
rs_rank_totals <- function(job, sink) .Call(wrap__rs_rank_totals, job, sink)

#' Ends a pass. The values at which the cumulative weight reaches `targets`, or `NULL` if that takes another pass.
rs_narrow_ranks <- function(job, sink, targets) .Call(wrap__rs_narrow_ranks, job, sink, targets)

rs_tally_sink <- function(job, stream, tallies, only_sums) .Call(wrap__rs_tally_sink, job, stream, tallies, only_sums)

rs_finish_tallies <- function(job, sink, only_sums) .Call(wrap__rs_finish_tallies, job, sink, only_sums)

rs_stream <- function(job, source, pass) .Call(wrap__rs_stream, job, source, pass)

#' Rows read, rows kept, and the share of the work that is done.
rs_progress <- function(job, stream) .Call(wrap__rs_progress, job, stream)

#' No task may be draining the stream.
rs_notes <- function(job, stream) .Call(wrap__rs_notes, job, stream)

#' From now on the stream gives the scorer's columns, under `names`, and then those of its own that are `passed`.
rs_score <- function(job, stream, scorer, names, passed) .Call(wrap__rs_score, job, stream, scorer, names, passed)

rs_scorer_notes <- function(job, scorer) .Call(wrap__rs_scorer_notes, job, scorer)

rs_is_store <- function(path) .Call(wrap__rs_is_store, path)

rs_open_store <- function(job, path) .Call(wrap__rs_open_store, job, path)

#' The text table with some columns named, typed or described by the user.
rs_declare <- function(job, table, declarations) .Call(wrap__rs_declare, job, table, declarations)

#' Starts the task whose result is the text table with types that hold for all of `scan`.
rs_settle_types <- function(job, table, scan) .Call(wrap__rs_settle_types, job, table, scan)

#' The fields and the number of rows of a table or a stream.
rs_describe <- function(job, id) .Call(wrap__rs_describe, job, id)

#' The levels of some columns of a table or a stream.
rs_levels <- function(job, id, columns) .Call(wrap__rs_levels, job, id, columns)

#' For each column of a table or a stream, its `codes` and their `labels`, or `NULL`.
rs_value_labels <- function(job, id) .Call(wrap__rs_value_labels, job, id)

#' What the root of a store says, besides its fields.
rs_store_facts <- function(job, store) .Call(wrap__rs_store_facts, job, store)

rs_block_sizes <- function(job, store) .Call(wrap__rs_block_sizes, job, store)

rs_level_counts <- function(job, store, column) .Call(wrap__rs_level_counts, job, store, column)

rs_tree_scorer <- function(job, model) .Call(wrap__rs_tree_scorer, job, model)

rs_tree_survey <- function(job, rows, most_bins) .Call(wrap__rs_tree_survey, job, rows, most_bins)

rs_tree_counts <- function(job, survey) .Call(wrap__rs_tree_counts, job, survey)

#' Starts the task that chooses the bins, and gives them as bytes.
rs_tree_features <- function(job, survey, bins) .Call(wrap__rs_tree_features, job, survey, bins)

#' `room` has the `budget` for rows in memory. In a `gang`, it also has the `rows_before` those of this process.
rs_tree_bin_sink <- function(job, rows, features, method, folder, room) .Call(wrap__rs_tree_bin_sink, job, rows, features, method, folder, room)

#' Starts the task that ends the store and sums up its response.
rs_finish_tree_bins <- function(job, sink, classes) .Call(wrap__rs_finish_tree_bins, job, sink, classes)

rs_tree_totals <- function(job, store) .Call(wrap__rs_tree_totals, job, store)

#' Starts the task that grows the trees. Without `parms` they are regression trees.
rs_grow_trees <- function(job, store, method, settings, parms) .Call(wrap__rs_grow_trees, job, store, method, settings, parms)

rs_grown_trees <- function(job, fit) .Call(wrap__rs_grown_trees, job, fit)

#' Starts the task whose result is one table of all `paths`.
rs_open_text <- function(job, paths, options) .Call(wrap__rs_open_text, job, paths, options)

rs_text_layout <- function(job, table) .Call(wrap__rs_text_layout, job, table)
