#include "data/continuous.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/kernels.h"
#include "data/column_summary.h"

namespace bnmod {

ContinuousData::ContinuousData(const std::vector<const double*>& columns, int samples,
                               Runtime& runtime)
    : samples_(samples), values_(area(length(columns), samples)), log_variances_(columns.size()) {
  runtime.for_each(length(columns), [&](int variable, int /*worker*/) {
    const double* raw = columns[variable];
    const ColumnSummary summary = summarize_column(raw, samples, 0);
    if (summary.sd == 0) return;
    const double norm = summary.sd * std::sqrt(samples - summary.missing - 1);
    const double mean = summary.mean;
    const double scale = 1 / norm;
    std::transform(raw, raw + samples, &values_[area(variable, samples)],
                   [=](double value) { return std::isnan(value) ? 0 : (value - mean) * scale; });
    log_variances_[variable] = 2 * std::log(norm) - std::log(samples);
  });
}

std::vector<const double*> ContinuousData::pointers(const std::vector<int>& variables) const {
  std::vector<const double*> columns(variables.size());
  std::transform(variables.begin(), variables.end(), columns.begin(),
                 [this](int variable) { return column(variable); });
  return columns;
}

void ContinuousData::cache_correlations(int regulators, Runtime& runtime) {
  if (cached_regulators_ == regulators) return;
  constexpr int kBlock = 144;  // A whole number of kernel tiles either way.
  const int stride = padded(regulators);
  cache_.assign(area(variables(), stride), 0);
  cached_regulators_ = regulators;
  const std::vector<const double*> columns = pointers(sequence(variables()));
  std::vector<std::pair<int, int>> blocks;
  for (int top = 0; top < variables(); top += kBlock) {
    for (int left = 0; left <= top && left < regulators; left += kBlock) {
      blocks.emplace_back(top, left);
    }
  }
  runtime.for_each(length(blocks), [&](int index, int /*worker*/) {
    const auto [top, left] = blocks[index];
    const int height = std::min(kBlock, variables() - top);
    const int width = std::min(kBlock, regulators - left);
    kernels().double_products({&columns[top], height, &columns[left], width, samples_,
                               &cache_[area(top, stride) + left], area(1, stride)});
    if (top == left) return;
    for (int j = left; j < left + width; ++j) {
      for (int i = top; i < std::min(top + height, regulators); ++i) {
        cache_[area(j, stride) + i] = cache_[area(i, stride) + j];
      }
    }
  });
}

const double* ContinuousData::cached_row(int variable) const {
  return &cache_[area(variable, padded(cached_regulators_))];
}

void ContinuousData::correlations(const std::vector<int>& rows, const std::vector<int>& columns,
                                  double* out, int stride) const {
  if (cached_regulators_ == 0) {
    kernels().double_products({pointers(rows).data(), length(rows), pointers(columns).data(),
                               length(columns), samples_, out, area(1, stride)});
    return;
  }
  for (int i = 0; i < length(rows); ++i) {
    const double* row = cached_row(rows[i]);
    for (int j = 0; j < length(columns); ++j) out[area(i, stride) + j] = row[columns[j]];
  }
}

}  // namespace bnmod
