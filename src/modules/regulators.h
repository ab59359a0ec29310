// The candidate regulators, each with the samples sorted by its value once and for all.
#pragma once

#include <memory>
#include <vector>

#include "core/containers.h"
#include "core/kernels.h"
#include "core/runtime.h"

namespace bnmod {

// "The regulator is below its value in this sample."
struct Test {
  int regulator = -1;
  int sample = 0;
};

// Some samples by each regulator's value, highest first. A running sum counts wherever the next
// value differs. Those at the regulator's lowest value are left out, since no test parts them: in
// single cells they are nearly all.
struct Orders {
  // Those of some of the samples: `has` flags them and `members` lists them.
  [[nodiscard]] Orders narrowed(const std::vector<char>& has, std::vector<int> members) const;

  std::vector<int> samples;
  std::vector<SortedSample> entries;
  std::vector<std::size_t> starts;  // For each regulator, and then the end.
};

class Regulators {
 public:
  // `values` has a column for each regulator, with its gaps filled, and must outlive this. `genes`
  // says which gene each regulator is, and `gaps` which cells of `values` were missing.
  Regulators(const double* values, std::vector<int> genes, const std::vector<int>& gaps,
             int samples, Runtime& runtime);

  // A flag for each sample, or nothing if the regulator has no gaps.
  [[nodiscard]] const std::vector<char>& gaps(int regulator) const { return gaps_[regulator]; }
  [[nodiscard]] int count() const { return length(genes_); }
  [[nodiscard]] int gene(int regulator) const { return genes_[regulator]; }
  [[nodiscard]] const double* values(int regulator) const {
    return values_ + area(regulator, samples_);
  }
  [[nodiscard]] const std::shared_ptr<const Orders>& orders() const { return orders_; }
  [[nodiscard]] bool passes(const Test& test, int sample) const {
    return values(test.regulator)[sample] < values(test.regulator)[test.sample];
  }

 private:
  const double* values_;
  std::vector<int> genes_;
  int samples_;
  std::shared_ptr<const Orders> orders_;
  std::vector<std::vector<char>> gaps_;
};

}  // namespace bnmod
