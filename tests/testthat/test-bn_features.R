test_that("blankets and ancestors match matrix algebra on the members", {
  data <- small_data(1, 70, 60)
  ensemble <- withr::with_seed(1, bn_bootstrap(data, 8, permutations = 0))
  none <- as_matrix(edges(), names(data))
  blanket <- function(graph) {
    arcs <- as_matrix(graph, names(data))
    (arcs + t(arcs) + arcs %*% t(arcs) > 0) * (1 - diag(70))
  }
  ancestor <- function(graph) {
    arcs <- as_matrix(subset(bn_edges(graph), compelled), names(data))
    solve(diag(70) - arcs) - diag(70) > 0.5
  }
  for (feature in c("blanket", "ancestor")) {
    expected <- Reduce(`+`, lapply(bn_graphs(ensemble), get(feature))) / 8
    found <- bn_features(ensemble, feature)
    expect_equal(replace(none, cbind(found$from, found$to), found$probability), expected)
    expect_equal(bn_features(ensemble, get(feature)), expected)
    some <- names(data)[c(9, 3)]
    expect_equal(
      edge_set(bn_features(ensemble, feature, some, 0.25)),
      edge_set(subset(found, from %in% some & probability >= 0.25))
    )
  }
})

test_that("bad requests and edited ensembles are errors", {
  ensemble <- withr::with_seed(1, bn_bootstrap(mtcars, 5))
  expect_bn_error(bn_features(ensemble, "path"), "ancestor")
  expect_bn_error(bn_features(ensemble, nodes = "speed"), "speed")
  expect_bn_error(bn_features(ensemble, function(graph) "yes"), "equally many")
  expect_bn_error(bn_graphs(ensemble, 6), "from 1 to 5")
  ensemble$graphs[[2]]$sign <- 1L
  expect_bn_error(bn_features(ensemble), "edited")
})
