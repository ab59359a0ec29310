// For a few regulators, proposes a whole graph afresh (Eaton and Murphy 2007). Dynamic programming
// draws an order and then parents that suit it. That favours a graph by the number of orders that
// it suits, which a Metropolis test divides out.
#pragma once

#include <vector>

#include "core/random.h"
#include "search/family_table.h"

namespace bnmod {

class WholeSampler {
 public:
  static constexpr int kMostRegulators = 20;

  // The score must be prepared for all regulators. With sinks, a move draws their parents too.
  WholeSampler(const Problem& problem, bool with_sinks, Runtime& runtime);

  // At an inverse temperature of 1, from any thread. `counts` is the caller's scratch space.
  void move(ParentSets& graph, Random& random, std::vector<double>& counts) const;

 private:
  struct Choice {
    RegulatorSet parents;
    double score;
  };
  // The sets that can be proposed are those that their subsets do not dwarf.
  struct Choices {
    std::vector<Choice> best_first;
    std::vector<bool> is_listed;
    AlignedVector<double> log_within;  // The total of those within each set.
  };

  static Choices list_choices(AlignedVector<double> table, int own_bit);
  [[nodiscard]] double log_within(int child, RegulatorSet set) const {
    return families_[child].log_within[without_bit(set, std::min(child, count_))];
  }
  [[nodiscard]] bool is_listed(int child, RegulatorSet parents) const {
    return families_[child].is_listed[without_bit(parents, std::min(child, count_))];
  }
  RegulatorSet draw_parents(int child, RegulatorSet allowed, Random& random) const;

  int count_;
  std::vector<Choices> families_;
  std::vector<double> log_totals_;  // Over the orders of each set, and the parents that suit them.
};

}  // namespace bnmod
