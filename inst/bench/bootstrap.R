# Edge confidence: ranking, speed, the false discovery rate, and the choice of the default method.
# From this folder: Rscript bootstrap.R DATA_FOLDER

source("common.R")
options(bnmod.threads = 1, cli.progress_show_after = Inf)
quietly <- function(...) suppressMessages(bn_bootstrap(...))
methods <- c("bootstrap", "subsample")

# GENIE3's figures are recorded: 1,000 trees on DREAM4, and otherwise 100.
standards <- list(
  dream4 = list(sets = paste0("dream4_mf", 1:3), pairs = "all", genie3 = 0.188),
  bsubtilis = list(sets = "bsubtilis", pairs = "truth", genie3 = 0.120),
  yeast_2355 = list(sets = "yeast_gasch_2355", pairs = "truth", genie3 = 0.039),
  yeast_400 = list(sets = "yeast_gasch_400", pairs = "truth", genie3 = 0.064)
)
rank_edges <- function(name, pairs, method, threads = 1) {
  case <- read_expression(name)
  data <- bn_data(case$values, variables = "columns")
  rowMeans(sapply(1:3, function(seed) {
    set.seed(seed)
    run <- timed(
      function() quietly(data, regulators = case$regulators, method = method, threads = threads),
      1e-9
    )
    c(aupr = suppressMessages(bn_compare(run$value, case$gold, pairs))$aupr, seconds = run$seconds)
  }))
}
rankings <- do.call(
  rbind,
  lapply(names(standards), function(name) {
    standard <- standards[[name]]
    runs <- lapply(methods, function(method) {
      rowMeans(sapply(standard$sets, rank_edges, standard$pairs, method))
    })
    data.frame(name, t(runs[[1]]), subsample = t(runs[[2]]), genie3 = standard$genie3)
  })
)
rankings$lead <- rankings$aupr / rankings$genie3 - 1
report("Regulator-target ranking with the defaults (means of three seeds)", rankings)
target("AUPR at or above GENIE3's", rankings$lead >= 0)
target("the aim of 15% above", rankings$lead >= 0.15)
one_thread <- rankings$seconds[rankings$name == "bsubtilis"]
target("B. subtilis in a third of the yardstick", one_thread <= yardstick() / 3)
scaling <- one_thread / rank_edges("bsubtilis", "truth", "bootstrap", 2)[["seconds"]]
target(sprintf("two threads give 1.7 times one: %.2f", scaling), scaling >= 1.7)

probes <- as.data.frame(leukaemia()[, 1:100])
peer <- with_peer(
  "bnlearn",
  function(data) timed(function() nrow(bnlearn::boot.strength(data, R = 20, algorithm = "hc"))),
  probes
)
ours <- timed(function() quietly(probes, 20, "hill_climb", "bic", "uniform", permutations = 0))
times <- peer$seconds / ours$seconds
report(
  "20 bootstrap replicates of hill climbing with BIC, 100 ALL probes (seconds)",
  data.frame(bnmod = ours$seconds, boot.strength = peer$seconds, times)
)
target("at least 200 times", times >= 200)

# The Brier score is the squared error of `adjacency` over all pairs, per true edge.
judge <- function(case, method) {
  ensemble <- quietly(case$data, method = method, threads = 2)
  key <- function(edges) paste(pmin(edges$from, edges$to), pmax(edges$from, edges$to))
  pairs <- bn_edges(ensemble)
  pairs <- pairs[!duplicated(key(pairs)), ]
  is_true <- key(pairs) %in% key(case$truth)
  is_called <- pairs$fdr <= 0.1
  count <- nrow(case$truth)
  c(
    called = sum(is_called),
    false = sum(is_called & !is_true),
    half = sum(pairs$adjacency >= 0.5),
    brier = (sum((pairs$adjacency - is_true)^2) + count - sum(is_true)) / max(count, 1)
  )
}
from_network <- function(name, rows) {
  function(seed) {
    model <- bn_read(data_path("networks", "discrete", paste0(name, ".bif.gz")))
    list(data = simulate(model, rows, seed = seed), truth = bn_edges(igraph::as.igraph(model)))
  }
}
gaussian <- function(p, n, edges = 2 * p) function(seed) simulate_gaussian(p, n, seed, edges)
noise <- function(p, n) {
  function(seed) {
    set.seed(seed)
    list(data = matrix(rnorm(p * n), n), truth = data.frame(from = character(), to = character()))
  }
}
cases <- list(
  "p 20, n 100" = gaussian(20, 100),
  "p 100, n 40" = gaussian(100, 40),
  "p 100, n 100" = gaussian(100, 100),
  "p 100, n 1000" = gaussian(100, 1000),
  "p 500, n 200" = gaussian(500, 200),
  "alarm, n 500" = from_network("alarm", 500),
  "insurance, n 2000" = from_network("insurance", 2000),
  "noise, p 50, n 20" = noise(50, 20),
  "noise, p 500, n 100" = noise(500, 100)
)
judged <- do.call(
  rbind,
  lapply(names(cases), function(name) {
    means <- lapply(methods, function(method) {
      rowMeans(sapply(21:25, function(seed) judge(cases[[name]](seed), method)))
    })
    data.frame(name, t(means[[1]]), subsample = t(means[[2]]))
  })
)
judged$false_share <- judged$false / pmax(judged$called, 1)
report(
  "Pairs called at a false discovery rate of 10%, or at an adjacency of a half (five seeds)",
  judged
)
is_noise <- startsWith(judged$name, "noise")
target("at most 15% false", judged$false_share[!is_noise] <= 0.15)
target("almost nothing called in noise", judged$called[is_noise] < 1)
