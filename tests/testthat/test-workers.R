local_workers <- function(env = parent.frame()) {
  skip_if_not_installed("future")
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old), env)
}

# A task runner that workers can find: its environment is the package's.
as_runner <- function(run) `environment<-`(utils::removeSource(run), asNamespace("bnmod"))

test_that("workers give what threads give, with a core each, and leave the seed as threads do", {
  data <- small_data(1, 25, 60)
  results <- function() {
    withr::with_seed(
      1,
      list(
        bn_bootstrap(data, 21),
        bn_mcmc_continue(suppressWarnings(bn_mcmc(data[1:5], sweeps = 50)), tolerance = 0.05),
        bn_edges(bn_candidates(data, method = "lasso")),
        runif(1)
      )
    )
  }
  expected <- results()
  local_workers()
  expect_identical(results(), expected)

  where <- as_runner(function(tasks, runtime, job) {
    lapply(tasks, c, Sys.getpid(), runtime$threads, thread_count(NULL))
  })
  seen <- do.call(rbind, run_tasks("Asking", 11, where, NULL, threads = 2))
  expect_equal(seen[, 1], 1:11)
  expect_false(Sys.getpid() %in% seen[, 2])
  expect_true(all(seen[, 3:4] == 1))
})

test_that("a worker's error and its death are clear errors", {
  local_workers()
  refuse <- as_runner(function(tasks, runtime, job) abort("Not today."))
  expect_bn_error(run_tasks("Failing", 1, refuse, NULL, NULL), "Not today")
  die <- as_runner(function(tasks, runtime, job) tools::pskill(Sys.getpid(), tools::SIGKILL))
  expect_bn_error(run_tasks("Dying", 4, die, NULL, NULL), "worker of the future plan died")
  suppressWarnings(future::plan(future::sequential))
  local_workers()
  expect_s3_class(bn_bootstrap(mtcars, 4), "bn_bootstrap")
})
