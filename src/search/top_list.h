#pragma once

#include <algorithm>
#include <vector>

#include "score/score.h"

namespace bnmod {

// The best few of the variables offered; of two that tie, the one offered first.
class TopList {
 public:
  explicit TopList(int size) : size_(size), bar_(size > 0 ? kNever : -kNever) {}

  [[nodiscard]] double bar() const { return bar_; }

  // A variable that is offered twice keeps its better value.
  void offer(int variable, double value) {
    if (!(value > bar_)) return;
    const auto same = std::find(variables_.begin(), variables_.end(), variable);
    if (same != variables_.end()) {
      const auto old_value = values_.begin() + (same - variables_.begin());
      if (*old_value >= value) return;
      values_.erase(old_value);
      variables_.erase(same);
    }
    const auto place = std::find_if(values_.begin(), values_.end(),
                                    [value](double other) { return value > other + kTolerance; });
    variables_.insert(variables_.begin() + (place - values_.begin()), variable);
    values_.insert(place, value);
    if (length(values_) < size_) return;
    values_.resize(size_);
    variables_.resize(size_);
    bar_ = values_.back() + kTolerance;
  }

  [[nodiscard]] const std::vector<int>& variables() const { return variables_; }

 private:
  int size_;
  double bar_;
  std::vector<int> variables_;
  std::vector<double> values_;
};

}  // namespace bnmod
