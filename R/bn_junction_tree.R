#' Junction trees
#'
#' `bn_junction_tree()` compiles a discrete model: it marries the parents of each node, adds edges
#' until every cycle has a chord, and joins the cliques into a tree, or one tree for each piece of
#' the network. It searches much longer for small cliques than a single query does, and the result
#' serves as the `model` of any number of queries. It is an ordinary R object, which `saveRDS()`
#' stores whole.
#'
#' The other functions show HUGIN propagation at work, for trees of up to a million cells.
#' `jt_observe()` enters findings. `jt_potentials()` gives the clique tables, and `jt_messages()`
#' the messages: first collected to a root and then distributed from it. A message sums the sender's
#' table onto the separator, and the receiver is multiplied by the ratio of the separator's new
#' table to its old one. The root is scaled to sum to 1 between the two phases.
#'
#' @param model A discrete [bn_model()].
#' @param tree,x A junction tree; or, for `print()`, its messages.
#' @param n A whole number of messages to show.
#' @param evidence Findings, as [bn_query()] takes them. `jt_messages()` enters them into the tree
#'   as it stands, already consistent with its earlier findings. Without them, it shows how the tree
#'   became so, from the model's own tables and separators of ones.
#' @param initial `TRUE` for the products of the model's tables and the findings, before any
#'   message.
#' @param root The number of the clique to collect to, or the name of a node for the first clique
#'   that holds it.
#' @param main A string for the title.
#' @param ... Must be empty.
#' @inheritParams bn_learn
#' @return `bn_junction_tree()` and `jt_observe()`: a tree, of class `bn_junction_tree`.
#'
#'   `jt_cliques()`: a data frame with each `clique`'s number, its `nodes`, its `size` in table
#'   cells, its `parent` in the tree and the `separator` that they share. `nodes` and `separator`
#'   are lists of names.
#'
#'   `jt_fill_in()`: a data frame of the edges, `from` and `to`, that triangulation added to the
#'   moral graph.
#'
#'   `jt_potentials()`: a list with a data frame for each clique, of its nodes' states and their
#'   `probability` given the findings.
#'
#'   `jt_messages()`: a data frame with a row for each message, in order: `step`, `phase`, the
#'   cliques `from` and `to`, and as lists the `separator`'s nodes and its table `before` and
#'   `after`, named by states.
#' @examples
#' tree <- bn_junction_tree(bn_example("holmes"))
#' tree
#' jt_cliques(tree)
#' jt_potentials(tree)
#' jt_messages(tree, list(Holmes = "yes"), root = "Watson")
#'
#' tree <- jt_observe(tree, list(Holmes = "yes"))
#' bn_query(tree, "Sprinkler")
#' bn_query(jt_observe(tree, list(Watson = "yes")), "Sprinkler")
#' plot(tree)
#'
#' # Marrying the parents in a loop of five leaves a cycle of four, which needs a chord.
#' loop <- data.frame(from = c("a", "a", "b", "c", "d"), to = c("b", "c", "d", "e", "e"))
#' samples <- expand.grid(a = 0:1, b = 0:1, c = 0:1, d = 0:1, e = 0:1)
#' jt_fill_in(bn_junction_tree(bn_fit(loop, bn_data(samples, types = "discrete"))))
#' @export
bn_junction_tree <- function(model, threads = NULL) {
  check_model(model)
  if (!is_discrete(model)) {
    abort("A junction tree is for discrete models. Query a Gaussian or mixed one as it is.")
  }
  tree <- with_runtime("Compiling", threads, function(runtime) cpp_junction_tree(model, runtime))
  structure(c(list(model = model, evidence = list()), tree), class = "bn_junction_tree")
}

check_tree <- function(tree, shows_cliques = TRUE, arg = caller_arg(tree)) {
  if (!inherits(tree, "bn_junction_tree")) {
    abort("{.arg {arg}} must be a result of {.fn bn_junction_tree}, not {describe_value(tree)}.")
  }
  check_model(tree$model)
  if (shows_cliques) {
    check_cliques(tree)
  }
}

clique_sizes <- function(tree) {
  sizes <- lengths(tree$model$states)
  vapply(tree$cliques, function(nodes) prod(sizes[nodes]), 0)
}

# Sorts each set of nodes into the model's order, and gives the `values` that stood beside them.
sorted_sets <- function(sets, values = as.integer(unlist(sets))) {
  owner <- rep(seq_along(sets), lengths(sets))
  by_node(values[order(owner, as.integer(unlist(sets)))], owner, length(sets))
}

named_sets <- function(sets, model) sorted_sets(sets, model$nodes[unlist(sets)])

clique_labels <- function(tree, cliques = tree$cliques) {
  paste_each(named_sets(cliques, tree$model), ", ")
}

separators <- function(tree) {
  node <- unlist(tree$cliques)
  clique <- rep(seq_along(tree$cliques), lengths(tree$cliques))
  is_shared <- clique_holds(tree$cliques, tree$parents[clique], node)
  by_node(node[is_shared], clique[is_shared], length(tree$cliques))
}

# Whether each of these cliques holds the node beside it.
clique_holds <- function(cliques, clique, node) {
  key <- function(clique, node) clique + (length(cliques) + 1) * node
  key(clique, node) %in% key(rep(seq_along(cliques), lengths(cliques)), unlist(cliques))
}

#' @rdname bn_junction_tree
#' @export
jt_cliques <- function(tree) {
  check_tree(tree)
  list2DF(list(
    clique = seq_along(tree$cliques),
    nodes = named_sets(tree$cliques, tree$model),
    size = clique_sizes(tree),
    parent = replace(tree$parents, tree$parents == 0, NA),
    separator = named_sets(separators(tree), tree$model)
  ))
}

#' @rdname bn_junction_tree
#' @export
jt_fill_in <- function(tree) {
  check_tree(tree)
  model <- tree$model
  moral <- moral_pairs(model$parents)
  all <- pairs_within(tree$cliques)
  numbers <- seq_along(model$nodes)
  is_new <- !edge_keys(all, numbers) %in% edge_keys(moral, numbers)
  list2DF(lapply(all, function(ends) model$nodes[ends[is_new]]))
}

#' @rdname bn_junction_tree
#' @export
jt_observe <- function(tree, evidence, threads = NULL) {
  check_tree(tree, shows_cliques = FALSE)
  tree$evidence <- merge_findings(
    tree$evidence,
    as_findings(evidence, tree$model, "evidence"),
    tree$model
  )
  ask(as_question(tree), integer(), "marginals", threads)
  tree
}

trace_tree <- function(tree, fresh, root, initial) {
  cells <- sum(clique_sizes(tree))
  if (cells > 1e6) {
    abort("The tree has {big_number(cells)} cells, and only 1,000,000 can be shown.")
  }
  jt_observe(tree, fresh)
  likelihoods <- function(findings) as_likelihoods(as_evidence(findings, tree$model), tree$model)
  trace <- in_core(cpp_trace_tree(
    tree$model,
    tree$order,
    likelihoods(tree$evidence),
    likelihoods(fresh),
    root,
    initial
  ))
  check_parts(
    "junction tree",
    "bn_junction_tree",
    cliques = identical(trace$cliques, tree$cliques)
  )
  trace
}

# A table over each set of nodes, rearranged so that they come in the model's order.
in_node_order <- function(tables, sets, model) {
  owner <- rep(seq_along(sets), lengths(sets))
  sizes <- by_node(lengths(model$states)[unlist(sets)], owner, length(sets))
  cpp_permute_tables(tables, sizes, sorted_sets(sets, sequence(lengths(sets))))
}

#' @rdname bn_junction_tree
#' @export
jt_potentials <- function(tree, initial = FALSE) {
  check_tree(tree)
  tables <- trace_tree(tree, NULL, 0L, check_flag(initial))$tables
  tables <- in_node_order(tables, tree$cliques, tree$model)
  frames <- table_frames(tree$model, sorted_sets(tree$cliques), tables)
  stats::setNames(frames, clique_labels(tree))
}

#' @rdname bn_junction_tree
#' @export
jt_messages <- function(tree, evidence = NULL, root = NULL) {
  check_tree(tree)
  model <- tree$model
  if (rlang::is_string(root)) {
    node <- check_nodes(root, model, "root")
    root <- Position(function(nodes) node %in% nodes, tree$cliques)
  }
  if (!is.null(root)) {
    root <- check_count(root, min = 1, max = length(tree$cliques))
  }
  trace <- trace_tree(tree, evidence, root %||% 0L, FALSE)
  child <- trace$messages$child
  parent <- trace$parents[child]
  is_upwards <- trace$messages$is_upwards
  labels <- cell_labels(model, sorted_sets(trace$separators))[child]
  tables <- function(name) {
    Map(`names<-`, in_node_order(trace$messages[[name]], trace$separators[child], model), labels)
  }
  structure(
    class = c("jt_messages", "data.frame"),
    list2DF(list(
      step = seq_along(child),
      phase = c("distribute", "collect")[1 + is_upwards],
      from = child + (parent - child) * !is_upwards,
      to = child + (parent - child) * is_upwards,
      separator = named_sets(trace$separators, model)[child],
      before = tables("before"),
      after = tables("after")
    ))
  )
}

#' @rdname bn_junction_tree
#' @export
print.jt_messages <- function(x, n = 50, ...) {
  columns <- as.list(utils::head(x, check_count(n, min = 1)))
  # The two tables have the same cells, which are named once, before the first.
  first <- match(TRUE, names(columns) %in% c("before", "after"))
  if (!is.na(first)) {
    states <- lapply(columns[[first]], function(table) sub("^(.*, .*)$", "(\\1)", names(table)))
    columns <- append(columns, list(states = states), first - 1)
  }
  shown <- lapply(columns, function(column) {
    if (!is.list(column)) {
      return(column)
    }
    vapply(column, function(cell) few(if (is.numeric(cell)) signif(cell, 4) else cell, 8, ""), "")
  })
  print(list2DF(shown), row.names = FALSE, right = FALSE)
  if (nrow(x) > n) {
    cat_lines(paste("and", big_number(nrow(x) - n), "more; raise `n` to see them"))
  }
  invisible(x)
}

#' @export
print.bn_junction_tree <- function(x, n = 10, ...) {
  check_tree(x)
  sizes <- clique_sizes(x)
  shown <- sort(utils::head(order(-sizes), check_count(n)))
  cat_lines(
    paste0(
      "<bn_junction_tree> ",
      count_of(length(sizes), "clique"),
      ", ",
      count_of(sum(sizes), "cell"),
      ", ",
      count_of(nrow(jt_fill_in(x)), "fill-in edge")
    ),
    if (length(x$evidence) > 0) {
      paste("Findings:", few(paste(names(x$evidence), "=", x$evidence), 10, ""))
    },
    sprintf(
      "  %d: %s (%s)",
      shown,
      shorten(clique_labels(x, x$cliques[shown]), 80),
      big_number(sizes[shown])
    ),
    if (length(shown) < length(sizes)) {
      paste("  and", big_number(length(sizes) - length(shown)), "smaller; see jt_cliques()")
    }
  )
  invisible(x)
}

#' @rdname bn_junction_tree
#' @export
plot.bn_junction_tree <- function(x, main = NULL, ...) {
  check_no_dots(...)
  check_tree(x)
  count <- length(x$cliques)
  if (count > 60) {
    abort("A tree of {count} cliques would be illegible; the limit is 60. See {.fn jt_cliques}.")
  }
  children <- which(x$parents > 0)
  between <- count + seq_along(children)
  links <- 2 * length(children)
  edges <- list(
    from = c(x$parents[children], between),
    to = c(between, children),
    strength = rep(0.3, links),
    sign = rep(NA, links),
    compelled = rep(NA, links)
  )
  graph <- new_igraph(edges, c(paste0("C", seq_len(count)), sprintf("S%d", children)))
  labels <- c(
    paste0(seq_len(count), ": ", clique_labels(x)),
    clique_labels(x, separators(x)[children])
  )
  graph <- igraph::set_vertex_attr(graph, "label", value = shorten(labels, 90))
  draw_network(
    graph,
    paste0("C", seq_len(count)),
    main %||% "Junction tree",
    "Cliques, and the separators between them"
  )
  invisible(graph)
}
