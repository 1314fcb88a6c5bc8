\name{RxDataSource}
\alias{RxDataSource}
\alias{rxNewDataSource}
\alias{RxDataSource-class}
\alias{RxFileData-class}
\title{Data Sources}
\description{
A data source says where data is and how to read it. It holds no rows, so it stays valid when its file is rewritten, and
can be saved with \code{\link{saveRDS}}. \code{RxDataSource()} makes a source of a named class, or a changed copy of
another.
}
\usage{
RxDataSource(class = NULL, dataSource = NULL, ...)

rxNewDataSource(name, ...)
}
\arguments{
\item{class, name}{The class of the result, such as \code{"RxTextData"}. \code{NULL} keeps that of \code{dataSource}.}
\item{dataSource}{A source to start from. The result takes those of its settings that \code{class} has.}
\item{\dots}{Arguments of the class's constructor, which override those of \code{dataSource}.}
}
\section{Classes}{
The S4 class \code{RxDataSource} is the virtual parent of all sources. Its slots include \code{varsToKeep},
\code{varsToDrop}, \code{colClasses}, \code{colInfo}, \code{stringsAsFactors}, \code{returnDataFrame} and
\code{rowsOrBlocksPerRead}, which hold the constructor's arguments. \code{colNames} has no meaning here, and
\code{chosen} and \code{cursor} are internal.

\code{RxFileData} is the virtual parent of sources that are files, such as \code{\link{RxTextData}} and
\code{\link{RxXdfData}}. It adds the slots \code{file} and \code{fileSystem}. A relative path is looked for in the
folders of the option \code{dataPath}, each time that the source is used.

Slots can be assigned to. They are checked at the next use.
}
\value{
A data source, which is not open.
}
\seealso{\link{RxDataSource-methods}, \code{\link{rxOpen}}}
\examples{
csv <- tempfile(fileext = ".csv")
write.csv(iris, csv, row.names = FALSE)

flowers <- RxDataSource("RxTextData", file = csv)
names(RxDataSource(dataSource = flowers, varsToDrop = "Species"))

unlink(csv)
}
