# Graph arguments as edge lists: `from` and `to` by name, and the `nodes` that the graph knows.

# With `known`, the names are spelled as those are.
as_edges <- function(graph, arg, known = NULL) {
  edges <- graph_edges(graph, arg)
  if (is.null(known) || all(edges$nodes %in% known)) {
    return(edges)
  }
  edges <- respelled_edges(edges, known)
  distinct_edges(edges, unique(edges$nodes))
}

respelled_edges <- function(edges, known) {
  nodes <- edges$nodes %||% unique(c(edges$from, edges$to))
  spelling <- respelled(nodes, known)
  for (part in intersect(c("from", "to", "nodes"), names(edges))) {
    edges[[part]] <- spelling[match(edges[[part]], nodes)]
  }
  edges
}

# For edges that need not all be of these data, such as prior knowledge.
known_edges <- function(edges, known, arg) {
  edges <- respelled_edges(edges, known)
  known_names(c(edges$from, edges$to), known, arg)
  edges
}

graph_edges <- function(graph, arg) {
  if (inherits(graph, "igraph")) {
    return(igraph_edges(graph, arg))
  }
  if (inherits(graph, c("bn_model", "bn.fit"))) {
    return(model_edges(bn_as_model(graph)))
  }
  if (inherits(graph, "bn_ensemble")) {
    abort("{.arg {arg}} is an ensemble of graphs. {.fn bn_consensus} makes one graph of it.")
  }
  if (inherits(graph, "bn") && is.list(graph)) {
    return(distinct_edges(edge_columns(as.data.frame(graph$arcs), arg), names(graph$nodes)))
  }
  if (is.matrix(graph) && is.character(graph)) {
    graph <- as.data.frame(graph)
  }
  if (!is.data.frame(graph)) {
    abort(paste(
      "{.arg {arg}} must be an igraph or a data frame of {.field from} and {.field to},",
      "not {describe_value(graph)}."
    ))
  }
  edges <- edge_columns(graph, arg)
  distinct_edges(edges, unique(c(rbind(edges$from, edges$to))))
}

no_edges <- list(from = character(), to = character())
no_numbers <- list(from = integer(), to = integer())

vertex_names <- function(graph, arg) {
  nodes <- igraph::vertex_attr(graph, "name")
  if (!is.character(nodes)) {
    nodes <- as_names(nodes, arg)
  }
  if (length(nodes) < igraph::vcount(graph) || anyNA(nodes) || anyDuplicated(nodes)) {
    abort("The vertices of {.arg {arg}} must have names, each a different one.")
  }
  nodes
}

# An undirected edge stands for both directions.
igraph_edges <- function(graph, arg) {
  nodes <- vertex_names(graph, arg)
  ends <- igraph::as_edgelist(graph, names = FALSE)
  if (!igraph::is_directed(graph)) {
    ends <- rbind(ends, ends[, 2:1])
  }
  distinct_edges(list(from = nodes[ends[, 1]], to = nodes[ends[, 2]]), nodes)
}

# `from`, `to` and those of the further `numbers` columns that the table has.
edge_columns <- function(frame, arg, numbers = NULL) {
  columns <- listed_columns(frame, arg)
  headings <- plain_headings(columns)
  if (!any(c("from", "to") %in% headings)) {
    columns <- with_edge_headings(columns, headings, arg)
  }
  edges <- lapply(named_columns(columns, c("from", "to"), arg), function(x) {
    trimmed(as_names(x, arg))
  })
  incomplete <- which(is_blank(edges$from) | is_blank(edges$to))
  if (length(incomplete) > 0) {
    abort("{.arg {arg}} lacks a name in these rows: {few(incomplete, quote = '')}.")
  }
  for (name in intersect(numbers, headings)) {
    edges[[name]] <- as_number_column(columns[[match(name, headings)]], name)
  }
  edges
}

# From the usual synonyms, or from the names that readers give a file without a header.
with_edge_headings <- function(columns, headings, arg) {
  check_heading_row(columns, c("from", "to"), arg)
  ends <- c(
    match(TRUE, headings %in% c("regulator", "source", "parent", "tf", "v1", "x1")),
    match(TRUE, headings %in% c("target", "child", "v2", "x2"))
  )
  labels <- columns[headings %in% c("v3", "x3")]
  if (length(labels) == 1 && 0 %in% labels[[1]] && all(labels[[1]] %in% 0:1)) {
    abort(c(
      "The third column of {.arg {arg}} is 0 or 1, as in a list of edges and non-edges.",
      i = "Keep only the rows that are edges."
    ))
  }
  if (!anyNA(ends)) {
    names(columns)[ends] <- c("from", "to")
  }
  columns
}

# One number for each ordered pair of nodes.
edge_keys <- function(edges, nodes) {
  (match(edges$from, nodes) - 1) * length(nodes) + match(edges$to, nodes)
}

# One number for each unordered pair of node numbers.
pair_keys <- function(edges, count) {
  (pmin(edges$from, edges$to) - 1) * as.double(count) + pmax(edges$from, edges$to)
}

distinct_edges <- function(edges, nodes) {
  first <- !duplicated(edge_keys(edges, nodes))
  list(from = edges$from[first], to = edges$to[first], nodes = nodes)
}

# The edges between these nodes, with their ends as positions. Further columns come along.
number_edges <- function(edges, nodes) {
  edges <- as.list(edges)
  edges$nodes <- NULL
  edges$from <- match(edges$from, nodes)
  edges$to <- match(edges$to, nodes)
  is_inside <- !is.na(edges$from) & !is.na(edges$to)
  if (all(is_inside)) edges else lapply(edges, `[`, is_inside)
}

# `edges` has its ends as positions; further columns become attributes.
new_igraph <- function(edges, nodes, directed = TRUE) {
  graph <- igraph::make_empty_graph(length(nodes), directed)
  graph <- igraph::set_vertex_attr(graph, "name", value = nodes)
  graph <- igraph::add_edges(graph, rbind(edges$from, edges$to))
  igraph::edge_attr(graph) <- edges[setdiff(names(edges), c("from", "to"))]
  graph
}

# Edges numbered by the core's `nodes`, as a graph over all of the data's variables.
data_graph <- function(edges, nodes, data) {
  vertex <- match(nodes, data$variables$name)
  edges$from <- vertex[edges$from]
  edges$to <- vertex[edges$to]
  new_igraph(edges, data$variables$name)
}

# The nodes of some cycle, in its order; none for a DAG.
nodes_on_cycle <- function(edges) {
  nodes <- edges$nodes %||% unique(c(edges$from, edges$to))
  nodes[cpp_find_cycle(
    list(from = match(edges$from, nodes), to = match(edges$to, nodes)),
    length(nodes)
  )]
}

check_acyclic <- function(edges, what) {
  cycle <- nodes_on_cycle(edges)
  if (length(cycle) > 0) {
    abort("{what} must be directed and acyclic, but there is a cycle through {few(cycle)}.")
  }
}

as_dag <- function(graph, known, arg = "graph") {
  edges <- as_edges(graph, arg, known)
  check_all_known(c(edges$from, edges$to), known %||% edges$nodes, arg)
  check_acyclic(edges, paste0("`", arg, "`"))
  edges
}

reversed_keys <- function(edges, nodes) edge_keys(list(from = edges$to, to = edges$from), nodes)

# Each pair of numbers that share a group, once, the lower as `from`.
pairs_within <- function(groups) {
  members <- unlist(groups, use.names = FALSE)
  sizes <- lengths(groups, use.names = FALSE)
  from <- rep(members, rep(sizes, sizes))
  to <- members[sequence(rep(sizes, sizes), rep(cumsum(sizes) - sizes + 1L, sizes))]
  is_kept <- from < to & !duplicated(from + max(to, 0) * as.double(to))
  list(from = as.integer(from[is_kept]), to = as.integer(to[is_kept]))
}

# The edges of the moral graph, from each node's parents as numbers.
moral_pairs <- function(parents) pairs_within(Map(c, seq_along(parents), parents))
