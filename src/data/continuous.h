// Continuous variables, centred and scaled to unit length: an inner product is a correlation.
#pragma once

#include <vector>

#include "core/containers.h"
#include "core/runtime.h"

namespace bnmod {

class ContinuousData {
 public:
  // A missing value (NaN) is taken to be its variable's mean. A constant correlates with nothing.
  ContinuousData(const std::vector<const double*>& columns, int samples, Runtime& runtime);

  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] int variables() const { return length(log_variances_); }
  [[nodiscard]] const double* column(int variable) const {
    return &values_[area(variable, samples_)];
  }
  // Of the maximum-likelihood variance, in the user's units.
  [[nodiscard]] double log_variance(int variable) const { return log_variances_[variable]; }

  // Computes and keeps the correlation of every variable with each of the first `regulators`.
  void cache_correlations(int regulators, Runtime& runtime);
  [[nodiscard]] int cached_regulators() const { return cached_regulators_; }
  // Rows are padded(cached_regulators()) apart.
  [[nodiscard]] const double* cached_row(int variable) const;

  // out[i * stride + j] = the correlation of rows[i] and columns[j]; columns are regulators.
  void correlations(const std::vector<int>& rows, const std::vector<int>& columns, double* out,
                    int stride) const;

 private:
  [[nodiscard]] std::vector<const double*> pointers(const std::vector<int>& variables) const;

  int samples_;
  AlignedVector<double> values_;
  std::vector<double> log_variances_;
  int cached_regulators_ = 0;
  AlignedVector<double> cache_;
};

}  // namespace bnmod
