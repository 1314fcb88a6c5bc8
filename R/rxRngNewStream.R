# RevoScaleR's random streams came from a vendor's library. Here each is a stream of R's L'Ecuyer-CMRG generator.

stream_kinds <- c("MT2203", "MCG31", "R250", "MRG32K3A", "MCG59", "MT19937", "SFMT19937", "SOBOL")

normal_kinds <- c(BOXMULLER = "Box-Muller", BOXMULLER2 = "Box-Muller", ICDF = "Inversion")

rxRngNewStream <- function(kind = "MT2203", subStream = 0, seed = NULL, normalKind = NULL) {
  if (check_choice(kind, stream_kinds) == "SOBOL") {
    abort("unsupported", "There is no quasi-random generator. The package randtoolbox has Sobol sequences.")
  }
  check_between(check_count(subStream, 0), 0, 6023, "subStream")
  normal <- if (!is.null(normalKind)) normal_kinds[[check_choice(normalKind, names(normal_kinds))]]
  previous <- RNGkind()[1:2]
  set.seed(if (is.null(seed)) drawn_seed() else check_number(seed), "L'Ecuyer-CMRG", normal)
  restore_seed(Reduce(function(state, skipped) parallel::nextRNGStream(state), seq_len(subStream), rxRngGetStream()))
  invisible(previous)
}

rxRngGetStream <- function() {
  if (is.null(globalenv()[[".Random.seed"]])) set.seed(NULL)
  globalenv()[[".Random.seed"]]
}

rxRngSetStream <- function(streamState) {
  if (!is.integer(streamState) || length(streamState) < 3) {
    abort_argument("streamState", "a result of `rxRngGetStream()`", streamState)
  }
  previous <- rxRngGetStream()
  restore_seed(streamState)
  invisible(previous)
}

rxRngDelStream <- function(kind = "default", normalKind = "default") {
  previous <- rxRngGetStream()
  RNGkind(check_string(kind), check_string(normalKind))
  invisible(previous)
}
