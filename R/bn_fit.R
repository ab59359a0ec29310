#' Fit a graph's parameters
#'
#' Estimates each node's distribution given its parents: a table for discrete data, and a linear
#' regression for continuous data.
#'
#' # The priors
#' The default is the posterior mean under a weak prior, so that no probability is 0 and every
#' regression can be solved. For tables it is a Dirichlet prior that spreads `iss` imaginary samples
#' evenly over each table. For regressions it is a normal-inverse-gamma prior worth `iss` samples in
#' which the variables are independent, with their own means and variances, so it does not depend on
#' units. It keeps a residual sd from falling much below `sqrt(iss / n)` of the variable's own.
#'
#' Maximum likelihood gives relative frequencies, with a uniform row for a parent configuration that
#' was never seen, or least squares with the residual variance divided by n.
#'
#' # Awkward data
#' Each node is fitted to the samples that have it and all its parents. A factor's unused levels
#' remain states of the model. A constant has an sd of 0, and a variable without any value is left
#' out.
#'
#' @inheritParams bn_score
#' @param method `"bayes"` or `"mle"`.
#' @param iss A positive number: the weight of the prior, in samples. The default is 1 for tables
#'   and 0.1 for regressions.
#' @param ... Must be empty: the arguments that follow are given by name.
#' @param pseudo_counts For discrete data, counts to add in place of the even ones: one number for
#'   every cell, or a list named by nodes. Each element is one number, or a table in any form that
#'   [cpd_table()] takes. Other nodes get `iss`.
#' @return A [bn_model()]. It keeps the data, and applies their transform and cut points to new
#'   samples.
#' @examples
#' model <- bn_fit(bn_learn(mtcars), mtcars)
#' model
#' AIC(model)
#'
#' sprinkler <- bn_example("sprinkler")
#' coef(bn_fit(sprinkler, simulate(sprinkler, 500, seed = 1)))$Rain
#' @export
bn_fit <- function(
  graph,
  data,
  method = "bayes",
  iss = NULL,
  ...,
  pseudo_counts = NULL,
  threads = NULL
) {
  check_no_dots(...)
  is_bayes <- check_choice(method, c("bayes", "mle")) == "bayes"
  if (!is_bayes && !(is.null(iss) && is.null(pseudo_counts))) {
    abort("Maximum likelihood takes no {.arg iss} or {.arg pseudo_counts}.")
  }
  data <- bn_data(data)
  variables <- fitted_variables(data)
  edges <- number_edges(as_dag(graph, data$variables$name), variables$name)
  if (!is.null(iss)) {
    check_number(iss, above = 0)
  }
  model <- fit_parameters(
    edges,
    data,
    variables,
    if (is_bayes) iss else 0,
    pseudo_counts,
    0L,
    threads
  )
  model$fitting <- if (!is_bayes) "maximum likelihood" else "the posterior mean"
  model
}

# With an `iss` of 0, by maximum likelihood. With a positive seed, drawn from their posterior.
fit_parameters <- function(edges, data, variables, iss, pseudo_counts, seed, threads) {
  nodes <- variables$name
  is_discrete <- data_type(variables, data) == "discrete"
  states <- if (is_discrete) {
    declared_states(data)[variables$column]
  } else {
    rep(list(character()), length(nodes))
  }
  model <- new_bn_model(nodes, cpp_parent_sets(edges, length(nodes)), states)
  weight <- as.double(iss %||% if (is_discrete) 1 else 0.1)
  if (!is_discrete && !is.null(pseudo_counts)) {
    abort("{.arg pseudo_counts} is for discrete data.")
  }
  model$parameters <- with_runtime("Fitting", threads, function(runtime) {
    if (is_discrete) {
      codes <- model_values(model, data)
      cpp_fit_tables(
        model,
        codes$values,
        nrow(data$values),
        codes$columns,
        prior_counts(model, weight, pseudo_counts),
        seed,
        runtime
      )
    } else {
      fit_regressions(model, data$values, variables, weight, seed, runtime)
    }
  })
  model$data <- data
  model
}

# A constant label among measurements, or the reverse, is no more part of the model than an empty
# column.
fitted_variables <- function(data) {
  variables <- unclass(data$variables)
  if (!any(variables$constant)) {
    return(variables)
  }
  is_discrete <- any(variables$discrete[!variables$constant]) ||
    all(variables$discrete[variables$missing < nrow(data)])
  is_kept <- variables$missing < nrow(data) &
    (!variables$constant | variables$discrete == is_discrete)
  if (!any(is_kept)) {
    abort("The data have no values.")
  }
  if (!all(is_kept)) {
    inform("Left out of the model: {few(variables$name[!is_kept], 10)}.")
  }
  lapply(variables, `[`, is_kept)
}

prior_counts <- function(model, weight, pseudo_counts) {
  cells <- cpp_parameter_counts(model)
  check_table_size(model$nodes, cells)
  if (!is.list(pseudo_counts)) {
    return(as.list(
      if (is.null(pseudo_counts)) {
        weight / cells
      } else {
        rep(check_number(pseudo_counts, min = 0), length(cells))
      }
    ))
  }
  if (!rlang::is_named(pseudo_counts)) {
    abort("{.arg pseudo_counts} must be one number, or a list named by nodes.")
  }
  check_all_known(names(pseudo_counts), model$nodes, "pseudo_counts")
  nodes <- match(names(pseudo_counts), model$nodes)
  replace(as.list(weight / cells), nodes, Map(node_counts, nodes, pseudo_counts, list(model)))
}

node_counts <- function(node, counts, model) {
  name <- model$nodes[node]
  if (!is_number(counts) || !is.null(names(counts))) {
    parents <- model$parents[[node]]
    states <- model$states[[node]]
    cpd <- if (is.data.frame(counts)) {
      table_from_frame(name, counts, model$nodes[parents])
    } else {
      table_from_array(name, counts, model$nodes[parents])
    }
    own <- match(seq_along(states), match_states(cpd$states %||% states, states))
    counts <- c(matrix(
      arrange_table(new_cpd(name, cpd), model$states[c(node, parents)]),
      length(states)
    )[own, ])
  }
  if (!all(is.finite(counts) & counts >= 0)) {
    abort("The pseudo-counts of {few(name)} must cover all its states, and not be negative.")
  }
  as.double(counts)
}

fit_regressions <- function(model, values, variables, weight, seed, runtime) {
  fit <- cpp_fit_gaussians(
    model,
    values,
    variables$column,
    variables$mean,
    variables$sd,
    weight,
    seed,
    runtime
  )
  crowded <- weight == 0 & fit$samples < lengths(model$parents) + 2
  if (any(crowded)) {
    abort(c(
      "{few(model$nodes[crowded])} cannot be fitted by maximum likelihood: too few samples
       for so many parents.",
      i = "The default method can."
    ))
  }
  fit$parameters
}

# The data's matrix in the model's terms, and each node's column of it, or NA.
model_values <- function(model, data) {
  if (is_gaussian(model)) {
    return(list(values = data$values, columns = match(model$nodes, colnames(data$values))))
  }
  factors <- data$factors
  columns <- match(model$nodes, names(factors))
  present <- which(!is.na(columns))
  if (!identical(unname(data$levels[columns[present]]), model$states[present])) {
    for (node in present) {
      labels <- data$levels[[columns[node]]]
      if (identical(labels, model$states[[node]])) {
        next
      }
      factors[[columns[node]]] <- match_states(labels, model$states[[node]])[factors[[columns[
        node
      ]]]]
    }
  }
  list(values = factors, columns = columns)
}
