// The scores of all of one child's parent sets, for the exact methods.
#pragma once

#include <vector>

#include "score/subset_scorer.h"
#include "search/problem.h"

namespace bnmod {

// A set of regulators, as bits. A child's table leaves out its own bit, which halves it.
using RegulatorSet = std::uint32_t;

inline RegulatorSet as_set(const std::vector<int>& list) {
  RegulatorSet set = 0;
  for (const int regulator : list) set |= RegulatorSet{1} << regulator;
  return set;
}

inline std::vector<int> members(RegulatorSet set) {
  std::vector<int> list;
  for (; set != 0; set &= set - 1) list.push_back(__builtin_ctz(set));
  return list;
}

inline RegulatorSet without_bit(RegulatorSet set, int bit) {
  const RegulatorSet low = (RegulatorSet{1} << bit) - 1;
  return (set & low) | (set >> 1U & ~low);
}
inline RegulatorSet with_clear_bit(RegulatorSet index, int bit) {
  const RegulatorSet low = (RegulatorSet{1} << bit) - 1;
  return (index & low) | (index & ~low) << 1U;
}

// With the prior; kNever for a set that breaks the constraints, leaves the candidates, or is worse
// than its required part by more than `margin`, as its supersets are. Without a scorer, the prior
// alone. The table has at least kRowMultiple entries.
AlignedVector<double> family_table(const Problem& problem, SubsetScorer* scorer, int child,
                                   const std::vector<int>& candidates, double margin,
                                   Runtime& runtime);

// The bit that the child's table leaves out; for a sink, one that no regulator has.
inline int own_bit(const Problem& problem, int child) {
  return std::min(child, problem.regulators());
}

// Replaces each entry by the largest, or by the log of the sum of the exponentials, over its
// subsets.
enum class Merge { kMax, kLogSum };
void merge_subsets(double* table, std::size_t size, Merge merge);

}  // namespace bnmod
