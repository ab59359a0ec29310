holmes <- bn_junction_tree(bn_example("holmes"))

test_that("Holmes and Watson have the textbook's cliques, tables and messages", {
  cliques <- jt_cliques(holmes)
  expect_setequal(cliques$nodes, list(c("Rain", "Watson"), c("Rain", "Sprinkler", "Holmes")))
  expect_equal(unlist(cliques$separator), "Rain")
  expect_equal(sort(cliques$size), c(4, 8))
  expect_equal(jt_potentials(holmes)[["Rain, Watson"]]$probability, c(0.2, 0.16, 0, 0.64))
  expect_equal(
    jt_potentials(holmes, initial = TRUE)[["Rain, Watson"]]$probability,
    c(0.2, 0.16, 0, 0.64)
  )

  messages <- jt_messages(holmes, list(Holmes = "yes"), root = "Watson")
  expect_equal(messages$phase, c("collect", "distribute"))
  expect_true("Watson" %in% cliques$nodes[[messages$to[1]]])
  expect_equal(messages$before[[1]], c(yes = 0.2, no = 0.8))
  expect_equal(messages$after[[1]], c(yes = 0.2, no = 0.072))
  expect_equal(messages$after[[2]], c(yes = 0.2, no = 0.072) / 0.272)
  expect_equal(jt_messages(holmes)$before[[1]], c(yes = 1, no = 1))
  expect_snapshot(messages)
  expect_output(print(messages, n = 1), "collect[^\n]*\nand 1 more")

  wet <- jt_observe(holmes, list(Holmes = "yes"))
  expect_equal(round(chance_of_yes(wet, "Sprinkler"), 4), 0.3382)
  expect_equal(round(chance_of_yes(jt_observe(wet, list(Watson = "yes")), "Sprinkler"), 4), 0.1604)
  expect_snapshot(wet)
  expect_bn_error(jt_observe(wet, list(Holmes = "no")), "given twice")
  expect_bn_error(jt_observe(wet, list(Rain = "no", Sprinkler = "no")), "impossible")
})

test_that("random trees have the running intersection property and calibrated tables", {
  withr::local_seed(1)
  for (case in 1:20) {
    tables <- random_tables(9, sample(4:16, 1))
    model <- model_of(tables)
    evidence <- setNames(list("a", "a"), names(tables)[1:2])
    tree <- jt_observe(bn_junction_tree(model), evidence[1])
    cliques <- jt_cliques(tree)
    # In a forest, the cliques that hold a node are connected if one link fewer joins them.
    expect_equal(
      c(table(c(unlist(cliques$separator), names(tables)))),
      c(table(unlist(cliques$nodes)))
    )
    filled <- igraph::add_edges(bn_moralize(model), c(t(jt_fill_in(tree))))
    expect_true(igraph::is_chordal(filled)$chordal)
    expect_setequal(
      lapply(igraph::max_cliques(filled), function(clique) sort(names(clique))),
      lapply(cliques$nodes, sort)
    )

    probability <- function(cells, evidence) {
      joint <- weighted(full_joint(tables), evidence)
      c(tapply(joint$p, joint[cells], sum)) / sum(joint$p)
    }
    for (table in jt_potentials(tree)) {
      expect_equal(
        table$probability,
        probability(head(names(table), -1), evidence[1]),
        ignore_attr = TRUE
      )
    }
    root <- sample(nrow(cliques), 1)
    messages <- jt_messages(tree, evidence[2], root)
    expect_equal(nrow(messages), 2 * sum(!is.na(cliques$parent)))
    expect_false(root %in% messages$from[messages$phase == "collect"])
    for (i in which(messages$phase == "distribute")) {
      expect_equal(
        messages$after[[i]],
        probability(messages$separator[[i]], evidence),
        ignore_attr = TRUE
      )
    }
  }
})

test_that("the search finds the best tree of a cycle with unequal states", {
  sizes <- c(2, 9, 3, 8, 2, 10, 4, 7)
  nodes <- paste0("x", 1:8)
  parents <- c(list(NULL), as.list(1:6), list(c(1, 7)))
  model <- bn_model(lapply(1:8, function(i) {
    cpd_table(
      nodes[i],
      rep(1 / sizes[i], prod(sizes[c(i, parents[[i]])])),
      nodes[parents[[i]]],
      seq_len(sizes[i])
    )
  }))
  # Triangulating a polygon is the matrix chain problem.
  least <- function(i, j) {
    if (j < i + 2) {
      0
    } else {
      min(sapply((i + 1):(j - 1), function(k) least(i, k) + least(k, j) + prod(sizes[c(i, j, k)])))
    }
  }
  expect_equal(sum(jt_cliques(bn_junction_tree(model))$size), least(1, 7) + prod(sizes[c(1, 7, 8)]))
})

test_that("a tree is stored whole, drawn, and checked", {
  file <- withr::local_tempfile()
  saveRDS(jt_observe(holmes, list(Holmes = "yes")), file)
  expect_equal(
    bn_query(readRDS(file)),
    bn_query(bn_example("holmes"), evidence = list(Holmes = "yes"))
  )
  expect_equal(igraph::vcount(plotted(holmes)), 3)
  expect_equal(igraph::vcount(plotted(bn_junction_tree(naive_bayes(0)))), 1)
  expect_bn_error(bn_query(replace(holmes, "order", list(c(1L, 1L)))), "does not fit")
  expect_bn_error(bn_junction_tree(bn_model(cpd_gaussian("x"))), "discrete")
})

test_that("the cells of messages are named by their own nodes' states", {
  states <- list(a = c("x", "y"), b = c("y", "x"), c = c("p", "q", "r"), d = c("x", "y"), e = "z")
  model <- bn_model(lapply(1:5, function(j) {
    parents <- names(states)[intersect(j - 2:1, 1:5)]
    size <- length(states[[j]])
    cells <- size * prod(lengths(states[parents]))
    cpd_table(names(states)[j], rep(1 / size, cells), parents, states[[j]])
  }))
  messages <- jt_messages(bn_junction_tree(model))
  expected <- lapply(messages$separator, function(nodes) {
    unname(apply(expand.grid(states[nodes]), 1, toString))
  })
  expect_equal(lapply(messages$after, names), expected)
  expect_output(print(messages["after"]), "(y, p), (x, p), (y, q)", fixed = TRUE)
})
