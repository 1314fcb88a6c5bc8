# Progress: a bar at the console, one closing line in a script, and nothing in a knitted document.

seconds_before_bar <- 1

now <- function() as.numeric(Sys.time())

new_progress <- function(level, at_console = interactive()) {
  if (isTRUE(getOption("knitr.in.progress")) || isTRUE(getOption("rstudio.notebook.executing"))) level <- 0
  progress <- list2env(list(level = level, at_console = at_console, bar_width = 0, drawn = 0), parent = emptyenv())
  progress$start <- progress$pass_start <- now()
  progress
}

start_pass <- function(progress) progress$pass_start <- now()

# The closing line gives the longest pass, as others only go over rows that it kept.
end_pass <- function(progress, rows_read, rows_kept) {
  if (rows_read >= (progress$rows_read %||% 0)) list2env(list(rows_read = rows_read, rows_kept = rows_kept), progress)
}

stream_progress <- function(job, stream) {
  stats::setNames(as.list(unwrap(rs_progress(job$id, stream$id))), c("read", "kept", "share"))
}

show_progress <- function(job, stream) draw_progress(job$progress, stream_progress(job, stream))

# `done` has the `share` of the work, and perhaps the rows `read`. It is only evaluated when the bar is due.
draw_progress <- function(progress, done) {
  if (progress$level == 0 || !progress$at_console) {
    return(invisible())
  }
  time <- now()
  if (time - progress$start >= seconds_before_bar && time - progress$drawn >= 0.2) {
    line <- substr(bar_line(done$read, done$share, time - progress$pass_start), 1, getOption("width") - 1)
    cat("\r", formatC(line, width = -progress$bar_width), sep = "", file = stderr())
    progress$bar_width <- nchar(line)
    progress$drawn <- time
  }
}

bar_line <- function(rows, share, seconds) {
  filled <- floor(20 * share)
  left <- if (share > 0) paste0(", ", duration_text(seconds * (1 - share) / share), " left")
  speed <- function() rough_count(rows / max(seconds, 0.001))
  pace <- if (!is.null(rows)) paste0(" ", rough_count(rows), " rows, ", speed(), " rows/s")
  paste0(sprintf("[%s%s] %3d%%", strrep("=", filled), strrep(" ", 20 - filled), floor(100 * share)), pace, left)
}

rough_count <- function(count) {
  step <- findInterval(count, c(1e3, 1e6, 1e9))
  paste0(signif(count / 1000^step, 3), c("", "K", "M", "G")[step + 1])
}

duration_text <- function(seconds) {
  step <- findInterval(seconds, c(90, 5400))
  paste(ceiling(seconds / 60^step), c("s", "min", "h")[step + 1])
}

erase_bar <- function(progress) {
  if (progress$bar_width > 0) cat("\r", strrep(" ", progress$bar_width), "\r", sep = "", file = stderr())
  progress$bar_width <- 0
}

finish_progress <- function(progress) {
  erase_bar(progress)
  if (progress$level == 0 || is.null(progress$rows_read) || progress$at_console && progress$drawn == 0) {
    return(invisible())
  }
  if (progress$level == 1) {
    return(message(sprintf("Rows Processed: %.0f", progress$rows_kept)))
  }
  message(sprintf(
    "Rows Read: %.0f, Total Rows Processed: %.0f, Total Time: %.3f seconds",
    progress$rows_read, progress$rows_kept, now() - progress$start
  ))
}
