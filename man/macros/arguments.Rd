% Descriptions of the arguments that many functions share. A page uses one as the text of an item.
% Each definition must stay on one line: R cuts it at the first line break.

\newcommand{\argData}{A data frame, the path of a file, or a data source such as \code{\link{RxXdfData}} or \code{\link{RxTextData}}.}

\newcommand{\argRowSelection}{A condition on the columns, such as \code{age > 20}. Only rows where it is \code{TRUE} are used. It is evaluated after the transforms, and can use their results. See \link{rxTransform}.}

\newcommand{\argTransforms}{Columns to compute, as \code{list(name = expression, ...)}. Each expression can use the results of earlier ones. See \link{rxTransform}.}

\newcommand{\argTransformObjects}{A named list of objects for \code{transforms}, \code{rowSelection} and \code{transformFunc} to use. They hide the caller's variables of the same names.}

\newcommand{\argTransformFunc}{A function that takes one chunk as a named list of columns, and returns a named list or a data frame. It runs before \code{transforms}. See \link{rxTransform}.}

\newcommand{\argTransformVars}{The names of the columns that \code{transformFunc} receives. By default it receives all that are read.}

\newcommand{\argTransformPackages}{The names of packages to attach while the transforms run, besides those in the option \code{transformPackages}.}

\newcommand{\argTransformEnvir}{An environment in which the transforms look for variables and functions. By default they look where they were written.}

\newcommand{\argBlocksPerRead}{How many blocks of an \file{.xdf} file make one chunk. A value above 1 overrides the source's own.}

\newcommand{\argReportProgress}{0 is silent. From 1 up, long work shows a progress bar at the console, and a script gets one closing message: the rows processed, and with 2 or 3 also the rows read and the time. A knitted document gets nothing.}

\newcommand{\argPweights}{The name of a column of probability weights, which act as the weights of \code{\link[stats]{lm}} and \code{\link[stats]{cov.wt}} do.}

\newcommand{\argFweights}{The name of a column of frequency weights: each row counts as so many rows.}

\newcommand{\argComputeContext}{A compute context; see \code{\link{rxSetComputeContext}}. Outside Spark the work is done on this machine, with as many threads as the option \code{numCoresToUse} allows.}

\newcommand{\argOutFile}{The path of the file to write, or a data source. A path without an extension gets \file{.xdf}. If \code{NULL}, the result is returned as a data frame.}

\newcommand{\argOverwrite}{Whether an output that exists may be replaced. If \code{FALSE}, that is an error and the output stays as it was.}

\newcommand{\argXdfCompressionLevel}{How an \file{.xdf} file is compressed: 0 stores plain values; 1, or -1, uses light encodings that are quick to write and read; 2 to 9 add zlib at that level. All are lossless.}

\newcommand{\argVarsToKeep}{The names of the columns to read, in the order wanted. Give this or \code{varsToDrop}, not both.}

\newcommand{\argVarsToDrop}{The names of columns to leave out.}

\newcommand{\argUnknown}{Ignored, with a warning that names them.}
