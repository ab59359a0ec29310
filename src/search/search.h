// Runs whichever search the user chose.
#pragma once

#include <optional>

#include "search/hill_climb.h"
#include "search/order_search.h"
#include "search/sparse_candidate.h"

namespace bnmod {

struct SearchSettings {
  enum class Method { kOrder, kClimb, kExact };
  Method method;
  OrderSettings order;
  ClimbSettings climb;
  // If present, the method is the maximising step of the sparse candidate algorithm.
  std::optional<SparseCandidateSettings> sparse;
};

// Improves the network. Its score never falls.
void run_search(Problem& problem, const SearchSettings& settings, Network& network, Trace& trace,
                Runtime& runtime);

}  // namespace bnmod
