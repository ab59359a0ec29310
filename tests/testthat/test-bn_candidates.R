test_that("each variable chooses its k most informative neighbours", {
  for (make in c(gaussian_data, discrete_data)) {
    data <- small_data(1, 20, 150, make)
    information <- bn_mutual_information(data)
    k <- rep(c(0, 1, 3, 4), 5)
    chose <- t(apply(-information, 1, rank)) <= k
    graph <- bn_candidates(data, k)
    found <- bn_edges(graph)
    ends <- cbind(found$from, found$to)
    expect_false(igraph::is_directed(graph))
    expect_equal(as.matrix(igraph::as_adjacency_matrix(graph)) == 1, chose | t(chose))
    expect_equal(found$strength, information[ends])
    expect_equal(found$mutual, (chose & t(chose))[ends])
    expect_equal(igraph::V(graph)$k, k)
  }
})

test_that("the lasso finds Markov blankets, of any size", {
  for (make in c(gaussian_data, discrete_data)) {
    arcs <- withr::with_seed(2, random_dag(25, 25))
    data <- withr::with_seed(2, make(arcs, 3000))
    graph <- bn_candidates(data, method = "lasso")
    expect_gt(mean(adjacency_set(bn_moralize(as_frame(arcs))) %in% adjacency_set(graph)), 0.85)
    expect_lt(igraph::ecount(graph), 1.6 * igraph::ecount(bn_moralize(as_frame(arcs))))
    expect_gt(diff(range(igraph::V(graph)$k)), 3)
    expect_equal(max(igraph::V(bn_candidates(data, 2, "lasso"))$k), 2)
  }
})

test_that("among many variables the lasso finds a child's other parent, and little in noise", {
  data <- withr::with_seed(1, as.data.frame(matrix(rnorm(200 * 270), 200)))
  data$V2 <- lm(V2 ~ V1, data)$residuals
  data$V3 <- data$V1 + data$V2 + data$V3 / 2
  graph <- bn_candidates(data, method = "lasso")
  expect_true(all(c("V1 V2", "V1 V3", "V2 V3") %in% adjacency_set(graph)))
  expect_lt(igraph::ecount(graph), 12)
})

test_that("tiny and awkward data work", {
  data <- data.frame(
    a = mtcars$mpg,
    `b-2` = replace(mtcars$wt, 1, NA),
    flat = 1,
    check.names = FALSE
  )
  for (method in c("mi", "lasso")) {
    candidates <- function(...) suppressMessages(bn_candidates(..., method = method))
    expect_equal(adjacency_set(candidates(data)), "a b-2")
    expect_equal(igraph::ecount(candidates(data[c(1, 3)])), 0)
    expect_equal(adjacency_set(candidates(cbind(data[1], twin = data$a))), "a twin")
    found <- bn_edges(candidates(mtcars, regulators = "wt"))
    expect_true(all(found$from == "wt" | found$to == "wt"))
  }
  expect_bn_error(bn_candidates(data, method = "ridge"), "lasso")
})

test_that("the first to enter a path is the most correlated, at that correlation", {
  # From 1,000 samples on, the regressions work from the products of the columns.
  for (data in list(mtcars, mtcars[rep(1:32, 40), ])) {
    graph <- bn_candidates(data, 1, "lasso")
    found <- bn_edges(graph)
    expect_equal(igraph::V(graph)$k, rep(1, 11))
    expect_equal(adjacency_set(graph), adjacency_set(bn_candidates(mtcars, 1)))
    expect_equal(found$strength, abs(cor(mtcars))[cbind(found$from, found$to)])
  }
})

test_that("a variable's strength is that of its states that enter, whatever its name", {
  # The middle state of `a` has the average effect, so its indicator never enters.
  data <- expand.grid(a = c("p", "q", "r"), b = c("u", "v"), noise = seq(-1, 1, length.out = 50))
  data$y <- data$noise + 3 * as.integer(data$b) + as.integer(data$a) / 2
  data$noise <- NULL
  strength <- function(name) {
    names(data)[1] <- name
    found <- bn_edges(bn_candidates(data, method = "lasso", regulators = c(name, "b")))
    found$strength[found$from == name | found$to == name]
  }
  expect_equal(strength("a"), strength("x"))
  expect_equal(strength("a"), cor(data$y, as.integer(data$a)))
})

test_that("refits are those of lm(), and a column that others determine adds nothing", {
  x <- scale(as.matrix(mtcars[c("wt", "hp", "qsec")]))
  x <- cbind(x, x[, 1] - x[, 2])
  y <- scale(as.matrix(mtcars[c("mpg", "drat")]))
  sets <- t(as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), 4))))[, -1]
  expected <- apply(sets, 2, function(set) {
    spread <- crossprod(residuals(lm(y ~ x[, set]))) / 32
    -16 * log(det(spread)) - sum(set) * log(32)
  })
  expect_equal(cpp_refit_scores(x, 1:4, y, sets, nrow(x)), expected)
})
