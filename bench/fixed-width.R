# Times reading fixed-width text beside readr::read_fwf(). Usage: Rscript bench/fixed-width.R [MEGABYTES]
source("bench/helpers.R")
megabytes <- as.numeric(c(commandArgs(TRUE), 500)[1])

types <- c(
  id = "integer", state = "factor", name = "character", age = "integer", weight = "numeric", income = "numeric",
  hours = "integer", score = "numeric", day = "Date", code = "character"
)
widths <- c(9, 2, 16, 3, 8, 11, 2, 12, 10, 7)
starts <- cumsum(widths) - widths + 1

# One stretch of lines is written again and again, which keeps this process small.
set.seed(1)
n <- 1e5
lines <- sprintf(
  "%09d%2s%-16s%3d%8.2f%11.2f%2s%12.6f%s%07d", sample(1e8, n), sample(state.abb, n, TRUE), sample(state.name, n, TRUE),
  sample(0:99, n, TRUE), runif(n, 1, 900), rlnorm(n, 10), sample(c("", 0:80), n, TRUE), rnorm(n),
  format(as.Date("2000-01-01") + sample(9000, n, TRUE)), sample(5000, n, TRUE)
)
path <- tempfile(fileext = ".dat")
output <- file(path, "w")
for (i in seq_len(ceiling(megabytes * 1e6 / (n * (sum(widths) + 1))))) writeLines(lines, output)
close(output)

peak_memory <- function() {
  status <- if (file.exists("/proc/self/status")) grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  if (length(status) > 0) as.numeric(gsub("\\D", "", status)) / 1024 else NA
}
report <- function(name, code) {
  seconds <- system.time(code)[["elapsed"]]
  cat(sprintf("%-24s %6.2f s, peak memory so far %5.0f MB\n", name, seconds, peak_memory()))
  invisible(code)
}

cat(sprintf("%.0f MB of text\n", file.size(path) / 1e6))
layout <- Map(function(type, start, width) list(type = type, start = start, width = width), types, starts, widths)
report("rxscale to .xdf", rxImport(path, tempfile(fileext = ".xdf"), colInfo = layout))
ours <- sum(report("rxscale to a data frame", rxImport(path, colInfo = layout))$income)
invisible(gc())
columns <- readr::fwf_widths(widths, names(types))
theirs <- report("readr to a data frame", readr::read_fwf(path, columns, "ifciddidDc", lazy = FALSE, progress = FALSE))
stopifnot(all.equal(ours, sum(theirs$income)))
