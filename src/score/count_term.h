// The functions of a count that every discrete score sums over the cells of a table.
#pragma once

#include <map>
#include <mutex>
#include <vector>

namespace bnmod {

// n log n if alpha is 0, and otherwise lgamma(alpha + n) - lgamma(alpha), where n is `weight` times
// the count.
class CountTerm {
 public:
  CountTerm(double alpha, int largest_count, double weight = 1);

  double operator()(int count) const { return count < size_ ? table_[count] : compute(count); }
  // The terms of all counts up to this one, or null if they are not all tabled.
  [[nodiscard]] const double* table_up_to(int count) const {
    return count < size_ ? table_.data() : nullptr;
  }

 private:
  [[nodiscard]] double compute(int count) const;

  double alpha_;
  double weight_;
  double log_gamma_alpha_;
  int size_;
  std::vector<double> table_;
};

// Builds each term on first use, from any thread.
class CountTerms {
 public:
  CountTerms(double weight, int largest_count) : weight_(weight), largest_count_(largest_count) {}
  const CountTerm& operator[](double alpha) const;

 private:
  double weight_;
  int largest_count_;
  mutable std::mutex mutex_;
  mutable std::map<double, CountTerm> terms_;
};

}  // namespace bnmod
