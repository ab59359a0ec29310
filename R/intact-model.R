# What distributions, models and junction trees must hold; see intact.R.

# The parts of some distributions, each as a list with an element for each.
cpd_parts <- function(cpds) {
  names <- c("node", "parents", "states", "labels", "sizes", "values")
  cpds[!vapply(cpds, is.list, NA)] <- list(list())
  parts <- lapply(stats::setNames(nm = names), function(name) lapply(cpds, .subset2, name))
  is_gaussian <- vapply(parts$states, is.null, NA)
  check_cpds(lapply(parts, `[`, is_gaussian), TRUE)
  check_cpds(lapply(parts, `[`, !is_gaussian), FALSE)
  parts
}

check_cpds <- function(parts, is_gaussian) {
  are <- function(x, test) all(vapply(x, test, NA))
  given <- function(x) !vapply(x, is.null, NA)
  counts <- lapply(parts, lengths)
  axes <- 1 + if (is_gaussian) counts$labels else counts$parents
  check_parts(
    "distribution",
    if (is_gaussian) "cpd_gaussian" else "cpd_table",
    node = are(parts$node, is.character) && all(counts$node == 1) && !anyNA(unlist(parts$node)),
    parents = are(parts$parents, is.character),
    states = is_gaussian || are(parts$states, is.character),
    labels = are(parts$labels[given(parts$labels)], is.list) &&
      all(counts$labels <= counts$parents),
    sizes = all((counts$sizes == axes)[given(parts$sizes)]) &&
      are(parts$sizes[counts$sizes > 0], is.numeric) &&
      are_whole(c(0, unlist(parts$sizes))),
    values = are(parts$values, is.double) &&
      all(counts$states + counts$labels > 0 | counts$values == counts$parents + 2)
  )
}

check_model <- function(model, arg = caller_arg(model)) {
  if (!inherits(model, "bn_model")) {
    abort(c(
      "{.arg {arg}} must be a model, not {describe_value(model)}.",
      i = if (igraph::is_igraph(model)) "A graph has no parameters; {.fn bn_fit} estimates them."
    ))
  }
  check_parts(
    "model",
    "bn_model",
    "nodes, states, parents or parameters" = cpp_is_whole_model(model),
    data = is.null(model[["data"]]) || inherits(model[["data"]], "bn_data")
  )
}

# The data that a model was fitted to, if any. Without `in_full`, only for its preprocessing.
check_fitted_data <- function(model, in_full) {
  data <- model[["data"]]
  if (is.null(data)) {
    return()
  }
  check_data(data, in_full)
  check_parts("model", "bn_fit", data = !in_full || is_fitted_to(model, data))
}

is_fitted_to <- function(model, data) {
  varies <- !data$variables$constant
  states <- model$states[match(data$variables$name[varies], model$nodes)]
  discrete <- data$variables$discrete[varies]
  levels <- unname(data$levels[data$variables$column[varies][discrete]])
  are_among(data$variables$name[varies], model$nodes) &&
    all((lengths(states) > 0) == discrete) &&
    (identical(levels, states[discrete]) || all(unlist(Map(`%in%`, levels, states[discrete]))))
}

# Queries need only the order, which the core checks. The cliques are for showing.
check_cliques <- function(tree) {
  count <- length(tree$cliques)
  check_parts(
    "junction tree",
    "bn_junction_tree",
    model = is_discrete(tree$model),
    order = are_whole(tree$order, length(tree$model$nodes)),
    parents = are_whole(tree$parents, count, 0, count) && is_forest(tree$parents),
    cliques = is.list(tree$cliques) &&
      all(lengths(tree$cliques) > 0) &&
      are_whole(unlist(tree$cliques), min = 1, max = length(tree$model$nodes)) &&
      is_junction_tree(tree$cliques, tree$parents, tree$model)
  )
}

is_forest <- function(parents) {
  edges <- list(from = parents[parents > 0], to = which(parents > 0))
  length(cpp_find_cycle(edges, length(parents))) == 0
}

# The cliques that hold a node are connected if just one of them has a parent without it. Two nodes
# then share a clique if either is in the other's top one.
is_junction_tree <- function(cliques, parents, model) {
  count <- length(model$nodes)
  node <- unlist(cliques)
  clique <- rep(seq_along(cliques), lengths(cliques))
  holds <- function(clique, node) clique_holds(cliques, clique, node)
  is_top <- !holds(parents[clique], node)
  top <- clique[is_top][order(node[is_top])]
  moral <- pairs_within(Map(c, seq_len(count), model$parents))
  !anyDuplicated(as.double(count) * clique + node) &&
    all(tabulate(node[is_top], count) == 1) &&
    all(holds(top[moral$from], moral$to) | holds(top[moral$to], moral$from))
}
