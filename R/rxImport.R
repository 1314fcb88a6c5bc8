rxImport <- function(inData, outFile = NULL, varsToKeep = NULL, varsToDrop = NULL, rowSelection = NULL,
                     transforms = NULL, transformObjects = NULL, transformFunc = NULL, transformVars = NULL,
                     transformPackages = NULL, transformEnvir = NULL, append = "none", overwrite = FALSE, numRows = -1,
                     stringsAsFactors = NULL, colClasses = NULL, colInfo = NULL, rowsPerRead = NULL, type = "auto",
                     maxRowsByCols = NULL, reportProgress = rxGetOption("reportProgress"), verbose = 0,
                     xdfCompressionLevel = rxGetOption("xdfCompressionLevel"), createCompositeSet = NULL,
                     blocksPerCompositeFile = 3, ...) {
  enter_context(environment())
  outFile <- with_composite_settings(outFile, drop_null(list(
    createCompositeSet = createCompositeSet,
    blocksPerCompositeFile = if (!missing(blocksPerCompositeFile)) blocksPerCompositeFile
  )))
  request <- c(output_arguments(environment()), list(
    most_cells = check_limit(maxRowsByCols, 0),
    reading = list(rows = check_limit(numRows, 0), block_rows = check_limit(rowsPerRead))
  ))
  data <- as_data(inData, "inData", if (is.character(inData)) class_of_type(type))
  if (isTRUE(verbose > 0)) message("Importing from ", if (is.data.frame(data)) "a data frame" else class(data), ".")
  settings <- drop_null(list(stringsAsFactors = stringsAsFactors, colClasses = colClasses, colInfo = colInfo))
  result <- data_step(with_data(request, data, settings, ...), reportProgress)
  if (is.null(outFile)) result else invisible(written_source(request$output))
}

# NULL leaves it to the file.
class_of_type <- function(type) {
  classes <- list(
    auto = NULL, text = "RxTextData", textFast = "RxTextData", fixed = "RxTextData", fixedFast = "RxTextData",
    xdf = "RxXdfData", sas = "RxSasData", spss = "RxSpssData", odbc = NULL, odbcFast = NULL, teradata = NULL
  )
  classes[[check_choice(type, names(classes))]]
}
