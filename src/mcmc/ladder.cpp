#include "mcmc/ladder.h"

#include <algorithm>
#include <cmath>

#include "core/containers.h"

namespace bnmod {
namespace {

// `density(depth)` is the number of rungs wanted for each unit of depth = -log(beta).
template <typename Density>
std::vector<double> place_rungs(const LadderLimits& limits, const Density& density) {
  constexpr double kStep = 1e-3;
  std::vector<double> betas{1};
  double due = 0;
  for (double depth = kStep; length(betas) < limits.rungs && betas.back() > limits.least_beta;
       depth += kStep) {
    due += kStep * density(depth);
    if (due < 1) continue;
    betas.push_back(std::exp(-depth));
    due = 0;
  }
  return betas;
}

// The variance of beta times the energy is a few for each family, and its root is the density.
double usual_density(int regulators) { return 1.5 * std::sqrt(std::max(regulators, 2)); }

}  // namespace

std::vector<double> first_ladder(int regulators, const LadderLimits& limits) {
  return place_rungs(limits, [=](double /*depth*/) { return usual_density(regulators); });
}

// The slope of the mean energy is its variance, and rungs 1.2 standard deviations apart swap 40% of
// the time. The estimate is noisy, so it may stray only so far from what is usual.
std::vector<double> adapt_ladder(const std::vector<double>& betas,
                                 const std::vector<double>& energies, int regulators,
                                 const LadderLimits& limits) {
  if (length(betas) < 2) return betas;
  const double usual = usual_density(regulators);
  std::vector<double> densities;
  for (int i = 1; i < length(betas); ++i) {
    const double variance = (energies[i - 1] - energies[i]) / (betas[i - 1] - betas[i]);
    const double density = std::sqrt(std::max(variance, 0.0) * betas[i - 1] * betas[i]);
    densities.push_back(std::clamp(density / 1.2, usual / 3, usual * 3));
  }
  return place_rungs(limits, [&](double depth) {
    const auto below = std::find_if(betas.begin() + 1, betas.end() - 1,
                                    [=](double beta) { return -std::log(beta) > depth; });
    return densities[below - betas.begin() - 1];
  });
}

}  // namespace bnmod
