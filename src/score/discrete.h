// Scores of multinomial families.
#pragma once

#include <memory>

#include "data/discrete.h"
#include "score/score.h"

namespace bnmod {

// With q parent configurations and r states of the child, the maximised log-likelihood less `cost`
// for each of the q (r - 1) parameters.
std::unique_ptr<Score> discrete_likelihood(DiscreteData data, ParameterCost cost);

// The Dirichlet marginal likelihood with iss / (q r) imaginary samples in every cell.
std::unique_ptr<Score> bdeu(DiscreteData data, double iss);

// The Dirichlet marginal likelihood with one imaginary sample in every cell.
std::unique_ptr<Score> k2(DiscreteData data);

}  // namespace bnmod
