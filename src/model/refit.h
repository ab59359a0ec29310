// Judges the sets of regressors along a lasso's path by fitting them again with least squares.
#pragma once

#include <vector>

#include "data/columns.h"

namespace bnmod {

// Regressions of all columns of y on some of x, without an intercept. The rows stand for `samples`,
// whose mean products they share.
class Refits {
 public:
  // A regressor is a group of x's columns.
  Refits(const ColumnMatrix& x, const std::vector<std::vector<int>>& regressors,
         const ColumnMatrix& y, double samples);

  // BIC, less that of no regressors if y's columns are orthogonal and of variance 1. As in a
  // search, the regressors may use up only half of the samples.
  [[nodiscard]] double score(const std::vector<int>& set) const;

 private:
  double samples_;
  int responses_;
  int width_ = 0;
  std::vector<std::vector<int>> places_;  // Of each regressor's columns. The responses are last.
  std::vector<double> products_;
};

// The best set of at most `most` regressors, each of which pays `cost`. They are numbered in order
// of entry, and `path` has the sorted set at each penalty.
std::vector<int> best_set(const Refits& refits, const std::vector<std::vector<int>>& path, int most,
                          double cost);

}  // namespace bnmod
