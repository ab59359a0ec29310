#include <algorithm>

#include "score/discrete.h"
#include "score/gaussian.h"
#include "score/mixed.h"

namespace bnmod {

std::unique_ptr<Score> make_score(const Dataset& data, const Completion& completion,
                                  const ScoreRecipe& recipe, Runtime& runtime) {
  const auto continuous = std::count(data.states.begin(), data.states.end(), 0);
  const auto values = [&] { return std::make_shared<ContinuousData>(data, completion, runtime); };
  const auto states = [&] { return std::make_shared<DiscreteData>(data, completion, runtime); };
  if (continuous == data.variables()) return gaussian_score(data, recipe, values());
  if (continuous == 0) return discrete_score(data, recipe, states());
  return mixed_score(data, recipe, values(), states());
}

std::unique_ptr<Score> Score::of_selection(const Selection& selection, Runtime& runtime) const {
  return make_score(select(data_, selection, runtime), Completion(length(selection.variables)),
                    recipe_, runtime);
}

}  // namespace bnmod
