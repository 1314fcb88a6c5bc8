# What machines a compute context has.

rxGetNodeInfo <- function(computeContext = NULL, ..., namesOnly = FALSE, makeRNodeNames = FALSE,
                          getWorkersOnly = TRUE) {
  given <- rxGetJobInfo(computeContext)$computeContext %||% computeContext
  context <- as_compute_context(given %||% rxGetComputeContext(), ...)
  driver <- stats::setNames(rs_cores(), Sys.info()[["nodename"]])
  cores <- if (is_spark_context(context)) cores_by_host(cluster_of(context)) else driver
  if (!check_flag(getWorkersOnly)) cores <- c(cores, driver[!names(driver) %in% names(cores)])
  r_names <- make.unique(rxMakeRNodeNames(names(cores)))
  if (check_flag(namesOnly)) {
    return(if (check_flag(makeRNodeNames)) r_names else names(cores))
  }
  node <- function(name, count) list(nodeName = name, numCores = as.integer(count), nodeState = "online")
  stats::setNames(Map(node, names(cores), cores), r_names)
}

cores_by_host <- function(cluster) {
  hosts <- executor_hosts(cluster)
  hosts[hosts %in% c("127.0.0.1", "localhost")] <- Sys.info()[["nodename"]]
  c(table(hosts)) * task_slots(cluster) * task_threads(cluster) / length(hosts)
}

rxGetAvailableNodes <- function(computeContext, makeRNodeNames = FALSE) {
  rxGetNodeInfo(computeContext, namesOnly = TRUE, makeRNodeNames = makeRNodeNames)
}

rxIsDistributedContext <- function(computeContext = NULL, data = NULL) {
  is_spark_context(as_compute_context(computeContext %||% rxGetComputeContext())) && !is.data.frame(data)
}

rxCompareContexts <- function(context1, context2, exactMatch = FALSE) {
  place <- function(context) {
    context <- as_compute_context(context)
    names <- c("master", "nameNode", "shareDir", "connectionString")
    if (check_flag(exactMatch)) context else c(class(context), lapply(names, context_setting, context = context))
  }
  identical(place(context1), place(context2))
}
