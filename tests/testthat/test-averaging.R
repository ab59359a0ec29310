test_that("with one graph, an effect's interval is the regression's", {
  withr::local_seed(1)
  data <- gaussian_data(as_matrix(edges("x", "y", "z", "y", "z", "x"), c("x", "y", "z")), 200)
  run <- bn_mcmc(data, required = edges("x", "y", "z", "y", "z", "x"))
  found <- bn_effects(run, "x", draws = 3000)
  fit <- lm(y ~ x + z, data)
  expect_equal(found$node, c("y", "z"))
  expect_equal(found$affected, c(1, 0))
  expect_equal(found$effect[1], coef(fit)[["x"]], tolerance = 0.01)
  expect_equal(
    found$upper[1] - found$lower[1],
    diff(confint(fit, "x", 0.9)[1, ])[[1]],
    tolerance = 0.06
  )
})

test_that("with one graph, a discrete effect has its Dirichlet posterior", {
  data <- data.frame(x = rep(c("a", "b"), c(12, 8)), y = rep(c("u", "v", "u", "v"), c(9, 3, 0, 8)))
  withr::local_seed(1)
  found <- bn_effects(bn_mcmc(data, required = edges("x", "y")), "x", "a", draws = 1500)
  given_a <- rbeta(1e5, 9.25, 3.25)
  effect <- rbeta(1e5, 8.5, 12.5) * (given_a - rbeta(1e5, 0.25, 8.25))
  found <- found[found$state == "u", ]
  expect_equal(found$probability, mean(given_a), tolerance = 0.02)
  expect_lt(max(abs(c(found$lower, found$upper) - quantile(effect, c(0.05, 0.95)))), 0.02)
})

test_that("an open direction gives an interval from nothing to the whole effect", {
  withr::local_seed(1)
  data <- data.frame(x = rnorm(500))
  data$y <- 2 * data$x + rnorm(500)
  found <- bn_effects(bn_mcmc(data), "x")
  expect_equal(
    unlist(found[c("effect", "lower", "upper", "affected")], use.names = FALSE),
    c(1, 0, 2, 0.5),
    tolerance = 0.12
  )
})

test_that("predictions are the mixture of the members'", {
  withr::local_seed(1)
  for (make in c(gaussian_data, discrete_data)) {
    data <- small_data(2, 6, 50, make)
    ensemble <- bn_bootstrap(data, 7, permutations = 0)
    nodes <- names(data)[c(2, 5)]
    each <- lapply(bn_graphs(ensemble), function(graph) {
      predict(bn_fit(graph, data), data[1:9, ], nodes, uncertainty = TRUE)
    })
    across <- function(column) sapply(each, `[[`, column)
    found <- predict(ensemble, data[1:9, ], nodes, uncertainty = TRUE)
    best <- predict(ensemble, data[1:9, ], nodes)[[1]]
    first <- found[found$node == nodes[1], ]
    if (is.numeric(best)) {
      expect_equal(found$mean, rowMeans(across("mean")))
      expect_equal(found$sd^2, rowMeans(across("sd")^2 + across("mean")^2) - found$mean^2)
      expect_equal(best, first$mean)
    } else {
      expect_equal(found$probability, rowMeans(across("probability")))
      expect_equal(as.integer(best), unname(c(tapply(first$probability, first$row, which.max))))
    }
  }
  expect_bn_error(bn_effects(ensemble, "nobody"), "nobody")
  expect_bn_error(bn_effects(ensemble, nodes[1], level = 90), "at most 1")
  expect_bn_error(predict(bn_exact_posterior(mtcars[1:3])), "bn_mcmc")
})
