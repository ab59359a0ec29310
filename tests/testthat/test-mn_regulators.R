data <- planted_modules(1)
fit <- mn_learn(data, candidates_in(data))

test_that("regulators have the planted effects and depths", {
  chosen <- mn_regulators(fit)
  chosen <- chosen[order(chosen$regulator), ]
  expect_equal(chosen$regulator, paste0("R", 1:6))
  expect_equal(chosen$effect, rep(c("activating", "repressing"), 3))
  expect_equal(chosen$sign, rep(c(1, -1), 3))
  expect_equal(chosen$depth, rep(1:2, 3))
  expect_equal(sum(chosen$strength), sum(unlist(lapply(fit$trees, `[[`, "gain")), na.rm = TRUE))
})

test_that("a look-alike is the runner-up, with the gain of its own best test", {
  data$Rtwin <- withr::with_seed(9, -data$R1 + rnorm(150, sd = 0.3))
  fit <- mn_learn(data, candidates_in(data))
  rows <- mn_regulators(fit, runners_up = TRUE)
  rival <- rows[rows$regulator == "Rtwin" & rows$node == 1, ]
  activity <- mn_activity(fit)[[rival$module]]
  expect_equal(
    rival$strength,
    max(sapply(sort(data$Rtwin)[6:146], function(t) activity_gain(activity, data$Rtwin < t)))
  )
  expect_equal(
    rival[c("chosen", "effect")],
    data.frame(chosen = FALSE, effect = "repressing"),
    ignore_attr = TRUE
  )
  expect_equal(rival$share, rival$strength / rows$strength[rows$regulator == "R1" & rows$node == 1])
})

test_that("edges and graphs agree with the modules and regulators", {
  members <- mn_modules(fit)
  expected <- merge(mn_regulators(fit), members)
  found <- bn_edges(fit)
  expect_named(found, c("from", "to", "strength", "sign", "module"))
  expect_equal(edge_set(found), edge_set(data.frame(from = expected$regulator, to = expected$gene)))
  expect_false(is.unsorted(-found$strength))
  genes <- igraph::as.igraph(fit, "gene")
  expect_equal(edge_set(genes), edge_set(found))
  expect_equal(igraph::V(genes)$module, members$module)
  modules <- igraph::as.igraph(fit)
  expect_equal(edge_set(modules), paste0("M4 > M", 1:3))
  expect_equal(igraph::V(modules)$genes, c(12, 12, 12, 10))
  expect_equal(sum(igraph::E(modules)$strength), sum(mn_regulators(fit)$strength))
})

test_that("activity is the mean of the standardised genes, in new samples too", {
  module <- mn_modules(fit)$module
  expect_equal(mn_activity(fit)$M2, rowMeans(scale(data)[, module == 2]))
  expect_equal(mn_activity(fit, rev(data)[3, ])$M2, mn_activity(fit)$M2[3])
  expect_equal(mn_modules(fit)$correlation[20], cor(data[[20]], mn_activity(fit)[[module[20]]]))
})

test_that("a network without regulators gives empty tables", {
  bare <- mn_learn(data, max_depth = 0)
  expect_equal(nrow(mn_regulators(bare, runners_up = 2)), 0)
  expect_named(bn_edges(bare), names(bn_edges(fit)))
  expect_equal(igraph::ecount(igraph::as.igraph(bare)), 0)
  expect_equal(unique(mn_rules(bare)$rule), "always")
  expect_equal(dim(predict(bare, data[1:2, 1:2])), c(2, 46))
  expect_equal(nrow(mn_associate(bare, data["R1"], "split")), 0)
  expect_output(print(bare), "Uses 0 of 46")
})

test_that("a network prints, and is stored whole", {
  expect_snapshot(fit)
  file <- withr::local_tempfile()
  saveRDS(fit, file)
  expect_identical(predict(readRDS(file)), predict(fit))
})

test_that("a threshold among thousands of samples is found exactly, at each depth", {
  withr::local_seed(1)
  causes <- matrix(runif(3001 * 3), ncol = 3, dimnames = list(NULL, c("A", "B", "C")))
  level <- ifelse(causes[, "A"] < 0.37, 6, 2 * (causes[, "B"] < 0.61))
  genes <- matrix(level + rnorm(3001 * 8, sd = 0.1), ncol = 8, dimnames = list(NULL, 1:8))
  fit <- mn_learn(cbind(causes, genes), colnames(causes), modules = 2, max_depth = 2)
  predicted <- predict(fit, causes)[["1"]]
  expect_equal(round(predicted), level)
})

test_that("each candidate's best test at each node is that of a full scan, with ties and gaps", {
  data <- planted_modules(4, modules = 2, size = 6, samples = 240, candidates = 6)
  withr::local_seed(4)
  candidates <- candidates_in(data)
  data[candidates] <- Map(round, data[candidates], c(0, 1, 1, 0, 1, 2))
  data$R4 <- pmax(data$R4 + data$R1, 0)
  data$R5 <- replace(data$R5 + 2 * data$R2, sample(240, 70), NA)
  data$R6 <- replace(data$R6 + 2 * data$R1, sample(240, 20), NA)
  fit <- mn_learn(data, candidates, modules = 3, min_leaf = 7)
  best_gain <- function(activity, x, samples) {
    is_seen <- !is.na(x[samples])
    x <- replace(x, is.na(x), quantile(x, 0.5, type = 1, na.rm = TRUE))[samples]
    is_enough <- function(side) sum(is_seen[side]) >= max(7, sum(!is_seen[side]))
    max(sapply(unique(x), function(t) {
      if (is_enough(x < t) && is_enough(x >= t)) activity_gain(activity[samples], x < t) else -Inf
    }))
  }
  rows <- mn_regulators(fit, Inf)
  expect_gt(sum(rows$depth > 1 & !rows$chosen), 1)
  for (split in split(rows, paste(rows$module, rows$node))) {
    samples <- samples_by_node(fit$trees[[split$module[1]]], data)[[split$node[1]]]
    activity <- mn_activity(fit)[[split$module[1]]]
    gains <- sapply(data[candidates], best_gain, activity = activity, samples = samples)
    expect_equal(split$strength, unname(gains[split$regulator]))
    expect_true(all(candidates[gains > log(6) + log(240) / 2] %in% split$regulator))
  }
})

test_that("regulators that are mostly at their lowest value give the tests of a full scan", {
  for (seed in 1:4) {
    data <- planted_modules(seed, modules = 2, size = 6, samples = 280, candidates = 9)
    candidates <- candidates_in(data)
    floors <- c(-0.3, -0.5, -0.2, -1, 0.5, 1, 0.8, -Inf, 0)
    data[candidates] <- Map(pmax, data[candidates], floors)
    fit <- mn_learn(data, candidates, modules = 3, lookahead = 0)
    rows <- mn_regulators(fit, Inf)
    expect_gt(sum(rows$depth > 1 & rows$chosen), 0)
    for (split in split(rows, paste(rows$module, rows$node))) {
      samples <- samples_by_node(fit$trees[[split$module[1]]], data)[[split$node[1]]]
      activity <- mn_activity(fit)[[split$module[1]]][samples]
      gains <- vapply(
        data[samples, split$regulator, drop = FALSE],
        function(x) {
          thresholds <- Filter(function(t) min(sum(x < t), sum(x >= t)) >= 5, unique(x))
          max(vapply(thresholds, function(t) activity_gain(activity, x < t), 0))
        },
        0
      )
      expect_equal(split$strength, unname(gains))
    }
  }
})

test_that("whether a regulator was detected is tried among thousands of cells", {
  withr::local_seed(19)
  detected <- seq_len(3000) <= 219
  cause <- replace(numeric(3000), detected, rgamma(219, 2) + 1)
  activity <- rnorm(3000) + 0.5 * detected
  data <- data.frame(cause, replicate(6, activity + rnorm(3000, sd = 0.3)))
  fit <- mn_learn(data, "cause", start = c(1, rep(2, 6)), max_depth = 1, score = "textbook")
  expect_equal(fit$trees[[1]]$threshold[1], min(cause[detected]))
})
