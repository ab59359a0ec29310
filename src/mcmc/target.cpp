#include "mcmc/target.h"

#include <algorithm>

namespace bnmod {

Target::Target(Problem& problem, Runtime& runtime)
    : problem_(problem),
      cost_(std::max(0.0, problem.score().parameter_cost() +
                              problem.prior().unlisted_log_odds(problem.regulators()))),
      scopes_(problem.variables()),
      priors_(problem.variables()) {
  problem.score().prepare_all(regulators(), runtime);
  runtime.for_each(variables(), [&](int child, int /*worker*/) {
    scopes_[child] = problem.scope(child, problem.all_regulators());
    scopes_[child]->edge_prior = 0;
    scopes_[child]->bonuses.clear();
    priors_[child] = problem.edge_priors(child);
  });
}

}  // namespace bnmod
