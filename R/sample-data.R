# The folder of synthetic sample files, which is written on first use. sample-tables.R invents their rows.

# Raise this when the files' contents or the .xdf format change between releases.
sample_data_version <- 3

sample_data_dir <- function() {
  name <- paste("sample-data", utils::packageVersion("rxscale"), sample_data_version, sep = "-")
  folders <- file.path(c(tools::R_user_dir("rxscale", "cache"), tempdir()), name)
  for (folder in folders) {
    if (dir.exists(folder) || create_sample_folder(folder)) {
      return(normalizePath(folder, winslash = "/"))
    }
  }
  abort("file", "Can't create the sample data in '", folders[1], "' or in '", folders[2], "'.")
}

# Returns FALSE if the place can't be written to. The rename leaves the folder whole or absent.
create_sample_folder <- function(folder) {
  draft <- tempfile("incomplete-", dirname(folder))
  if (!dir.create(draft, showWarnings = FALSE, recursive = TRUE)) {
    return(FALSE)
  }
  on.exit(unlink(draft, recursive = TRUE))
  with_private_seed(1987, write_sample_files(normalizePath(draft)))
  # The rename fails if another process was quicker, and then its folder serves as well.
  suppressWarnings(file.rename(draft, folder)) || dir.exists(folder)
}

with_private_seed <- function(seed, code) {
  global <- globalenv()
  users_seed <- global[[".Random.seed"]]
  users_kind <- RNGkind()
  on.exit({
    # Choosing the "Rounding" sampler warns, and the user has been told already.
    suppressWarnings(RNGkind(users_kind[1], users_kind[2], users_kind[3]))
    if (is.null(users_seed)) rm(".Random.seed", envir = global) else global[[".Random.seed"]] <- users_seed
  })
  set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")
  code
}

write_sample_files <- function(folder) {
  path <- function(name) file.path(folder, name)
  writeLines(sample_readme, path("README.txt"))

  airline <- sample_airline()
  write_sample_text(airline, path("AirlineDemoSmall.csv"), missing = "M", quote = "\"")
  write_sample_xdf(airline, path("AirlineDemoSmall.xdf"), blocks = rep(200000, 3))

  claims <- sample_claims()
  write_sample_text(claims, path("claims.txt"))
  write_sample_xdf(claims, path("claims.xdf"))
  write_sample_fixed(claims, c(3, 5, 3, 1, 6, 3), path("claims"))
  # tools/sample-claims.R makes these from the same rows.
  file.copy(system.file("extdata", c("claims.sas7bdat", "claims.sav"), package = "rxscale"), folder, copy.mode = FALSE)

  years <- 2000:2009
  mortgages <- lapply(years, sample_mortgages)
  Map(write_sample_text, mortgages, path(sprintf("mortDefaultSmall%d.csv", years)))
  write_sample_xdf(do.call(rbind, mortgages), path("mortDefaultSmall.xdf"), blocks = vapply(mortgages, nrow, 0L))

  # The tutorial on re-blocking a file starts from these uneven blocks.
  blocks <- c(95420, 42503, 1799, 131234, 34726, 45439)
  descriptions <- c(age = "Age", incwage = "Wage and salary income", sex = "Sex", wkswork1 = "Weeks worked last year")
  write_sample_xdf(sample_workers(sum(blocks)), path("CensusWorkers.xdf"), blocks, descriptions)

  write_sample_xdf(sample_stock_index(), path("DJIAdaily.xdf"))

  write_sample_variants(airline, claims, path)
  write_small_samples(path)
}

write_sample_variants <- function(airline, claims, path) {
  write_sample_xdf(airline, path("AirlineDemoSmallUC.xdf"), blocks = rep(200000, 3), compression = 0)
  first_flights <- stats::na.omit(airline[1:2000, ])[1:1000, ]
  write_sample_text(first_flights, path("AirlineDemo1kNoMissing.csv"), quote = "\"")
  write_sample_xdf(claims, path("claims4blocks.xdf"), blocks = rep(32, 4))
  write_sample_text(claims, path("claimsQuote.txt"), quote = "\"")
  write_sample_text(claims, path("claimsTab.txt"), delimiter = "\t")
}

write_small_samples <- function(path) {
  write_sample_text(sample_extra_claims(), path("claimsExtra.txt"))
  write_sample_xdf(sample_fourth_graders(), path("fourthgraders.xdf"))
  write_sample_xdf(sample_survey(), path("CustomerSurvey.xdf"))
  write_sample_xdf(sample_kyphosis(), path("Kyphosis.xdf"))
  # Scripts spell this name both ways. Where case is ignored, the copy is refused and not needed.
  file.copy(path("Kyphosis.xdf"), path("kyphosis.xdf"), overwrite = FALSE)
  write_sample_text(sample_card_holders(), path("ccFraudSmall.csv"))
  write_sample_text(sample_card_holders()[-9], path("ccFraudScoreSmall.csv"))
  soldiers <- data.frame(
    Name = c("Able", "Baker", "Charlie", "Dog"), Rank = c("Sgt", "Cpl", "Pvt", "Pvt"), SerialNumber = 40417:40420
  )
  write_sample_text(soldiers, path("hyphens.txt"), delimiter = "-")
}

# Spelling each distinct value once is quicker than write.csv(), and sprintf() ignores the user's options.
write_sample_text <- function(frame, path, missing = "NA", quote = "", delimiter = ",") {
  spell <- function(column) {
    values <- unique(column)
    text <- if (is.numeric(values)) sprintf("%.15g", values) else paste0(quote, values, quote)
    replace(text, is.na(values), missing)[match(column, values)]
  }
  header <- paste0(quote, names(frame), quote, collapse = delimiter)
  writeLines(c(header, do.call(paste, c(unname(lapply(frame, spell)), sep = delimiter))), path)
}

# `stem` gets ".dat" for the data, and ".sts" for its schema.
write_sample_fixed <- function(frame, widths, stem) {
  spell <- function(column, width) sprintf("%*s", width, replace(as.character(column), is.na(column), ""))
  writeLines(do.call(paste0, unname(Map(spell, frame, widths))), paste0(stem, ".dat"))
  ends <- cumsum(widths)
  tags <- ifelse(vapply(frame, is.factor, NA), " (A)", "")
  variables <- sprintf("  %s %d-%d%s", names(frame), ends - widths + 1, ends, tags)
  writeLines(c(paste0("FILE ", basename(stem), ".dat"), "VARIABLES", variables), paste0(stem, ".sts"))
}

write_sample_xdf <- function(frame, path, blocks = nrow(frame), descriptions = NULL, compression = 1) {
  col_info <- if (length(descriptions)) lapply(descriptions, function(text) list(description = text))
  previous <- rxOptions(computeContext = "local", fileSystem = "native")
  on.exit(do.call(rxOptions, previous[c("computeContext", "fileSystem")]))
  before <- cumsum(blocks) - blocks
  for (i in seq_along(blocks)) {
    rxImport(
      list2DF(lapply(frame, `[`, before[i] + seq_len(blocks[i]))), path,
      append = if (i == 1) "none" else "rows", colInfo = col_info, rowsPerRead = blocks[i],
      reportProgress = 0, xdfCompressionLevel = compression
    )
  }
}

sample_readme <- c(
  "All data in this folder is SYNTHETIC. The R package rxscale drew it from a seeded random number generator.",
  "",
  "The files have the names, columns and sizes of RevoScaleR's sample files, so that scripts written for",
  "those run. They describe no real flights, claims, mortgages, people or prices, and results differ from",
  "those printed in RevoScaleR's tutorials.",
  "",
  "To use other files:      rxOptions(sampleDataDir = \"path/to/folder\")",
  "To restore these files:  delete this folder; rxGetOption(\"sampleDataDir\") writes it again."
)
