# Nodes that have no column: their states, and the labels that EM leaves arbitrary.

# A list of each hidden node's states, with none for a Gaussian one.
as_hidden <- function(hidden, edges, data) {
  if (length(hidden) == 0) {
    return(list())
  }
  if (!is.vector(hidden)) {
    abort(
      "{.arg hidden} must be names of nodes, or a list named by them, not {describe_value(hidden)}."
    )
  }
  kinds <- as.list(hidden)
  is_bare <- !nzchar(rlang::names2(kinds))
  if (!all(vapply(kinds[is_bare], rlang::is_string, NA))) {
    abort("{.arg hidden} must name its nodes, as {.code list(Subtype = 3)} does.")
  }
  nodes <- replace(rlang::names2(kinds), is_bare, unlist(kinds[is_bare]))
  check_node_names(nodes)
  measured <- intersect(nodes, data$variables$name[data$variables$missing < nrow(data)])
  if (length(measured) > 0) {
    abort("{.arg hidden} names variables that have values in the data: {few(measured)}.")
  }
  states <- stats::setNames(rep(list(character()), length(nodes)), nodes)
  states[!is_bare] <- Map(hidden_states, kinds[!is_bare], nodes[!is_bare])
  # Only a discrete node can have a discrete child.
  for (pass in seq_len(sum(is_bare))) {
    discrete <- c(setdiff(names(data$factors), nodes), nodes[lengths(states) > 0])
    states[is_bare & nodes %in% edges$from[edges$to %in% discrete]] <- list(c("1", "2"))
  }
  states
}

check_children <- function(hidden, parents) {
  childless <- hidden[!hidden %in% parents]
  if (length(childless) > 0) {
    abort(
      "A hidden node is known only through its children, and the model gives none to
       {few(childless)}."
    )
  }
}

hidden_states <- function(kind, node) {
  if (rlang::is_string(kind, c("continuous", "gaussian"))) {
    return(character())
  }
  states <- if (rlang::is_string(kind, "discrete")) {
    c("1", "2")
  } else if (is.character(kind) && length(kind) > 1) {
    kind
  } else if (is.atomic(kind) && is_number(suppressWarnings(as.double(kind)))) {
    as.character(seq_len(check_count(as.double(kind), 1, max_states, paste0("hidden$", node))))
  } else {
    abort(
      "In {.arg hidden}, {few(node)} must be a number of states, their names or \"continuous\", not
       {describe_value(kind)}."
    )
  }
  check_state_names(node, list(states))
  states
}

# The commonest state comes first, so that runs which find the same peak agree.
sort_hidden_states <- function(model, hidden, threads) {
  for (node in hidden[lengths(model$states[hidden]) > 0]) {
    sorted <- order(-bn_query(model, model$nodes[node], threads = threads)$probability)
    children <- which(vapply(model$parents, function(parents) node %in% parents, NA))
    for (member in c(node, children)) {
      table <- node_table(model, member)
      index <- lapply(dim(table), seq_len)
      index[[match(node, c(member, discrete_parents(model, member)))]] <- sorted
      model$parameters[[member]] <- c(do.call(`[`, c(list(unname(table)), index)))
    }
  }
  model
}
