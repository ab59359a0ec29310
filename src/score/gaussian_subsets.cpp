#include "score/gaussian_subsets.h"

#include <array>
#include <cmath>

#include "data/regression.h"

namespace bnmod {
namespace {

class GaussianSubsets final : public SubsetScorer {
 public:
  GaussianSubsets(const ContinuousData& data, const GaussianFormula& formula)
      : data_(data),
        formula_(formula),
        work_(SubsetRegressions::work_size(Subsets::kLargestPool)) {}

  void score(const Subsets& subsets, double /*floor*/, double* out) override {
    const int fixed = length(subsets.fixed);
    const int pool = length(subsets.pool);
    const int size = fixed + pool + 1;
    gather(subsets, size);
    const double base = formula_.unit_weight * data_.log_variance(subsets.child) -
                        formula_.determinant_weight * eliminate(fixed, size);
    // The padding has up to three more parents than the pool.
    std::array<double, Subsets::kLargestPool + 4> constants{};
    std::array<double, Subsets::kLargestPool + 4> slopes{};
    constants.fill(kNever);
    for (int k = 0; k <= pool && fixed + k <= subsets.most; ++k) {
      constants[k] = base + formula_.constant[fixed + k];
      slopes[k] = formula_.slope[fixed + k];
    }
    kernels().score_subsets({&matrix_[area(fixed, size) + fixed], size, pool, constants.data(),
                             slopes.data(), formula_.determinant_weight, kExactFit, work_.data()},
                            out);
    std::fill(out + subsets.count(), out + subsets.padded_count(), kNever);
  }

 private:
  // The lower triangle, with the fixed parents first and the child last.
  void gather(const Subsets& subsets, int size) {
    variables_ = subsets.fixed;
    variables_.insert(variables_.end(), subsets.pool.begin(), subsets.pool.end());
    variables_.push_back(subsets.child);
    matrix_.resize(area(size, size));
    for (int i = 0; i < size; ++i) {
      const double* correlations = data_.cached_row(variables_[i]);
      double* row = &matrix_[area(i, size)];
      for (int j = 0; j < i; ++j) row[j] = correlations[variables_[j]];
      row[i] = 1 + formula_.ridge;
    }
  }

  // Conditions the other variables on the first ones, and returns the log determinant of those.
  double eliminate(int count, int size) {
    double log_determinant = 0;
    const auto at = [&](int i, int j) -> double& { return matrix_[area(i, size) + j]; };
    for (int k = 0; k < count; ++k) {
      if (at(k, k) <= kExactFit) continue;
      log_determinant += std::log(at(k, k));
      for (int i = k + 1; i < size; ++i) {
        const double weight = at(i, k) / at(k, k);
        for (int j = k + 1; j <= i; ++j) at(i, j) -= weight * at(j, k);
      }
    }
    return log_determinant;
  }

  const ContinuousData& data_;
  const GaussianFormula& formula_;
  std::vector<int> variables_;
  std::vector<double> matrix_;
  AlignedVector<double> work_;
};

}  // namespace

std::unique_ptr<SubsetScorer> gaussian_subsets(const ContinuousData& data,
                                               const GaussianFormula& formula) {
  return std::make_unique<GaussianSubsets>(data, formula);
}

}  // namespace bnmod
