# Families of generalized linear models, and which of them the engine has.

as_family <- function(family, env) {
  if (is_string(family)) {
    family <- get0(family, env, "function") %||% get0(family, asNamespace("stats"), "function", ifnotfound = family)
  }
  if (is.function(family)) family <- family()
  if (!inherits(family, "family")) {
    abort_argument("family", "a family such as poisson(), its function or its name", family)
  }
  family
}

rxTweedie <- function(var.power = 0, link.power = 1 - var.power) {
  if (check_number(var.power) > 0 && var.power < 1) {
    abort("argument", "No distribution has a `var.power` between 0 and 1.")
  }
  check_number(link.power)
  link <- if (link.power == 0) stats::make.link("log") else power_link(link.power)
  structure(class = "family", c(link[c("linkfun", "linkinv", "mu.eta", "valideta")], list(
    family = "Tweedie", link = paste0("mu^", link.power), powers = c(variance = var.power, link = link.power),
    variance = function(mu) mu^var.power, validmu = function(mu) var.power == 0 || all(mu > 0),
    dev.resids = function(y, mu, wt) wt * tweedie_deviances(y, mu, var.power), aic = function(...) NA_real_,
    initialize = quote({
      n <- rep(1, nobs)
      mustart <- y + 0.1 * (y == 0)
    })
  )))
}

# stats::power() takes no negative powers.
power_link <- function(power) {
  list(
    linkfun = function(mu) mu^power, linkinv = function(eta) eta^(1 / power),
    mu.eta = function(eta) eta^(1 / power - 1) / power, valideta = function(eta) abs(power) == 1 || all(eta > 0)
  )
}

tweedie_deviances <- function(y, mu, power) {
  if (power %in% 0:2) {
    return(list(stats::gaussian, stats::poisson, stats::Gamma)[[power + 1]]()$dev.resids(y, mu, 1))
  }
  of_mean <- mu^(2 - power) / (2 - power) - y * mu^(1 - power) / (1 - power)
  2 * (of_mean + pmax(y, 0)^(2 - power) / ((1 - power) * (2 - power)))
}

has_fixed_dispersion <- function(family) family$family %in% c("binomial", "poisson") || isTRUE(family$dispersion == 1)

# Names alone would not do, as users replace parts of a family.
is_same_code <- function(object, model, parts) {
  is_same <- function(one, other) {
    identical(one, other, ignore.environment = TRUE) || identical(deparse(one), deparse(other))
  }
  all(vapply(parts, function(part) is_same(object[[part]], model[[part]]), NA))
}

# The link as the engine knows it, by name or as a power, or else NULL.
engine_link <- function(family) {
  links <- list(
    logit = "logit", probit = "probit", cloglog = "cloglog", cauchit = "cauchit", log = 0, identity = 1, sqrt = 0.5,
    inverse = -1, `1/mu^2` = -2
  )
  link <- links[[family$link]]
  if (!is.null(link) && is_same_code(family, stats::make.link(family$link), c("linkinv", "mu.eta"))) {
    link
  } else {
    family[["powers"]][["link"]]
  }
}

# The `link` and the power of the `variance`, which is NULL for a binomial one. NULL if the engine lacks either.
engine_family <- function(family) {
  powers <- list(
    binomial = NULL, quasibinomial = NULL, gaussian = 0, poisson = 1, quasipoisson = 1, Gamma = 2, inverse.gaussian = 3
  )
  is_standard <- family$family %in% names(powers) &&
    is_same_code(family, get(family$family, asNamespace("stats"))(), c("variance", "dev.resids"))
  link <- engine_link(family)
  if (!is.null(link) && (is_standard || !is.null(family[["powers"]]))) {
    list(link = link, variance = if (is_standard) powers[[family$family]] else family[["powers"]][["variance"]])
  }
}

# A family's functions are large, so a model keeps the call that makes it, where there is one.
kept_family <- function(family) {
  if (is.null(engine_family(family))) {
    return(replace(family, seq_along(family), lapply(family, portable)))
  }
  powers <- family[["powers"]]
  if (is.null(powers)) {
    list(maker = family$family, arguments = list(family$link))
  } else {
    list(maker = "rxTweedie", arguments = as.list(unname(powers)))
  }
}

family.rxGlm <- function(object, ...) {
  kept <- object$params$family %||% list(maker = "gaussian", arguments = list())
  if (inherits(kept, "family")) {
    return(kept)
  }
  do.call(if (kept$maker == "rxTweedie") rxTweedie else get(kept$maker, asNamespace("stats")), kept$arguments)
}

family.rxLogit <- family.rxGlm

family.rxLinMod <- family.rxGlm
