// The best DAG, by dynamic programming over sets of regulators (Silander and Myllymaki 2006).
#pragma once

#include "search/problem.h"

namespace bnmod {

// Among the scopes' candidates or, without scopes, all regulators, of which there may be 30 at
// most. Throws a Refusal if too many parent sets are worth keeping.
void exact_search(Problem& problem, const Scopes* scopes, Network& network, Trace& trace,
                  Runtime& runtime);

}  // namespace bnmod
