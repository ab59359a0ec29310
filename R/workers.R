# Independent tasks, on this process's threads or on the workers of the user's future plan.

# `run(tasks, runtime, job)` returns a list with a result for each of some task numbers. It must be
# a function of this package, so that nothing but `job` travels, and a task's result must depend on
# its number and `job` alone.
run_tasks <- function(label, count, run, job, threads) {
  if (!has_future_plan()) {
    return(with_runtime(label, threads, function(runtime) run(seq_len(count), runtime, job)))
  }
  if (!is.null(threads)) {
    thread_count(threads)
  }
  # A few parts for each worker even out the load; a scheduler's queue gets no more than it must.
  workers <- min(future::nbrOfWorkers(), 100)
  parts <- split(seq_len(count), seq_len(count) %% max(workers, min(4 * workers, 16)))
  results <- withCallingHandlers(
    run_parts(label, parts, list(run = run, job = job, threads = threads, version = own_version())),
    FutureError = function(error) {
      abort(c(
        "A worker of the future plan died or could not be reached.",
        x = "{conditionMessage(error)}",
        i = "It may have run out of memory or time. Set the plan again to replace it."
      ))
    }
  )
  do.call(c, results)[order(unlist(parts))]
}

has_future_plan <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

own_version <- function() getNamespaceVersion("bnmod")

run_parts <- function(label, parts, order) {
  # The limit guards against sending data by accident.
  withr::local_options(future.globals.maxSize = Inf)
  withr::local_preserve_seed() # Some backends draw random names for their jobs.
  cli::cli_progress_bar(label, total = length(parts))
  futures <- list()
  results <- vector("list", length(parts))
  done <- 0
  while (done < length(parts)) {
    # A part is sent only to a free worker: waiting inside future() could hide another's death.
    if (length(futures) < min(length(parts), done + future::nbrOfWorkers())) {
      futures <- c(futures, list(send_part(parts[[length(futures) + 1]], order)))
    } else {
      Sys.sleep(0.01)
    }
    for (i in which(lengths(results[seq_along(futures)]) == 0)) {
      if (future::resolved(futures[[i]])) results[[i]] <- future::value(futures[[i]])
    }
    done <- sum(lengths(results) > 0)
    cli::cli_progress_update(set = min(done, length(parts) - 1))
  }
  results
}

send_part <- function(tasks, order) {
  future::future(
    quote(run_part(tasks, order)),
    envir = baseenv(),
    substitute = FALSE,
    globals = list(run_part = run_part, tasks = tasks, order = order),
    packages = "bnmod",
    seed = NULL
  )
}

# On a worker, which has only the cores that its plan or scheduler gives it.
run_part <- function(tasks, order) {
  if (own_version() != order$version) {
    abort("A worker has bnmod {own_version()}, and this process has {order$version}.")
  }
  threads <- min(order$threads, future::availableCores())
  in_core(order$run(tasks, list(threads = threads, report = invisible), order$job))
}
