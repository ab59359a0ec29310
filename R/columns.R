# Arithmetic on the columns of large matrices. The core does it, since R would make several copies
# and many installations have only the reference BLAS.

# As crossprod().
cross_products <- function(left, right, threads) {
  with_runtime("Multiplying", threads, function(runtime) cpp_cross_products(left, right, runtime))
}

# Centred and of length 1, with gaps at 0, so that inner products are correlations.
unit_columns <- function(x) {
  summary <- summarize_columns(x)
  norms <- summary$sd * sqrt(pmax(nrow(x) - summary$missing - 1, 0))
  x <- cpp_scale_columns(x, summary$mean, replace(norms, norms == 0, Inf))
  if (any(summary$missing > 0)) replace(x, is.na(x), 0) else x
}

centred <- function(x) cpp_scale_columns(x, colMeans(x), rep(1, ncol(x)))
