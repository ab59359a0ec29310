#include "search/sparse_candidate.h"

#include <algorithm>
#include <cmath>

namespace bnmod {

void sparse_candidate(Problem& problem, const SparseCandidateSettings& settings,
                      const std::function<void(const Scopes&)>& maximize, Network& network,
                      Trace& trace, Runtime& runtime) {
  using Measure = SparseCandidateSettings::Measure;
  Score& score = problem.score();
  score.prepare_screening(problem.regulators(), runtime);
  const std::unique_ptr<Score> likelihood = score.likelihood();
  const std::unique_ptr<Screen> information = marginal_screen(*likelihood);
  const std::unique_ptr<Screen> measure =
      settings.measure == Measure::kDiscrepancy
          ? score.discrepancy_screen(problem.regulators())
          : gain_screen(settings.measure == Measure::kShield ? *likelihood : score);

  CandidateSets candidates(problem, settings.limits);
  const auto run_round = [&](Screen& screen) {
    const double before = network.total();
    candidates.refresh(sequence(problem.variables()), network, screen, runtime);
    maximize(candidates.scopes());
    trace.record(Trace::Step::kRound, network.total());
    return network.total() - before;
  };
  runtime.head_for(1);
  // Gains dwindle from round to round, which gives a rough sense of progress.
  const double first_gain = std::max(run_round(settings.is_resumed ? *measure : *information), 1.0);
  double gain = first_gain;
  while (gain > kTolerance + settings.worthwhile * first_gain) {
    runtime.advance(1 - std::log1p(gain) / std::log1p(first_gain));
    gain = run_round(*measure);
  }
}

}  // namespace bnmod
