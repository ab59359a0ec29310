# An ensemble that holds just these DAGs.
ensemble_of <- function(data, dags, ...) {
  ensemble <- bn_bootstrap(data, 1, permutations = 0, ...)
  ensemble$graphs <- lapply(dags, function(dag) {
    numbered <- number_edges(dag, ensemble$constraints$nodes)
    c(numbered, list(sign = rep(1L, nrow(dag)), compelled = rep(TRUE, nrow(dag))))
  })
  new_bn_bootstrap(unclass(ensemble))
}

test_that("the weakest edge of a cycle is dropped and listed", {
  cycle <- edges("mpg", "wt", "wt", "hp", "hp", "mpg")
  ensemble <- ensemble_of(mtcars, list(cycle[-1, ], cycle[-2, ], cycle[-3, ], cycle[-3, ]))
  expect_message(consensus <- bn_consensus(ensemble), "hp -> mpg")
  expect_equal(edge_set(consensus), edge_set(cycle[-3, ]))
  expect_equal(edge_set(attr(consensus, "dropped")), "hp > mpg")
  expect_equal(attr(consensus, "dropped")$reason, "cycle")
  expect_equal(igraph::ecount(bn_consensus(ensemble, 0.8)), 0)
})

test_that("the consensus of one equivalence class is in that class", {
  withr::local_seed(1)
  for (case in 1:25) {
    arcs <- random_dag(7, sample(4:8, 1))
    data <- gaussian_data(arcs, 30)
    consensus <- bn_consensus(ensemble_of(data, lapply(equivalent_dags(arcs), as_frame)))
    expect_equal(v_structures(as_matrix(consensus, rownames(arcs))), v_structures(arcs))
    expect_equal(igraph::ecount(consensus), sum(arcs))
  }
})

test_that("any ensemble and threshold give a DAG that can be fitted, and lose no pair", {
  withr::local_seed(2)
  for (make in c(gaussian_data, discrete_data)) {
    data <- make(random_dag(30, 40), 60)
    dags <- lapply(1:6, function(i) as_frame(random_dag(30, 300)))
    ensemble <- ensemble_of(data, dags)
    for (threshold in c(0, 0.3, 0.7, 1)) {
      consensus <- suppressMessages(bn_consensus(ensemble, threshold))
      expect_true(igraph::is_dag(consensus))
      expect_s3_class(bn_fit(consensus, data), "bn_model")
      pairs <- function(found) unique(paste(pmin(found$from, found$to), pmax(found$from, found$to)))
      wanted <- subset(bn_edges(ensemble), adjacency > 0 & adjacency >= threshold)
      expect_setequal(c(adjacency_set(consensus), pairs(attr(consensus, "dropped"))), pairs(wanted))
    }
  }
})

test_that("it plots, and checks its arguments", {
  ensemble <- withr::with_seed(1, bn_bootstrap(mtcars, 20, permutations = 0))
  expect_equal(edge_set(plotted(ensemble, 0.3)), edge_set(bn_consensus(ensemble, 0.3)))
  expect_bn_error(bn_consensus(ensemble, 50), "at most 1")
  expect_bn_error(bn_consensus(ensemble, fdr = 0.1), "permutations")
  expect_bn_error(bn_consensus(mtcars), "bn_bootstrap")
})
