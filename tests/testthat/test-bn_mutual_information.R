test_that("it equals the closed form, and the sum over a table", {
  for (count in c(7, 1500)) {
    data <- withr::with_seed(1, as.data.frame(matrix(rnorm(20 * count), 20)))
    expected <- -log(1 - cor(data)^2 * (1 - diag(count))) / 2
    found <- bn_mutual_information(data)
    expect_equal(found, expected)
    expect_identical(found, t(found))
  }
  data <- small_data(1, 9, 131, discrete_data)
  from_table <- Vectorize(function(a, b) {
    joint <- prop.table(table(data[[a]], data[[b]]))
    (a != b) * sum(joint * log(joint / outer(rowSums(joint), colSums(joint))), na.rm = TRUE)
  })
  expect_equal(unname(bn_mutual_information(data)), outer(1:9, 1:9, from_table))
})

test_that("regulators choose the rows, and a constant has zeros", {
  data <- cbind(mtcars, flat = 1)
  all <- suppressMessages(bn_mutual_information(data))
  chosen <- c("wt", "flat", "cyl")
  expect_equal(suppressMessages(bn_mutual_information(data, chosen)), all[chosen, ])
  expect_equal(sum(all["flat", ], all[, "flat"]), 0)
  wide <- withr::with_seed(1, matrix(rnorm(3 * 23000), 3))
  expect_bn_error(bn_mutual_information(wide), "500 million")
})
