#' Predict, score and draw samples with a model
#'
#' `predict()` fills in what each sample lacks, given all that it has, by exact inference.
#' `logLik()` gives the log-likelihood of the values that the samples have, and so `AIC()` and
#' `BIC()`. `simulate()` draws new samples. All values are in the model's units, after any
#' `transform`. A node that is constant, or has been forced, keeps its value whatever a Gaussian
#' sample says. In data with `interventions`, a forced value tells nothing about its parents, and
#' adds nothing to the likelihood.
#'
#' @param object A [bn_model()]. `predict()` also takes a [bn_junction_tree()].
#' @param newdata Samples, in any form that [bn_data()] takes, with any of the nodes and any gaps.
#'   Other columns are ignored, and states are matched by label. A fitted model applies its data's
#'   transform, adjustment and cut points, takes its covariates from a container's annotation, and
#'   by default uses those data.
#' @param nodes A character vector of nodes to predict from the others, ignoring any values that
#'   they have. The default is every node that `newdata` lacks or has gaps in.
#' @param uncertainty `TRUE` for whole distributions in place of best values.
#' @param nsim A whole number of samples.
#' @param seed `NULL`, or a whole number to seed this call alone.
#' @param ... Must be empty.
#' @inheritParams bn_learn
#' @return `predict()`: a data frame with a row for each sample and a column for each predicted
#'   node, holding its mean or its most probable state; values that were given stay. With
#'   `uncertainty`, a long data frame of `row`, `node`, `state` and `probability`, or of `row`,
#'   `node`, `mean` and `sd`, or with all of these.
#'
#'   `logLik()`: a `logLik` object. A Gaussian constant adds nothing to it. For the BIC of new
#'   samples use `BIC(logLik(model, newdata))`; lower is better.
#'
#'   `simulate()`: a data frame of factors or numbers.
#' @seealso [bn_impute()]; [bn_sample()] for draws given evidence.
#' @examples
#' model <- bn_fit(bn_learn(mtcars), mtcars)
#' head(predict(model, mtcars[c("wt", "hp")]))
#' head(predict(model, mtcars, nodes = "mpg", uncertainty = TRUE))
#' BIC(model)
#' logLik(model, mtcars[1:10, ])
#'
#' flowers <- bn_fit(bn_learn(iris), iris)
#' table(predict(flowers, iris[1:4])$Species, iris$Species)
#'
#' simulate(bn_example("sprinkler"), 5, seed = 1)
#' @export
predict.bn_model <- function(
  object,
  newdata = NULL,
  nodes = NULL,
  uncertainty = FALSE,
  ...,
  threads = NULL
) {
  check_no_dots(...)
  prediction_frame(
    answer_rows(object, newdata, nodes, check_flag(uncertainty), threads),
    uncertainty
  )
}

prediction_frame <- function(answers, uncertainty) {
  model <- answers$model
  targets <- answers$targets
  if (!is_gaussian(model) && min(answers$log_probability, 0, na.rm = TRUE) == -Inf) {
    abort(
      "These rows are impossible, since the model gives them a probability of 0:
       {few(which(answers$log_probability == -Inf), quote = '')}."
    )
  }
  if (!uncertainty) {
    columns <- cpp_best_columns(answers$best, model$states[targets])
    return(sample_frame(`names<-`(columns, model$nodes[targets]), answers$data))
  }
  rows <- nrow(answers$data)
  is_state <- state_cells(model, targets)
  by_row <- function(matrix, columns) c(t(matrix[, columns, drop = FALSE]))
  answer <- list(
    probability = by_row(answers$uncertainty, is_state),
    mean = as.double(by_row(answers$best, lengths(model$states[targets]) == 0)),
    variance = by_row(answers$uncertainty, !is_state)^2
  )
  new_frame(c(
    list(row = rep(seq_len(rows), each = length(is_state))),
    marginal_frame(model, targets, answer, rows)
  ))
}

#' @export
predict.bn_junction_tree <- function(object, ...) predict.bn_model(object, ...)

# With `nodes` NULL, the targets are whatever the samples lack.
answer_rows <- function(model, newdata, nodes, uncertainty, threads) {
  question <- as_question(model)
  model <- question$model
  if (length(c(question$evidence$nodes, question$evidence$soft_nodes)) > 0) {
    abort("The tree holds evidence of its own. Use one without, and put the evidence in each row.")
  }
  targets <- if (!is.null(nodes)) check_nodes(unique(as_names(nodes)), model, "nodes")
  given <- ready_columns(model, newdata) %||% prepared_columns(model, newdata, targets)
  given$columns[targets] <- NA
  if (is.null(nodes)) {
    targets <- which(!model$nodes %in% given$complete)
  }
  answer_prepared(model, question$order, given, targets, uncertainty, threads)
}

# `given` is as model_columns() makes it.
answer_prepared <- function(model, order, given, targets, uncertainty, threads) {
  if (given$samples * sum(pmax.int(lengths(model$states[targets]) * uncertainty, 1)) > 5e8) {
    abort(
      "The answer would have more than 500 million numbers. Name fewer {.arg nodes}, or
       give fewer rows."
    )
  }
  answers <- with_runtime("Answering for each row", threads, function(runtime) {
    if (is.null(given$forced) && !is_mixed(model)) {
      cpp_answer_rows(model, order, given, targets, uncertainty, runtime)
    } else {
      cpp_answer_cases(
        model,
        c(given, usual_moments(model, given$data)),
        targets,
        uncertainty,
        runtime
      )
    }
  })
  c(answers, list(model = model, data = given$data, targets = targets))
}

# What stands in for a forced value that is not given.
usual_moments <- function(model, data) {
  check_fitted_data(model, in_full = FALSE)
  variables <- model$data$variables %||% if (inherits(data, "bn_data")) data$variables
  row <- match(model$nodes, variables$name, length(variables$name) + 1)
  sd <- c(variables$sd, 1)[row]
  list(mean = c(variables$mean, 0)[row], sd = replace(sd, sd == 0, 1))
}

own_data <- function(model, arg = "newdata") {
  check_fitted_data(model, in_full = TRUE)
  model$data %||% abort("The model was not fitted to data, so it needs {.arg {arg}}.")
}

model_data <- function(model, newdata, ignored = NULL) {
  check_fitted_data(model, in_full = FALSE)
  reference <- list(
    names = model$nodes,
    states = stats::setNames(model$states, model$nodes)[lengths(model$states) > 0],
    preprocessing = model$data$preprocessing,
    covariates = model$data$covariates
  )
  as_newdata(newdata, reference, setdiff(model$nodes, model$nodes[ignored]), is_partial = TRUE)
}

# With the nodes that are `complete`.
prepared_columns <- function(model, newdata, ignored) {
  data <- if (is.null(newdata)) own_data(model) else model_data(model, newdata, ignored)
  c(model_columns(model, data), list(complete = data$variables$name[data$variables$missing == 0]))
}

# The same without a copy, for a data frame that is in the model's terms and has no gaps; NULL for
# anything else. `is_ready` spares the core a second search for gaps.
ready_columns <- function(model, newdata) {
  if (
    !is.data.frame(newdata) || length(model$data$preprocessing) > 0 || anyDuplicated(names(newdata))
  ) {
    return(NULL)
  }
  values <- unclass(newdata)
  columns <- match(model$nodes, respelled(names(values), model$nodes))
  present <- which(!is.na(columns))
  samples <- .row_names_info(newdata, 2L)
  is_ready <- length(present) > 0 &&
    samples > 0 &&
    cpp_are_complete(values[columns[present]], model$states[present], samples)
  if (is_ready) {
    list(
      values = values,
      factors = values,
      columns = columns,
      states = lengths(model$states),
      samples = samples,
      data = newdata,
      complete = model$nodes[present],
      is_ready = TRUE
    )
  }
}

#' @rdname predict.bn_model
#' @export
logLik.bn_model <- function(object, newdata = NULL, ..., threads = NULL) {
  check_no_dots(...)
  rows <- answer_rows(object, newdata, character(), FALSE, threads)$log_probability
  structure(sum(rows), df = free_parameters(object), nobs = length(rows), class = "logLik")
}

#' @rdname predict.bn_model
#' @export
simulate.bn_model <- function(object, nsim = 1, seed = NULL, ..., threads = NULL) {
  check_no_dots(...)
  check_model(object)
  nsim <- local_simulation(nsim, seed, length(object$nodes))
  columns <- with_runtime("Drawing samples", threads, function(runtime) {
    cpp_simulate(object, nsim, draw_seed(), runtime)
  })
  mark_preprocessed(new_frame(`names<-`(columns, object$nodes)), object$data)
}
