# Sparse candidate search against hill climbing over all pairs, on one thread.
# From this folder: Rscript sparse-candidate.R DATA_FOLDER

source("common.R")
options(bnmod.threads = 1, cli.progress_show_after = Inf)
measures <- c("disc", "shield", "score")
sparse <- sapply(measures, search_sparse_candidate, k = 10, simplify = FALSE)

# Seconds, and the gain over the empty graph.
run_search <- function(search, data) {
  run <- timed(function() suppressMessages(bn_learn(data, search)), budget = 0.3)
  scores <- attr(run$value, "trace")$score
  c(seconds = run$seconds, gain = scores[length(scores)] - scores[1])
}

yeast <- as.data.frame(read_expression("yeast_gasch")$values)
yeast_data <- function(genes, type) {
  data <- suppressMessages(bn_data(yeast, top = genes))
  if (type == "discrete") suppressMessages(bn_discretize(data)) else data
}

# First, since hill climbing needs more memory.
genome <- sapply(sparse, run_search, yeast_data(6152, "discrete"))
memory <- peak_memory()
report("All 6,152 discretised genes", data.frame(t(genome["seconds", ]), peak_gb = memory))
target("less time than the yardstick", genome["seconds", ] < yardstick())
target("within 1 GB", memory < 1)

cases <- expand.grid(genes = c(100, 1000, 6152), type = c("continuous", "discrete"))
searches <- c(list(hill_climb = "hill_climb", order = "order"), sparse)
report(
  "Yeast: seconds / gain as a share of hill climbing's",
  Map(
    function(genes, type) {
      runs <- sapply(searches, run_search, yeast_data(genes, type))
      shown <- sprintf("%.2g / %.3f", runs["seconds", ], runs["gain", ] / runs["gain", 1])
      data.frame(genes, type, t(setNames(shown, names(searches))))
    },
    cases$genes,
    cases$type
  )
)

simulations <- list(
  "p 100, n 200" = function(seed) simulate_gaussian(100, 200, seed)$data,
  "p 100, n 1000" = function(seed) simulate_gaussian(100, 1000, seed)$data,
  "p 1000, n 200" = function(seed) simulate_gaussian(1000, 200, seed)$data,
  "p 500, n 1000, discretised" = function(seed) {
    bn_discretize(simulate_gaussian(500, 1000, seed)$data)
  },
  "andes, n 5000" = function(seed) {
    simulate(bn_read(data_path("networks", "discrete", "andes.bif.gz")), 5000, seed = seed)
  }
)
shares <- t(sapply(simulations, function(make) {
  by_seed <- sapply(1:5, function(seed) {
    gains <- sapply(c(list("hill_climb"), sparse), run_search, make(seed))["gain", ]
    gains[-1] / gains[1]
  })
  c(mean = rowMeans(by_seed), least = apply(by_seed, 1, min))
}))
report(
  "Simulated: share of hill climbing's gain in five seeds",
  data.frame(case = rownames(shares), shares)
)
target("each measure reaches 98%", shares >= 0.98)
