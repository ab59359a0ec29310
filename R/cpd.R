#' Conditional distributions
#'
#' A node's distribution given its parents, to be put into a [bn_model()].
#'
#' # Ways to give a table
#' * A vector. For a node without parents, name it by the states: `c(yes = 0.2, no = 0.8)`. With
#'   parents, give one distribution after another, the first parent's state changing fastest, in the
#'   order in which the parents list their states.
#' * An array with the node's states along the first dimension, or along the one that is named after
#'   the node, and a dimension for each parent. Dimension names that it has give the parents and the
#'   states.
#' * A data frame with a column for each parent, one for the node and one called `probability`.
#' * A data frame with a column for each parent, and then a column of probabilities for each state.
#'   Name the `parents` if their columns hold numbers.
#'
#' Labelled arrays and data frames are matched to the parents' states by label, in any order. Each
#' distribution must sum to 1 within 0.001, and is then scaled to do so exactly.
#'
#' @param node A string: the node's name.
#' @param probabilities A numeric vector, an array or a data frame.
#' @param parents A character vector of the parents' names, unless `probabilities` gives them.
#' @param states A character vector of the node's states, unless `probabilities` gives them.
#' @param intercept A number: the node's mean when all its parents are 0.
#' @param coefficients A numeric vector, named by the parents.
#' @param sd A positive number: the standard deviation given the parents. A node without parents may
#'   have 0, which makes it a constant.
#' @param given For a Gaussian node with discrete parents: a data frame with a column for each of
#'   them, and a row for each combination of their states. `intercept`, `sd` and each element of
#'   `coefficients`, as a list, may then have a number for each row.
#' @return A distribution, of class `bn_cpd`.
#' @examples
#' bn_model(
#'   cpd_table("Rain", c(yes = 0.2, no = 0.8)),
#'   cpd_table("Wet", data.frame(Rain = c("yes", "no"), wet = c(0.9, 0.1), dry = c(0.1, 0.9))),
#'   cpd_table("Slip", c(0.3, 0.7, 0.01, 0.99), parents = "Wet", states = c("yes", "no"))
#' )
#'
#' bn_model(cpd_gaussian("TF", 5), cpd_gaussian("Target", 1, c(TF = 0.8), sd = 0.5))
#'
#' bn_model(
#'   cpd_table("Lineage", c(B = 0.7, T = 0.3)),
#'   cpd_gaussian("CD3D", c(5, 9), sd = c(0.5, 1), given = data.frame(Lineage = c("B", "T")))
#' )
#' @name cpd
NULL

#' @rdname cpd
#' @export
cpd_table <- function(node, probabilities, parents = NULL, states = NULL) {
  check_node_name(node)
  if (!is.null(parents)) {
    parents <- as_names(parents)
  }
  table <- if (is.data.frame(probabilities)) {
    table_from_frame(node, probabilities, parents)
  } else if (is.numeric(probabilities)) {
    table_from_array(node, probabilities, parents)
  } else {
    abort(
      "The probabilities of {few(node)} must be numbers or a data frame, not
       {describe_value(probabilities)}."
    )
  }
  if (!is.null(states)) {
    states <- if (is.logical(states)) as.character(states) else as_names(states)
    if (!is.null(table$states) && !identical(table$states, states)) {
      abort(
        "{few(node)} has the states {few(table$states)} in its table, but {few(states)} in
         {.arg states}."
      )
    }
    table$states <- states
  }
  if (is.null(table$states)) {
    abort("{few(node)} has no states. Name its probabilities, or give {.arg states}.")
  }
  new_cpd(node, table)
}

#' @rdname cpd
#' @export
cpd_gaussian <- function(node, intercept = 0, coefficients = NULL, sd = 1, given = NULL) {
  check_node_name(node)
  terms <- c(
    list(intercept),
    if (is.matrix(coefficients)) matrix_columns(coefficients) else as.list(coefficients),
    list(sd)
  )
  regressors <- names(terms)[-c(1, length(terms))]
  if (
    length(regressors) != length(terms) - 2 ||
      !all(nzchar(regressors)) ||
      !all(vapply(terms[regressors], is.numeric, NA))
  ) {
    abort("The coefficients of {few(node)} must be numbers, named by the parents.")
  }
  if (!is.null(given)) {
    return(stratified_cpd(node, terms, regressors, given))
  }
  if (!is_number(intercept) || !is_number(sd) || any(lengths(terms) != 1)) {
    abort(c(
      "The intercept, coefficients and sd of {few(node)} must each be one number.",
      i = "With discrete parents, list their states in {.arg given}."
    ))
  }
  new_cpd(node, list(parents = regressors, values = as.double(unlist(terms))))
}

stratified_cpd <- function(node, terms, regressors, given) {
  rows <- unique(lengths(given))
  if (!is.list(given) || !rlang::is_named(given) || length(rows) != 1) {
    abort(
      "{.arg given} must be a data frame with a column for each discrete parent of {few(node)}."
    )
  }
  if (!all(vapply(terms, is.numeric, NA) & lengths(terms) %in% c(1, rows))) {
    abort(
      "Each parameter of {few(node)} must be one number, or {rows}: one for each row of
       {.arg given}."
    )
  }
  names(terms) <- utils::tail(
    make.unique(c(node, names(given), rep("term", length(terms)))),
    length(terms)
  )
  table <- table_from_frame(
    node,
    list2DF(c(as.list(given), lapply(terms, rep_len, rows))),
    names(given)
  )
  new_cpd(
    node,
    c(list(parents = c(regressors, names(given))), table[c("values", "sizes", "labels")])
  )
}

# A table also has `states`. It has the `sizes` of its dimensions and the `labels` of its discrete
# parents' states, where they are known.
new_cpd <- function(node, parts) {
  parts$parents <- as.character(parts$parents)
  `class<-`(c(list(node = node), parts), "bn_cpd")
}

check_node_name <- function(node, arg = caller_arg(node)) {
  if (!rlang::is_string(node) || !nzchar(node)) {
    abort("{.arg {arg}} must be a name, not {describe_value(node)}.")
  }
}

table_from_array <- function(node, values, parents) {
  if (length(dim(values)) < 2) {
    states <- unique(names(values))
    repeats <- length(parents) > 0 &&
      !is.null(states) &&
      identical(names(values), rep_len(states, length(values)))
    return(list(
      parents = parents,
      states = if (repeats) states else names(values),
      values = as.double(values)
    ))
  }
  axes <- names(dimnames(values)) %||% character(length(dim(values)))
  own <- match(node, axes, 1)
  named <- axes[-own]
  if (all(nzchar(named)) && (is.null(parents) || setequal(parents, named))) {
    parents <- parents %||% named
    values <- aperm(values, c(own, seq_along(axes)[-own][match(parents, named)]))
  } else if (length(parents) != length(named) || any(nzchar(named) & named != parents)) {
    abort(
      "The table of {few(node)} has {count_of(length(named), 'dimension')} for parents,
       which {.arg parents} must name."
    )
  } else {
    values <- aperm(values, c(own, seq_along(axes)[-own]))
  }
  list(
    parents = parents,
    states = dimnames(values)[[1]],
    values = as.double(values),
    sizes = dim(values),
    labels = unname(dimnames(values)[-1])
  )
}

table_from_frame <- function(node, frame, parents) {
  columns <- as.list(frame)
  if (node %in% names(columns)) {
    value <- setdiff(
      intersect(c("probability", "prob", "p", "Freq"), names(columns)),
      c(node, parents)
    )[1]
    if (is.na(value)) {
      abort("The table of {few(node)} needs a column called {.field probability}.")
    }
    parents <- parents %||% setdiff(names(columns), c(node, value))
    own <- columns[[node]]
    values <- columns[value]
  } else {
    parents <- parents %||% names(columns)[!vapply(columns, is.numeric, NA)]
    values <- columns[!names(columns) %in% parents]
    own <- rep(names(values), each = nrow(frame))
  }
  check_all_known(parents, names(columns), "parents", paste("the table of", few(node)))
  if (length(values) == 0 || !all(vapply(values, is.numeric, NA))) {
    abort("The probabilities of {few(node)} must be numbers.")
  }
  keys <- lapply(c(list(own), columns[parents]), function(x) {
    rep_len(if (is.numeric(x)) as_names(x) else as.character(x), length(own))
  })
  labels <- unname(lapply(keys, unique))
  if (is.factor(own)) {
    labels[[1]] <- intersect(levels(own), labels[[1]])
  }
  check_table_size(node, prod(lengths(labels)))
  cells <- do.call(cbind, Map(match, keys, labels))
  repeated <- anyDuplicated(cells)
  if (repeated > 0) {
    abort(
      "Row {(repeated - 1) %% nrow(frame) + 1} of the table of {few(node)} repeats an earlier one."
    )
  }
  table <- replace(array(NA_real_, lengths(labels)), cells, unlist(values))
  list(
    parents = parents,
    states = labels[[1]],
    values = c(table),
    sizes = dim(table),
    labels = labels[-1]
  )
}

most_table_cells <- 1e8

check_table_size <- function(nodes, cells) {
  if (sum(cells) > most_table_cells) {
    abort(c(
      "The tables would have {big_number(sum(cells))} cells, and the limit is 100 million.",
      i = "The largest is that of {few(nodes[which.max(cells)])}. Give it fewer parents."
    ))
  }
}

# Each node's parameters, from the cpd_parts() of a model's distributions.
arrange_parameters <- function(parts, model) {
  child <- rep(seq_along(model$nodes), lengths(model$parents))
  parent <- unlist(model$parents)
  counts <- lengths(model$states)
  is_factor <- counts[parent] > 0
  from_end <- lengths(model$parents)[child] - sequence(lengths(model$parents))
  is_wrong <- counts[child] == 0 & is_factor != (from_end < lengths(parts$labels)[child])
  if (any(is_wrong)) {
    node <- child[is_wrong][1]
    abort(
      "The discrete parents of {few(model$nodes[node])} go in {.arg given}, and the continuous ones
       in {.arg coefficients}; {few(model$nodes[parent[is_wrong & child == node]])} is in the wrong
       one."
    )
  }
  parameters <- lapply(parts$values, as.double)
  for (node in which(!are_arranged(parts, model, parent[is_factor], child[is_factor]))) {
    discrete <- discrete_parents(model, node)
    cpd <- replace(lapply(parts, `[[`, node), "parents", list(model$nodes[discrete]))
    states <- c(list(row_labels(model, node)), model$states[discrete])
    parameters[[node]] <- arrange_table(cpd, states)
  }
  parameters
}

# Whether each table has the model's shape and order already, as most do. The edges are those from
# discrete parents.
are_arranged <- function(parts, model, parent, child) {
  count <- length(model$nodes)
  counts <- lengths(model$states)
  rows <- ifelse(counts > 0, counts, regressor_counts(model) + 2)
  sizes <- by_node(c(rows, counts[parent]), c(seq_len(count), child), count)
  agree <- function(given, needed) {
    is_open <- lengths(given) > 0
    replace(!is_open, is_open, as.logical(Map(identical, given[is_open], needed[is_open])))
  }
  lengths(parts$values) == vapply(sizes, prod, 0) &
    agree(lapply(parts$sizes, as.double), lapply(sizes, as.double)) &
    agree(parts$labels, by_node(model$states[parent], child, count))
}

# The table's numbers in the order of the model's states. `states` has those of the node and its
# parents.
arrange_table <- function(cpd, states) {
  sizes <- lengths(states, use.names = FALSE)
  index <- lapply(sizes, seq_len)
  for (i in which(lengths(cpd$labels) > 0)) {
    index[[i + 1]] <- match(seq_len(sizes[i + 1]), match_states(cpd$labels[[i]], states[[i + 1]]))
    if (anyNA(index[[i + 1]]) || length(cpd$labels[[i]]) != sizes[i + 1]) {
      abort(paste(
        "The table of {few(cpd$node)} gives {few(cpd$parents[i])} the states
         {few(cpd$labels[[i]], 10)},",
        "but it has {few(states[[i + 1]], 10)}."
      ))
    }
  }
  if (length(cpd$values) != prod(sizes) || any(cpd$sizes != sizes)) {
    abort(paste(
      "The table of {few(cpd$node)} has
       {paste(cpd$sizes %||% length(cpd$values), collapse = ' x ')} numbers.",
      "Its states and its parents' need {paste(sizes, collapse = ' x ')}."
    ))
  }
  c(do.call(`[`, c(list(array(cpd$values, sizes)), index)))
}

#' @export
print.bn_cpd <- function(x, ...) {
  kind <- if (is.null(x$states)) "Gaussian" else paste("states", few(x$states, 10))
  cat_lines(paste0("<bn_cpd> ", family_text(x$node, x$parents), ": ", kind))
  print(x$values)
  invisible(x)
}
