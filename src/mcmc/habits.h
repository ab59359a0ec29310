// What a chain has seen so far, which tells its block moves where to look. It changes only between
// stages of a run, and bears on how quickly the chain mixes, not on what it converges to.
#pragma once

#include <vector>

#include "core/random.h"
#include "mcmc/target.h"

namespace bnmod {

// For each child, the share of the time for which it had each parent.
using Usage = WeightedParents;

class Habits {
 public:
  Habits(const Target& target, const Usage& usage);

  struct Candidate {
    int variable;
    double chance;  // Of joining a pool when it is no parent, as a share of stay_chance().
    double log_chance;
  };
  // Sorted by variable. None is required or ruled out.
  [[nodiscard]] const std::vector<Candidate>& candidates(int child) const {
    return families_[child].candidates;
  }
  // That a candidate which is a parent joins the pool.
  [[nodiscard]] double stay_chance(int child) const { return families_[child].stay_chance; }
  // The most parents that a block move may find or give.
  [[nodiscard]] int most_parents(int child) const { return families_[child].most; }

  // Up to `size` regulators that are often linked, starting with `seed`.
  void draw_block(int seed, int size, Random& random, std::vector<int>& block) const;

 private:
  struct FamilyHabits {
    std::vector<Candidate> candidates;
    double stay_chance = 1;
    int most = 0;
    std::vector<int> partners;
    std::vector<double> cumulative;  // Of the partners' weights.
  };
  std::vector<FamilyHabits> families_;
};

}  // namespace bnmod
