\name{rxscale-package}
\alias{rxscale-package}
\alias{rxscale}
\docType{package}
\title{Fast Analysis of Data Larger than Memory}
\description{
Imports, stores, transforms, summarises, plots and models data that does not fit in memory, with the functions and printed
output of the discontinued RevoScaleR package. A multi-threaded engine written in Rust works through the data a part at
a time. \code{vignette("rxscale")} is a tour.
}
\section{Where to start}{
\tabular{ll}{
Describe data \tab \code{\link{RxTextData}}, \code{\link{RxXdfData}}, \code{\link{RxSasData}},
  \code{\link{RxSpssData}}, \code{\link{RxParquetData}}, \code{\link{RxOdbcData}} \cr
Import and store \tab \code{\link{rxImport}}, \code{\link{rxCompressXdf}} \cr
Inspect \tab \code{\link{rxGetInfo}}, \code{\link{rxGetVarInfo}}, \link{RxDataSource-methods} \cr
Transform and subset \tab \code{\link{rxDataStep}}, \link{rxTransform} \cr
Reshape \tab \code{\link{rxSort}}, \code{\link{rxMerge}}, \code{\link{rxFactors}}, \code{\link{rxSplit}} \cr
Summarise \tab \code{\link{rxSummary}}, \code{\link{rxCube}}, \code{\link{rxCrossTabs}}, \code{\link{rxQuantile}},
  \code{\link{rxCovCor}} \cr
Plot \tab \code{\link{rxHistogram}}, \code{\link{rxLinePlot}}, \code{\link{rxRocCurve}} \cr
Fit and score \tab \code{\link{rxLinMod}}, \code{\link{rxGlm}}, \code{\link{rxKmeans}}, \code{\link{rxDTree}},
  \code{\link{rxDForest}}, \code{\link{rxBTrees}}, \code{\link{rxPredict}} \cr
Run tasks in parallel \tab \code{\link{rxExec}}, \code{\link{rxExecBy}} \cr
Run old scripts \tab \code{\link{rxInstallAliases}} \cr
Loop over chunks \tab \code{\link{rxReadNext}} \cr
Change settings \tab \code{\link{rxOptions}}
}
A \dfn{block} is a run of rows in an \file{.xdf} file. A \dfn{chunk} is the rows that R code is given at one time: by
default one block, 500,000 rows of text, or a whole data frame.
}
\section{Sample data}{
\code{rxGetOption("sampleDataDir")} is a folder of files with the names, columns and sizes of RevoScaleR's samples, such
as \file{AirlineDemoSmall.xdf} and \file{claims.txt}. They are synthetic, so results differ from those in RevoScaleR's
tutorials. The folder is written on first use, under \code{tools::R_user_dir("rxscale", "cache")}. Scripts that use it
are in \code{rxGetOption("demoScriptsDir")}.
}
\section{Errors}{
The package's errors have the class \code{rxscale_error}, and one for their kind: \code{rxscale_error_} followed by
\tabular{ll}{
\code{argument} \tab An argument is not valid. \cr
\code{file} \tab A file can't be read or written, or exists already. \cr
\code{busy} \tab Another writer is using the file. \cr
\code{format} \tab A file is damaged, truncated or of another format. \cr
\code{text} \tab A text file can't be parsed, or a value in it does not fit its type. \cr
\code{column} \tab A column is unknown, or clashes with another. \cr
\code{type}, \code{value} \tab A column has the wrong type, or a value that can't be used. \cr
\code{retype} \tab A guessed type proved wrong after your code had seen the column. \cr
\code{transform} \tab Your code failed, or its result does not fit. \cr
\code{database}, \code{task} \tab A database, or a task of \code{rxExec}, failed. \cr
\code{limit}, \code{unsupported} \tab The request is beyond what the package does. \cr
\code{internal} \tab A fault in the package.
}
Its warnings have the class \code{rxscale_warning}. A failed or interrupted call leaves its output file as it was.
}
\examples{
csv <- tempfile(fileext = ".csv")
write.csv(airquality, csv, row.names = FALSE)

air <- rxImport(csv, tempfile(fileext = ".xdf"))
rxGetInfo(air, getVarInfo = TRUE)
rxSummary(~ Ozone:F(Month), air)

unlink(c(csv, air@file))
}
\keyword{package}
