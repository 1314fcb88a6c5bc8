rxDTree <- function(formula, data, outFile = NULL, outColName = ".rxNode", writeModelVars = FALSE,
                    extraVarsToWrite = NULL, overwrite = FALSE, pweights = NULL, fweights = NULL, method = NULL,
                    parms = NULL, cost = NULL, minSplit = NULL, minBucket = NULL, maxDepth = 10, cp = 0,
                    maxCompete = 0, maxSurrogate = 0, useSurrogate = 2, surrogateStyle = 0, xVal = 2,
                    maxNumBins = NULL, maxUnorderedLevels = 32, removeMissings = FALSE, computeObsNodeId = NULL,
                    useSparseCube = rxGetOption("useSparseCube"), findSplitsInParallel = TRUE, pruneCp = 0,
                    rowSelection = NULL, transforms = NULL, transformObjects = NULL, transformFunc = NULL,
                    transformVars = NULL, transformPackages = NULL, transformEnvir = NULL,
                    blocksPerRead = rxGetOption("blocksPerRead"), reportProgress = rxGetOption("reportProgress"),
                    verbose = 0, computeContext = rxGetOption("computeContext"),
                    xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ..., control = NULL) {
  warn_unknown_arguments(dots_names(...))
  list2env(control_arguments(control, names(match.call())), environment())
  request <- c(tree_request(environment(), match.call(), parent.frame()), list(
    method = check_tree_method(method), parms = parms, folds = check_between(check_count(xVal, 0), 0, 1e6, "xVal"),
    keeps_nodes = if (is.null(computeObsNodeId)) NA else check_flag(computeObsNodeId),
    pruning = check_pruning(pruneCp, xVal)
  ))
  name <- check_string(outColName)
  name <- make.names(if (inherits(outFile, "RxOdbcData")) chartr(".", "_", name) else name)
  fitted_scorer <- function(tree, rows) list(plan = rows$data$plan, scorer = node_scorer(tree, name))
  run_tree_fit(request, function(job) fit_tree(job, request), fitted_scorer)
}

# The settings of an rpart.control() under their names here, but for those that are `given` as arguments too.
control_arguments <- function(control, given) {
  known <- c(
    "minSplit", "minBucket", "maxDepth", "cp", "maxCompete", "maxSurrogate", "useSurrogate", "surrogateStyle", "xVal"
  )
  control <- check_named_list(control)
  names(control) <- vapply(names(control), check_choice, "", known, "names(control)")
  control[setdiff(names(control), given)]
}

check_pruning <- function(pruneCp, folds) {
  if (!identical(pruneCp, "auto")) {
    return(check_between(pruneCp, 0, Inf))
  }
  if (folds < 2) abort("argument", "`pruneCp = \"auto\"` needs cross-validation: set `xVal` to 2 or more.")
  pruneCp
}

fit_tree <- function(job, request) {
  rows <- tree_rows(job, request, request$method)
  check_unordered_levels(rows, request$most_levels)
  learning <- list(folds = request$folds)
  rows <- binned_rows(rows, request, learning)
  control <- c(sized_control(request$control, rows), list(xval = request$folds))
  parms <- tree_parms(request$parms, rows)
  fit <- grown_trees(rows, learning, control, parms)
  tree <- whole_tree(fit$trees[[1]], list(
    call = request$header$call, cptable = cp_table(fit$table, control), parms = parms, control = control,
    valid.obs = rows$counts$valid, missing.obs = rows$counts$missing, formula = portable(request$formula),
    params = tree_params(rows, request)
  ))
  is_small_frame <- is.data.frame(request$data) && nrow(request$data) < 1000
  if (if (is.na(request$keeps_nodes)) is_small_frame else request$keeps_nodes) tree$where <- fitted_nodes(tree, rows)
  pruning <- if (is.character(request$pruning)) rxDTreeBestCp(tree) else if (request$pruning > 0) request$pruning
  list(model = if (is.null(pruning)) tree else prune.rxDTree(tree, pruning), rows = rows)
}

# A tree with the `parts` that make it a model of its own. Scripts count on the call being its third part.
whole_tree <- function(tree, parts) {
  parts <- c(tree["frame"], list(where = NULL), parts, tree[names(tree) != "frame"])
  parts$variable.importance <- tree_importance(tree)
  `attributes<-`(parts, replace(attributes(tree), "names", list(names(parts))))
}

cp_table <- function(table, control) {
  unit <- risk_unit(table$risk[1])
  columns <- cbind(
    CP = c(utils::head(table$price, -1) / unit, control$cp), nsplit = table$splits, `rel error` = table$risk / unit,
    xerror = table$validated_risk / unit, xstd = table$standard_error / unit
  )
  rownames(columns) <- seq_len(nrow(columns))
  if (control$xval > 1) columns else columns[, 1:3, drop = FALSE]
}

# For each selected row, the row of the frame in which it ends.
fitted_nodes <- function(tree, rows) {
  sink <- scoring_sink(rows$job, node_scorer(tree, ".rxNode"), list(), frame_sink(rows$job, all_names))
  run_pass(rows$data$plan, sink)$result[[1]]
}

# Generic: rpart::prune
# Also exported: prune.rxDTree
prune.rxDTree <- function(tree, cp, ...) {
  warn_unknown_arguments(dots_names(...))
  frame <- check_tree(tree)$frame
  is_cut <- !is_leaf(frame) & frame$complexity <= check_number(cp)
  if (!any(is_cut)) {
    return(tree)
  }
  # No node is more complex than its parent, so all below a cut are cut too.
  is_kept <- c(TRUE, !is_cut[parent_rows(frame)[-1]])
  tree <- with_splits(tree, !is_cut[split_roles(frame)$node])
  frame[is_cut, c("var", "ncompete", "nsurrogate")] <- list(leaf_label, 0L, 0L)
  tree$frame <- frame[is_kept, ]
  # A branch follows its root in the frame, so the last kept row is the node that a dropped one has become.
  if (!is.null(tree$where)) tree$where <- cumsum(is_kept)[tree$where]
  if (!is.null(tree$cptable)) {
    rows <- seq_len(sum(utils::head(tree$cptable[, "CP"], -1) > cp) + 1)
    tree$cptable <- tree$cptable[rows, , drop = FALSE]
    tree$cptable[length(rows), "CP"] <- cp
  }
  tree$variable.importance <- tree_importance(tree)
  tree
}

with_splits <- function(tree, is_kept) {
  splits <- tree$splits[is_kept, , drop = FALSE]
  is_of_factor <- splits[, "ncat"] > 1
  tree$csplit <- if (any(is_of_factor)) tree$csplit[splits[is_of_factor, "index"], , drop = FALSE]
  splits[is_of_factor, "index"] <- seq_len(sum(is_of_factor))
  tree$splits <- if (nrow(splits) > 0) splits
  tree
}

rxDTreeBestCp <- function(x, nstd = 1L) {
  table <- check_tree(x, c("rxDTree", "rpart"))$cptable
  if (!"xerror" %in% colnames(table)) {
    abort("argument", "The tree was not cross-validated. Fit it with `xVal` of 2 or more.")
  }
  best <- which.min(table[, "xerror"])
  bound <- table[best, "xerror"] + check_between(nstd, 0, Inf) * table[best, "xstd"]
  table[which(table[, "xerror"] <= bound)[1], "CP"]
}

print.rxDTree <- function(x, digits = getOption("digits"), ...) {
  line <- function(label, value) if (!is.null(value)) cat(label, value, "\n")
  if (!is.null(x$call)) cat("Call:", deparse(x$call), sep = "\n")
  if (is.null(x$params$file)) line("Data: ", x$params$data) else line("File: ", x$params$file)
  line("Number of valid observations: ", x$valid.obs)
  line("Number of missing observations: ", x$missing.obs)
  cat(if (!is.null(x$call)) "\n", "Tree representation: \nn= ", x$frame$n[1], " \n\n", sep = "")
  cat("node), split, n,", if (x$method == "class") "loss, yval, (yprob)\n" else "deviance, yval\n")
  cat("      * denotes terminal node\n\n")
  cat(node_lines(x, check_between(check_count(digits), 1, 20, "digits")), sep = "\n")
  invisible(x)
}

node_lines <- function(tree, digits) {
  frame <- tree$frame
  conditions <- branch_conditions(tree, digits)
  rounded <- function(values) format(signif(values, digits))
  paste(
    paste0(strrep("  ", node_depths(frame)), format(node_numbers(frame), scientific = FALSE), ")"),
    paste0(conditions$variable, conditions$test), frame$n, rounded(frame$dev),
    if (tree$method == "class") class_texts(tree, digits) else rounded(frame$yval), ifelse(is_leaf(frame), "*", " ")
  )
}

# Five classes or more get two digits each.
class_texts <- function(tree, digits) {
  chances <- class_probabilities(tree)
  chances[] <- if (ncol(chances) < 5) format(chances, digits = digits, nsmall = digits) else sprintf("%.2g", chances)
  paste0(attr(tree, "ylevels")[tree$frame$yval], " (", apply(chances, 1, paste, collapse = " "), ")")
}
