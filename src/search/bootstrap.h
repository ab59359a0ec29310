// Networks learned from resampled data.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/tally.h"
#include "search/search.h"

namespace bnmod {

struct Resampling {
  int samples;
  bool with_replacement;
  std::uint64_t seed;
  // Data set 0 is the problem's own; the others are imitations under this graph.
  ParentSets reference;
};

// Its result depends on nothing but these two numbers and the seed.
struct Replicate {
  int data_set;
  int number;
};

std::vector<MarkedGraph> learn_replicates(const Problem& problem, const SearchSettings& search,
                                          const ParentSets& start, const Resampling& resampling,
                                          const std::vector<Replicate>& replicates,
                                          Runtime& runtime);

// Each edge's sign, and whether the graph's equivalence class settles its direction.
MarkedGraph mark_edges(const Problem& problem, const ParentSets& parents);

}  // namespace bnmod
