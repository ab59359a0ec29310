# Neighbourhoods by the lasso, as `from`, `to` and `strength` in the problem's numbers.

lasso_neighbours <- function(problem, sizes, threads) {
  count <- length(sizes)
  job <- list(
    blocks = design_blocks(problem$data),
    pools = lasso_pools(problem, threads),
    sizes = sizes,
    cost = log(pmax(problem$constraints$regulators - 1, 1))
  )
  chosen <- run_tasks("Fitting lasso paths", count, lasso_tasks, job, threads)
  list(
    from = as.integer(unlist(lapply(chosen, `[[`, "members"))),
    to = rep(seq_len(count), vapply(chosen, function(set) length(set$members), 0L)),
    strength = as.double(unlist(lapply(chosen, `[[`, "entry")))
  )
}

# For each variable, centred orthogonal columns of variance 1 that span it, or its states.
design_blocks <- function(data) {
  lapply(data$columns, function(column) {
    block <- if (data$type == "discrete") {
      codes <- as.integer(data$values[[column]])
      codes[is.na(codes)] <- which.max(tabulate(codes))
      outer(codes, unique(codes)[-1], "==")
    } else {
      data$values[, column, drop = FALSE]
    }
    block <- block - rep(colMeans(block, na.rm = TRUE), each = nrow(block))
    qr.Q(qr(replace(block, is.na(block), 0))) * sqrt(nrow(block))
  })
}

# A child's other parents can be independent of a variable, so they are sought beside its
# neighbours.
lasso_pools <- function(problem, threads) {
  count <- length(problem$constraints$nodes)
  regulators <- seq_len(problem$constraints$regulators)
  if (length(regulators) <= 250) {
    return(lapply(seq_len(count), function(node) regulators[regulators != node]))
  }
  ranked <- most_informative(problem, 150L, threads)
  ranked <- split(ranked$from, factor(ranked$to, seq_len(count)))
  closest <- lapply(ranked, `[`, 1:10)
  lapply(seq_len(count), function(node) {
    sort(setdiff(c(ranked[[node]], unlist(closest[closest[[node]]], use.names = FALSE)), node))
  })
}

lasso_tasks <- function(tasks, runtime, job) {
  lapply(seq_along(tasks), function(i) {
    runtime$report(i / length(tasks))
    pool <- job$pools[[tasks[i]]]
    most <- min(job$sizes[tasks[i]], length(pool))
    if (most == 0) {
      return(list(members = NULL))
    }
    y <- job$blocks[[tasks[i]]]
    x <- do.call(cbind, job$blocks[pool])
    owner <- rep(pool, vapply(job$blocks[pool], ncol, 0L))
    path <- lasso_path(x, y, ceiling(most * length(owner) / length(pool)))
    is_in <- rowsum(path$is_active + 0, owner[path$columns]) > 0
    members <- as.integer(rownames(is_in))
    step <- best_step(is_in, most, function(set) {
      refit_score(x[, owner %in% members[set], drop = FALSE], y) - job$cost * sum(set)
    })
    chosen <- which(is_in[, step])
    first <- max.col(is_in[chosen, , drop = FALSE], "first")
    list(members = members[chosen], entry = path$penalty[pmax(first - 1, 1)])
  })
}

# Which of the `columns` that ever enter are active at each penalty. At the first, none is.
lasso_path <- function(x, y, most) {
  is_multiple <- ncol(y) > 1
  fit <- glmnet::glmnet(
    if (ncol(x) > 1) x else cbind(x, 0), # glmnet wants two columns.
    y,
    family = if (is_multiple) "mgaussian" else "gaussian",
    nlambda = 60,
    lambda.min.ratio = 0.005,
    standardize = FALSE,
    dfmax = most,
    pmax = max(ncol(x), 2)
  )
  beta <- if (is_multiple) fit$beta[[1]] else fit$beta
  steps <- rep(seq_len(ncol(beta)), diff(beta@p))
  entries <- beta@i + 1
  columns <- unique(c(1, entries[entries <= ncol(x)]))
  is_active <- matrix(FALSE, length(columns), ncol(beta))
  is_active[cbind(match(entries, columns), steps)[steps > 1 & beta@x != 0, , drop = FALSE]] <- TRUE
  list(columns = columns, is_active = is_active, penalty = fit$lambda)
}

best_step <- function(is_in, most, score) {
  last <- ncol(is_in)
  is_new <- c(TRUE, colSums(is_in[, -1, drop = FALSE] != is_in[, -last, drop = FALSE]) > 0)
  steps <- which(is_new & colSums(is_in) <= most)
  steps[which.max(vapply(steps, function(step) score(is_in[, step]), 0))]
}

# BIC, less that of no regressors. As in a search, they may use up only half of the samples.
refit_score <- function(x, y) {
  samples <- nrow(y)
  if (ncol(x) == 0 || ncol(x) > samples / 2) {
    return(if (ncol(x) == 0) 0 else -Inf)
  }
  spread <- crossprod(stats::.lm.fit(x, y)$residuals) / samples + diag(1e-10, ncol(y))
  -samples / 2 * c(determinant(spread)$modulus) - ncol(x) * ncol(y) * log(samples) / 2
}
