// Variables that are nobody's parent cannot close a cycle, so each is a problem of its own.
#pragma once

#include "search/problem.h"

namespace bnmod {

enum class SinkEffort {
  kGreedy,
  // The best single parent is often a stand-in for several better ones, which it then keeps out. So
  // a first climb does without it.
  kQuick,
  kThorough,  // Does without each parent in turn.
};

// Climbs these sinks' families to a local optimum. Returns those whose parents changed.
std::vector<int> climb_sinks(const Problem& problem, const Scopes& scopes,
                             const std::vector<int>& sinks, SinkEffort effort, Network& network,
                             Runtime& runtime);

}  // namespace bnmod
