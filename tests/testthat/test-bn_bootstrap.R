seeded <- function(data, ..., seed = 1) withr::with_seed(seed, bn_bootstrap(data, ...))

test_that("probability and adjacency count the replicates' equivalence classes", {
  for (make in c(gaussian_data, discrete_data)) {
    data <- small_data(1, 8, 80, make)
    ensemble <- seeded(data, 30)
    classes <- lapply(bn_graphs(ensemble), function(graph) as_matrix(bn_cpdag(graph), names(data)))
    expected <- Reduce(`+`, lapply(classes, function(arcs) arcs / (1 + t(arcs)))) / 30
    found <- bn_edges(ensemble)
    ends <- cbind(found$from, found$to)
    expect_named(found, c("from", "to", "strength", "sign", "probability", "adjacency", "fdr"))
    expect_equal(replace(0 * expected, ends, found$probability), expected)
    expect_equal(found$adjacency, (expected + t(expected))[ends])
    expect_false(is.unsorted(-found$strength))
  }
})

test_that("strength follows its formula", {
  data <- small_data(2, 15, 60)
  found <- bn_edges(seeded(data, 20))
  ends <- cbind(found$from, found$to)
  probability <- replace(as_matrix(edges(), names(data)), ends, found$probability)
  adjacency <- probability + t(probability)
  claim <- probability * rowSums(adjacency^2)
  own <- ifelse(adjacency > 0, adjacency * claim / (claim + t(claim)), 0)
  alike <- cor(data)^2 - diag(15)
  expected <- (own + own %*% sweep(alike, 2, 1 + colSums(alike), "/")) / 2 * (1 - diag(15))
  expect_equal(replace(0 * expected, ends, found$strength), expected)
  borrowed <- found$adjacency == 0
  expect_equal(found$sign[borrowed], sign(cor(data))[ends][borrowed])
})

test_that("a direction is claimed for a collider, and not for a chain or a triangle", {
  withr::local_seed(1)
  simulate <- function(...) gaussian_data(as_matrix(edges(...), letters[1:3]), 2000)
  for (search in c(searches, "sparse_candidate")) {
    share <- function(data) {
      found <- subset(
        bn_edges(bn_bootstrap(data, 40, search, method = "subsample")),
        adjacency > 0.9
      )
      stats::setNames(found$probability / found$adjacency, paste0(found$from, found$to))
    }
    expect_lt(max(abs(share(simulate("a", "b", "b", "c")) - 0.5)), 0.1)
    if (search != "hill_climb") {
      expect_gt(min(share(simulate("a", "b", "c", "b"))[c("ab", "cb")]), 0.8)
    }
  }
})

test_that("names do not bias the directions that a greedy search finds", {
  data <- withr::with_seed(
    1,
    gaussian_data(as_matrix(edges("a", "b", "c", "b"), letters[1:3]), 500)
  )
  claimed <- function(names) {
    found <- bn_edges(seeded(stats::setNames(data, names), 300, "hill_climb", permutations = 0))
    found$probability[found$from == names[1] & found$to == names[2]]
  }
  expect_equal(claimed(c("a", "z", "b")), claimed(c("y", "a", "z")), tolerance = 0.1)
})

test_that("the seed alone decides the result", {
  data <- small_data(3, 30, 60)
  for (search in list(NULL, search_hill_climb(2), search_sparse_candidate(3, "disc"))) {
    expected <- bn_edges(seeded(data, 12, search, threads = 1))
    expect_identical(bn_edges(seeded(data, 12, search, threads = 2)), expected)
    expect_identical(bn_edges(seeded(rev(data), 12, search)), expected)
    expect_false(identical(bn_edges(seeded(data, 12, search, seed = 2)), expected))
  }
})

test_that("every replicate obeys the constraints, prior and candidates", {
  data <- small_data(4, 12, 100)
  names <- names(data)
  rules <- list(
    regulators = names[1:8],
    required = edges(names[1], names[12]),
    forbidden = edges(names[2], names[3], names[4], names[9]),
    tiers = list(names[1:3], names[4:6]),
    max_parents = 2
  )
  ensemble <- do.call(seeded, c(list(data, 20, score = "aic", prior = "uniform"), rules))
  for (graph in c(bn_graphs(ensemble), list(suppressMessages(bn_consensus(ensemble, 0.05))))) {
    expect_true(is.finite(do.call(bn_score, c(list(graph, data), rules))))
    expect_true(edge_set(rules$required) %in% edge_set(graph))
  }
  expect_false(any(edge_set(rules$forbidden) %in% edge_set(bn_edges(ensemble))))

  k <- stats::setNames(rep(0:2, 4), names)
  pool <- bn_candidates(data, 3)
  for (graph in bn_graphs(seeded(
    data,
    10,
    search_sparse_candidate(k, candidates = pool),
    permutations = 0
  ))) {
    expect_true(all(igraph::degree(graph, mode = "in") <= k))
    expect_true(all(adjacency_set(graph) %in% adjacency_set(pool)))
  }
  noise <- withr::with_seed(1, as.data.frame(matrix(rnorm(1000), 100)))
  sure <- prior_edges(data.frame(from = "V7", to = "V2", probability = 1 - 1e-9))
  expect_equal(adjacency_set(bn_consensus(seeded(noise, 20, prior = sure), 0.9)), "V2 V7")
})

test_that("a replicate is the network of its samples", {
  # Of ten samples, a subsample of nine is one of ten data sets.
  data <- small_data(5, 4, 10)
  possible <- lapply(1:10, function(i) {
    adjacency_set(bn_learn(data[-i, ], "tabu", "aic", "uniform"))
  })
  ensemble <- seeded(data, 80, "tabu", "aic", "uniform", method = "subsample", fraction = 0.9)
  expect_gt(length(unique(possible)), 1)
  expect_setequal(unique(lapply(bn_graphs(ensemble), adjacency_set)), unique(possible))
})

test_that("the false discovery rate holds, and noise gives no calls", {
  for (make in c(gaussian_data, discrete_data)) {
    counts <- rowSums(vapply(
      1:3,
      function(seed) {
        arcs <- withr::with_seed(seed, random_dag(40, 50))
        ensemble <- seeded(withr::with_seed(seed, make(arcs, 300)), 50)
        unlist(bn_compare(bn_consensus(ensemble, fdr = 0.1), as_frame(arcs))[c("shared", "extra")])
      },
      numeric(2)
    ))
    expect_gt(counts[["shared"]], 110)
    expect_lt(counts[["extra"]] / sum(counts), 0.15)
  }
  noise <- withr::with_seed(1, as.data.frame(matrix(rnorm(6000), 60)))
  expect_gt(min(bn_edges(seeded(noise, 50))$fdr), 0.1)
  expect_true(all(is.na(bn_edges(seeded(mtcars, 5, permutations = 0))$fdr)))
})

test_that("the rate is the least estimate at any threshold that calls the pair", {
  # Two permuted sets of two replicates: 3 + 1 false pairs found once, and 0 + 1 twice.
  adjacency <- c(rep(1, 10), rep(0.75, 2), rep(0.5, 18), 0.25)
  expected <- c(rep((6 + sqrt(5)) / 60, 30), 1)
  expect_equal(false_discovery_rate(adjacency, list(c(3, 0), c(1, 1))), expected)
})

test_that("runs combine, after being saved too", {
  file <- withr::local_tempfile()
  first <- seeded(mtcars, 10)
  saveRDS(seeded(mtcars, 30, seed = 2), file)
  both <- c(first, readRDS(file))
  shares <- function(x) {
    found <- bn_edges(x)
    replace(as_matrix(edges(), names(mtcars)), cbind(found$from, found$to), found$probability)
  }
  expect_equal(shares(both), (shares(first) + 3 * shares(readRDS(file))) / 4)
  expect_output(print(both), "40 replicates")
  expect_bn_error(c(first, first), "same seed")
  expect_bn_error(c(first, seeded(mtcars[-1, ], 5, seed = 3)), "data")
  expect_bn_error(c(first, seeded(mtcars, 5, score = "bic", seed = 3)), "settings")
  expect_bn_error(c(first, 1), "Only results")
})

test_that("variables that are constant or missing in a replicate do no harm", {
  data <- cbind(mtcars[1:12, 1:4], rare = c(1, 2, numeric(10)), gaps = c(1:7, rep(NA, 5)), flat = 1)
  for (table in list(data, suppressMessages(bn_discretize(data, 2)))) {
    ensemble <- suppressMessages(seeded(table, 200, method = "subsample", fraction = 0.3))
    expect_true(all(is.finite(bn_edges(ensemble)$strength)))
    expect_true(igraph::is_dag(suppressMessages(bn_consensus(ensemble, 0))))
  }
  lonely <- seeded(mtcars[1], 5)
  expect_equal(nrow(bn_edges(lonely)), 0)
  expect_equal(igraph::vcount(bn_consensus(lonely)), 1)
  expect_output(print(lonely), "0 pairs")
})

test_that("bad settings are refused", {
  expect_bn_error(bn_bootstrap(mtcars, 0), "replicates")
  expect_bn_error(bn_bootstrap(mtcars, method = "jackknife"), "subsample")
  expect_bn_error(bn_bootstrap(mtcars, method = "subsample", fraction = 1), "leave some")
  expect_bn_error(bn_bootstrap(mtcars, fraction = 0.05), "at least 3")
  expect_bn_error(bn_fit(seeded(mtcars, 2), mtcars), "bn_consensus")
})

test_that("print() says what was done", {
  withr::local_seed(1)
  ensemble <- bn_bootstrap(gaussian_data(as_matrix(edges("a", "b", "c", "b"), letters[1:4]), 300))
  expect_snapshot(print(ensemble, n = 2))
  expect_snapshot(bn_consensus(ensemble))
})

test_that("no rate is claimed that the permuted data cannot support", {
  noise <- withr::with_seed(1, as.data.frame(matrix(rnorm(2000), 50)))
  for (replicates in 1:3) {
    expect_gt(min(bn_edges(seeded(noise, replicates))$fdr), 0.1)
  }
  search <- search_sparse_candidate(candidates = bn_candidates(noise, 2))
  expect_message(chosen <- seeded(noise, 5, search), "no false discovery rate")
  expect_true(all(is.na(bn_edges(chosen)$fdr)))
  forced <- seeded(noise, 10, required = edges("V1", "V2"))
  expect_equal(edge_set(bn_consensus(forced, fdr = 0.01)), "V1 > V2")
})
