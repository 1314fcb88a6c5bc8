# Custom chunking algorithms, as reference classes in the shape of RevoPemaR's.

PemaBaseClass <- methods::setRefClass(
  "PemaBaseClass",
  fields = list(traceLevel = "numeric", iter = "numeric", maxIters = "numeric", reportProgress = "numeric"),
  methods = list(
    initialize = function(..., traceLevel = 0, maxIters = 2000,
                          reportProgress = rxscale::rxGetOption("reportProgress")) {
      .self$initFields(..., traceLevel = traceLevel, iter = 0, maxIters = maxIters, reportProgress = reportProgress)
    },
    # Subclasses name this in usingMethods().
    .pemaMethods = function() NULL,
    getVarsToUse = function() NULL,
    initIteration = function(iter) invisible(),
    processData = function(dataList) stop("The class has no method `processData`.", call. = FALSE),
    updateResults = function(pemaObj) stop("The class has no method `updateResults`.", call. = FALSE),
    processResults = function() NULL,
    hasConverged = function() TRUE,
    createReturnObject = function() NULL,
    getFieldList = function() sapply(names(.self$getRefClass()$fields()), .self$field, simplify = FALSE),
    setFieldList = function(fieldList) invisible(Map(.self$field, names(fieldList), fieldList)),
    outputTrace = function(text, outTraceLevel = 1) if (.self$traceLevel >= outTraceLevel) cat(text)
  )
)

setPemaClass <- function(Class, fields = character(), contains = character(), methods = list(),
                         where = topenv(parent.frame()), includeMethods = TRUE, ...) {
  if (length(contains) == 0) contains <- "PemaBaseClass"
  methods::setRefClass(Class, fields = fields, contains = contains, methods = methods, where = where, ...)
}

pemaCompute <- function(pemaObj, data = NULL, outData = NULL, overwrite = FALSE, append = "none",
                        computeContext = NULL, initPema = TRUE, ...) {
  if (!methods::is(pemaObj, "PemaBaseClass")) abort_argument("pemaObj", "made by `setPemaClass()`", class(pemaObj))
  enter_context(environment())
  if (check_flag(initPema)) pemaObj$initialize(...) else pemaObj$setFieldList(list(...))
  data <- as_data(data, "data")
  for (pass in seq_len(check_count(pemaObj$maxIters, name = "maxIters"))) {
    pemaObj$iter <- pemaObj$iter + 1
    pemaObj$initIteration(pemaObj$iter)
    pema_pass(pemaObj, data, outData, overwrite || pass > 1, append, starts_anew = initPema)
    result <- pemaObj$processResults()
    if (isTRUE(pemaObj$hasConverged())) break
  }
  pemaObj$createReturnObject() %||% result
}

pema_pass <- function(object, data, outFile, overwrite, append, starts_anew) {
  columns <- object$getVarsToUse()
  request <- c(list(data = data, reading = list()), output_arguments(list2env(list(
    outFile = outFile, overwrite = overwrite, append = append, xdfCompressionLevel = rxGetOption("xdfCompressionLevel"),
    transformVars = if (length(columns) > 0) columns
  ))))
  # A method is only put into the object's environment when it is first asked for.
  force(object$processData)
  state <- as.environment(object)
  request$transforms$func <- function(chunk) state$processData(chunk)
  rules <- c(list(skips_trial = TRUE), if (is_spark_context(current_context())) pema_sharing(object, starts_anew))
  request$transforms$func_rules <- rules
  if (is.null(outFile)) final_objects(request, object$reportProgress) else data_step(request, object$reportProgress)
}

# Each executor works on a copy of the object, which the driver's takes in with `updateResults()`. What the object
# holds from an earlier call would be counted once for each copy.
pema_sharing <- function(object, starts_anew) {
  methods <- object$getRefClass()$methods()
  # Methods are put into an object at their first use, which takes the class, and executors don't have that.
  installed <- Filter(is.function, sapply(methods, function(name) do.call(`$`, list(object, name)), simplify = FALSE))
  if (!starts_anew || installed$updateResults@refClassName == "PemaBaseClass") {
    return(list(needs_one_process = TRUE))
  }
  state <- as.environment(object)
  fields <- names(object$getRefClass()$fields())
  code <- as.call(c(as.name("{"), unname(lapply(installed, body))))
  globals <- as.list(captured_env(code, globalenv(), fields))
  gather <- function(reports) {
    other <- object$copy()
    object$setFieldList(reports[[1]])
    for (report in reports[-1]) {
      other$setFieldList(report)
      object$updateResults(other)
    }
  }
  list(prepare = function() list2env(globals, globalenv()), report = function() mget(fields, state), gather = gather)
}
