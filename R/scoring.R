# What scoring is for every model: replaying its transforms on new data, and putting the predictions in their place.
#
# A method of rxPredict() makes a scorer and calls score_data(), with the scoring_request() of its own frame and the
# model's `params`, which have the `recipe` and the `variables` of model_data(). A scorer has:
#   columns  those that it reads, such as columns_of(predictors)
#   names    of the columns that it gives
#   open     function(job), which returns the engine's scorer (see add_scorer() in streams.rs) for batches that start
#            with `columns`. scoring_design() gives the design for that, which matches levels by label.
#   finish   optional: an R function that takes a chunk of those columns as a list, and returns the final ones

rxPredict <- function(modelObject, data = NULL, ...) {
  enter_context(environment())
  UseMethod("rxPredict")
}

# The arguments that the methods share, from the frame of one. Those that it lacks get their usual values.
scoring_request <- function(frame, scores_in_place = TRUE) {
  if (is.null(frame$data)) abort("argument", "Give `data` to score: a model does not keep the rows it was fitted to.")
  data <- as_data(frame$data, "data")
  output <- frame$outData
  if (is.null(output) && scores_in_place && inherits(data, "RxXdfData")) {
    output <- data
    output@file <- find_file(data@file, "xdf")
  }
  compression <- frame$xdfCompressionLevel %||% rxGetOption("xdfCompressionLevel")
  append <- frame$append[1] %||% "none"
  if (is.logical(append)) append <- if (check_flag(append)) "rows" else "none"
  flag <- function(name) check_flag(frame[[name]] %||% FALSE, name)
  list(
    data = data, output = if (is.null(frame$outData) || is.data.frame(output)) output else as_output(output, "outData"),
    writes_variables = flag("writeModelVars"), extras = check_names(frame$extraVarsToWrite, "extraVarsToWrite"),
    complete = flag("removeMissings"), overwrite = flag("overwrite"), append = check_choice(append, c("none", "rows")),
    compression = check_compression(compression, "xdfCompressionLevel"),
    reading = list(blocks_merged = check_limit(frame$blocksPerRead, name = "blocksPerRead")),
    report = frame$reportProgress %||% rxGetOption("reportProgress")
  )
}

# The names that the user gave for some columns, or else the `usual` ones.
output_names <- function(given, usual, name = deparse(substitute(given))) {
  fits <- is.character(given) && length(given) == length(usual) && isTRUE(all(nzchar(given, keepNA = TRUE)))
  if (!is.null(given) && !fits) {
    abort_argument(name, paste(length(usual), if (length(usual) == 1) "name" else "names"), given)
  }
  enc2utf8(given %||% usual)
}

# The engine's design for scoring, with only the variables that `terms`, `responses` and `offsets` refer to. Those are
# as in model_design(). A label that the model does not know is an error if it `checks_levels`, and else a warning.
scoring_design <- function(variables, terms, checks_levels, responses = NULL, offsets = NULL) {
  design <- pruned_design(
    list(variables = lapply(variables, with_open_ends), terms = terms, responses = responses, offsets = offsets)
  )
  columns <- unique(columns_of(design$variables))
  c(engine_design(design, columns), list(columns = columns, checks_levels = checks_levels))
}

# Beyond a range that F() took from the training data, a value is unknown rather than left out on purpose.
with_open_ends <- function(variable) {
  if (!is.null(variable$coding$first_floor)) {
    ends <- c(1, length(variable$coding$codes))
    is_open <- c(is.null(variable$floor$low), is.null(variable$floor$high)) | !variable$floor$exclude
    variable$coding$codes[ends[is_open & is.na(variable$coding$codes[ends])]] <- 0L
  }
  variable
}

# Returns a data frame, or the source that was written.
score_data <- function(params, scorer, request) {
  result <- with_job(request$report, function(job) {
    claimed <- claim_in_place(job, request)
    input <- open_input(job, request$data, request$reading)
    copied <- copied_columns(params, input, request)
    plan <- replayed_plan(input, params$recipe, unique(c(scorer$columns, unlist(copied))))
    write_scores(plan, scorer, copied, request, claimed, selects = FALSE)
  })
  if (is_source(request$output)) invisible(written_source(request$output)) else result
}

# The columns that go along with the predictions: those that are `required`, and the model's, where they are at hand.
copied_columns <- function(params, input, request) {
  columns <- if (request$writes_variables) makeable_columns(params$recipe, input, unique(columns_of(params$variables)))
  inputs <- intersect(recipe_inputs(params$recipe, columns), input$fields$name)
  list(optional = union(columns, inputs), required = request$extras)
}

# A file that is scored into itself is locked before it is read. NULL for any other output.
claim_in_place <- function(job, request) {
  if (is_same_table(request$data, request$output)) {
    abort("argument", "The predictions would replace the table that they are made from. Give another table.")
  }
  if (!is_in_place(request$data, request$output)) {
    return(NULL)
  }
  if (!inherits(request$data, "RxXdfData") || !inherits(request$output, "RxXdfData")) {
    abort("argument", "The output would replace the file that it is read from. Give another.")
  }
  if (request$complete || request$append == "rows") {
    abort("argument", "A file that is scored into itself keeps its rows, so none can be removed or appended.")
  }
  open_output(request$output, job, replace(request, "append", "cols"))
}

# Scores the rows of a plan into the request's output, which may be `claimed` already.
write_scores <- function(plan, scorer, copied, request, claimed, selects) {
  job <- plan$input$job
  scored <- function(sink, held = NULL) {
    copied <- lapply(copied, setdiff, c(scorer$names, held))
    c(scoring_sink(job, scorer, copied, sink), complete = request$complete)
  }
  # A column that the output has is never replaced by the model's transform of it.
  transformed <- intersect(step_names(plan$steps), plan$input$fields$name)
  is_all_rows <- !request$complete && is.null(plan$func) && !(selects && selection_name %in% names(plan$hints))
  may_replace <- is.null(claimed) && request$overwrite && !is.null(rows_held(request))
  if (!is.null(scorer$finish) || may_replace && (!is_all_rows || is.na(plan$input$rows))) {
    plan <- staged_scores(plan, scorer, scored, selects)
    scored <- function(sink, held = NULL) {
      replace(sink, "pick", list(function(names, types) setdiff(names, setdiff(held, scorer$names))))
    }
  }
  if (!is_source(request$output)) {
    sink <- scored(frame_sink(job, all_names), intersect(names(request$output), transformed))
    return(with_frame(request$output, run_pass(plan, sink, selects)$result))
  }
  output <- claimed %||% open_scored_output(job, request, plan$input$rows)
  # What the file has already needs no copy, so that several models can write their variables into one file.
  held <- if (output$append == "cols") output$held$name
  if (is.null(claimed) && request$overwrite) held <- intersect(held, transformed)
  run_pass(plan, scored(output$sink(all_names), held), selects)
}

all_names <- function(names, types) names

# The rows of the .xdf file that would gain columns, or NULL if there is none.
rows_held <- function(request) {
  if (inherits(request$output, "RxXdfData") && request$append == "none" && path_exists(request$output@file)) {
    count <- function(job) {
      job$context <- NULL
      open_input(job, RxXdfData(request$output@file))$rows
    }
    tryCatch(with_job(0, count), rxscale_error = function(problem) NULL)
  }
}

# An .xdf file gains columns. Only one with other rows is replaced, if that is allowed.
open_scored_output <- function(job, request, rows) {
  held <- rows_held(request)
  if (!is.null(held) && (!request$overwrite || isTRUE(held == rows))) request$append <- "cols"
  open_output(request$output, job, request)
}

# Scores into a temporary file, and returns the plan that reads the final columns from that.
staged_scores <- function(plan, scorer, scored, selects) {
  rules <- list(skips_trial = TRUE)
  finishing <- list(func = scorer$finish, func_columns = scorer$names, func_rules = rules)
  make_plan(spooled_input(plan, all_names, selects, scored), c(no_transforms, finishing))
}

# Wraps a sink, so that it gets the predictions and then the `copied` columns. The result has that `inner` sink, and
# the function that puts the same `around` another.
scoring_sink <- function(job, scorer, copied, sink) {
  if (anyDuplicated(scorer$names)) {
    abort("argument", "Two results can't both be named ", backticks(scorer$names[duplicated(scorer$names)][1]), ".")
  }
  id <- scorer$open(job)
  passed <- NULL
  pick <- function(names, types) {
    passed <<- union(intersect(copied$optional, names), copied$required)
    union(scorer$columns, passed)
  }
  start <- function(stream) {
    at <- match(passed, stream$names)
    unwrap(rs_score(job$id, stream$id, id, scorer$names, at))
    stream$fields <- describe(job, stream$id)
    stream$types <- c(stream$fields$type[seq_along(scorer$names)], stream$types[at])
    stream$names <- stream$fields$name
    stream$stored <- NULL
    sink$start(stream)
  }
  finish <- function() {
    add_notes(job, warnings = unwrap(rs_scorer_notes(job$id, id))$warnings)
    sink$finish()
  }
  parts <- scorer[c("columns", "names", "open")]
  around <- function(inner) scoring_sink(job, parts, copied, inner)
  list(pick = pick, start = start, finish = finish, typed = sink$typed, inner = sink, around = around)
}

with_frame <- function(frame, scores) {
  if (is.null(frame)) {
    return(scores)
  }
  if (ncol(frame) > 0 && nrow(frame) != nrow(scores)) {
    abort(
      "argument", "`outData` has ", whole_number(nrow(frame)), " rows, but there are ", whole_number(nrow(scores)),
      " predictions."
    )
  }
  if (ncol(frame) == 0) scores else `[<-`(frame, names(scores), value = scores)
}
