# The exact posterior and the samplers: accuracy, speed, honesty of the diagnostics, and
# calibration. From this folder: Rscript posterior.R DATA_FOLDER

source("common.R")
options(bnmod.threads = 1, cli.progress_show_after = Inf)
probes <- as.data.frame(leukaemia()[, 1:500])
sachs <- function(file) log(utils::read.delim(data_path("sachs", file))[1:11])
sampled <- function(seed, ...) {
  set.seed(seed)
  timed(function() suppressWarnings(bn_mcmc(...)), 1e-9)
}
by_pair <- function(x, nodes, column = "probability") {
  edges <- bn_edges(x)
  none <- matrix(0, length(nodes), length(nodes), dimnames = list(nodes, nodes))
  replace(none, cbind(edges$from, edges$to), edges[[column]])
}
worst_gap <- function(a, b, nodes) max(abs(by_pair(a, nodes) - by_pair(b, nodes)))

# Whether two runs differ by as much as their errors say.
compare_runs <- function(data) {
  runs <- lapply(1:2, sampled, data, threads = 2)
  both <- function(column) lapply(runs, function(run) by_pair(run$value, names(data), column))
  gap <- abs(Reduce(`-`, both("probability")))
  error <- sqrt(Reduce(`+`, lapply(both("error"), `^`, 2)))
  is_likely <- Reduce(pmax, both("probability")) > 0.1
  data.frame(
    genes = ncol(data),
    seconds = max(sapply(runs, `[[`, "seconds")),
    converged = sum(sapply(runs, function(run) run$value$converged)),
    worst_gap = max(gap),
    edges_over_0.1 = sum(is_likely),
    differing = sum(gap > 0.1),
    within_2_errors = mean((gap <= 2 * error)[is_likely]),
    peak_gb = peak_memory()
  )
}
large <- rbind(compare_runs(probes[1:30]), compare_runs(probes[1:100]), compare_runs(probes))
report("Two default runs on ALL probes, two threads", large)
target("100 probes: agreement within 0.1", large$worst_gap[2] <= 0.1)
target("100 probes: each run within the yardstick", large$seconds[2] <= yardstick())
target("runs that disagree warn", large$worst_gap <= 0.1 | large$converged == 0)
target("500 probes within 2 GB", large$peak_gb[3] < 2)

seconds <- function(run) timed(run)$seconds
report(
  "Exact methods on ALL probes (seconds)",
  lapply(c(15, 20, 25), function(p) {
    data.frame(
      p,
      posterior = if (p <= 20) seconds(function() bn_exact_posterior(probes[1:p])) else NA,
      search = seconds(function() bn_learn(probes[1:p], "exact"))
    )
  })
)

small <- list(
  "ALL 1-15" = probes[1:15],
  "ALL 201-215" = probes[201:215],
  "Sachs, observational" = sachs("observational.tsv"),
  "Sachs, all conditions" = sachs("all_conditions.tsv"),
  "Sachs, discretised" = as.data.frame(bn_discretize(sachs("all_conditions.tsv"))),
  "30 edges, n 2000" = simulate_gaussian(15, 2000, 11)$data,
  "45 edges, n 2000" = simulate_gaussian(15, 2000, 12, 45)$data,
  "60 edges, n 2000" = simulate_gaussian(15, 2000, 13, 60)$data
)
# The median over three seeds of the seconds of the first run, in a doubling series, that is within
# 0.05; Inf if one that took `patience` seconds was not.
time_to_reach <- function(data, exact, method, patience) {
  stats::median(sapply(1:3, function(seed) {
    for (sweeps in 2^(5:30)) {
      run <- sampled(seed, data, method, sweeps = sweeps, tolerance = 0.005)
      if (worst_gap(run$value, exact, names(data)) <= 0.05) {
        return(run$seconds)
      }
      if (run$seconds > patience || run$value$sweeps < sweeps) return(Inf)
    }
  }))
}
accuracy <- do.call(
  rbind,
  lapply(names(small), function(name) {
    data <- small[[name]]
    exact <- bn_exact_posterior(data)
    runs <- lapply(1:3, sampled, data, threads = 2)
    ours <- time_to_reach(data, exact, "tempered", 10)
    data.frame(
      name,
      worst_error = max(sapply(runs, function(run) worst_gap(run$value, exact, names(data)))),
      seconds = mean(sapply(runs, `[[`, "seconds")),
      to_0.05 = ours,
      metropolis = time_to_reach(data, exact, "metropolis", max(2, 10 * ours))
    )
  })
)
report(
  "Default runs against the exact posterior (three seeds); Inf is over 2 s and 10 times as long",
  accuracy
)
target("worst error at most 0.03", accuracy$worst_error <= 0.03)
slow <- accuracy[accuracy$metropolis > 2, ]
target(
  "10 times sooner where Metropolis needs over 2 s",
  10 * slow$to_0.05 <= slow$metropolis
)

alarm <- simulate(bn_read(data_path("networks", "discrete", "alarm.bif.gz")), 10000, seed = 1)
run <- sampled(1, alarm, "metropolis", sweeps = 1e5, tolerance = 1e-4)
speed <- 4 * run$value$sweeps * 37 * 36 / run$seconds
target(sprintf("10 million basic steps a second on alarm: %.2g", speed), speed >= 1e7)

# Graphs come from the sparse prior, by rejection. The discrete parameters come from K2's own prior.
# BGe's is on standardised data, which no model generates, so there are two approximations: each
# coefficient drawn for a standardised parent, or for the parent in its own units.
prior_graph <- function(p) {
  repeat {
    arcs <- matrix(runif(p^2) < 1 / p, p) & !diag(p)
    graph <- igraph::graph_from_adjacency_matrix(arcs + 0)
    if (igraph::is_dag(graph)) {
      return(list(arcs = arcs, order = as.integer(igraph::topo_sort(graph))))
    }
  }
}
gaussian_prior <- function(is_standardised) {
  function(graph, n) {
    p <- nrow(graph$arcs)
    loadings <- diag(p)
    sd <- sqrt(0.5 / rchisq(p, 3 + colSums(graph$arcs)))
    for (node in graph$order) {
      unit <- if (is_standardised) sqrt(colSums((loadings * sd)^2)) else 1
      weights <- graph$arcs[, node] * rnorm(p) * sd[node] / sqrt(0.5) / unit
      loadings[, node] <- loadings[, node] + loadings %*% weights
    }
    list(data = as.data.frame(matrix(rnorm(n * p), n) %*% (loadings * sd)), effects = loadings)
  }
}
binary_prior <- function(graph, n) {
  x <- matrix(FALSE, n, nrow(graph$arcs))
  for (node in graph$order) {
    parents <- which(graph$arcs[, node])
    row <- 1 + x[, parents, drop = FALSE] %*% 2^(seq_along(parents) - 1)
    x[, node] <- runif(n) < runif(2^length(parents))[row]
  }
  list(data = as.data.frame(x), score = "k2")
}
trial <- function(parameters) {
  graph <- prior_graph(10)
  case <- parameters(graph, 100)
  nodes <- names(case$data)
  run <- suppressMessages(suppressWarnings(
    bn_mcmc(case$data, score = case$score, tolerance = 0.03, sweeps = 200)
  ))
  probability <- by_pair(run, nodes)
  result <- list(
    edges = data.frame(probability = probability[!diag(10)], true = graph$arcs[!diag(10)])
  )
  if (!is.null(case$effects)) {
    cause <- which.max(rowSums(probability))
    effects <- bn_effects(run, nodes[cause], draws = 200)
    truth <- case$effects[cause, match(effects$node, nodes)]
    result$effects <- with(
      effects,
      data.frame(
        affected,
        at_zero = lower == 0 | upper == 0,
        covered = lower <= truth & truth <= upper
      )
    )
  }
  result
}
priors <- list(
  "K2" = binary_prior,
  "BGe, standardised parents" = gaussian_prior(TRUE),
  "BGe, own units" = gaussian_prior(FALSE)
)
for (name in names(priors)) {
  set.seed(1)
  trials <- replicate(250, trial(priors[[name]]), simplify = FALSE)
  edges <- do.call(rbind, lapply(trials, `[[`, "edges"))
  bins <- split(edges, cut(edges$probability, c(-1, 0.05, 0.2, 0.4, 0.6, 0.8, 1)))
  calibration <- data.frame(pairs = sapply(bins, nrow), t(sapply(bins, colMeans)))
  report(paste("Edges of 250 networks from the prior:", name), calibration)
  target("calibrated within 0.05", abs(calibration$true - calibration$probability) <= 0.05)
  effects <- do.call(rbind, lapply(trials, `[[`, "effects"))
  if (is.null(effects)) {
    next
  }
  # An interval that ends at exactly 0 holds all of that value's probability, and so more than 90%.
  kinds <- list(
    all = TRUE,
    likely_affected = effects$affected > 0.5,
    not_ending_at_0 = !effects$at_zero
  )
  covered <- lapply(kinds, function(kind) effects$covered[kind])
  report(
    "90% intervals for effects",
    data.frame(kind = names(kinds), count = lengths(covered), covered = sapply(covered, mean))
  )
  target("those not ending at 0 cover 85% to 95%", abs(mean(covered[[3]]) - 0.9) <= 0.05)
}
