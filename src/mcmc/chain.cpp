#include "mcmc/chain.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mcmc/block_sampler.h"
#include "mcmc/edge_sampler.h"
#include "search/bootstrap.h"

namespace bnmod {
namespace {

constexpr int kTurnsToAdapt = 16;
constexpr int kDifferentStarts = 4;

class UsageCounter {
 public:
  explicit UsageCounter(const Target& target)
      : width_(target.regulators()),
        counts_(area(target.variables(), width_)),
        variables_(target.variables()) {}

  void add(const ParentSets& graph) {
    ++seen_;
    for (int child = 0; child < variables_; ++child) {
      for (const int parent : graph[child]) ++counts_[area(child, width_) + parent];
    }
  }

  [[nodiscard]] Usage usage() const {
    constexpr double kRare = 1e-3;
    Usage result(variables_);
    for (int child = 0; child < variables_; ++child) {
      for (int parent = 0; parent < width_; ++parent) {
        const double share = static_cast<double>(counts_[area(child, width_) + parent]) / seen_;
        if (share > kRare) result[child].push_back({parent, share});
      }
    }
    return result;
  }

 private:
  int width_;
  std::vector<std::uint32_t> counts_;
  int variables_;
  double seen_ = 0;
};

// Even and odd pairs take turns, so a graph keeps travelling the same way until it is refused
// (Syed, Bouchard-Cote, Deligiannidis and Doucet 2022). Each sink is independent of all else, so it
// swaps by itself.
void swap_rungs(int turn, std::vector<Energies>& energies, Random& random, ChainState& state) {
  for (int rung = turn % 2; rung + 1 < length(state.betas); rung += 2) {
    const double gap = state.betas[rung] - state.betas[rung + 1];
    const auto accepts = [&](double cold, double hot) {
      return std::log(random.uniform()) < gap * (hot - cold);
    };
    Energies& cold = energies[rung];
    Energies& hot = energies[rung + 1];
    ParentSets& colder = state.graphs[rung];
    ParentSets& hotter = state.graphs[rung + 1];
    const int regulators = length(colder) - length(cold.sinks);
    if (accepts(cold.regulators, hot.regulators)) {
      std::swap_ranges(colder.begin(), colder.begin() + regulators, hotter.begin());
      std::swap(cold.regulators, hot.regulators);
    }
    for (int i = 0; i < length(cold.sinks); ++i) {
      if (!accepts(cold.sinks[i], hot.sinks[i])) continue;
      colder[regulators + i].swap(hotter[regulators + i]);
      std::swap(cold.sinks[i], hot.sinks[i]);
    }
  }
}

// Sweeps one graph at a time.
class Sweeper {
 public:
  Sweeper(const Target& target, const ChainSettings& settings, const Usage& usage)
      : regulators_(target.regulators()),
        settings_(settings),
        habits_(target, usage),
        blocks_(target),
        edges_(target) {}

  // Returns the edge sampler, which knows the graph's scores.
  const EdgeSampler& sweep(ParentSets& graph, double beta, Random& random) {
    if (settings_.whole != nullptr && beta == 1) settings_.whole->move(graph, random, counts_);
    const int size = settings_.block_size;
    for (int moved = 0; size > 0 && moved < regulators_; moved += size) {
      habits_.draw_block(random.below(regulators_), size, random, block_);
      blocks_.move(graph, block_, habits_, beta, random);
    }
    for (int sink = regulators_; size > 0 && sink < length(graph); ++sink) {
      block_.assign(1, sink);
      blocks_.move(graph, block_, habits_, beta, random);
    }
    edges_.bind(graph, beta);
    edges_.run(std::llround(std::ceil(settings_.edge_steps * regulators_ * length(graph))), random);
    return edges_;
  }

 private:
  int regulators_;
  ChainSettings settings_;
  Habits habits_;
  BlockSampler blocks_;
  EdgeSampler edges_;
  std::vector<int> block_;
  std::vector<double> counts_;
};

// Each new rung takes the graph of the nearest old one.
void move_rungs(std::vector<double> betas, ChainState& state) {
  std::vector<ParentSets> graphs{state.graphs[0]};
  for (int rung = 1; rung < length(betas); ++rung) {
    const auto nearest = std::min_element(
        state.betas.begin(), state.betas.end(),
        [&](double a, double b) { return std::abs(a - betas[rung]) < std::abs(b - betas[rung]); });
    graphs.push_back(state.graphs[nearest - state.betas.begin()]);
  }
  state.betas = std::move(betas);
  state.graphs = std::move(graphs);
}

}  // namespace

ChainState start_chain(const Target& target, const ChainSettings& settings, const ParentSets* start,
                       const Random& random, Runtime& runtime) {
  ChainState state{first_ladder(target.regulators(), settings.ladder), {}, {}};
  UsageCounter counter(target);
  Runtime quiet = runtime.without_progress();
  for (int rung = 0; rung < length(state.betas); ++rung) {
    ParentSets graph = start != nullptr ? *start
                       : rung >= kDifferentStarts
                           ? state.graphs[rung % kDifferentStarts]
                           : bootstrap_graph(target.problem(), random.task(rung), quiet);
    counter.add(graph);
    state.graphs.push_back(std::move(graph));
  }
  state.usage = counter.usage();
  return state;
}

void run_stage(const Target& target, const ChainSettings& settings, const Stage& stage,
               Random random, ChainState& state, Draws& draws, Runtime& runtime) {
  const int regulators = target.regulators();
  const int rungs = length(state.betas);
  Sweeper sweeper(target, settings, state.usage);
  UsageCounter counter(target);
  std::vector<Energies> energies(rungs);
  std::vector<double> mean_energies(rungs);
  const auto sweep = [&](int rung) -> const EdgeSampler& {
    const EdgeSampler& swept = sweeper.sweep(state.graphs[rung], state.betas[rung], random);
    energies[rung] = swept.energies();
    counter.add(state.graphs[rung]);
    return swept;
  };
  int turns = 0;
  int next_hot = 1;
  for (int number = stage.first + 1; number <= stage.last; ++number) {
    const EdgeSampler& cold = sweep(0);
    if (number > stage.keep_after && number % stage.thin == 0) {
      draws.graphs.push_back(state.graphs[0]);
      draws.scores.push_back(cold.score());
    }
    for (int i = 0; i < std::min(settings.hot_rungs, rungs - 1); ++i) {
      sweep(next_hot++);
      if (next_hot < rungs) continue;
      next_hot = 1;
      swap_rungs(turns++, energies, random, state);
      for (int rung = 0; rung < rungs; ++rung) {
        mean_energies[rung] += (energies[rung].regulators - mean_energies[rung]) / turns;
      }
    }
    runtime.advance(static_cast<double>(number - stage.first) / (stage.last - stage.first));
  }
  state.usage = counter.usage();
  if (turns < kTurnsToAdapt) return;
  move_rungs(adapt_ladder(state.betas, mean_energies, regulators, settings.ladder), state);
}

}  // namespace bnmod
