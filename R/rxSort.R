rxSort <- function(inData, outFile = NULL, sortByVars, decreasing = FALSE, type = "auto", missingsLow = TRUE,
                   caseSensitive = FALSE, removeDupKeys = FALSE, varsToKeep = NULL, varsToDrop = NULL,
                   dupFreqVar = NULL, overwrite = FALSE, maxRowsByCols = 3000000, bufferLimit = -1,
                   reportProgress = rxGetOption("reportProgress"), verbose = 0,
                   xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), ...) {
  warn_unknown_arguments(setdiff(dots_names(...), "blocksPerRead"))
  data <- as_data(inData, "inData")
  request <- reshape_request(environment(), outFile, if (!missing(maxRowsByCols)) check_limit(maxRowsByCols, 0))
  request[c("data", "budget")] <- list(data, buffer_bytes(bufferLimit))
  keys <- sort_keys(
    check_key_names(if (!missing(sortByVars)) sortByVars, "sortByVars"), decreasing,
    check_flag(missingsLow), !check_flag(caseSensitive)
  )
  by_variable <- check_choice(type, c("auto", "mergeSort", "varByVar")) == "varByVar"
  keys_lead <- by_variable || length(c(varsToKeep, varsToDrop)) > 0
  shape <- if (check_flag(removeDupKeys)) "distinct" else "sorted"
  counts <- if (removeDupKeys && !is.null(dupFreqVar)) check_new_name(dupFreqVar)

  reshape_data(request, reportProgress, function(job) {
    input <- reshape_input(job, data, request, varsToKeep, if (length(varsToKeep) == 0) varsToDrop)
    check_columns(key_names(keys), input$fields$name, input$place)
    input$columns <- union(c(if (keys_lead) key_names(keys), input$columns), key_names(keys))
    if (any(counts %in% input$columns)) {
      abort("column", "`dupFreqVar` must name a new column, but ", input$place, " has ", backticks(counts), " already.")
    }
    input <- bypass_columns(input, request, key_names(keys))
    sorted <- sorted_input(list(make_plan(input)), keys, shape, request)
    # The engine's last column, which counts the rows of each key, has no name.
    sorted$fields$name[-seq_along(input$columns)] <- counts %||% ".rxUnused"
    replace(sorted, c("columns", "shown"), list(c(input$columns, counts), c(input$shown %||% input$columns, counts)))
  })
}

rxSortXdf <- function(inFile, outFile, sortByVars, decreasing = FALSE, type = "auto", missingsLow = TRUE,
                      caseSensitive = FALSE, removeDupKeys = FALSE, varsToKeep = NULL, varsToDrop = NULL,
                      dupFreqVar = NULL, overwrite = FALSE, bufferLimit = -1,
                      reportProgress = rxGetOption("reportProgress"), verbose = 0,
                      xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), blocksPerRead = -1, ...) {
  rxSort(
    inData = inFile, outFile = outFile, sortByVars = sortByVars, decreasing = decreasing, type = type,
    missingsLow = missingsLow, caseSensitive = caseSensitive, removeDupKeys = removeDupKeys, varsToKeep = varsToKeep,
    varsToDrop = varsToDrop, dupFreqVar = dupFreqVar, overwrite = overwrite, bufferLimit = bufferLimit,
    reportProgress = reportProgress, verbose = verbose, xdfCompressionLevel = xdfCompressionLevel, ...
  )
}

# Repeats are kept, as `decreasing` goes with the names by position.
