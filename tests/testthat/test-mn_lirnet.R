# Each module follows one coding variant, which has three closely linked ones beside it.
linked_cross <- function(seed, modules = 30, samples = 80) {
  withr::local_seed(seed)
  causal <- matrix(stats::rbinom(samples * modules, 1, 0.5), samples)
  linked <- abs(causal[, rep(seq_len(modules), 3)] - stats::rbinom(samples * modules * 3, 1, 0.015))
  genotypes <- cbind(causal, linked)
  dimnames(genotypes) <- list(paste0("s", 1:samples), paste0("v", sample(4 * modules)))
  module <- rep(seq_len(modules), each = 6)
  signal <- 2 * causal + stats::rnorm(samples * modules, sd = 0.8)
  data <- cbind(
    stats::rnorm(samples),
    signal[, module] + stats::rnorm(samples * 6 * modules, 0, 0.7)
  )
  dimnames(data) <- list(rownames(genotypes), c("R1", paste0("G", module, "_", 1:6)))
  list(
    data = as.data.frame(data),
    genotypes = genotypes,
    features = data.frame(
      variant = colnames(genotypes),
      coding = seq_len(4 * modules) <= modules,
      useless = stats::rnorm(4 * modules)
    )
  )
}

fit_cross <- function(cross, features = NULL, genotypes = cross$genotypes) {
  mn_lirnet(cross$data, "R1", genotypes, features, modules = ncol(cross$genotypes) / 4 + 1)
}

test_that("informative features pick the causal variants, and useless ones do little harm", {
  shares <- vapply(
    1:3,
    function(seed) {
      cross <- linked_cross(seed)
      causal_share <- function(fit) {
        sizes <- abs(coef(fit)$coefficient)
        sum(sizes[coef(fit)$from %in% cross$features$variant[cross$features$coding]]) / sum(sizes)
      }
      informed <- fit_cross(cross, cross$features)
      weights <- mn_feature_weights(informed)
      expect_gt(weights$weight[1], 2 * abs(weights$weight[2]))
      c(
        causal_share(fit_cross(cross)),
        causal_share(informed),
        causal_share(fit_cross(cross, cross$features[-2]))
      )
    },
    numeric(3)
  )
  shares <- rowMeans(shares)
  expect_gt(shares[2], shares[1] + 0.25)
  expect_gt(shares[3], shares[1] - 0.05)
})

test_that("with genotypes and no regulators named, variants explain the modules", {
  cross <- linked_cross(1, modules = 6)
  causal <- cross$genotypes[, 1:6]
  edges <- bn_edges(mn_lirnet(cross$data[-1], genotypes = causal))
  edges <- edges[!duplicated(edges$to), ]
  expect_identical(edges$from, colnames(causal)[as.integer(substr(edges$to, 2, 2))])
  expect_equal(nrow(edges), 36)
})

test_that("genotypes are matched by sample, however they are laid out", {
  cross <- linked_cross(1, modules = 6)
  expected <- coef(fit_cross(cross))
  shuffled <- cross$genotypes[rev(rownames(cross$genotypes)), rev(colnames(cross$genotypes))]
  alleles <- as.data.frame(ifelse(shuffled == 1, "RM", "BY"))
  keyed <- data.frame(sample = rownames(shuffled), shuffled, row.names = NULL)
  for (genotypes in list(shuffled, t(shuffled), alleles, keyed)) {
    expect_equal(coef(fit_cross(cross, genotypes = genotypes)), expected)
  }
})

test_that("new samples are predicted from their genotypes", {
  cross <- linked_cross(2, modules = 6, samples = 160)
  train <- list(data = cross$data[1:100, ], genotypes = cross$genotypes[1:100, ])
  fit <- fit_cross(train)
  predicted <- predict(fit, cross$data[101:160, ], cross$genotypes[160:101, ])
  expect_gt(mean(diag(stats::cor(predicted[names(cross$data)[-1]], cross$data[101:160, -1]))), 0.55)
  expect_equal(predict(fit, train$data, train$genotypes), predict(fit))
  expect_bn_error(predict(fit, cross$data[101:160, ]), "must give for the new samples")
})

test_that("new samples' alleles are read by their labels", {
  cross <- linked_cross(1, modules = 6)
  alleles <- as.data.frame(ifelse(cross$genotypes == 1, "RM", "BY"))
  fit <- fit_cross(cross, genotypes = alleles)
  turned <- alleles
  turned[] <- lapply(alleles, factor, c("RM", "BY"))
  expect_equal(predict(fit, cross$data, turned), predict(fit))
  expect_equal(predict(fit, cross$data[2, ], alleles[2, ]), predict(fit)[2, ])
  expect_bn_error(predict(fit, cross$data, cross$genotypes), "has not seen")
})

test_that("bad genotypes and features are refused", {
  cross <- linked_cross(1, modules = 6)
  expect_bn_error(fit_cross(cross, genotypes = 1:3), "must be a matrix or a data frame")
  expect_bn_error(fit_cross(cross, genotypes = cross$data[1]), "Rename the variants")
  expect_bn_error(fit_cross(cross, genotypes = replace(cross$genotypes, 1, -9)), "has -9")
  expect_bn_error(fit_cross(cross, replace(cross$features, "useless", Inf)), "must be finite")
  expect_bn_error(fit_cross(cross, cross$features[c(1, 1), ]), "each candidate once")
})

test_that("the score is that of least squares, with few samples or many, in any units", {
  for (samples in c(150, 1200)) {
    data <- planted_modules(2, samples = samples)
    data[1:5] <- data[1:5] + 3
    data[1:3, startsWith(names(data), "G1")] <- NA
    fit <- mn_lirnet(data, candidates_in(data), modules = 5, standardize = FALSE)
    chosen <- mn_regulators(fit)
    gains <- vapply(
      split(chosen, chosen$module),
      function(rows) {
        activity <- mn_activity(fit)[[rows$module[1]]]
        full <- lm(activity ~ ., data[rows$regulator])
        (BIC(lm(activity ~ 1)) - BIC(full)) / 2 - nrow(rows) * log(10)
      },
      0
    )
    expect_gte(length(gains), 3)
    expect_equal(fit$score, sum(gains))
  }
})
