data <- with_gaps(planted_modules(1), 0.03)
fit <- mn_learn(data, candidates_in(data))
traits <- data.frame(dose = data$R1, group = rep(letters[1:25], 6))

test_that("a module's heat map has its genes, with the samples grouped by leaf", {
  drawn <- plotted(fit, "G1_1", traits = traits)
  module <- mn_modules(fit)$module[11]
  leaves <- subset(mn_rules(fit, "sample"), module == mn_modules(fit)$module[11])
  expect_setequal(rownames(drawn), paste0("G1_", 1:12))
  samples <- match(
    colMeans(drawn, na.rm = TRUE) |> round(9),
    mn_activity(fit)[[module]] |> round(9)
  )
  expect_false(is.unsorted(leaves$leaf[samples]))
  expect_equal(plotted(fit, module), drawn)
  expect_bn_error(plotted(fit, 9), "from 1 to 4")
  expect_bn_error(plotted(fit, "TP53"), '"TP53"')
})

test_that("the overviews show all modules, shared regulators and terms", {
  expect_setequal(rownames(plotted(fit, traits = traits)), paste0("M", 1:4))
  expect_equal(dim(plotted(fit, 1:2)), c(2, 150))
  enrichment <- mn_enrich(fit, list(first = paste0("G1_", 1:10)))
  graph <- plotted(fit, type = "graph", enrichment = enrichment)
  expect_equal(igraph::ecount(graph), nrow(mn_regulators(fit)) + 1)
  expect_true("first" %in% igraph::V(graph)$name)
})

test_that("discrete data, lone genes and bare modules can be drawn", {
  for (model in list(
    mn_learn(bn_discretize(data)),
    mn_learn(data[1:3], modules = 3),
    mn_learn(data, modules = 1)
  )) {
    last <- length(model$trees)
    expect_equal(nrow(plotted(model, last)), sum(mn_modules(model)$module == last))
    expect_equal(nrow(plotted(model)), last)
    expect_s3_class(plotted(model, type = "graph"), "igraph")
  }
})

test_that("heat maps of more samples than an image can hold are not blank", {
  skip_if_not(capabilities("cairo"))
  cells <- planted_modules(1, modules = 1, size = 3, samples = 33000, candidates = 2)
  many <- mn_learn(cells, "R1", modules = 2, max_depth = 0)
  # A BMP file is nearly all pixels, from the bottom up. These lie below the titles.
  shades <- function(...) {
    file <- withr::local_tempfile()
    withr::with_bmp(file, plot(many, ...), width = 400, height = 400, type = "cairo")
    bytes <- readBin(file, "raw", 1e6)
    length(unique(bytes[abs(seq_along(bytes) / length(bytes) - 0.6) < 0.2]))
  }
  expect_gt(shades(), 20)
  expect_gt(shades("G1_1"), 20)
})
