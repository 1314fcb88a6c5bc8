# Draws the results of bench/everywhere.R, and prints the table that docs/benchmarks.md has for them.
# Usage: Rscript bench/chart.R [CSV] [PNG]
library(lattice)
arguments <- commandArgs(TRUE)
results <- read.csv(c(arguments, "bench/everywhere.csv")[1])
for (part in c("shape", "interface", "feature")) results[[part]] <- factor(results[[part]], unique(results[[part]]))
results$feature <- factor(results$feature, union("read", levels(results$feature)))
results$is_instant <- results$rxscale < 0.005

bands <- c("below 0.5x" = "#d6604d", "0.5x to 1x" = "#fddbc7", "1x to 2x" = "#d1e5f0", "2x or more" = "#67a9cf")
colours <- c(bands, "rxscale takes under 5 ms" = "#ececec")
results$colour <- colours[ifelse(results$is_instant, 5, findInterval(results$ratio, c(0, 0.5, 1, 2)))]

# Rounding must not show a loss as a draw.
digits <- 2L - findInterval(results$ratio, c(0.1, 10))
results$label <- sprintf("%.*f", digits, floor(results$ratio * 10^digits + 1e-9) / 10^digits)
results$label[results$is_instant] <- ""

draw_cells <- function(x, y, subscripts) {
  x <- as.numeric(x)
  y <- as.numeric(y)
  panel.rect(x - 0.5, y - 0.5, x + 0.5, y + 0.5, col = results$colour[subscripts], border = "white")
  panel.text(x, y, results$label[subscripts], cex = 0.7)
}

png(c(arguments[-1], "docs/benchmarks.png")[1], 1300, 1250, res = 130)
xyplot(
  factor(feature, rev(levels(feature))) ~ interface | shape, results,
  panel = draw_cells, layout = c(3, 2), as.table = TRUE, between = list(x = 0.6, y = 0.6), xlab = NULL, ylab = NULL,
  main = list("The fastest peer's time divided by rxscale's", cex = 1),
  scales = list(alternating = 1, tck = 0, x = list(rot = 45)),
  key = list(space = "bottom", columns = 5, cex = 0.75, between = 0.5, between.columns = 0,
             rectangles = list(col = colours, border = NA, size = 2), text = list(names(colours))),
  par.settings = list(strip.background = list(col = "white"), axis.line = list(col = "grey70"),
                      strip.border = list(col = "grey70"))
)
invisible(dev.off())

for (shape in split(results, results$shape)) {
  ratios <- shape$ratio[!shape$is_instant]
  cat(sprintf("| `%s` | %d | %d | %d |\n", shape$shape[1], sum(shape$is_instant), sum(ratios >= 1), sum(ratios < 1)))
}
