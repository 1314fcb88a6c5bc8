\name{RxHiveData}
\alias{RxHiveData}
\alias{RxHiveData-class}
\alias{show,RxHiveData-method}
\alias{rxSparkListData}
\alias{rxSparkRemoveData}
\alias{rxSparkCacheData}
\title{Hive Tables and Queries as Data Sources}
\description{
Describes a table or a query of the Spark application, and so needs a \link[=RxSpark]{Spark context}. The rows pass to and
from Spark as Parquet files in the context's folder for temporary rows.
}
\usage{
RxHiveData(query = NULL, table = NULL, colInfo = NULL, saveAsTempTable = FALSE,
           cache = FALSE, writeFactorsAsIndexes = FALSE, varsToKeep = NULL,
           varsToDrop = NULL, stringsAsFactors = FALSE)

rxSparkListData(showDescription = TRUE,
                computeContext = rxGetOption("computeContext"))
rxSparkRemoveData(list, computeContext = rxGetOption("computeContext"))
rxSparkCacheData(data, cache = TRUE)
}
\arguments{
\item{query, table}{A query in Spark's SQL, or the name of a table. Only a table can be written.}
\item{colInfo, stringsAsFactors, writeFactorsAsIndexes}{As for \code{\link{RxParquetData}}. A table holds factors as text.}
\item{saveAsTempTable}{Whether a table that is written lasts only as long as the application.}
\item{cache}{Whether later calls use the rows that the first one got. They are read anew once this package writes any
  table, but not when another program does.}
\item{varsToKeep}{\argVarsToKeep}
\item{varsToDrop}{\argVarsToDrop}
\item{showDescription}{Whether to print the sources.}
\item{computeContext}{A Spark context.}
\item{list}{A source or a list of them, whose cached rows and temporary tables are to go.}
\item{data}{A Hive, Parquet or ORC source.}
}
\details{
Spark gives the rows of a table in no fixed order. It copies all columns of a table for each call, so a \code{query} that
names a few is quicker.
}
\value{
A data source. \code{rxSparkListData} gives those that are cached or temporary, invisibly, and \code{rxSparkCacheData}
gives \code{data} with \code{cache} set.
}
\examples{
RxHiveData(table = "flights")

\dontrun{
rxSparkConnect()
rxDataStep(mtcars, RxHiveData(table = "cars"))
rxSummary(~mpg, RxHiveData("select mpg from cars where cyl > 4"))
}
}
