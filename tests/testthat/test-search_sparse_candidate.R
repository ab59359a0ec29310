measures <- c("disc", "shield", "score")

test_that("every measure and search keeps to k, never loses score and nears hill climbing", {
  for (make in c(gaussian_data, discrete_data)) {
    data <- small_data(1, 40, 400, make)
    empty <- bn_score(edges(), data)
    climbed <- attr(bn_learn(data, "hill_climb"), "score") - empty
    for (measure in measures) {
      for (search in searches) {
        network <- bn_learn(data, search_sparse_candidate(8, measure, search = search))
        scores <- attr(network, "trace")$score
        expect_true(igraph::is_dag(network))
        expect_equal(attr(network, "score"), bn_score(network, data))
        expect_gte(min(diff(scores)), -1e-6)
        expect_lt(diff(utils::tail(scores, 2)), 1e-6)
        expect_gt(attr(network, "score") - empty, 0.95 * climbed)
      }
      narrow <- bn_learn(data, search_sparse_candidate(1, measure), "aic", "uniform")
      expect_equal(max(igraph::degree(narrow, mode = "in")), 1)
    }
  }
})

test_that("later rounds find the parent that mutual information hides", {
  # The copy of `strong` takes the second place in the first round, and explains nothing more.
  withr::local_seed(1)
  strong <- rnorm(4000)
  weak <- rnorm(4000)
  noise <- rnorm(4000)
  data <- data.frame(strong, copy = strong + rnorm(4000) / 2, weak, y = strong + weak / 2 + noise)
  steps <- data.frame(
    strong = strong > 0,
    copy = xor(strong > 0, runif(4000) < 0.1),
    weak = weak > 0,
    y = sign(strong) + sign(weak) / 2 + noise > 0
  )
  for (measure in measures) {
    for (table in list(data, steps)) {
      search <- search_sparse_candidate(2, measure)
      forbidden <- edges("y", "strong", "y", "weak", "y", "copy")
      network <- bn_learn(table, search, forbidden = forbidden)
      expect_setequal(subset(bn_edges(network), to == "y")$from, c("strong", "weak"))
      expect_gt(diff(attr(network, "trace")$score)[2], 10)
    }
  }
})

test_that("each measure offers the candidate that its formula ranks first", {
  others <- paste0("V", 4:9)
  fixed <- edges("V2", "V1", "V2", "V3", "V3", "V4", "V5", "V4", "V2", "V6", "V4", "V7")
  checked <- c(disc = 0, shield = 0, score = 0)
  choices <- lapply(1:12, function(seed) {
    x <- withr::with_seed(seed, matrix(rnorm(450), 50) %*% matrix(rnorm(81), 9))
    # V3 is the first round's choice, and adds nothing to V2. Then one place is free.
    x[, 1] <- x[, 1] + 3 * x[, 2]
    x[, 3] <- x[, 2] + lm(x[, 3] ~ x[, 1] + x[, 2])$residuals / 1000
    data <- as.data.frame(scale(x))
    weights <- as_matrix(edges(), names(data))
    noise <- stats::setNames(rep(1, 9), names(data))
    for (child in unique(fixed$to)) {
      fit <- lm(data[[child]] ~ . - 1, data[fixed$from[fixed$to == child]])
      weights[names(coef(fit)), child] <- coef(fit)
      noise[child] <- var(fit$residuals)
    }
    implied <- crossprod(sqrt(noise) * solve(diag(9) - weights))
    divergence <- vapply(
      others,
      function(other) {
        ratio <- solve(implied[c("V1", other), c("V1", other)], cor(data[c("V1", other)]))
        sum(diag(ratio)) - log(det(ratio))
      },
      0
    )
    with_other <- function(other) rbind(fixed, edges(other, "V1"))
    gain <- function(score) vapply(others, function(o) bn_score(with_other(o), data, score), 0)
    expected <- list(disc = divergence, shield = gain("loglik"), score = gain("bic"))
    for (measure in measures) {
      search <- search_sparse_candidate(c(2, rep(0, 8)), measure, search = "hill_climb")
      score <- score_bic(0.01)
      network <- bn_learn(data, search, score, "uniform", required = fixed)
      parents <- subset(bn_edges(network), to == "V1")$from
      if (length(parents) == 2 && diff(attr(network, "trace")$score)[1] == 0) {
        expect_setequal(parents, c("V2", others[which.max(expected[[measure]])]))
        checked[measure] <<- checked[measure] + 1
      }
    }
    vapply(expected, which.max, 0L)
  })
  expect_gte(min(checked), 3)
  # The cases must tell the measures apart.
  expect_true(any(vapply(choices, function(choice) choice[1] != choice[2], NA)))
})

test_that("k may differ by variable", {
  data <- small_data(2, 12, 200)
  k <- stats::setNames(rep(0:3, 3), names(data))
  learn <- function(k) bn_learn(data, search_sparse_candidate(k), "loglik", "uniform")
  degree <- igraph::degree(learn(k), mode = "in")
  expect_true(all(degree <= k))
  expect_equal(max(degree), 3)
  expect_equal(edge_set(learn(unname(k))), edge_set(learn(rev(k))))
  expect_equal(edge_set(learn(k[1:3])), edge_set(learn(replace(k, 4:12, 10))))
  expect_bn_error(learn(1:3), "3 unnamed numbers")
  expect_bn_error(learn(c(nobody = 1)), "0 of the 1 names")
  expect_bn_error(search_sparse_candidate(1.5), "whole number")
  expect_bn_error(search_sparse_candidate(NA_real_), "whole number")
  expect_bn_error(search_sparse_candidate(measure = "kl"), "disc")
  expect_bn_error(search_sparse_candidate(search = search_sparse_candidate()), "must be one of")
})

test_that("edges stay within given candidates, and constraints hold", {
  data <- small_data(3, 30, 200)
  pool <- bn_candidates(data, 3)
  regulators <- names(data)[1:20]
  for (k in list(NULL, 2)) {
    search <- search_sparse_candidate(k, candidates = pool)
    network <- bn_learn(data, search, "aic", "uniform", regulators = regulators)
    expect_gt(igraph::ecount(network), 20)
    expect_true(all(adjacency_set(network) %in% adjacency_set(pool)))
    expect_true(all(bn_edges(network)$from %in% regulators))
  }
  one_way <- search_sparse_candidate(candidates = edges("wt", "mpg"))
  network <- bn_learn(mtcars, one_way, required = edges("am", "mpg"))
  expect_equal(edge_set(network), c("am > mpg", "wt > mpg"))
  expect_output(print(one_way), "candidates = <1 edge>, search = search_order")
})

test_that("lists that hold everyone give the plain search", {
  data <- small_data(4, 15, 200)
  expect_equal(
    edge_set(bn_learn(data, search_sparse_candidate(Inf, search = "hill_climb"))),
    edge_set(bn_learn(data, "hill_climb"))
  )
})

test_that("the result depends on neither threads, column order nor a table of correlations", {
  wide <- withr::with_seed(1, {
    noise <- matrix(rnorm(40 * 1500), 40, dimnames = list(NULL, sprintf("n%04d", 1:1500)))
    cbind(small_data(5, 12, 40), noise)
  })
  for (measure in measures) {
    search <- search_sparse_candidate(4, measure, search = "hill_climb")
    learn <- function(data, ...) bn_learn(data, search, ...)
    network <- learn(wide, threads = 1)
    expect_equal(edge_set(learn(rev(wide), threads = 2)), edge_set(network))
    # With few regulators the correlations are kept, and otherwise computed again and again.
    few <- names(wide)[1:12]
    tiers <- list(few, names(wide)[-(1:12)])
    kept <- learn(wide[few], "bic", "uniform")
    computed <- bn_edges(learn(wide, "bic", "uniform", tiers = tiers, max_parents = 4))
    expect_equal(edge_set(computed[computed$to %in% few, ]), edge_set(kept))
  }
})
