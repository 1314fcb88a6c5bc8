# The jobs. Each takes a shape, and says how rxscale and its peers do the job on it.
#
#   rxscale    a function of the data, and of the output if the job has one
#   columns    those that a peer must read, or NULL for all
#   in_memory  what a peer does with them, as a data.table; the function may have the peer's name as `peer`
#   sql        the query for DuckDB, on the table `%s`
#   output     for a job that gives rows: "frame", a name in `places`, "same" for the kind of place that is read,
#              or "usual" for a data frame from a data frame and a file from all else
#   digest     turns a peer's result into numbers, and `our_digest` rxscale's if it has another form
#   agrees     compares our digest with a peer's, if they need not be equal

using <- function(peer, work) structure(work, peer = peer)

# Text counts by its length, as readers differ on whether an empty field is missing.
column_numbers <- function(x) if (is.numeric(x)) x else nchar(as.character(x), "bytes", keepNA = TRUE)

totals <- function(rows, weights = 1) {
  c(nrow(rows), vapply(as.list(rows)[sort(names(rows))], function(x) sum(column_numbers(x) * weights, na.rm = TRUE), 0))
}

ordered_totals <- function(rows) totals(rows, sqrt(seq_len(nrow(rows))))

copying <- function(output) {
  function(shape) {
    list(
      rxscale = function(data, out) rxDataStep(data, out, overwrite = TRUE), in_memory = identity, sql = "from %s",
      output = output, digest = ordered_totals
    )
  }
}

summary_job <- function(shape) {
  columns <- names(Filter(is.numeric, shape$frame))
  formula <- reformulate(columns)
  five <- function(x) c(mean(x), sd(x), min(x), max(x), length(x))
  list(
    rxscale = function(data) rxSummary(formula, data), columns = columns,
    in_memory = function(table) lapply(table, function(x) five(if (anyNA(x)) x[!is.na(x)] else x)),
    sql = paste("select", toString(outer(c("avg", "stddev", "min", "max", "count"), columns, sprintf, fmt = "%s(%s)")),
                "from %s"),
    digest = unlist,
    our_digest = function(result) c(t(result$sDataFrame[c("Mean", "StdDev", "Min", "Max", "ValidObs")]))
  )
}

cube_job <- function(shape) {
  list(
    rxscale = function(data) rxCube(x ~ group, data), columns = c("x", "group"),
    in_memory = function(table) na.omit(table)[, .(x = mean(x), Counts = .N), group],
    sql = "select avg(x) x, count(*) Counts from %s where x is not null and \"group\" is not null group by \"group\"",
    digest = function(result) c(sort(result$x[result$Counts > 0]), sum(result$Counts))
  )
}

merge_job <- function(shape) {
  keys <- unique(shape$frame$key)
  lookup <- data.frame(key = sample(keys, length(keys) * 0.9))
  lookup$rate <- runif(nrow(lookup))
  lookup_table <- as.data.table(lookup)
  duckdb::duckdb_register(duck, "lookup", lookup, overwrite = TRUE)
  list(
    rxscale = function(data, out) rxMerge(data, lookup, out, matchVars = "key", overwrite = TRUE),
    in_memory = function(table) merge(table, lookup_table, by = "key"),
    sql = "from %s join lookup using (key) order by key", output = "usual", digest = totals
  )
}

# R's own functions are the faster on few rows, and the packages on many.
is_small <- function(shape) nrow(shape$frame) <= 1000

regression_job <- function(shape, outcome, ours, small, large) {
  formula <- reformulate(shape$predictors, outcome)
  list(
    rxscale = function(data) ours(formula, data), columns = all.vars(formula),
    in_memory = if (is_small(shape)) {
      using("stats", function(table) small(formula, data = table))
    } else {
      using("fixest", function(table) large(formula, table, nthreads = getDTthreads(), notes = FALSE))
    },
    digest = coef
  )
}

logistic <- function(fit) function(formula, data, ...) fit(formula, data = data, family = "binomial", ...)

kmeans_job <- function(shape) {
  formula <- reformulate(shape$predictors)
  centres <- as.matrix(head(na.omit(shape$frame[shape$predictors]), 5))
  list(
    rxscale = function(data) rxKmeans(formula, data, centers = centres, maxIterations = 10), columns = shape$predictors,
    in_memory = using("stats", function(table) kmeans(as.matrix(na.omit(table)), centres, 10, algorithm = "Lloyd")),
    digest = function(fit) fit$tot.withinss, agrees = is_as_good
  )
}

is_as_good <- function(our_error, peer_error) our_error <= 1.03 * peer_error

tree_job <- function(shape) {
  formula <- reformulate(shape$predictors, "y")
  complete <- na.omit(shape$frame[all.vars(formula)])
  error <- function(predicted) sqrt(mean((predicted - complete$y)^2))
  with_rpart <- function(table) {
    control <- rpart::rpart.control(40, 20, cp = 0, maxcompete = 0, maxsurrogate = 0, xval = 0, maxdepth = 6)
    rpart::rpart(formula, na.omit(table), control = control)
  }
  with_xgboost <- function(table) {
    table <- na.omit(table)
    train <- xgboost::xgb.QuantileDMatrix(as.matrix(table[, shape$predictors, with = FALSE]), label = table$y)
    xgboost::xgb.train(list(eta = 1, max_depth = 6, lambda = 0, min_child_weight = 20), train, 1)
  }
  list(
    rxscale = function(data) {
      rxDTree(formula, data, maxDepth = 6, minBucket = 20, minSplit = 40, xVal = 0, removeMissings = TRUE)
    },
    columns = all.vars(formula),
    in_memory = if (is_small(shape)) using("rpart", with_rpart) else using("xgboost", with_xgboost),
    digest = function(fit) error(predict(fit, if (is_small(shape)) complete else as.matrix(complete[-1]))),
    our_digest = function(fit) error(rxPredict(fit, complete)[[1]]), agrees = is_as_good
  )
}

scoring_job <- function(shape) {
  formula <- reformulate(shape$predictors, "y")
  ours <- rxLinMod(formula, head(shape$frame, 5000))
  theirs <- lm(formula, head(shape$frame, 5000))
  list(
    rxscale = function(data, out) rxPredict(ours, data, out, overwrite = TRUE), columns = shape$predictors,
    in_memory = using("stats", function(table) data.frame(y_Pred = unname(predict(theirs, table)))),
    output = "usual", digest = ordered_totals
  )
}

features <- list(
  read = copying("frame"),
  import = copying("xdf"),
  step = function(shape) {
    list(
      rxscale = function(data, out) {
        rxDataStep(data, out, rowSelection = z > 0, transforms = list(ratio = y / (1 + x)), overwrite = TRUE)
      },
      in_memory = function(table) table[z > 0][, ratio := y / (1 + x)],
      sql = "select *, y / (1 + x) ratio from %s where z > 0", output = "usual", digest = ordered_totals
    )
  },
  info = function(shape) list(rxscale = rxGetVarInfo, describes = TRUE, digest = length),
  summary = summary_job,
  cube = cube_job,
  quantile = function(shape) {
    list(
      rxscale = function(data) rxQuantile("z", data), columns = "z",
      in_memory = using("stats", function(table) quantile(table$z, na.rm = TRUE)),
      sql = "select quantile_cont(z, [0, 0.25, 0.5, 0.75, 1]) from %s", digest = unlist
    )
  },
  sort = function(shape) {
    list(
      rxscale = function(data, out) rxSort(data, out, c("key", "z", "id"), overwrite = TRUE),
      in_memory = function(table) table[order(key, z, id, na.last = FALSE)],
      sql = "from %s order by key, z nulls first, id", output = "usual", digest = ordered_totals
    )
  },
  merge = merge_job,
  linear = function(shape) regression_job(shape, "y", rxLinMod, lm, fixest::feols),
  glm = function(shape) regression_job(shape, "won", rxLogit, logistic(glm), logistic(fixest::feglm)),
  kmeans = kmeans_job,
  tree = tree_job,
  score = scoring_job,
  to_text = copying("text"),
  to_parquet = copying("parquet"),
  export = copying("same")
)
