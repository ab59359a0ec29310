#include "score/count_term.h"

#include <algorithm>
#include <cmath>

#include "core/log_gamma.h"

namespace bnmod {
namespace {
constexpr int kLargestTable = 4096;
}  // namespace

CountTerm::CountTerm(double alpha, int largest_count)
    : alpha_(alpha),
      log_gamma_alpha_(alpha == 0 ? 0 : log_gamma(alpha)),
      size_(std::min(largest_count + 1, kLargestTable)),
      table_(size_) {
  for (int n = 1; n < size_; ++n) {
    table_[n] = alpha == 0 ? n * std::log(n) : log_gamma(alpha + n) - log_gamma_alpha_;
  }
}

// This far out, Stirling's series is as exact as log_gamma(), and takes no lock.
double CountTerm::beyond_table(int count) const {
  if (alpha_ == 0) return count * std::log(count);
  constexpr double kHalfLogTwoPi = 0.9189385332046728;
  const double x = alpha_ + count;
  return (x - 0.5) * std::log(x) - x + kHalfLogTwoPi + 1 / (12 * x) - log_gamma_alpha_;
}

const CountTerm& CountTerms::operator[](double alpha) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return terms_.try_emplace(alpha, alpha, largest_count_).first->second;
}

}  // namespace bnmod
