test_that("all kernel sets agree", {
  sets <- cpp_kernel_sets()
  skip_if(length(sets) == 1, "This processor runs only the baseline kernels.")
  cases <- list(
    list(small_data(1, 173, 131), score = "bge"),
    list(small_data(2, 37, 301), score = "bic"),
    list(small_data(3, 75, 333, discrete_data), score = "bdeu"),
    list(small_data(4, 11, 4500, discrete_data)),
    list(withr::with_seed(1, matrix(rnorm(31 * 1501), 31)))
  )
  learn_with <- function(set) {
    previous <- cpp_use_kernels(set)
    on.exit(cpp_use_kernels(previous))
    lapply(cases, function(case) {
      networks <- lapply(c("order", "hill_climb"), function(search) {
        do.call(bn_learn, c(case, search = search))
      })
      lapply(networks, function(network) list(bn_edges(network), attr(network, "trace")))
    })
  }
  baseline <- learn_with("baseline")
  for (set in sets[-1]) {
    expect_equal(learn_with(set), baseline, tolerance = 1e-10)
  }
})

test_that("threads default to the option and are checked", {
  withr::local_options(bnmod.threads = 3)
  expect_equal(thread_count(NULL), 3)
  expect_equal(thread_count(1), 1)
  expect_bn_error(bn_learn(mtcars, threads = 0), "threads")
  withr::local_options(bnmod.threads = NULL)
  withr::local_envvar(`_R_CHECK_LIMIT_CORES` = "TRUE")
  expect_lte(thread_count(NULL), 2)
})

test_that("a forked process gives the same result after threads have run", {
  skip_on_os("windows")
  data <- small_data(1, 300)
  expected <- bn_edges(bn_learn(data, threads = 2))
  results <- parallel::mclapply(
    1:2,
    function(i) bn_edges(bn_learn(data, threads = 2)),
    mc.cores = 2
  )
  expect_identical(results, list(expected, expected))
})

test_that("a long run shows progress, can be interrupted, and leaves R working", {
  skip_on_os("windows")
  skip_if_not_installed("callr")
  runs <- list(
    "Learning the network" = quote(bn_learn(bn_example(), search_order(1e6), threads = 2)),
    "Sampling up to" = quote(bn_mcmc(bn_example(), threads = 2)),
    "Learning replicates" = quote(
      bn_bootstrap(bn_example(), 3, search_order(1e6), permutations = 0, threads = 2)
    )
  )
  for (label in names(runs)) {
    child <- callr::r_bg(
      function(run) {
        library(bnmod)
        options(cli.progress_show_after = 0)
        outcome <- tryCatch(eval(run), interrupt = function(e) "stopped")
        list(outcome, bn_edges(bn_learn(datasets::mtcars, threads = 2)))
      },
      list(runs[[label]])
    )
    shown <- ""
    for (attempt in 1:600) {
      child$poll_io(100)
      shown <- paste0(shown, child$read_error())
      if (grepl(label, shown)) break
    }
    expect_match(shown, label)
    child$interrupt()
    child$wait(60000)
    child$kill()
    expect_identical(child$get_result(), list("stopped", bn_edges(bn_learn(mtcars))))
  }
})

test_that("all kernel sets agree on summaries, fits, samples and answers", {
  truth <- withr::with_seed(1, random_gaussian(50, 90))
  results_with <- function(set) {
    previous <- cpp_use_kernels(set)
    on.exit(cpp_use_kernels(previous))
    lapply(list(truth$model, bn_example("hmm")), function(model) {
      data <- with_gaps(simulate(model, 203, seed = 1), 0.05)
      fit <- bn_fit(model, data)
      list(data, fit$data$variables, coef(fit), predict(fit, uncertainty = TRUE))
    })
  }
  baseline <- results_with("baseline")
  expect_equal(baseline[[1]][[2]]$sd, unname(sapply(baseline[[1]][[1]], sd, na.rm = TRUE)))
  for (set in cpp_kernel_sets()[-1]) {
    expect_equal(results_with(set), baseline, tolerance = 1e-10)
  }
})
