# Data, score, prior and constraints as the core takes them. `...` goes to as_constraints().

as_problem <- function(data, score, prior, ..., defaults = search_scores) {
  variables <- usable_variables(data)
  type <- data_type(variables, data)
  score <- as_score(score %||% defaults[[type]], type)
  prior <- as_prior(prior)
  constraints <- as_constraints(colnames(data), variables$name, ...)
  list(
    data = data_for_core(data, constraints$nodes),
    score = score_for_core(score),
    prior = prior_for_core(prior, constraints$nodes, colnames(data)),
    constraints = constraints,
    settings = list(score = score, prior = prior)
  )
}

data_for_core <- function(data, nodes) {
  variables <- lapply(data$variables, `[`, match(nodes, data$variables$name))
  type <- data_type(variables, data)
  list(
    type = type,
    values = if (type == "discrete") data$factors else data$values,
    columns = variables$column,
    samples = nrow(data),
    states = if (type == "discrete") lengths(data$levels[nodes])
  )
}

# For measuring dependence, where no penalty applies. `data` is the core's.
likelihood_problem <- function(data, constraints) {
  list(
    data = data,
    score = score_for_core(score_loglik()),
    prior = prior_for_core(prior_uniform(), character(), character()),
    constraints = constraints
  )
}

# Two variables that have one value in most of the same samples look alike for that reason alone,
# whether the value was filled in or is a zero for "not detected". Two with k other values in n
# samples share k^2 / n of them by chance; below about 2, one coincidence passes for a strong
# correlation.
usable_variables <- function(data, fills_gaps = TRUE) {
  samples <- nrow(data)
  if (samples < 3) {
    abort("A network needs at least 3 samples, and the data have {samples}.")
  }
  variables <- data$variables
  is_absent <- fills_gaps & !variables$constant & variables$missing > samples / 2
  if (any(is_absent)) {
    inform("Missing in most samples, and so left unlinked: {few(variables$name[is_absent], 10)}.")
  }
  observed <- samples - variables$missing
  others <- observed - variables$at_extreme
  is_rare <- !variables$constant & !is_absent & others < pmin(sqrt(2 * observed), observed / 10)
  if (any(is_rare)) {
    inform(
      "The same in nearly all samples, and so left unlinked: {few(variables$name[is_rare], 10)}."
    )
  }
  lapply(variables, `[`, !(variables$constant | is_absent | is_rare))
}

data_type <- function(variables, data) {
  discrete <- variables$discrete
  if (any(discrete) && !all(discrete)) {
    abort(c(
      "The variables must be all continuous or all discrete.",
      "*" = "Continuous: {few(variables$name[!discrete])}.",
      "*" = "Discrete: {few(variables$name[discrete])}.",
      i = "Drop one kind, use {.fn bn_discretize}, or set {.code bn_data(types = )}."
    ))
  }
  if (any(discrete) || all(data$variables$discrete)) "discrete" else "continuous"
}

check_fittable <- function(edges, problem, most, arg) {
  nodes <- problem$constraints$nodes
  crowded <- nodes[tabulate(edges$to, length(nodes)) > most]
  if (length(crowded) > 0) {
    abort(c(
      "{.arg {arg}} gives {few(crowded)} more parents than
       {problem$data$samples} samples can fit.",
      i = "A variable can have at most {most}."
    ))
  }
}
