# The arguments that rxDTree(), rxDForest() and rxBTrees() share, checked.

most_tree_bins <- 65535

# `frame` is that of the function, `call` its matched call and `env` its caller's frame.
tree_request <- function(frame, call, env) {
  enter_context(frame)
  for (name in c("useSparseCube", "findSplitsInParallel", "scheduleOnce")) check_flag(frame[[name]] %||% FALSE, name)
  formula <- check_formula(frame$formula, env)
  model <- model_formula(formula)
  check_responses(model)
  check_single_terms(model)
  request <- list(
    formula = formula, model = model, data = as_data(frame$data, "data"), transforms = transform_arguments(frame),
    pweights = optional_name(frame$pweights, "pweights"), fweights = optional_name(frame$fweights, "fweights"),
    strata = optional_name(frame$strata, "strata"), control = tree_control(frame), cost = frame$cost,
    bins = if (!is.null(frame$maxNumBins)) check_bins(frame$maxNumBins),
    most_levels = check_count(frame$maxUnorderedLevels, 1, "maxUnorderedLevels"),
    complete = check_flag(frame$removeMissings, "removeMissings"),
    reading = list(blocks_merged = check_limit(frame$blocksPerRead, name = "blocksPerRead")),
    report = frame$reportProgress, is_verbose = check_count(as.numeric(frame$verbose), 0, "verbose") > 0
  )
  request$writing <- if (!is.null(frame$outFile)) fitted_output(frame, request)
  c(request, list(header = model_header(call, request), others = request$writing$extras))
}

# Named as in rpart.control(). The sizes that depend on the data may be missing.
tree_control <- function(frame) {
  size <- function(name) if (!is.null(frame[[name]])) check_between(frame[[name]], 0, Inf, name)
  whole <- function(name, most = Inf) check_between(check_count(frame[[name]], 0, name), 0, most, name)
  list(
    minsplit = size("minSplit"), minbucket = size("minBucket"), cp = check_number(frame$cp, "cp"),
    maxcompete = min(whole("maxCompete"), 1e6), maxsurrogate = min(whole("maxSurrogate"), 1e6),
    usesurrogate = whole("useSurrogate", 2), surrogatestyle = whole("surrogateStyle", 1),
    maxdepth = whole("maxDepth", 30)
  )
}

check_bins <- function(bins) {
  if (!is_number(bins) || bins != 0 && bins < 2) abort_argument("maxNumBins", "0, or a number of at least 2", bins)
  min(floor(bins), most_tree_bins)
}

# Returns `count` numbers above 0, one for each `unit`.
check_positives <- function(x, count, unit, name = deparse(substitute(x))) {
  if (!is.numeric(x) || length(x) != count || !all(is.finite(x) & x > 0)) {
    abort_argument(name, paste0("a positive number for each ", unit, " (", count, " in all)"), x)
  }
  as.double(x)
}

# How the results for the rows of the fit are written, as scoring_request() says it.
fitted_output <- function(frame, request) {
  names <- c("writeModelVars", "extraVarsToWrite", "overwrite", "xdfCompressionLevel")
  arguments <- c(mget(intersect(names, ls(frame)), frame), list(data = request$data))
  writing <- scoring_request(c(arguments, list(outData = as_output(frame$outFile, "outFile"))))
  writing$complete <- request$complete && !is_in_place(request$data, writing$output)
  writing
}

check_tree_method <- function(method) if (!is.null(method)) check_choice(method, c("class", "anova"))

# The priors, losses and impurity of a classification, as rpart keeps them. `weights` are those of the classes.
class_parms <- function(parms, weights) {
  parms <- check_named_list(parms)
  known <- c("prior", "loss", "split")
  names(parms) <- vapply(names(parms), check_choice, "", known, "names(parms)")
  prior <- if (!is.null(parms$prior)) check_positives(parms$prior, length(weights), "class", "parms$prior")
  if (!is.null(prior) && abs(sum(prior) - 1) > 1e-6) abort_argument("parms$prior", "numbers that sum to 1", prior)
  indices <- c("gini", "information")
  list(
    prior = prior %||% (weights / sum(weights)), loss = loss_matrix(parms$loss, length(weights)),
    split = match(check_choice(parms$split %||% "gini", indices, "parms$split"), indices)
  )
}

loss_matrix <- function(loss, classes) {
  if (is.null(loss)) {
    return(1 - diag(classes))
  }
  square <- if (is.numeric(loss) && length(loss) == classes^2) matrix(as.double(loss), classes)
  if (is.null(square) || !all(is.finite(square), square >= 0, diag(square) == 0, rowSums(square) > 0)) {
    need <- paste("a", classes, "by", classes, "matrix with zeros on its diagonal and positive losses elsewhere")
    abort_argument("parms$loss", need, loss)
  }
  square
}

# The arguments of forests and boosted trees that say how many trees there are and what each learns from.
ensemble_request <- function(frame) {
  seed <- check_number(frame$seed, "seed")
  list(
    size = check_between(check_count(frame$nTree, 1, "nTree"), 1, 1e6, "nTree"), seed = seed, rates = frame$sampRate,
    tries = if (!is.null(frame$mTry)) floor(check_between(frame$mTry, 1, Inf, "mTry")),
    replaces = check_flag(frame$replace, "replace"), has_importance = check_flag(frame$importance, "importance")
  )
}

# The ensemble with its `rates` and `tries`, of which there are `usual_tries` by default.
settled_ensemble <- function(ensemble, rows, usual_tries) {
  predictors <- length(rows$predictors)
  if (isTRUE(ensemble$tries > predictors)) {
    add_notes(rows$job, warnings = paste0("`mTry` is more than the ", predictors, " predictors, so all are tried."))
  }
  ensemble$tries <- min(ensemble$tries %||% max(floor(usual_tries), 1), predictors)
  ensemble$rates <- sampling_rates(ensemble$rates %||% if (ensemble$replaces) 1 else 0.632, rows$strata)
  if (any(ensemble$rates > if (ensemble$replaces) 100 else 1)) {
    abort_argument("sampRate", "at most 1, or at most 100 with `replace = TRUE`", ensemble$rates)
  }
  ensemble
}

sampling_rates <- function(rates, strata) {
  if (is.null(strata)) {
    if (!is_number(rates) || rates <= 0) abort_argument("sampRate", "one positive number, without `strata`", rates)
    return(as.double(rates))
  }
  levels <- strata$coding$levels
  if (setequal(names(rates), levels)) rates <- rates[levels]
  check_positives(if (length(rates) == 1) rep(rates, length(levels)) else rates, length(levels), "stratum", "sampRate")
}
