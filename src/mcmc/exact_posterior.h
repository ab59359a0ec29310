// Sums over all DAGs, by inclusion and exclusion over sets of regulators (Tian and He 2009).
#pragma once

#include <vector>

#include "search/problem.h"

namespace bnmod {

struct ExactPosterior {
  double log_total;        // Of exp(score) over all DAGs, with the prior's odds.
  double log_prior_total;  // Of those odds alone.
  // The probability of each, at child * regulators + parent; NaN if the constraints rule it out.
  std::vector<double> edges;
};

// Time grows as 3 to the number of regulators, of which there may be 30 at most.
ExactPosterior exact_posterior(Problem& problem, Runtime& runtime);

}  // namespace bnmod
