#' Plot a module network
#'
#' @description
#' There are three pictures:
#'
#' * With `module`, one module: its tree, above its regulators' rows and its genes' heat map.
#'   Samples are grouped by leaf. Each test sends the samples that meet it to the left.
#' * `type = "activity"`: a heat map of modules by samples, both clustered, with each module's chief
#'   regulators.
#' * `type = "graph"`: the modules, their regulators and, if you give `enrichment`, their enriched
#'   terms. A regulator that several modules share appears once.
#'
#' Heat maps show standardised values, and missing ones in grey. Where there are too many genes to
#' name, the most typical come first and only some are labelled. Of more than 4,000 samples or
#' genes, that many are drawn, evenly spaced.
#'
#' @param x A result of [mn_learn()], or of another of the [module_methods].
#' @param module Module numbers, or names of genes whose modules are meant. One module gets its own
#'   picture; with several, or with a `type`, the picture is limited to them.
#' @param type `"activity"`, `"graph"` or, for the paths of [mn_physical()], `"paths"`.
#' @param traits Sample annotation for a strip above a heat map, as [mn_associate()] takes it: 8
#'   columns at most.
#' @param enrichment A result of [mn_enrich()]. Each module's best term with a false discovery rate
#'   below 5% is shown in the graph, or as a subtitle.
#' @param main A string for the title.
#' @param ... Must be empty.
#' @return Invisibly, what was drawn: the heat map's matrix, or the graph as an igraph.
#' @examples
#' myoblast <- bn_example("myoblast")
#' fit <- mn_learn(myoblast, myoblast$regulators, modules = 15)
#' plot(fit, module = "TNNT2", traits = myoblast$samples["hours"])
#' plot(fit, traits = myoblast$samples[c("hours", "medium")])
#' plot(fit, type = "graph", enrichment = mn_enrich(fit, myoblast$gene_sets))
#' @export
plot.mn_network <- function(
  x,
  module = NULL,
  type = NULL,
  traits = NULL,
  enrichment = NULL,
  main = NULL,
  ...
) {
  check_no_dots(...)
  check_module_network(x, in_full = !identical(type, "graph"))
  modules <- chosen_modules(x, module)
  if (!is.null(type)) {
    check_choice(type, c("activity", "graph", "paths"))
  }
  if (!is.null(traits)) {
    traits <- as_traits(traits, x$data)
  }
  if (length(traits) > 8) {
    abort("{.arg traits} has {length(traits)} columns; choose 8 at most.")
  }
  terms <- best_terms(enrichment)
  invisible(
    if (identical(type, "paths")) {
      plot_paths(x, modules, main)
    } else if (identical(type, "graph")) {
      plot_module_graph(x, modules, terms, main)
    } else if (is.null(type) && length(modules) == 1) {
      plot_module(x, modules, traits, terms, main)
    } else {
      plot_activity(x, modules %||% seq_along(x$trees), traits, main)
    }
  )
}

chosen_modules <- function(fit, module) {
  if (is.null(module)) {
    return(NULL)
  }
  if (is.numeric(module)) {
    return(check_counts(module, min = 1, max = length(fit$trees), arg = "module"))
  }
  modules <- seq_along(fit$trees)
  known <- c(fit$design$genes, module_names(modules))
  check_all_known(as_names(module), known, "module", "a module")
  unique(c(fit$module, modules)[match(module, known)])
}

best_terms <- function(enrichment) {
  if (is.null(enrichment)) {
    return(data.frame(module = integer(), term = character(), fdr = numeric()))
  }
  if (!is.data.frame(enrichment) || !all(c("module", "term", "fdr") %in% names(enrichment))) {
    abort("{.arg enrichment} must be a result of {.fn mn_enrich}.")
  }
  terms <- enrichment[order(enrichment$fdr), c("module", "term", "fdr")]
  terms[terms$fdr < 0.05 & !duplicated(terms$module), ]
}

plot_module <- function(fit, module, traits, terms, main) {
  tree <- fit$trees[[module]]
  genes <- which(fit$module == module)
  members <- standardized_genes(fit, genes = genes[order(-fit$correlation[genes])])
  tested <- match(unique(tree$regulator[splits_of(tree)]), fit$design$genes)
  regulators <- regulator_matrix(fit)
  leaf <- match(leaf_of_samples(tree, regulators), leaves_of(tree))
  samples <- order(leaf, rowMeans(members, na.rm = TRUE))
  term <- terms[terms$module == module, ]
  blocks <- list(
    standardized_genes(fit, genes = tested)[samples, , drop = FALSE],
    members[samples, , drop = FALSE]
  )
  draw_heat_map(
    blocks,
    leaf[samples],
    lapply(traits, `[`, samples),
    fit$design$states,
    title = main %||% paste0("Module ", module, ": ", count_of(length(genes), "gene")),
    subtitle = if (nrow(term) > 0) sprintf("%s (FDR %.1g)", term$term, term$fdr),
    tree = c(tree, list(text = split_text(tree, regulators, fit$design$states)))
  )
  t(blocks[[2]])
}

plot_activity <- function(fit, modules, traits, main) {
  activity <- as.matrix(mn_activity(fit))[, modules, drop = FALSE]
  filled <- replace(activity, is.na(activity), 0)
  samples <- similarity_order(filled)
  rows <- similarity_order(t(filled))
  regulators <- mn_regulators(fit)
  chief <- vapply(
    modules,
    function(k) {
      paste(utils::head(regulators$regulator[regulators$module == k], 2), collapse = ", ")
    },
    ""
  )
  block <- activity[samples, rows, drop = FALSE]
  labelled <- `colnames<-`(
    block,
    sprintf("%s (%d)  %s", colnames(activity), tabulate(fit$module)[modules], chief)[rows]
  )
  draw_heat_map(
    list(labelled),
    rep(1L, length(samples)),
    lapply(traits, `[`, samples),
    NULL,
    title = main %||% "Module activity",
    subtitle = "Modules, with their sizes and chief regulators",
    key = "Activity"
  )
  t(block)
}

# Like rows side by side. Clustering needs all distances, so very many rows go by their first
# component.
similarity_order <- function(rows) {
  if (nrow(rows) < 3) {
    return(seq_len(nrow(rows)))
  }
  first <- svd(rows, nu = 1, nv = 0)$u[, 1]
  if (nrow(rows) > 2000) {
    return(order(first))
  }
  tree <- stats::as.dendrogram(stats::hclust(stats::dist(rows), "ward.D2"))
  stats::order.dendrogram(stats::reorder(tree, first, agglo.FUN = mean))
}

# Without a choice, the 20 largest modules that have something to show, each with 3 regulators at
# most.
plot_module_graph <- function(fit, modules, terms, main) {
  regulators <- mn_regulators(fit)
  modules <- modules %||% utils::head(sort(union(regulators$module, terms$module)), 20)
  rank <- stats::ave(regulators$module, regulators$module, FUN = seq_along)
  regulators <- regulators[regulators$module %in% modules & rank <= 3, ]
  terms <- terms[terms$module %in% modules, ]
  labels <- list(
    unique(regulators$regulator),
    sprintf("%s (%d)", module_names(modules), tabulate(fit$module)[modules]),
    unique(terms$term)
  )
  vertex <- function(layer, index) c(0, cumsum(lengths(labels)))[layer] + index
  edges <- list(
    from = c(
      vertex(1, match(regulators$regulator, labels[[1]])),
      vertex(2, match(terms$module, modules))
    ),
    to = c(vertex(2, match(regulators$module, modules)), vertex(3, match(terms$term, labels[[3]]))),
    strength = c(regulators$strength, rep(0, nrow(terms))),
    sign = c(regulators$sign, rep(NA, nrow(terms))),
    compelled = rep(TRUE, nrow(regulators) + nrow(terms))
  )
  graph <- new_igraph(edges, unlist(labels))
  graph <- igraph::set_vertex_attr(graph, "layer", value = rep(1:3, lengths(labels)))
  shown <- sprintf(
    "%d of %s, with their sizes and up to 3 regulators",
    length(modules),
    count_of(length(fit$trees), "module")
  )
  draw_network(
    graph,
    labels[[2]],
    main %||% "Regulators and modules",
    shown,
    c("activating", "repressing", "enriched for")
  )
  graph
}
