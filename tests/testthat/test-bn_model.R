rain <- cpd_table("Rain", c(yes = 0.2, no = 0.8))
wind <- cpd_table("Wind", c(0.5, 0.3, 0.2), states = c("calm", "fresh", "gale"))
wet <- c(0.9, 0.1, 0.8, 0.2, 0.6, 0.3)
expected <- array(
  rbind(wet, 1 - wet),
  c(2, 2, 3),
  list(Wet = c("wet", "dry"), Rain = rain$states, Wind = wind$states)
)
wet_table <- function(...) coef(bn_model(cpd_table("Wet", ...), rain, wind))$Wet

test_that("every way to type a table gives the same model", {
  tidy <- as.data.frame.table(expected, responseName = "probability")
  wide <- data.frame(expand.grid(Rain = rain$states, Wind = wind$states), wet, dry = 1 - wet)
  expect_equal(wet_table(c(expected), c("Rain", "Wind"), c("wet", "dry")), expected)
  expect_equal(
    wet_table(setNames(c(expected), rep(c("wet", "dry"), 6)), c("Rain", "Wind")),
    expected
  )
  expect_equal(wet_table(unname(expected), c("Rain", "Wind"), c("wet", "dry")), expected)
  expect_equal(wet_table(expected[, 2:1, c(2, 3, 1)]), expected)
  expect_equal(wet_table(aperm(expected), c("Rain", "Wind")), expected)
  expect_equal(wet_table(tidy[12:1, ]), expected)
  expect_equal(wet_table(wide[6:1, ]), expected)
})

test_that("mistakes name the node and the row", {
  expect_bn_error(
    wet_table(replace(expected, 7, 0.1)),
    '"Wet" given Rain = no, Wind = fresh sum to 0.9'
  )
  expect_bn_error(
    wet_table(replace(expected, 1:2, c(1.1, -0.1))),
    "Rain = yes, Wind = calm include a negative"
  )
  tidy <- as.data.frame.table(expected, responseName = "probability")
  expect_bn_error(wet_table(tidy[-(11:12), ]), "Rain = no, Wind = gale are missing")
  expect_bn_error(wet_table(tidy[c(1:12, 3), ]), "Row 13")
  expect_bn_error(wet_table(expected[1:2, 1:2, 1:2]), '"Wind" the states "calm", "fresh", but')
  expect_bn_error(wet_table(c(0.5, 0.5), "Rain", c("a", "b")), "2 numbers.*2 x 2")
  expect_bn_error(wet_table(c(0.5, 0.5)), "no states")
  expect_bn_error(wet_table(c(a = 1), "Snow"), '"Wet" has the parent "Snow"')
  expect_bn_error(bn_model(rain, rain), 'more than one node called "Rain"')
  expect_bn_error(
    bn_model(cpd_gaussian("x"), cpd_table("y", c(a = 1), "x")),
    "cannot have a continuous parent"
  )
  expect_bn_error(bn_model(cpd_gaussian("x", 0, c(y = 1)), cpd_gaussian("y", 0, c(x = 1))), "cycle")
  expect_bn_error(bn_model(cpd_gaussian("x", sd = -1)), '"x".*positive sd')
  expect_bn_error(bn_model(1), "cpd_table")
})

test_that("models print, plot and convert", {
  linear <- bn_model(cpd_gaussian("TF", 5), cpd_gaussian("Target", 1, c(TF = -0.8), 0.5))
  expect_snapshot(linear)
  expect_snapshot(bn_example("sprinkler"))
  expect_equal(
    igraph::as_data_frame(igraph::as.igraph(linear)),
    data.frame(from = "TF", to = "Target", coefficient = -0.8)
  )
  expect_equal(bn_as_model(coef(linear)[5:1, ]) |> coef() |> merge(coef(linear)) |> nrow(), 5)
  for (model in list(linear, bn_example("hmm"))) {
    expect_equal(bn_as_model(bn_as_bnlearn(model)), model)
  }
  expect_equal(plotted(linear, list(TF = 0))$mean, c(0, 1))
  expect_equal(
    plotted(bn_example("holmes"))$probability,
    bn_query(bn_example("holmes"))$probability
  )
  expect_equal(nrow(plotted(naive_bayes(80))), 60)
})

test_that("a model edited into nonsense gives an error", {
  model <- bn_example("holmes")
  edits <- list(
    parents = list(3L, integer(), 1L, 1:2),
    parents = list(integer(), integer(), 9L, 1:2),
    parents = NULL,
    parameters = rev(model$parameters),
    parameters = lapply(model$parameters, `*`, 2),
    states = list(1, 2, 3, 4),
    nodes = "a"
  )
  for (i in seq_along(edits)) {
    edited <- replace(model, names(edits)[i], edits[i])
    expect_bn_error(bn_query(edited), "edited")
    expect_bn_error(simulate(edited), "edited")
  }
})

test_that("a table of terms may have its rows in any order", {
  terms <- data.frame(
    node = c("b", "a", "b", "c", "b", "a", "c", "b", "c"),
    term = c("(sd)", "(sd)", "c", "(Intercept)", "(Intercept)", "(Intercept)", "(sd)", "a", "a"),
    value = 1:9
  )
  expected <- bn_model(
    cpd_gaussian("b", 5, c(c = 3, a = 8), 1),
    cpd_gaussian("a", 6, sd = 2),
    cpd_gaussian("c", 4, c(a = 9), 7)
  )
  expect_identical(bn_as_model(terms), expected)
  expect_bn_error(bn_as_model(terms[-7, ]), "\"c\" needs the terms")
  expect_bn_error(bn_as_model(terms[c(1:9, 3), ]), "twice")
  expect_bn_error(bn_as_model(terms[c(1:9, 7), ]), "\"c\" has the term .* twice")
  expect_bn_error(bn_as_model(within(terms, term[3] <- "")), "without a term")
  expect_bn_error(bn_as_model(terms[0, ]), "no nodes")
  terms$node[3] <- NA
  expect_bn_error(bn_as_model(terms), "no name")
})
