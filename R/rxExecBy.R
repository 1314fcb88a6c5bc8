# Each share of the rows is sorted by the keys into a piece, and a group's task reads its slice of each piece.

rxExecBy <- function(inData, keys, func, funcParams = NULL, filterFunc = NULL,
                     computeContext = rxGetOption("computeContext"), ...) {
  enter_context(environment())
  warn_unknown_arguments(dots_names(...))
  context <- as_compute_context(computeContext)
  keys <- check_names(keys)
  data <- as_data(inData, "inData")
  with_job(0, function(job) {
    pieces <- sorted_pieces(job, data, keys)
    tasks <- group_tasks(pieces, keys, filterFunc)
    outcomes <- run_tasks(context, group_task(match.fun(func), funcParams), tasks, list())
    Map(function(task, outcome) {
      if (!is.null(outcome$error)) warn("The group ", brief(task$keys), " failed: ", conditionMessage(outcome$error))
      list(keys = task$keys, result = outcome$value, status = if (is.null(outcome$error)) "OK" else "Error")
    }, tasks, outcomes)
  })
}

native_store <- function(path) RxXdfData(path, fileSystem = "native")

sorted_by_keys <- function(keys, ...) rxSort(..., sortByVars = keys, caseSensitive = TRUE, reportProgress = 0)

# Each piece has its `path`, and its `groups` with their keys and `.rxRows`.
sorted_pieces <- function(job, data, keys) {
  sort_into <- function(rows, folder) {
    sorted <- sorted_by_keys(keys, rows, native_store(file.path(folder, "sorted.xdf")))
    list(groups = sorted_by_keys(keys, sorted, varsToKeep = keys, removeDupKeys = TRUE, dupFreqVar = ".rxRows"))
  }
  if (is.null(job$context)) {
    folder <- private_folder(job)
    return(list(c(sort_into(data, folder), path = file.path(folder, "sorted.xdf"))))
  }
  cluster <- cluster_of(job$context)
  input <- open_input(job, data)
  check_columns(keys, input$columns, input$place)
  # A set gives all pieces the same types and levels.
  if (input$kind != "xdf" || is.null(input$spread$cluster)) {
    spool <- scratch_set(job, cluster)
    run_pass(make_plan(input), spool$output$sink(all_names))
    input <- spool$open()
  }
  staging <- scratch_folder(job, cluster)
  results <- run_plan_on_shares(make_plan(input), function(plan, share) {
    write_in_attempt(job, staging, function(folder) sort_into(native_store(spooled_input(plan)$path), folder))
  })
  lapply(results, function(result) c(result$value, path = file.path(staging, result$value$folder, "sorted.xdf")))
}

# For each group that `filter` keeps, its `keys` and its `slices`: their `path`, `start` and `rows`.
group_tasks <- function(pieces, keys, filter) {
  slices <- do.call(rbind, lapply(pieces, function(piece) {
    rows <- as.double(piece$groups$.rxRows)
    cbind(piece$groups, .rxStart = cumsum(rows) - rows + 1, .rxPath = rep(piece$path, length(rows)))
  }))
  slices <- sorted_by_keys(keys, slices)
  slices$.rxGroup <- cumsum(!duplicated(slices[keys]))
  groups <- slices[!duplicated(slices$.rxGroup), c(keys, ".rxGroup")]
  row.names(groups) <- NULL
  groups$.rxRows <- as.vector(rowsum(as.double(slices$.rxRows), slices$.rxGroup))
  if (!is.null(filter)) groups <- match.fun(filter)(groups)
  if (!all(c(keys, ".rxGroup") %in% names(groups))) {
    abort("argument", "`filterFunc` must return some rows of the data frame that it is given, with all columns.")
  }
  of_group <- split(seq_len(nrow(slices)), slices$.rxGroup)
  lapply(seq_len(nrow(groups)), function(at) {
    own <- of_group[[groups$.rxGroup[at]]]
    list(
      keys = lapply(groups[keys], function(key) if (is.factor(key)) as.character(key[at]) else key[at]),
      slices = list(path = slices$.rxPath[own], start = slices$.rxStart[own], rows = slices$.rxRows[own])
    )
  })
}

group_task <- function(func, parameters) {
  # Scripts take the parameters one by one, or all in one argument named `params`.
  if (length(parameters) > 0 && "params" %in% setdiff(names(formals(func)), names(parameters))) {
    parameters <- list(params = parameters)
  }
  force(func)
  function(task) {
    data <- native_store(tempfile("rxscale-", fileext = ".xdf"))
    on.exit(unlink(data@file))
    slices <- task$slices
    for (i in seq_along(slices$path)) {
      piece <- native_store(piece_at_hand(slices$path[i]))
      rxDataStep(piece, data, startRow = slices$start[i], numRows = slices$rows[i], append = i > 1, reportProgress = 0)
    }
    do.call(func, c(list(task$keys, data), parameters), quote = TRUE)
  }
}

# An executor's process keeps what it fetches for its later groups, and takes it along when it ends.
piece_at_hand <- function(path) {
  if (!is_url(path)) {
    return(path)
  }
  own <- file.path(tempdir(), basename(dirname(path)), basename(path))
  if (!file.exists(own)) download(path, "", own)
  own
}
