# Neighbourhoods by the lasso, as `from`, `to` and `strength` in the problem's numbers.

lasso_neighbours <- function(problem, data, sizes, threads) {
  count <- length(sizes)
  nodes <- problem$constraints$nodes
  if (problem$data$has_gaps) {
    graph <- list2DF(lapply(problem$reference, function(ends) nodes[ends]))
    data <- bn_impute(bn_fit(graph, data[, nodes], threads = threads), threads = threads)
  }
  job <- list(
    design = lasso_design(design_blocks(data_for_core(data, nodes)), threads),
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
  lapply(seq_along(data$columns), function(node) {
    column <- data$columns[node]
    block <- if (data$states[node] > 0) {
      codes <- as.integer(data$factors[[column]])
      outer(codes, unique(codes)[-1], "==")
    } else {
      data$values[, column, drop = FALSE]
    }
    qr.Q(qr(block - rep(colMeans(block), each = nrow(block)))) * sqrt(nrow(block))
  })
}

# The blocks side by side, and each one's `columns`. Regressions need only the columns' mean
# `products`, which take their place if samples are many.
lasso_design <- function(blocks, threads) {
  values <- do.call(cbind, blocks)
  owner <- rep(seq_along(blocks), vapply(blocks, ncol, 0L))
  design <- list(samples = nrow(values), columns = by_node(seq_along(owner), owner, length(blocks)))
  if (nrow(values) < max(ncol(values), 1000)) {
    return(c(design, list(values = values)))
  }
  c(design, list(products = cross_products(values, values, threads) / nrow(values)))
}

# A function that gives the columns `x` and `y` of a regression, or as few centred rows as have
# their mean products: a Cholesky factor and its negative.
design_reader <- function(design) {
  last <- NULL
  function(x, y) {
    if (is.null(design$products)) {
      # Most variables are offered the same regulators, which are slow to copy.
      if (!identical(x, last$columns)) {
        last <<- list(columns = x, values = design$values[, x, drop = FALSE])
      }
      return(list(x = last$values, y = design$values[, y, drop = FALSE]))
    }
    root <- suppressWarnings(chol(design$products[c(x, y), c(x, y)], pivot = TRUE))
    root <- root[seq_len(attr(root, "rank")), order(attr(root, "pivot")), drop = FALSE]
    rows <- rbind(root, -root) * sqrt(nrow(root))
    list(x = rows[, seq_along(x), drop = FALSE], y = rows[, -seq_along(x), drop = FALSE])
  }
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
  read <- design_reader(job$design)
  columns <- job$design$columns
  lapply(seq_along(tasks), function(i) {
    runtime$report(i / length(tasks))
    pool <- job$pools[[tasks[i]]]
    most <- min(job$sizes[tasks[i]], length(pool))
    if (most == 0) {
      return(list(members = NULL))
    }
    owner <- rep(pool, lengths(columns[pool]))
    rows <- read(unlist(columns[pool]), columns[[tasks[i]]])
    path <- lasso_path(rows$x, rows$y, ceiling(most * length(owner) / length(pool)))
    ranked <- order(path$entry, decreasing = TRUE, method = "radix")
    entrants <- owner[path$columns[ranked]]
    members <- unique(entrants)
    is_in <- rowsum(path$is_active[ranked, , drop = FALSE] + 0L, entrants, reorder = FALSE) > 0
    chosen <- members[
      cpp_best_set(rows$x, match(owner, members), rows$y, is_in, job$design$samples, most, job$cost)
    ]
    list(members = chosen, entry = path$entry[ranked[match(chosen, entrants)]])
  })
}

# Which of the `columns` that ever enter are active at each penalty, the penalty of their
# `entry`, and the first response's coefficients `beta`.
lasso_path <- function(x, y, most, alpha = 1, factors = rep(1, ncol(x))) {
  is_multiple <- ncol(y) > 1
  limits <- list(dfmax = most, pmax = max(ncol(x), 2))
  # Version 5 of glmnet moved these.
  if ("control" %in% names(formals(glmnet::glmnet))) {
    limits <- list(control = limits)
  }
  fit <- rlang::inject(glmnet::glmnet(
    if (ncol(x) > 1) x else cbind(x, 0), # glmnet wants two columns.
    y,
    family = if (is_multiple) "mgaussian" else "gaussian",
    alpha = alpha,
    penalty.factor = rep_len(factors, max(ncol(x), 2)),
    nlambda = 60,
    lambda.min.ratio = 0.005,
    standardize = FALSE,
    !!!limits
  ))
  betas <- if (is_multiple) fit$beta else list(fit$beta)
  columns <- which(tabulate(c(1L, betas[[1]]@i + 1L)) > 0)
  betas <- lapply(betas, dense_rows, columns)
  is_active <- betas[[1]] != 0
  is_active[, 1] <- FALSE
  # A column enters where the penalty has fallen to its inner product with the residuals, so that
  # product one step earlier orders those that enter in one step.
  first <- pmax.int(max.col(is_active, "first"), 2)
  used <- x[, columns, drop = FALSE]
  gram <- cross_products(used, used, 1)
  squares <- 0
  for (j in seq_along(betas)) {
    fitted <- colSums(gram * betas[[j]][, first - 1, drop = FALSE])
    squares <- squares + (c(crossprod(used, y[, j])) - fitted)^2
  }
  pull <- sqrt(squares) / nrow(x)
  pull <- pull * mean(factors) / (alpha * factors[columns])
  list(
    columns = columns,
    is_active = is_active,
    # Identical columns must tie, and not be ranked by their rounding.
    entry = signif(pmax.int(pull, c(fit$lambda, 0)[first]), 10) * (rowSums(is_active) > 0),
    beta = betas[[1]]
  )
}

# Some rows of a dgCMatrix. Its own methods take as long as a small path.
dense_rows <- function(sparse, rows) {
  dense <- matrix(0, length(rows), sparse@Dim[2])
  cells <- match(sparse@i + 1, rows) + length(rows) * rep(seq_len(ncol(dense)) - 1, diff(sparse@p))
  replace(dense, cells[!is.na(cells)], sparse@x[!is.na(cells)])
}
