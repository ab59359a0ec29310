// The inverse temperatures of parallel tempering, from 1 downwards.
#pragma once

#include <vector>

namespace bnmod {

struct LadderLimits {
  int rungs;
  double least_beta;
};

// Evenly spaced on a log scale, for a posterior over this many families.
std::vector<double> first_ladder(int regulators, const LadderLimits& limits);

// Spaces the rungs so that neighbours swap about 40% of the time, given the mean energy at each.
std::vector<double> adapt_ladder(const std::vector<double>& betas,
                                 const std::vector<double>& energies, int regulators,
                                 const LadderLimits& limits);

}  // namespace bnmod
