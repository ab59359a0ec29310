# Runs the chains in stages until the diagnostics pass or the budget is spent.
#
# A run has the state of its `chains`, the number of `sweeps` so far, and its draws chain by chain:
# the `graphs`, and their `scores` with a column for each chain and a row for each sweep in `kept`.

sample_on <- function(run, problem, sweeps, tolerance, threads) {
  run$tolerance <- check_number(tolerance, above = 0, max = 1)
  sweeps <- check_count(sweeps %||% default_sweeps(run), 16, 2e9 - run$sweeps, "sweeps")
  limit <- run$sweeps + sweeps
  # Not so soon that a chain has had no chance to leave its first region.
  end <- max(min(default_sweeps(run) %/% 8, 2000), 1.3 * run$sweeps, 64)
  repeat {
    run <- run_stages(run, problem, as.integer(if (1.15 * end < limit) end else limit), threads)
    batches <- edge_batches(run)
    # The quick estimate is too low if anything, so the full one waits until that has passed.
    error <- max(mean_errors(batches$shares), 0)
    if (error <= tolerance || run$sweeps == limit) {
      run <- diagnose(run, batches)
      error <- max(run$edges$error, 0)
      if (run$converged || run$sweeps == limit) break
    }
    end <- run$sweeps * min(max((error / tolerance)^2, 1.5), 3)
  }
  run$edges <- posterior_edges(run, run$edges, threads)
  if (!run$converged) {
    cli::cli_warn("{verdict(run)}", class = "bnmod_unconverged")
  }
  structure(run, class = c("bn_mcmc", "bn_ensemble"))
}

# A budget of work and not of time, so that a seed decides the result. The terms are microseconds.
default_sweeps <- function(run) {
  plan <- run$plan
  one_family <- 0.015 * run$constraints$regulators * plan$edge_steps + 0.2 + 3 * (plan$block > 0)
  families <- length(run$constraints$nodes) * min(plan$temperatures, 1 + plan$hot_rungs)
  max(round(1.05e7 / (one_family * families)), 200)
}

run_stages <- function(run, problem, end, threads) {
  plan <- run$plan
  # A new chain has much to adapt to, so it starts with stages of doubling length.
  early <- if (run$sweeps == 0) as.integer(end %/% 2^(20:1))
  plan$ends <- c(run$sweeps, early[early >= 16], end)
  plan$keep_after <- end %/% 4L
  plan$thin <- as.integer(max(2^ceiling(log2(0.75 * end / most_draws(run))), run$thin, 1))
  plan["start"] <- list(plan$start)
  job <- list(problem = problem, plan = plan, chains = run$chains)
  label <- paste("Sampling up to sweep", big_number(end))
  chains <- run_tasks(label, plan$chains, chain_tasks, job, threads)

  is_kept <- run$kept > plan$keep_after & run$kept %% plan$thin == 0
  old <- function(chain) (chain - 1) * length(run$kept) + which(is_kept)
  joined <- function(part) {
    do.call(c, lapply(seq_along(chains), function(i) c(run[[part]][old(i)], chains[[i]][[part]])))
  }
  run[c("graphs", "scores")] <- list(joined("graphs"), matrix(joined("scores"), ncol = plan$chains))
  run$kept <- plan$thin * (end %/% plan$thin - rev(seq_len(nrow(run$scores))) + 1L)
  run$chains <- lapply(chains, `[`, c("betas", "rungs", "usage"))
  run[c("sweeps", "thin")] <- list(end, plan$thin)
  run
}

# For each chain. Half as many, if independent, would give two thirds of the tolerance.
most_draws <- function(run) {
  wanted <- min(max(1.1 / run$tolerance^2, 4000), 1e5, 4e6 / length(run$constraints$nodes))
  max(wanted / run$plan$chains, 200)
}

chain_tasks <- function(tasks, runtime, job) {
  cpp_run_chains(job$problem, job$plan, tasks, as.list(job$chains[tasks]), runtime)
}
