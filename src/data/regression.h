// Least squares of one standardised variable on others.
#pragma once

#include <vector>

#include "data/continuous.h"

namespace bnmod {

// A variable of which less than this share is unexplained counts as determined exactly.
constexpr double kExactFit = 1e-10;

struct Regression {
  std::vector<double> coefficients;
  double unexplained;  // 1 - R^2
};

Regression regress(const ContinuousData& data, int child, const std::vector<int>& parents);

// One for each sample.
void write_residuals(const ContinuousData& data, int child, const std::vector<int>& parents,
                     const Regression& fit, double* out);

}  // namespace bnmod
