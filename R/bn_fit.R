#' Fit a graph's parameters
#'
#' Estimates each node's distribution given its parents: a table for a discrete node, and for a
#' continuous one a linear regression in each configuration of its discrete parents.
#'
#' # The priors
#' The default is the posterior mean under a weak prior, so that no probability is 0 and every
#' regression can be solved. For tables it is a Dirichlet prior that spreads `iss` imaginary samples
#' evenly over each table. For regressions it is a normal-inverse-gamma prior worth `iss` samples in
#' which the variables are independent, with their own means and variances, so it does not depend on
#' units. It keeps a residual sd from falling much below `sqrt(iss / n)` of the variable's own.
#'
#' Maximum likelihood gives relative frequencies, or least squares with the residual variance
#' divided by n. Under either method, a configuration of the parents that was never seen gets a
#' uniform row, or the variable's overall mean and sd.
#'
#' # Missing values
#' With gaps, the fit is by EM, on expected sufficient statistics, so every value counts. They are
#' taken to be missing at random, as [bn_learn()] explains. Maximum likelihood never lowers the
#' likelihood of the observed values; the default climbs that plus the log of its prior. EM stops
#' when an iteration changes the log-likelihood by less than 1e-9 for each value. The expectations
#' are exact, unless more than 128 continuous gaps of one sample hang together. Their weakest
#' covariances are then left out, and it is a lower bound that climbs.
#'
#' # Hidden nodes
#' A node of the graph that has no column must be named in `hidden`. EM then gives each of
#' `restarts` random starts 30 iterations (for a discrete node, most of them k-means clusterings),
#' and the best goes on; it obeys `set.seed()`. `predict(model)` gives each sample's most probable
#' state or mean, and with `uncertainty = TRUE` its posterior.
#'
#' The data cannot fix a hidden node's labels or unit. So its commonest state comes first, unless
#' `pseudo_counts` tell them apart, or it has mean 0 and variance 1 and its children mostly rise
#' with it. It needs some three children to be identified. Compare numbers of states by `BIC()`, or
#' by `logLik()` of held-out samples.
#'
#' # Awkward data
#' A sample in which a node was forced is left out of that node's own fit. A factor's unused levels
#' remain states of the model. A constant has an sd of 0, and a variable without any value is left
#' out.
#'
#' @inheritParams bn_score
#' @param method `"bayes"` or `"mle"`.
#' @param iss A positive number: the weight of the prior, in samples. The default is 1 for tables
#'   and 0.1 for regressions.
#' @param hidden The nodes that were not measured: a list named by them, with a number of states,
#'   the states' names or `"continuous"` for each. A bare name is continuous, unless it has a
#'   discrete child, and then has two states.
#' @param ... Must be empty: the arguments that follow are given by name.
#' @param pseudo_counts For discrete nodes, counts to add in place of the even ones: one number for
#'   every cell, or a list named by nodes. Each element is one number, or a table in any form that
#'   [cpd_table()] takes. Other nodes get `iss`.
#' @param restarts A whole number of starts, if there are hidden nodes.
#' @param iterations A whole number: the most that EM may take.
#' @return A [bn_model()]. It keeps the data, and applies their transform, adjustment and cut points
#'   to new samples. After EM, its `$em` has the `trace` of log-likelihoods, whether it `converged`,
#'   and what the `restarts` reached.
#' @examples
#' model <- bn_fit(bn_learn(mtcars), mtcars)
#' model
#' AIC(model)
#'
#' sprinkler <- bn_example("sprinkler")
#' coef(bn_fit(sprinkler, simulate(sprinkler, 500, seed = 1)))$Rain
#'
#' # Three species from the measurements alone.
#' set.seed(1)
#' graph <- data.frame(from = "Kind", to = names(iris)[1:4])
#' kinds <- bn_fit(graph, iris[1:4], hidden = c(Kind = 3))
#' table(predict(kinds)$Kind, iris$Species)
#' @export
bn_fit <- function(
  graph,
  data,
  method = "bayes",
  iss = NULL,
  hidden = NULL,
  ...,
  pseudo_counts = NULL,
  restarts = 10,
  iterations = 1000,
  threads = NULL
) {
  check_no_dots(...)
  is_bayes <- check_choice(method, c("bayes", "mle")) == "bayes"
  if (!is_bayes && !(is.null(iss) && is.null(pseudo_counts))) {
    abort("Maximum likelihood takes no {.arg iss} or {.arg pseudo_counts}.")
  }
  data <- bn_data(data)
  if (!is.null(iss)) {
    check_number(iss, above = 0)
  }
  edges <- as_edges(graph, "graph", data$variables$name)
  settings <- list(
    iss = if (is_bayes) iss else 0,
    pseudo_counts = pseudo_counts,
    hidden = as_hidden(hidden, edges, data),
    restarts = check_count(restarts, 1, 1e4),
    iterations = check_count(iterations, 1, 1e6)
  )
  check_all_known(
    c(edges$from, edges$to),
    c(data$variables$name, names(settings$hidden)),
    "graph",
    advice = "If they were not measured, name them in {.arg hidden}."
  )
  check_acyclic(edges, "`graph`")
  variables <- fitted_variables(data, names(settings$hidden))
  nodes <- c(variables$name, names(settings$hidden))
  edges <- number_edges(edges, nodes)
  check_children(names(settings$hidden), nodes[edges$from])
  model <- fit_parameters(edges, data, variables, settings, 0L, threads)[[1]]
  model$fitting <- if (!is_bayes) "maximum likelihood" else "the posterior mean"
  if (isFALSE(model$em$converged)) {
    cli::cli_warn(
      "EM had not converged after {count_of(iterations, 'iteration')}.",
      class = "bnmod_unconverged"
    )
  }
  model
}

# A model for each seed. With an `iss` of 0, by maximum likelihood. With a positive seed, the
# parameters are drawn from their posterior.
fit_parameters <- function(edges, data, variables, settings, seeds, threads) {
  model <- unfitted_model(edges, data, variables, settings$hidden)
  hidden <- length(variables$name) + seq_along(settings$hidden)
  prior <- list(
    weight = as.double(settings$iss %||% 0.1),
    pseudo_counts = prior_counts(model, as.double(settings$iss %||% 1), settings$pseudo_counts),
    mean = c(variables$mean, rep(0, length(hidden))),
    sd = c(variables$sd, rep(1, length(hidden)))
  )
  em <- if (length(hidden) > 0 || any(variables$missing > 0)) {
    list(
      hidden = hidden,
      restarts = settings$restarts %||% 1L,
      iterations = settings$iterations %||% 1000L,
      tolerance = 1e-9 * prod(dim(data)),
      seed = if (length(hidden) > 0) draw_seed() else 0L
    )
  }
  columns <- model_columns(model, data)
  columns$columns[hidden] <- NA
  fit <- with_runtime("Fitting", threads, function(runtime) {
    cpp_fit(model, columns, prior, em, seeds, runtime)
  })
  if (prior$weight == 0 && !is_discrete(model)) {
    check_determined(model, fit$samples)
  }
  model$parameters <- list()
  model$data <- data
  model$em <- if (!is.null(em)) fit[c("trace", "converged", "restarts")]
  lapply(fit$parameters, function(parameters) {
    model$parameters <- parameters
    if (is.list(settings$pseudo_counts)) model else sort_hidden_states(model, hidden, threads)
  })
}

unfitted_model <- function(edges, data, variables, hidden) {
  nodes <- c(variables$name, names(hidden))
  states <- rep(list(character()), length(variables$name))
  states[variables$discrete] <- declared_states(data)[variables$column[variables$discrete]]
  model <- new_bn_model(nodes, cpp_parent_sets(edges, length(nodes)), c(states, hidden))
  if (is_mixed(model)) {
    check_kinds(edges, lengths(model$states) > 0, nodes, "graph")
    model$parents <- lapply(model$parents, function(x) x[order(lengths(model$states[x]) > 0)])
  }
  model
}

check_determined <- function(model, samples) {
  crowded <- samples < regressor_counts(model) + 2 - 1e-6
  if (any(crowded)) {
    abort(c(
      "{few(model$nodes[crowded])} cannot be fitted by maximum likelihood: too few samples
       for its regression, or for one of those that its discrete parents give it.",
      i = "The default method can."
    ))
  }
}

# A constant label among measurements, or the reverse, is no more part of the model than an empty
# column.
fitted_variables <- function(data, hidden = NULL) {
  variables <- unclass(data$variables)
  if (!any(variables$constant)) {
    return(variables)
  }
  variables <- lapply(variables, `[`, !variables$name %in% hidden)
  has_values <- variables$missing < nrow(data)
  kinds <- variables$discrete[!variables$constant]
  if (length(kinds) == 0) {
    kinds <- all(variables$discrete[has_values])
  }
  is_kept <- has_values & variables$discrete %in% kinds
  if (!any(is_kept)) {
    abort("The data have no values.")
  }
  if (!all(is_kept)) {
    inform("Left out of the model: {few(variables$name[!is_kept], 10)}.")
  }
  lapply(variables, `[`, is_kept)
}

# The data as the core takes them for this model: see data_for_core(). A node that they lack has the
# column NA.
model_columns <- function(model, data) {
  states <- lengths(model$states)
  columns <- match(model$nodes, colnames(data$values))
  columns[states > 0] <- match(model$nodes[states > 0], names(data$factors))
  factors <- data$factors
  present <- which(states > 0 & !is.na(columns))
  if (!identical(unname(data$levels[columns[present]]), model$states[present])) {
    factors[columns[present]] <- Map(
      function(codes, labels) match_states(levels(codes), labels)[codes],
      factors[columns[present]],
      model$states[present]
    )
  }
  result <- list(
    values = data$values,
    factors = factors,
    columns = columns,
    states = states,
    samples = nrow(data$values),
    data = data
  )
  result$forced <- if (!is.null(data$interventions)) {
    numbered_forced(data$interventions, model$nodes)
  }
  result
}
