#pragma once

#include <memory>

#include "data/continuous.h"
#include "score/gaussian_family.h"
#include "score/subset_scorer.h"

namespace bnmod {

// The data and the formula must outlive it.
std::unique_ptr<SubsetScorer> gaussian_subsets(const ContinuousData& data,
                                               const GaussianFormula& formula);

}  // namespace bnmod
