// Mutual information between variables, in nats. The problem's score must be the log-likelihood.
#pragma once

#include <functional>

#include "search/problem.h"

namespace bnmod {

// Shows `visit` each variable with its row over the regulators, from any thread. A variable's own
// entry is 0.
void survey_information(Problem& problem, const std::function<void(int, const double*)>& visit,
                        Runtime& runtime);

// The sizes[v] regulators that say most about each variable v, the best first.
WeightedParents most_informative(Problem& problem, const std::vector<int>& sizes, Runtime& runtime);

}  // namespace bnmod
