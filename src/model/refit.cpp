#include "model/refit.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/kernels.h"
#include "data/regression.h"

namespace bnmod {

Refits::Refits(const ColumnMatrix& x, const std::vector<std::vector<int>>& regressors,
               const ColumnMatrix& y, double samples)
    : samples_(samples), responses_(y.columns) {
  std::vector<const double*> columns;
  for (const std::vector<int>& group : regressors) {
    std::vector<int>& places = places_.emplace_back();
    for (const int j : group) {
      places.push_back(length(columns));
      columns.push_back(x.column(j));
    }
  }
  for (int j = 0; j < y.columns; ++j) columns.push_back(y.column(j));
  width_ = length(columns);
  products_.resize(area(width_, width_));
  kernels().double_products(
      {columns.data(), width_, columns.data(), width_, x.rows, products_.data(), area(1, width_)});
  for (double& product : products_) product /= x.rows;
}

// The responses' pivots in a Cholesky factor multiply to the determinant of the residuals' spread.
double Refits::score(const std::vector<int>& set) const {
  std::vector<int> places = flatten(pick(places_, set));
  const int count = length(places);
  if (count == 0) return 0;
  if (count > samples_ / 2) return -INFINITY;
  for (int j = width_ - responses_; j < width_; ++j) places.push_back(j);
  const int size = length(places);
  std::vector<double> factor(area(size, size));
  double log_determinant = 0;
  for (int i = 0; i < size; ++i) {
    const double* products = &products_[area(places[i], width_)];
    double* row = &factor[area(i, size)];
    for (int j = 0; j < i; ++j) {
      const double* earlier = &factor[area(j, size)];
      if (earlier[j] == 0) continue;  // A column that the others determine adds nothing.
      row[j] = (products[places[j]] - std::inner_product(row, row + j, earlier, 0.0)) / earlier[j];
    }
    double pivot = products[places[i]] - std::inner_product(row, row + i, row, 0.0);
    if (i >= count) {
      pivot = std::max(pivot, 0.0) + kExactFit;
      log_determinant += std::log(pivot);
    }
    if (i >= count || pivot > kExactFit * products[places[i]]) row[i] = std::sqrt(pivot);
  }
  return -(samples_ * log_determinant + count * std::log(samples_) * responses_) / 2;
}

std::vector<int> best_set(const Refits& refits, const std::vector<std::vector<int>>& path, int most,
                          double cost) {
  std::vector<int> best;
  double best_score = 0;
  const auto consider = [&](const std::vector<int>& set) {
    if (length(set) > most) return;
    const double score = refits.score(set) - cost * length(set);
    if (score <= best_score) return;
    best = set;
    best_score = score;
  };
  std::vector<int> before;
  for (const std::vector<int>& after : path) {
    std::vector<int> set;
    std::set_intersection(after.begin(), after.end(), before.begin(), before.end(),
                          std::back_inserter(set));
    if (set == after && set != before) consider(set);
    // Several can enter between two penalties, and are tried one by one.
    for (const int regressor : after) {
      if (contains(before, regressor)) continue;
      toggle_sorted(set, regressor);
      consider(set);
    }
    // Once the score has long been falling, it does not recover.
    if (length(after) > 2 * length(best) + 8) break;
    before = after;
  }
  return best;
}

}  // namespace bnmod
