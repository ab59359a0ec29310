#' Exchange models with bnlearn
#'
#' Neither function needs bnlearn itself. bnlearn's graphs need no conversion: any `graph` argument
#' takes them.
#'
#' @param x For `bn_as_model()`, a discrete, Gaussian or conditional Gaussian `bn.fit` of bnlearn,
#'   or a data frame of `node`, `term` and `value` as [coef()][bn_model()] gives it for a Gaussian
#'   model. A row of a bnlearn table that is undefined, because its configuration was never seen,
#'   becomes uniform, and such a regression the average of the node's others. For `bn_as_bnlearn()`,
#'   a [bn_model()].
#' @return A [bn_model()], or a `bn.fit`.
#' @examples
#' model <- bn_as_model(data.frame(
#'   node = c("a", "a", "b", "b", "b"),
#'   term = c("(Intercept)", "(sd)", "(Intercept)", "a", "(sd)"),
#'   value = c(0, 1, 2, 0.5, 1)
#' ))
#' model
#' class(bn_as_bnlearn(model))
#' @export
bn_as_model <- function(x) {
  if (inherits(x, "bn_model")) {
    return(x)
  }
  if (inherits(x, "bn.fit")) {
    return(bn_model(Map(bnlearn_cpd, names(x), unclass(x))))
  }
  if (!is.data.frame(x)) {
    abort(
      "{.arg x} must be a {.cls bn.fit}, or a data frame of {.field node}, {.field term}
       and numeric {.field value}."
    )
  }
  columns <- named_columns(listed_columns(x, "x"), c("node", "term", "value"), "x")
  model_of_terms(
    as_names(columns$node, "node"),
    as_names(columns$term, "term"),
    as_number_column(columns$value, "value")
  )
}

model_of_terms <- function(owners, terms, values) {
  nodes <- unique(owners)
  check_node_names(nodes)
  node <- match(owners, nodes)
  if (any(is_blank(terms))) {
    abort("{few(owners[is_blank(terms)][1])} has a row without a term.")
  }
  repeated <- anyDuplicated(node + length(nodes) * as.double(match(terms, terms)))
  if (repeated > 0) {
    abort("{few(owners[repeated])} has the term {few(terms[repeated])} twice.")
  }
  row_of <- function(term) which(terms == term)[match(seq_along(nodes), node[terms %in% term])]
  intercepts <- row_of("(Intercept)")
  sds <- row_of("(sd)")
  if (anyNA(c(intercepts, sds))) {
    abort("{few(nodes[is.na(intercepts + sds)][1])} needs the terms \"(Intercept)\" and \"(sd)\".")
  }
  slopes <- setdiff(seq_along(terms), c(intercepts, sds))
  rows <- c(intercepts, slopes, sds)
  parents <- by_node(terms[slopes], node[slopes], length(nodes))
  graph <- model_graph(nodes, parents, rep(list(character()), length(nodes)))
  with_parameters(graph, by_node(values[rows], node[rows], length(nodes)), tolerance = 0)
}

bnlearn_cpd <- function(node, fit) {
  if (inherits(fit, "bn.fit.gnode")) {
    coefficients <- replace(fit$coefficients, is.na(fit$coefficients), 0)
    return(cpd_gaussian(
      node,
      coefficients[[1]],
      stats::setNames(coefficients[-1], fit$parents),
      fit$sd
    ))
  }
  if (inherits(fit, "bn.fit.cgnode")) {
    rows <- rbind(fit$coefficients, fit$sd)
    is_defined <- is.finite(fit$sd) & fit$sd > 0
    rows[is.na(rows)] <- 0
    rows[, !is_defined] <- rowMeans(rows[, is_defined, drop = FALSE])
    slopes <- `colnames<-`(t(rows[-c(1, nrow(rows)), , drop = FALSE]), fit$parents[fit$gparents])
    return(cpd_gaussian(node, rows[1, ], slopes, rows[nrow(rows), ], expand.grid(fit$dlevels)))
  }
  if (!inherits(fit, c("bn.fit.dnode", "bn.fit.onode"))) {
    abort("{few(node)} is a {.cls {class(fit)[1]}}, which is neither discrete nor Gaussian.")
  }
  table <- unclass(fit$prob)
  cpd_table(node, replace(table, is.na(table), 1 / dim(table)[1]), fit$parents)
}

#' @rdname bn_as_model
#' @export
bn_as_bnlearn <- function(x) {
  edges <- model_edges(x)
  children <- by_node(edges$to, match(edges$from, x$nodes), length(x$nodes))
  parents <- by_node(edges$from, match(edges$to, x$nodes), length(x$nodes))
  fits <- Map(bnlearn_node, x$nodes, parents, children, node_tables(x), lengths(x$states) > 0)
  kind <- by_kind(x, "bn.fit.gnet", "bn.fit.dnet", "bn.fit.cgnet")
  structure(fits, names = x$nodes, class = c("bn.fit", kind))
}

bnlearn_node <- function(node, parents, children, table, is_discrete) {
  fit <- list(node = node, parents = parents, children = children)
  if (is_discrete) {
    return(`class<-`(c(fit, list(prob = `class<-`(table, "table"))), "bn.fit.dnode"))
  }
  terms <- dimnames(table)[[1]]
  levels <- dimnames(table)[-1]
  size <- length(terms)
  if (length(levels) == 0) {
    values <- as.double(table)
    parts <- list(coefficients = `names<-`(values, terms)[-size], sd = values[size])
    return(`class<-`(c(fit, parts), "bn.fit.gnode"))
  }
  rows <- matrix(table, size, dimnames = list(terms, seq_len(length(table) / size) - 1))
  parts <- list(
    dparents = size - 2L + seq_along(levels),
    gparents = seq_len(size - 2),
    dlevels = levels,
    coefficients = rows[-size, , drop = FALSE],
    sd = rows[size, ]
  )
  structure(c(fit, parts), class = "bn.fit.cgnode")
}
