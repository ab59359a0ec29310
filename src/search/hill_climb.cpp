#include "search/hill_climb.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/random.h"
#include "search/edge_moves.h"
#include "search/sinks.h"

namespace bnmod {
namespace {

// A walk through DAGs that can return to the best one that it has marked.
class Walk {
 public:
  Walk(EdgeMoves& moves, Trace& trace, Runtime& runtime)
      : moves_(moves), trace_(trace), runtime_(runtime) {}

  // The number of steps is unknown, but their gains dwindle, which gives a rough sense of progress.
  void climb(bool report_progress) {
    double first_gain = 0;
    while (const auto move = moves_.best()) {
      if (moves_.apply_if_better(*move)) record(*move);
      first_gain = std::max(first_gain, move->gain);
      if (report_progress) runtime_.advance(1 - std::log1p(move->gain) / std::log1p(first_gain));
    }
  }

  void tabu(int patience, int tenure) {
    if (patience == 0) return;
    Mark best = mark();
    std::deque<EdgeMove> banned;
    const auto lift_oldest = [&] {
      moves_.toggle_ban(banned.front().from, banned.front().to);
      banned.pop_front();
    };
    moves_.require_gain(kNever);
    for (int failures = 0; failures < patience; ++failures) {
      const auto move = moves_.best();
      if (!move && banned.empty()) break;
      if (move) {
        make(*move);
        moves_.toggle_ban(move->from, move->to);
        banned.push_back(*move);
      }
      if (!move || length(banned) > tenure) lift_oldest();
      if (improves_on(best)) {
        best = mark();
        failures = -1;
      }
    }
    while (!banned.empty()) lift_oldest();
    moves_.require_gain(0);
    return_to(best);
    climb(false);
  }

  // Each try picks a variable and adds, removes or reverses one of its incoming edges.
  void perturb(int count, int regulators, const Scopes& scopes, Random& random) {
    constexpr int kTries = 50;
    for (int i = 0; i < count; ++i) {
      std::optional<EdgeMove> move;
      for (int tries = 0; tries < kTries && !move; ++tries) {
        const int to = random.below(regulators);
        const std::vector<int>& parents = moves_.dag().parents(to);
        const int kind = parents.empty() ? 0 : random.below(3);
        const std::vector<int>& choices = kind == 0 ? *scopes[to]->candidates : parents;
        if (choices.empty()) continue;
        const int from = choices[random.below(length(choices))];
        move = kind == 2 ? moves_.reversal(from, to) : moves_.toggle(from, to);
      }
      if (move) make(*move);
    }
  }

  struct Mark {
    int steps;
    double score;
  };
  [[nodiscard]] Mark mark() const { return {length(history_), moves_.score()}; }
  [[nodiscard]] bool improves_on(const Mark& mark) const {
    return moves_.score() > mark.score + kTolerance;
  }

  void return_to(const Mark& mark) {
    for (; length(history_) > mark.steps; history_.pop_back()) {
      moves_.apply(history_.back().inverse());
      runtime_.poll();
    }
    trace_.record(Trace::Step::kRestore, moves_.score());
  }

 private:
  void make(const EdgeMove& move) {
    moves_.apply(move);
    record(move);
  }

  void record(const EdgeMove& move) {
    history_.push_back(move);
    trace_.record(move.kind, moves_.score());
    runtime_.poll();
  }

  EdgeMoves& moves_;
  Trace& trace_;
  Runtime& runtime_;
  std::vector<EdgeMove> history_;
};

}  // namespace

void climb_regulators(const Problem& problem, const Scopes& scopes, const ClimbSettings& settings,
                      Network& network, Trace& trace, Runtime& runtime) {
  if (problem.regulators() < 2) return;
  EdgeMoves moves(problem, scopes, network, runtime);
  Walk walk(moves, trace, runtime);
  walk.climb(settings.reports_progress && settings.restarts == 0);
  walk.tabu(settings.patience, settings.tenure);
  Random random(settings.seed);
  for (int restart = 0; restart < settings.restarts; ++restart) {
    runtime.advance(static_cast<double>(restart) / settings.restarts);
    const Walk::Mark best = walk.mark();
    walk.perturb(settings.perturbations, problem.regulators(), scopes, random);
    walk.climb(false);
    walk.tabu(settings.patience, settings.tenure);
    if (!walk.improves_on(best)) walk.return_to(best);
  }
}

void hill_climb(Problem& problem, const ClimbSettings& settings, Network& network, Trace& trace,
                Runtime& runtime) {
  problem.score().prepare_all(problem.regulators(), runtime);
  Scopes scopes(problem.variables());
  runtime.for_each(problem.variables(), [&](int child, int /*worker*/) {
    scopes[child] = problem.scope(child, problem.all_regulators());
  });
  hill_climb_within(problem, scopes, settings, network, trace, runtime);
}

void hill_climb_within(const Problem& problem, const Scopes& scopes, const ClimbSettings& settings,
                       Network& network, Trace& trace, Runtime& runtime) {
  runtime.head_for(1);
  if (problem.regulators() < problem.variables()) {
    const SinkEffort effort = settings.patience > 0 ? SinkEffort::kThorough : SinkEffort::kGreedy;
    climb_sinks(problem, scopes, problem.sinks(), effort, network, runtime);
    trace.record(Trace::Step::kSinks, network.total());
  }
  climb_regulators(problem, scopes, settings, network, trace, runtime);
}

}  // namespace bnmod
