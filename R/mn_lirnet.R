#' Sparse linear programs with a learned regulatory potential (Lirnet)
#'
#' Explains each module's activity by an elastic net over regulators' expression and sequence
#' variants (Lee et al. 2009). A candidate's penalty is lower the higher its regulatory potential,
#' which is learned from its features: whether a variant changes a protein, say, or a gene is a
#' kinase. Choose it for eQTL studies, or when features can tell candidates apart that the data
#' cannot, as with linked variants. It assumes that effects add up, and that many modules agree on
#' which features matter.
#'
#' # The method
#' It starts from the modules of [mn_learn()], and alternates three steps for four rounds, or two
#' without `features`.
#'
#' 1. Each module's activity is regressed by glmnet on all candidates outside it. A candidate with
#'    potential P has its penalty multiplied by `1 - 0.75 * P`.
#' 2. The potential is the logistic function of a weighted sum of the standardised features. The
#'    weights maximise the coefficients' probability under Laplace priors with those penalties.
#' 3. A gene moves to another module if that one's program predicts it significantly better.
#'
#' These depart from the paper. Each module's overall penalty is chosen by BIC, with a prior on
#' candidates in proportion to their potential, and not by cross-validation. The scale of the
#' Laplace priors is free for each module, which weighs as much as it has regulators. Features
#' belong to a candidate and not to a pair of it and a module. A gap in a candidate counts as its
#' mean. A feature's weight stays 0 unless the first programs, which know no features, favour it at
#' a false discovery rate of 5%; that takes some twenty modules with regulators of their own.
#'
#' @inheritParams mn_physical
#' @param regulators A character vector of the genes whose expression may regulate. By default that
#'   is all genes or, with `genotypes`, none, since a variant's own targets would stand in for it.
#' @param genotypes A numeric matrix or data frame of samples by variants, such as 0, 1 or 2 copies
#'   of an allele, or `NULL`. Rows are matched by sample names if both have them. A column may also
#'   be a factor of two levels.
#' @param features A data frame with a row for each regulator or variant, or `NULL`. Their names are
#'   the row names or a leading text column. Other columns may be numbers, logicals or categories;
#'   what is missing counts as average.
#' @param alpha A number above 0 and at most 1: the lasso's share of the elastic net's penalty. With
#'   less, alike candidates enter together.
#' @param fit A result of `mn_lirnet()`.
#' @return `mn_lirnet()`: a module network of class `mn_lirnet`; see [module_methods]. In
#'   [mn_regulators()], `strength` is the penalty at which a candidate enters, `coefficient` is for
#'   standardised values, and `potential` is P. [bn_edges()] also lists five runners-up for each
#'   module, whose `coefficient` is 0.
#'
#'   `mn_feature_weights()`: a data frame of each `feature` and its `weight`, in log odds for one
#'   sd.
#' @references Lee SI, Dudley AM, Drubin D, Silver PA, Krogan NJ, Pe'er D, Koller D (2009). Learning
#'   a prior on regulatory potential from eQTL data. *PLoS Genetics* 5, e1000358.
#' @examples
#' myoblast <- bn_example("myoblast")
#' regulators <- myoblast$regulators
#' features <- data.frame(regulators, level = colMeans(myoblast$expression[regulators]))
#' fit <- mn_lirnet(myoblast, regulators, features = features, modules = 15)
#' head(mn_regulators(fit))
#' mn_feature_weights(fit)
#' @export
mn_lirnet <- function(
  data,
  regulators = NULL,
  genotypes = NULL,
  features = NULL,
  ...,
  alpha = 0.95,
  threads = NULL
) {
  alpha <- check_number(alpha, above = 0, max = 1)
  check_named_dots(...)
  setup <- module_setup(data, regulators)
  design <- setup$design
  variants <- as_variants(genotypes, setup$data)
  values <- all_values(setup)
  genes <- if (is.null(genotypes) || !is.null(regulators)) design$regulators
  candidates <- cbind(values[, genes, drop = FALSE], variants$values)
  candidates[is.na(candidates)] <- 0
  features <- as_features(features, colnames(candidates))
  settings <- utils::modifyList(list(...), if (is.null(genes)) list(max_depth = 0) else list())
  start <- rlang::inject(mn_learn(setup$data, genes, !!!settings, threads = threads))
  state <- list(
    module = start$module,
    weights = stats::setNames(numeric(ncol(features)), colnames(features))
  )
  rounds <- if (ncol(features) > 0) 4 else 2
  for (round in cli::cli_progress_along(seq_len(rounds), "Fitting programs")) {
    if (round == 2) {
      features[, !telling_features(state$programs, features)] <- 0
    }
    if (round > 1) {
      state$weights <- feature_weights(state$programs, features, state$weights)
      state$module <- by_size(best_predicted(setup$problem$values, candidates, state, threads))
    }
    state$potential <- stats::plogis(c(features %*% state$weights))
    state$programs <- module_programs(setup$problem$values, candidates, state, alpha, threads)
  }
  parts <- lirnet_parts(
    state,
    colnames(candidates),
    design$genes,
    gene_correlations(setup$problem$values, state$module)
  )
  parts$variants <- variants
  new_successor(setup, state$module, parts, c("mn_lirnet", "mn_linear"), threads)
}

penalty_factors <- function(potential) 1 - 0.75 * potential

# For each module, the `candidates` that ever enter with their `entry` and `coefficient`, and its
# `score`.
module_programs <- function(values, candidates, state, alpha, threads) {
  activity <- module_means(values, state$module)
  read <- design_reader(lasso_design(list(centred(candidates), centred(activity)), threads))
  home <- state$module[match(colnames(candidates), colnames(values))]
  costs <- log(sum(state$potential) / state$potential)
  lapply(seq_len(ncol(activity)), function(k) {
    rows <- !is.na(activity[, k])
    pool <- which(is.na(home) | home != k)
    y <- centred(activity[rows, k, drop = FALSE])
    if (length(pool) == 0 || sum(y^2) < 1e-10) {
      return(list(
        candidates = integer(),
        entry = numeric(),
        coefficient = numeric(),
        sign = integer(),
        score = 0
      ))
    }
    spread <- sqrt(mean(y^2))
    own <- if (all(rows)) {
      read(pool, ncol(candidates) + k)
    } else {
      list(x = centred(candidates[rows, pool, drop = FALSE]), y = y)
    }
    path <- lasso_path(
      own$x,
      own$y / spread,
      min(25, sum(rows) %/% 2),
      alpha,
      penalty_factors(state$potential[pool])
    )
    owners <- match(seq_along(pool), path$columns)
    scores <- cpp_refit_scores(own$x, owners, own$y / spread, path$is_active, sum(rows)) -
      colSums(path$is_active * costs[pool[path$columns]])
    step <- max(which(scores == max(scores)))
    enters <- rowSums(path$is_active) > 0
    list(
      candidates = pool[path$columns[enters]],
      entry = path$entry[enters] * spread,
      coefficient = unname(path$beta[enters, step] * path$is_active[enters, step] * spread),
      sign = direction(unname(rowSums(path$beta)[enters])),
      score = max(scores)
    )
  })
}

# Weights and programs reinforce each other, so that even a random feature would end with a large
# weight. Only programs that were fitted without the features can show which of them matter.
telling_features <- function(programs, features) {
  shares <- numeric(nrow(features))
  for (program in programs) {
    sizes <- abs(program$coefficient)
    shares[program$candidates] <- shares[program$candidates] + sizes / max(sum(sizes), 1e-150)
  }
  z <- c(shares %*% features) / max(sqrt(sum((shares - mean(shares))^2)), 1e-150)
  stats::p.adjust(2 * stats::pnorm(-abs(z)), "BH") <= 0.05
}

# With each module's scale at its best, and a normal prior of sd 2 on each weight.
feature_weights <- function(programs, features, start) {
  sizes <- vapply(programs, function(program) sum(program$coefficient != 0), 0)
  if (length(start) == 0 || sum(sizes) == 0) {
    return(start)
  }
  loss <- function(weights) {
    factors <- penalty_factors(stats::plogis(c(features %*% weights)))
    totals <- vapply(
      programs[sizes > 0],
      function(program) sum(factors[program$candidates] * abs(program$coefficient)),
      0
    )
    sum(sizes[sizes > 0] * log(totals)) - sum(sizes) * mean(log(factors)) + sum(weights^2) / 8
  }
  stats::optim(start, loss, method = "BFGS")$par
}

# A regulator stays where it is, since it may not join a module that it regulates.
best_predicted <- function(values, candidates, state, threads) {
  predictions <- vapply(
    state$programs,
    function(program) c(candidates[, program$candidates, drop = FALSE] %*% program$coefficient),
    numeric(nrow(values))
  )
  correlations <- cross_products(unit_columns(values), unit_columns(predictions), threads)
  fits <- -nrow(values) / 2 * log1p(-pmin(pmax(correlations, 0)^2, 1 - 1e-10))
  best <- max.col(fits, "first")
  genes <- seq_along(best)
  lead <- fits[cbind(genes, best)] - fits[cbind(genes, state$module)]
  is_used <- colnames(values) %in%
    colnames(candidates)[unlist(lapply(state$programs, function(program) {
      program$candidates[program$coefficient != 0]
    }))]
  # Another program would explain something of any gene whose own module has none.
  has_program <- colSums(predictions^2)[state$module] > 0
  ifelse(lead > log(nrow(values) * ncol(fits)) & !is_used & has_program, best, state$module)
}

lirnet_parts <- function(state, candidates, genes, correlation) {
  rows <- bind_rows(Map(
    function(program, k) {
      best <- order(-program$entry)
      best <- best[cumsum(program$coefficient[best] == 0) <= 5 | program$coefficient[best] != 0]
      list(
        module = rep(k, length(best)),
        index = program$candidates[best],
        strength = program$entry[best],
        coefficient = program$coefficient[best],
        sign = program$sign[best]
      )
    },
    state$programs,
    seq_along(state$programs)
  ))
  regulators <- c(
    list(module = rows$module, regulator = candidates[rows$index]),
    rows[c("strength", "sign", "coefficient")],
    list(potential = state$potential[rows$index], chosen = rows$coefficient != 0)
  )
  edges <- module_edges(
    regulators,
    list(gene = genes, module = state$module, correlation = correlation),
    "coefficient"
  )
  list(
    method = "Lirnet",
    score = sum(vapply(state$programs, `[[`, 0, "score")),
    regulators = regulators,
    edges = edges,
    programs = list2DF(lapply(edges[c("from", "to", "coefficient")], `[`, edges$coefficient != 0)),
    feature_weights = list2DF(list(
      feature = as.character(names(state$weights)),
      weight = unname(state$weights)
    ))
  )
}

#' @rdname mn_lirnet
#' @export
mn_feature_weights <- function(fit) {
  if (!inherits(fit, "mn_lirnet")) {
    abort("Only a result of {.fn mn_lirnet} has feature weights.")
  }
  fit$feature_weights
}
