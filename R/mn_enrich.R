#' Find gene sets that are enriched in modules
#'
#' Tests whether each module holds more of each set's genes than chance would give it, by the
#' hypergeometric distribution. The universe is the genes that have a module, so choosing variable
#' genes beforehand does not bias the result.
#'
#' @inheritParams mn_modules
#' @param gene_sets A named list of character vectors, or a data frame of two columns, a set and a
#'   gene. The gene column is the one called `gene`, `target` or `to` or, failing that, the one that
#'   names more of the model's genes. Sets can be GO terms, pathways, or the targets of a motif.
#' @param min_size A whole number: sets with fewer genes in the universe are not tested.
#' @return A data frame with a row for each module and set that share a gene, the most significant
#'   first: `module`, `term`, `overlap`, `module_size`, `term_size`, `fold` enrichment, `p_value`,
#'   `fdr`, and the shared `genes`. `fdr` is Benjamini and Hochberg's over all pairs, those without
#'   overlap included.
#' @examples
#' myoblast <- bn_example("myoblast")
#' fit <- mn_learn(myoblast, myoblast$regulators, modules = 20)
#' head(mn_enrich(fit, myoblast$gene_sets)[c("module", "term", "overlap", "fdr")])
#' @export
mn_enrich <- function(fit, gene_sets, min_size = 3) {
  check_module_network(fit)
  min_size <- check_count(min_size, min = 1)
  universe <- fit$design$genes
  pairs <- as_gene_sets(gene_sets, universe)
  terms <- unique(pairs$term)
  term <- match(pairs$term, terms)
  term_size <- tabulate(term, length(terms))
  if (all(term_size < min_size)) {
    abort("No set has {min_size} of the model's genes; see {.arg min_size}.")
  }
  is_tested <- term_size[term] >= min_size
  term <- term[is_tested]
  gene <- pairs$gene[is_tested]
  sizes <- tabulate(fit$module)
  cell <- (term - 1) * length(sizes) + fit$module[gene]
  first <- !duplicated(cell)
  shared <- by_node(universe[gene], match(cell, cell[first]), sum(first))
  found <- list(
    module = fit$module[gene[first]],
    term = terms[term[first]],
    overlap = lengths(shared),
    module_size = sizes[fit$module[gene[first]]],
    term_size = term_size[term[first]]
  )
  found$fold <- found$overlap / found$module_size / found$term_size * length(universe)
  found$p_value <- upper_tail(found$overlap, found$term_size, length(universe), found$module_size)
  found$fdr <- stats::p.adjust(found$p_value, "BH", length(sizes) * sum(term_size >= min_size))
  found$genes <- paste_each(shared, ", ")
  list2DF(lapply(found, `[`, order(found$p_value, found$module)))
}

# The chance of at least `hits` marked items among `drawn` of `total`.
upper_tail <- function(hits, marked, total, drawn) {
  stats::phyper(hits - 1, marked, total - marked, drawn, lower.tail = FALSE)
}

# Distinct pairs of a `term` and a `gene`, as its position in the universe.
as_gene_sets <- function(gene_sets, universe) {
  pairs <- if (is.data.frame(gene_sets)) {
    gene_set_columns(gene_sets, universe)
  } else {
    gene_set_list(gene_sets)
  }
  pairs$gene <- respelled(as.character(pairs$gene), universe)
  is_complete <- !is_blank(pairs$term) & !is_blank(pairs$gene)
  known_names(pairs$gene[is_complete], universe, "gene_sets", "the model")
  gene <- match(pairs$gene, universe)
  key <- (match(pairs$term, pairs$term) - 1) * length(universe) + gene
  is_kept <- is_complete & !is.na(gene) & !duplicated(key)
  list(term = pairs$term[is_kept], gene = gene[is_kept])
}

gene_set_list <- function(gene_sets) {
  if (!is.list(gene_sets) || !rlang::is_named(gene_sets)) {
    abort("{.arg gene_sets} must be a named list or a data frame, not {describe_value(gene_sets)}.")
  }
  genes <- lapply(gene_sets, as_names, "gene_sets")
  list(term = rep(names(genes), lengths(genes)), gene = unlist(genes, use.names = FALSE))
}

gene_set_columns <- function(frame, universe) {
  columns <- without_index(listed_columns(frame, "gene_sets"), 2)
  if (length(columns) != 2) {
    abort("{.arg gene_sets} must have two columns, a set and a gene, but has {few(names(frame))}.")
  }
  columns <- lapply(columns, function(x) trimmed(as_names(x, "gene_sets")))
  is_named <- plain_headings(columns) %in% c("gene", "target", "to")
  matches <- vapply(columns, function(names) sum(universe %in% respelled(names, universe)), 0L)
  if (sum(is_named) != 1 && matches[1] == matches[2] && matches[1] > 0) {
    abort("Both columns of {.arg gene_sets} could be the genes. Call that one {.field gene}.")
  }
  gene <- if (sum(is_named) == 1) {
    which(is_named)
  } else if (matches[1] > matches[2]) {
    1
  } else {
    2
  }
  report_lost_entry(names(columns)[gene], universe, "gene_sets")
  list(term = columns[[3 - gene]], gene = columns[[gene]])
}
