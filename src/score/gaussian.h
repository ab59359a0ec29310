// Scores of linear Gaussian families.
#pragma once

#include <memory>

#include "data/continuous.h"
#include "score/score.h"

namespace bnmod {

// The maximised log-likelihood, in the user's units, less `cost` for each of the k + 2 parameters.
std::unique_ptr<Score> gaussian_likelihood(ContinuousData data, ParameterCost cost);

// The BGe marginal likelihood of the standardised data, as corrected by Kuipers, Moffa and
// Heckerman (2014), with the prior mean at the sample mean and alpha_w = variables + df.
std::unique_ptr<Score> bge(ContinuousData data, double alpha_mu, double df);

}  // namespace bnmod
