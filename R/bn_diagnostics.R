#' Has the sampler converged?
#'
#' The checks that [bn_mcmc()] stops by. R-hat compares the chains, and their first and second
#' halves, and is near 1 if they agree. The effective sample size is the number of independent draws
#' that would be as precise. Both come from the posterior package.
#'
#' An edge's standard error comes from its means in 40, and in 4, batches of each chain; for up to
#' 200 of the largest it is `posterior::mcse_mean()` of the 40. In a run that has not converged it
#' is at least what the spread between the chains gives, and can still be too low.
#'
#' A run has converged if it has kept 400 draws, every edge's error is within its `tolerance`, no
#' R-hat here exceeds 1.05, and the score and the number of edges each have an effective sample size
#' of 100 or more.
#'
#' @param x A result of [bn_mcmc()].
#' @param type `"diagnostics"`, for the trace of each chain's score and its edge probabilities
#'   against the other chains', or `"consensus"`.
#' @param main A string for the title.
#' @param ... For the consensus, passed to [plot.bn_ensemble()].
#' @return A data frame of the `quantity`, its `mean`, the standard `error` of that, its `rhat` and
#'   its `ess`: for the log score, the number of edges, and the ten edges with the largest error. A
#'   quantity that never changed has `NA`. `posterior::as_draws(x)` gives the draws of the first
#'   two.
#' @examples
#' set.seed(1)
#' posterior <- bn_mcmc(mtcars[1:6])
#' bn_diagnostics(posterior)
#' plot(posterior)
#' @export
bn_diagnostics <- function(x) {
  check_mcmc(x)
  x$diagnostics
}

# Each draw's edges as rows of a table of the distinct ones, and the table's `shares` in up to
# `most` equal batches of each chain: a row for each edge, and a column for each batch, chain by
# chain.
edge_batches <- function(run, most = 40L) {
  count <- length(run$constraints$nodes)
  parents <- lapply(run$graphs, `[[`, "from")
  keys <- (unlist(lapply(run$graphs, `[[`, "to")) - 1) * count + unlist(parents) - 1
  distinct <- sort(unique(keys))
  edge <- match(keys, distinct)
  draw <- rep(seq_along(parents), lengths(parents))
  length <- nrow(run$scores)
  each <- min(length, most)
  batch <- c(outer(
    ceiling(seq_len(length) * each / length),
    each * (seq_along(run$chains) - 1),
    "+"
  ))
  counts <- tabulate(edge + length(distinct) * (batch[draw] - 1), length(distinct) * max(batch))
  list(
    from = as.integer(distinct %% count + 1),
    to = as.integer(distinct %/% count + 1),
    edge = edge,
    draw = draw,
    each = each,
    shares = matrix(counts / rep(tabulate(batch), each = length(distinct)), ncol = max(batch))
  )
}

# Each edge's share in `parts` stretches of every chain.
stretch_shares <- function(batches, parts) {
  part <- ceiling(seq_len(batches$each) * parts / batches$each)
  weights <- prop.table(outer(part, unique(part), "=="), 2)
  batches$shares %*% (diag(ncol(batches$shares) / batches$each) %x% weights)
}

# As if the columns were independent.
mean_errors <- function(shares) {
  sqrt(rowSums((shares - rowMeans(shares))^2) / (ncol(shares) * (ncol(shares) - 1)))
}

diagnose <- function(run, batches) {
  chains <- length(run$chains)
  plain <- mean_errors(batches$shares)
  error <- pmax(plain, mean_errors(stretch_shares(batches, 4)))
  for (edge in utils::head(order(-error), min(sum(error > run$tolerance / 2), 200))) {
    estimate <- quiet_estimate(posterior::mcse_mean, matrix(batches$shares[edge, ], ncol = chains))
    error[edge] <- if (is.na(estimate)) error[edge] else max(estimate, plain[edge])
  }
  probability <- tabulate(batches$edge, length(error)) / length(run$graphs)
  run$edges <- list(from = batches$from, to = batches$to, probability = probability, error = error)

  watched <- utils::head(order(-error), 10)
  is_watched <- batches$edge %in% watched
  presence <- split(batches$draw[is_watched], factor(batches$edge[is_watched], watched))
  traces <- c(
    overall_traces(run),
    lapply(presence, function(draws) matrix(tabulate(draws, length(run$graphs)), ncol = chains))
  )
  measure <- function(estimator, traces) {
    unname(vapply(traces, quiet_estimate, 0, estimator = estimator))
  }
  nodes <- run$constraints$nodes
  checks <- list2DF(list(
    quantity = c(
      "score",
      "edges",
      sprintf("%s -> %s", nodes[batches$from[watched]], nodes[batches$to[watched]])
    ),
    mean = measure(mean, traces),
    error = c(measure(posterior::mcse_mean, traces[1:2]), error[watched]),
    rhat = c(measure(posterior::rhat, traces[1:2]), measure(posterior::rhat_basic, traces[-(1:2)])),
    ess = measure(posterior::ess_basic, traces)
  ))
  run$diagnostics <- checks
  fails <- c(
    "too few draws" = length(run$graphs) < 400,
    "errors over the tolerance" = any(error > run$tolerance),
    "R-hat over 1.05" = any(checks$rhat > 1.05, na.rm = TRUE),
    "effective sample size under 100" = any(checks$ess[1:2] < 100, na.rm = TRUE)
  )
  run[c("converged", "failed")] <- list(!any(fails), names(which(fails)))
  if (!run$converged) {
    run$edges$error <- pmax(error, mean_errors(stretch_shares(batches, 1)))
    run$diagnostics$error[-(1:2)] <- run$edges$error[watched]
  }
  run
}

# The posterior package warns when draws are better than independent.
quiet_estimate <- function(estimator, draws) suppressWarnings(estimator(draws))

# Equivalent graphs tie, but for rounding, which the ranks in R-hat would take for a difference.
overall_traces <- function(run) {
  sizes <- lengths(lapply(run$graphs, `[[`, "from"))
  list(score = round(run$scores, 5), edges = matrix(sizes, ncol = ncol(run$scores)))
}

# nolint start: object_name_linter. The generic is another package's.
#' @exportS3Method posterior::as_draws
as_draws.bn_mcmc <- function(x, ...) {
  check_mcmc(x)
  stored_graphs(x)
  posterior::as_draws_array(simplify2array(overall_traces(x)))
}
# nolint end

verdict <- function(run) {
  error <- run$edges$error
  figures <- sprintf(
    "The largest standard error of an edge is %.3f (tolerance %.3g), and the largest R-hat %.2f.",
    max(error, 0),
    run$tolerance,
    max(run$diagnostics$rhat, 1, na.rm = TRUE)
  )
  if (run$converged) {
    return(paste("Converged.", figures))
  }
  paste(
    sprintf("NOT CONVERGED (%s): do not trust these probabilities.", toString(run$failed)),
    figures,
    sprintf(
      "Over the tolerance: %2$s of %1$s.",
      count_of(length(error), "edge"),
      big_number(sum(error > run$tolerance))
    ),
    "See bn_diagnostics() and plot(); bn_mcmc_continue() goes on."
  )
}

#' @rdname bn_diagnostics
#' @export
plot.bn_mcmc <- function(x, type = "diagnostics", ..., main = NULL) {
  if (check_choice(type, c("diagnostics", "consensus")) == "consensus") {
    return(plot.bn_ensemble(x, ..., main = main))
  }
  check_no_dots(...)
  check_mcmc(x)
  stored_graphs(x)
  chains <- ncol(x$scores)
  colours <- grDevices::hcl.colors(chains, "Dark 3", alpha = 0.6)
  local_two_panels(main, mar = c(4, 4.5, 2.5, 1), bty = "l", cex.main = 1)
  shown <- evenly_spaced(nrow(x$scores), 400)
  graphics::matplot(
    x$kept[shown],
    x$scores[shown, ],
    type = "l",
    lty = 1,
    col = colours,
    xlab = "Sweep",
    ylab = "Log score",
    main = if (x$converged) "Traces: converged" else "Traces: NOT converged"
  )
  own <- edge_batches(x, most = 1L)$shares
  own <- own[rowSums(own) > 0.01, , drop = FALSE]
  graphics::plot(
    0:1,
    0:1,
    type = "l",
    col = "grey50",
    las = 1,
    xlab = "In the other chains",
    ylab = "In one chain",
    main = "Edge probabilities"
  )
  others <- (rowSums(own) - own) / (chains - 1)
  graphics::points(c(others), c(own), pch = 16, cex = 0.6, col = rep(colours, each = nrow(own)))
  graphics::title(main, outer = TRUE, cex.main = 1.2)
  invisible(x)
}
