test_that("it equals the sum over all 543 DAGs, and the exact search their best", {
  expect_length(four_node_dags, 543)
  for (case in posterior_cases()) {
    expected <- do.call(enumerate_posterior, case)
    posterior <- do.call(bn_exact_posterior, case)
    expect_lt(max(abs(edge_matrix(posterior, letters[1:4]) - expected$edges)), 1e-8)
    expect_lt(abs(posterior$log_total - expected$log_total), 1e-8)
    found <- bn_edges(posterior)
    expect_equal(found$adjacency, (expected$edges + t(expected$edges))[cbind(found$from, found$to)])
    best <- do.call(bn_learn, c(case, search = "exact"))
    expect_lt(abs(attr(best, "score") - max(expected$scores)), 1e-6)
  }
})

test_that("the evidence divides by the prior's total", {
  data <- four_variables(1)
  sizes <- vapply(four_node_dags, sum, 0)
  prior_total <- function(...) with(bn_exact_posterior(data, ...), exp(log_total - log_evidence))
  expect_equal(prior_total(prior = "uniform"), 543)
  expect_equal(prior_total(), sum(3^-sizes))
  expect_equal(prior_total(prior = "uniform", max_parents = 1), 5^3)
  expect_equal(prior_total(prior = "uniform", tiers = as.list(letters[1:4])), 2^6)
  expect_equal(prior_total(prior = "uniform", regulators = c("a", "b")), 3 * 4^2)
})

test_that("with more variables it counts the DAGs, and factors over separate groups", {
  # Robinson's recurrence for the number of labelled DAGs.
  counts <- 1
  for (n in 1:14) {
    k <- seq_len(n)
    counts[n + 1] <- sum((-1)^(k + 1) * choose(n, k) * 2^(k * (n - k)) * counts[n - k + 1])
  }
  parts <- list(small_data(1, 5, 3000), small_data(2, 4, 3000), small_data(3, 5, 3000))
  parts <- Map(
    function(part, name) stats::setNames(part, paste0(seq_along(part), name)),
    parts,
    1:3
  )
  data <- do.call(cbind, unname(parts))
  expect_equal(
    with(bn_exact_posterior(data, prior = "uniform"), log_total - log_evidence),
    log(counts[15])
  )

  pairs <- expand.grid(from = names(data), to = names(data), stringsAsFactors = FALSE)
  apart <- subset(pairs, substring(from, 2) != substring(to, 2))
  whole <- bn_exact_posterior(data, forbidden = apart, threads = 2)
  expect_identical(bn_exact_posterior(data, forbidden = apart, threads = 1), whole)
  best <- 0
  for (part in parts) {
    expected <- edge_matrix(bn_exact_posterior(part), names(part))
    expect_lt(max(abs(edge_matrix(whole, names(data))[names(part), names(part)] - expected)), 1e-9)
    best <- best + attr(bn_learn(part, "exact"), "score")
  }
  expect_equal(attr(bn_learn(data, "exact", forbidden = apart), "score"), best)
})

test_that("no other search beats the exact one, with or without candidates", {
  for (seed in 1:4) {
    data <- small_data(seed, 15, 200, c(gaussian_data, discrete_data)[[1 + seed %% 2]])
    score <- function(search) attr(bn_learn(data, search), "score")
    expect_gte(score("exact"), max(vapply(searches, score, 0)) - 1e-6)
    within <- function(search) {
      score(search_sparse_candidate(candidates = bn_candidates(data, 3), search = search))
    }
    expect_gte(within("exact"), within("order") - 1e-6)
  }
})

test_that("all kernel sets agree, and copies and constants do no harm", {
  data <- cbind(mtcars, twin = mtcars$wt, flat = 1)
  results <- lapply(cpp_kernel_sets(), function(set) {
    previous <- cpp_use_kernels(set)
    on.exit(cpp_use_kernels(previous))
    lapply(c("bge", "bic"), function(score) {
      edge_matrix(suppressMessages(bn_exact_posterior(data, score)), names(data), "adjacency")
    })
  })
  for (result in results) {
    expect_equal(result, results[[1]], tolerance = 1e-7)
    expect_gt(result[[1]]["wt", "twin"], 0.999)
  }
  expect_equal(nrow(bn_edges(bn_exact_posterior(mtcars[1]))), 0)
})

test_that("what is too large is refused, with the alternative", {
  data <- small_data(1, 27, 60)
  expect_bn_error(bn_exact_posterior(data), "3\\^27 steps.*bn_mcmc")
  expect_bn_error(bn_learn(data, "exact"), "2\\^27 steps.*default search")
  expect_bn_error(bn_learn(small_data(1, 25, 5000, discrete_data), "exact", "bdeu"), "max_parents")
  few <- bn_exact_posterior(data, regulators = names(data)[1:5])
  expect_equal(nrow(bn_edges(few)), 5 * 26)
  expect_true(igraph::is_dag(bn_consensus(few)))
  expect_output(print(few), "Log marginal likelihood")
  expect_bn_error(bn_features(few), "bn_mcmc")
})
