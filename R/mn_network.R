# The learned module network:
#   data, design, settings  what it was learned from
#   module, correlation     for each of the design's genes; the largest module is 1
#   trees                   for each module, a list of vectors over its nodes (see new_tree())
#   leaves                  for each module, its distributions (see mn_leaves.R)
# The method adds its `score` and `trace`, and perhaps what mn_successors.R lists.

new_mn_network <- function(result, data, design, problem, settings, start) {
  sizes <- tabulate(result$assignment)
  ranking <- order(-sizes, match(seq_along(sizes), result$assignment))
  modules <- result$modules[ranking]
  trees <- lapply(modules, new_tree, problem$regulator_values)
  fitted <- Map(
    function(module, tree, size) {
      fit_leaves(
        module,
        tree,
        node_samples(tree, problem$regulator_values),
        size,
        design$states,
        settings$score
      )
    },
    modules,
    trees,
    sizes[ranking]
  )
  module <- match(result$assignment, ranking)
  structure(
    list(
      data = data,
      design = design,
      settings = settings,
      module = module,
      correlation = gene_correlations(problem$values, module),
      trees = trees,
      leaves = fitted,
      start = start
    ),
    class = "mn_network"
  )
}

# Node 1 is the root. Samples with `regulator < threshold` go to node `left`, and the others to
# `left + 1`; a leaf has NA for all of these.
new_tree <- function(module, regulator_values) {
  depth <- rep(1L, length(module$left))
  for (node in which(!is.na(module$left))) {
    depth[module$left[node] + 0:1] <- depth[node] + 1L
  }
  list(
    regulator = colnames(regulator_values)[module$regulator],
    threshold = regulator_values[cbind(module$sample, module$regulator)],
    left = module$left,
    gain = module$gain,
    depth = depth
  )
}

splits_of <- function(tree) which(!is.na(tree$left))

# From left to right.
leaves_of <- function(tree, node = 1L) {
  left <- tree$left[node]
  if (is.na(left)) node else c(leaves_of(tree, left), leaves_of(tree, left + 1L))
}

# A logical matrix of samples by nodes. `values` has the regulators, without gaps.
node_samples <- function(tree, values) {
  rows <- node_rows(tree, values)
  has <- matrix(FALSE, nrow(values), length(rows))
  replace(has, cbind(unlist(rows), rep(seq_along(rows), lengths(rows))), TRUE)
}

# The same as a list of row numbers.
node_rows <- function(tree, values) {
  rows <- list(seq_len(nrow(values)))
  for (node in splits_of(tree)) {
    own <- rows[[node]]
    is_below <- values[own, tree$regulator[node]] < tree$threshold[node]
    rows[tree$left[node] + 0:1] <- list(own[is_below], own[!is_below])
  }
  rows
}

leaf_of_samples <- function(tree, values) {
  leaves <- leaves_of(tree)
  rows <- node_rows(tree, values)[leaves]
  replace(integer(nrow(values)), unlist(rows), rep(leaves, lengths(rows)))
}

used_regulators <- function(fit) {
  regulators <- unique(unlist(lapply(fit$trees, `[[`, "regulator")))
  regulators[!is.na(regulators)]
}

# The regulators that the trees use, ready for routing.
regulator_matrix <- function(fit, data = fit$data) {
  with_medians(gene_matrix(data, used_regulators(fit), fit$design$states), fit$design)
}

standardized_genes <- function(fit, data = fit$data, genes = TRUE) {
  standardized(gene_matrix(data, fit$design$genes[genes], fit$design$states), fit$design, genes)
}

module_names <- function(modules) sprintf("M%d", modules)

#' @export
print.mn_network <- function(x, n = 10, ...) {
  check_module_network(x)
  n <- check_count(n)
  sizes <- tabulate(x$module)
  regulators <- mn_regulators(x)
  unplaced <- ncol(x$data) - length(x$module)
  cat_lines(
    paste0(
      "<mn_network> ",
      count_of(length(x$module), "gene"),
      " in ",
      count_of(length(sizes), "module")
    ),
    paste0(
      "Data:  ",
      count_of(nrow(x$data), "sample"),
      ", ",
      if (is.null(x$design$states)) "continuous" else "discrete"
    ),
    if (is.null(x$method)) {
      sprintf("Score: %.2f by the %s score", x$score, x$settings$score)
    } else {
      paste("Method:", x$method)
    },
    paste0(
      "Uses ",
      length(unique(regulators$regulator)),
      " of ",
      count_of(length(c(x$design$regulators, x$variants$centre)), "candidate regulator"),
      "; ",
      length(unique(regulators$module)),
      " of the modules have a program."
    ),
    if (unplaced > 0) paste0("Without a module: ", count_of(unplaced, "gene")),
    if (x$settings$score == "textbook") "This score also finds regulators in noise; see ?mn_learn."
  )
  shown <- utils::head(seq_along(sizes), n)
  members <- mn_modules(x)
  members <- members[order(-members$correlation), ]
  signed <- paste0(regulators$regulator, ifelse(regulators$sign < 0, "-", "+"))
  first <- function(names, modules) {
    vapply(shown, function(k) paste(utils::head(names[which(modules == k)], 3), collapse = " "), "")
  }
  cat_lines("", "Largest modules (all of them: mn_modules(), mn_regulators()):")
  print(
    data.frame(
      module = shown,
      genes = sizes[shown],
      regulators = first(signed, regulators$module),
      typical_genes = first(members$gene, members$module)
    ),
    row.names = FALSE,
    right = FALSE
  )
  invisible(x)
}

# Any gene may show any of the shared states.
module_newdata <- function(newdata, fit, needed) {
  reference <- data_reference(fit$data)
  reference$states[] <- list(fit$design$states)
  as_newdata(newdata, reference, needed)
}
