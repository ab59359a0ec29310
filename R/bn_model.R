#' A Bayesian network with its parameters
#'
#' Joins a distribution for each node into a model that can be queried. [bn_fit()] makes one from
#' data, and [bn_read()] from a file. Nodes may be discrete, Gaussian or both, but a discrete node
#' has only discrete parents.
#'
#' @param ... For `bn_model()`, results of [cpd_table()] or [cpd_gaussian()], or lists of them, in
#'   any order. For the methods, must be empty.
#' @param object,x A model.
#' @return `bn_model()`: a model, of class `bn_model`. See [bn_query()], [predict.bn_model()],
#'   [plot.bn_model()] and [bn_write()] for what it can do. It is also accepted wherever a graph is.
#'
#'   `coef()`: for a Gaussian model, a data frame of `node`, `term` and `value`, where a term is
#'   `(Intercept)`, a parent or `(sd)`. For a discrete one, a named list of arrays with the node's
#'   states along the first dimension. A mixed one has such a list too, in which a Gaussian node has
#'   its terms there.
#'
#'   `as.igraph()`: the graph, with the `coefficient` of each edge that has a single one.
#' @examples
#' model <- bn_model(
#'   cpd_table("Ice", c(yes = 0.7, no = 0.3)),
#'   cpd_table("Crash", data.frame(Ice = c("yes", "no"), yes = c(0.8, 0.1), no = c(0.2, 0.9)))
#' )
#' model
#' coef(model)$Crash
#' igraph::as.igraph(model)
#' bn_query(model, "Ice", evidence = list(Crash = "yes"))
#' @export
bn_model <- function(...) {
  cpds <- unname(unlist(
    lapply(list(...), function(x) if (is.list(x) && !is.object(x)) x else list(x)),
    FALSE
  ))
  if (length(cpds) == 0 || !all(vapply(cpds, inherits, NA, "bn_cpd"))) {
    abort("{.fn bn_model} takes results of {.fn cpd_table} or {.fn cpd_gaussian}, at least one.")
  }
  parts <- cpd_parts(cpds)
  graph <- model_graph(unlist(parts$node), parts$parents, lapply(parts$states, as.character))
  with_parameters(graph, arrange_parameters(parts, graph), tolerance = 0.00101)
}

# A model is a list of
#   nodes       the names
#   parents     for each node, their numbers, in the order of its parameters
#   states      for each node; none for a Gaussian one
#   parameters  for each node, as src/model/model.h lays them out
#   data        for a fitted model, what it was fitted to, and its `fitting`
# model_graph() checks the first three, with `parents` by name, and with_parameters() the fourth.
model_graph <- function(nodes, parents, states) {
  if (length(nodes) == 0) {
    abort("The network has no nodes.")
  }
  check_node_names(nodes)
  child <- rep(seq_along(nodes), lengths(parents))
  named <- as.character(unlist(parents))
  numbers <- match(named, nodes)
  if (anyNA(numbers)) {
    abort(
      "{few(nodes[child[is.na(numbers)][1]])} has the parent
       {few(named[is.na(numbers)][1])}, which has no distribution."
    )
  }
  twice <- anyDuplicated(numbers + length(nodes) * as.double(child))
  if (twice > 0) {
    abort("{few(nodes[child[twice]])} lists the parent {few(named[twice])} twice.")
  }
  check_acyclic(list(from = named, to = nodes[child]), "The network")
  check_kinds(list(from = numbers, to = child), lengths(states) > 0, nodes, "model")
  check_state_names(nodes, states)
  new_bn_model(nodes, by_node(numbers, child, length(nodes)), states)
}

new_bn_model <- function(nodes, parents, states) {
  `class<-`(list(nodes = nodes, parents = parents, states = `names<-`(states, NULL)), "bn_model")
}

check_node_names <- function(nodes) {
  if (anyNA(nodes) || !all(nzchar(nodes))) {
    abort("A node has no name.")
  }
  if (!all(validEnc(nodes))) {
    abort("The name {few(nodes[!validEnc(nodes)])} is not valid text. Files must be UTF-8.")
  }
  if (anyDuplicated(nodes)) {
    abort("There is more than one node called {few(unique(nodes[duplicated(nodes)]))}.")
  }
}

check_state_names <- function(nodes, states) {
  labels <- as.character(unlist(states, use.names = FALSE))
  owner <- rep(seq_along(states), lengths(states))
  is_repeated <- duplicated(match(labels, labels) + length(labels) * as.double(owner))
  bad <- owner[is.na(labels) | !nzchar(labels) | !validEnc(labels) | is_repeated][1]
  if (!is.na(bad)) {
    abort(
      "The states of {few(nodes[bad])} must be different names, in UTF-8, not
       {few(states[[bad]], 10)}."
    )
  }
}

with_parameters <- function(model, parameters, tolerance) {
  parameters <- unname(parameters)
  gaussian <- which(lengths(model$states) == 0)
  is_valid <- as.logical(Map(
    is_regression,
    parameters[gaussian],
    regressor_counts(model)[gaussian] + 2
  ))
  if (!all(is_valid)) {
    abort(
      "{few(model$nodes[gaussian[!is_valid]])} must have finite parameters and a positive sd,
       for all states of any discrete parents."
    )
  }
  result <- cpp_normalize_tables(parameters, lengths(model$states), tolerance)
  if (is.null(result$tables)) {
    refuse_row(model, result$node, result$row, parameters[[result$node]])
  }
  model$parameters <- result$tables
  model
}

# Only a constant has no noise.
is_regression <- function(values, size) {
  all(is.finite(values)) &&
    (all(values[seq.int(size, length(values), size)] > 0) ||
      all(values == c(values[1], numeric(size - 1))))
}

refuse_row <- function(model, node, row, table) {
  parents <- model$parents[[node]]
  values <- matrix(table, length(model$states[[node]]))[, row]
  states <- Map(`[`, model$states[parents], arrayInd(row, lengths(model$states[parents])))
  row <- few(model$nodes[node])
  if (length(parents) > 0) {
    row <- paste(row, "given", paste(model$nodes[parents], "=", states, collapse = ", "))
  }
  cause <- if (anyNA(values)) {
    "are missing"
  } else if (any(values < 0)) {
    "include a negative one"
  } else {
    paste("sum to", signif(sum(values), 6))
  }
  abort(c(paste0("The probabilities of {row} ", cause, "."), i = "They are {few(values, 10, '')}."))
}

is_gaussian <- function(model) max(lengths(model$states)) == 0
is_discrete <- function(model) min(lengths(model$states)) > 0
is_mixed <- function(model) !is_gaussian(model) && !is_discrete(model)

by_kind <- function(model, gaussian, discrete, mixed) {
  if (is_gaussian(model)) gaussian else if (is_discrete(model)) discrete else mixed
}

# How many continuous parents each node has. They come first.
regressor_counts <- function(model) {
  child <- rep(seq_along(model$nodes), lengths(model$parents))
  tabulate(child[lengths(model$states)[unlist(model$parents)] == 0], length(model$nodes))
}

discrete_parents <- function(model, node) {
  parents <- model$parents[[node]]
  parents[lengths(model$states[parents]) > 0]
}

# What each row of the node's parameters holds.
row_labels <- function(model, node) {
  if (length(model$states[[node]]) > 0) {
    return(model$states[[node]])
  }
  parents <- model$parents[[node]]
  c("(Intercept)", model$nodes[parents[lengths(model$states[parents]) == 0]], "(sd)")
}

model_edges <- function(model) {
  check_model(model)
  list(
    from = model$nodes[unlist(model$parents)],
    to = rep(model$nodes, lengths(model$parents)),
    nodes = model$nodes
  )
}

free_parameters <- function(model) {
  cells <- lengths(model$parameters)
  states <- lengths(model$states)
  sum(cells) - sum((cells / states)[states > 0])
}

#' @rdname bn_model
#' @importFrom stats coef
#' @export
coef.bn_model <- function(object, ...) {
  check_no_dots(...)
  check_model(object)
  nodes <- object$nodes
  if (is_gaussian(object)) {
    terms <- lapply(object$parents, function(parents) c("(Intercept)", nodes[parents], "(sd)"))
    return(list2DF(list(
      node = rep(nodes, lengths(terms)),
      term = unlist(terms),
      value = unlist(object$parameters)
    )))
  }
  stats::setNames(node_tables(object), nodes)
}

# Without a class, `$` need not look for a method.
node_tables <- function(model) lapply(seq_along(model$nodes), node_table, model = unclass(model))

node_table <- function(model, node) {
  parents <- discrete_parents(model, node)
  labels <- c(list(row_labels(model, node)), model$states[parents])
  table <- model$parameters[[node]]
  dim(table) <- lengths(labels)
  `dimnames<-`(table, `names<-`(labels, model$nodes[c(node, parents)]))
}

# NA for an edge at a family with a discrete member.
edge_coefficients <- function(model) {
  is_single <- lengths(model$states) == 0 & regressor_counts(model) == lengths(model$parents)
  as.double(unlist(Map(
    function(x, count, is_single) if (is_single) x[seq_len(count) + 1] else rep(NA, count),
    model$parameters,
    lengths(model$parents),
    is_single
  )))
}

#' @rdname bn_model
#' @importFrom igraph as.igraph
#' @export
as.igraph.bn_model <- function(x, ...) {
  check_no_dots(...)
  edges <- number_edges(model_edges(x), x$nodes)
  edges$coefficient <- if (!is_discrete(x)) edge_coefficients(x)
  new_igraph(edges, x$nodes)
}

#' @export
print.bn_model <- function(x, n = 10, ...) {
  check_model(x)
  shown <- utils::head(seq_along(x$nodes), check_count(n))
  kind <- by_kind(x, "Gaussian", "discrete", "discrete or Gaussian")
  cat_lines(
    paste0(
      "<bn_model> ",
      count_of(length(x$nodes), paste(kind, "node")),
      ", ",
      count_of(sum(lengths(x$parents)), "edge"),
      ", ",
      count_of(free_parameters(x), "free parameter")
    ),
    if (!is.null(x$fitting)) {
      paste0("Fitted to ", count_of(nrow(x$data), "sample"), " by ", x$fitting)
    },
    if (!is.null(x$em)) describe_em(x$em),
    sprintf("  %s", vapply(shown, describe_node, "", model = x)),
    if (length(shown) < length(x$nodes)) {
      paste("  and", big_number(length(x$nodes) - length(shown)), "more; see coef()")
    }
  )
  invisible(x)
}

describe_node <- function(model, node) {
  parents <- model$nodes[model$parents[[node]]]
  values <- signif(model$parameters[[node]], 3)
  if (length(model$states[[node]]) > 0) {
    return(paste0(
      family_text(model$nodes[node], parents),
      ": ",
      few(model$states[[node]], quote = "")
    ))
  }
  if (length(discrete_parents(model, node)) > 0) {
    rows <- length(values) / length(row_labels(model, node))
    return(paste0(
      family_text(model$nodes[node], parents),
      ": Gaussian, with ",
      count_of(rows, "regression")
    ))
  }
  slopes <- values[seq_along(parents) + 1]
  terms <- paste(
    sprintf(" %s %s %s", c("+", "-")[1 + (slopes < 0)], abs(slopes), parents),
    collapse = ""
  )
  paste0(model$nodes[node], " = ", values[1], terms, ", sd ", values[length(values)])
}

describe_em <- function(em) {
  paste0(
    if (em$converged) "EM converged in " else "EM did not converge in ",
    count_of(length(em$trace) - 1, "iteration"),
    if (length(em$restarts) > 1) {
      sprintf(
        "; %d of %d starts came within 1 of the best log-likelihood",
        sum(em$restarts >= max(em$restarts) - 1),
        length(em$restarts)
      )
    }
  )
}
