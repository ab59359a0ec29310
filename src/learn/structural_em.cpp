#include "learn/structural_em.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "data/column_summary.h"
#include "learn/em.h"

namespace bnmod {
namespace {

constexpr int kBlock = 32;
constexpr OrderSettings kQuick{1, 0, false};
// A round that adds less than this share of the gain so far ends a phase.
constexpr double kWorthwhile = 2e-3;
// A variable that lacks more than this share of its values may hardly overlap with another.
constexpr double kPatchy = 0.4;
// With so many and few gaps, a second generous graph leads to the same network as the first.
constexpr int kManySamples = 500;

class Expectation {
 public:
  explicit Expectation(Dataset data)
      : data_(std::move(data)), moments_(moments_of(data_)), completion_(data_.variables()) {}

  // Goes on from the last completion, if there was one.
  void update(const ParentSets& graph, int iterations, double tolerance_per_value,
              Runtime& runtime) {
    Model model = model_of(graph, data_.states);
    ParameterPrior prior{moments_, 0.1, {}};
    for (int node = 0; node < model.size(); ++node)
      prior.pseudo_counts.push_back({1 / model.parameter_count(node)});
    Em em(std::move(model), data_, std::move(prior));
    em.start_from(completion_, runtime);
    if (iterations > 0) em.run({iterations, tolerance_per_value * cells(), kBlock}, runtime);
    completion_ = em.complete(kBlock, copies(), entropies_, runtime);
  }
  void step(const ParentSets& graph, Runtime& runtime) {
    update(graph, affordable(2e5, 0, 3), 1e-5, runtime);
  }

  [[nodiscard]] std::unique_ptr<Score> score(const ScoreRecipe& recipe, Runtime& runtime) const {
    return make_score(data_, completion_, recipe, runtime);
  }
  // Returns what expect_under() does.
  std::vector<double> apply(Problem& problem, Runtime& runtime) const {
    problem.replace_score(score(problem.score().recipe(), runtime));
    std::vector<double> shares = entropies_;
    if (problem.score().recipe().is_bayesian)
      runtime.for_each(data_.variables(),
                       [&](int v, int /*worker*/) { shares[v] += change_of_units(v); });
    return shares;
  }

  // As many passes over the data as come to about this many values.
  [[nodiscard]] int affordable(double values, int least, int most) const {
    return static_cast<int>(std::clamp(values / cells(), 1.0 * least, 1.0 * most));
  }

 private:
  [[nodiscard]] double cells() const {
    return static_cast<double>(area(data_.samples(), data_.variables()));
  }

  // Counting costs in proportion to the copies.
  [[nodiscard]] int copies() const {
    const auto discrete = std::count_if(data_.states.begin(), data_.states.end(),
                                        [](int states) { return states > 0; });
    int copies = 64;
    while (copies > 4 && 1.0 * copies * data_.samples() * static_cast<double>(discrete) > 1e6)
      copies /= 2;
    return copies;
  }

  // BGe takes the completed variable's sd for its unit, which depends on the graph. This brings the
  // score back to that of the observed values.
  [[nodiscard]] double change_of_units(int v) const {
    const std::vector<double>& means = completion_.means[v];
    if (means.empty() || moments_[v].sd == 0) return 0;
    const std::vector<char> is_forced = as_flags(data_.forced[v], data_.samples());
    std::vector<double> values;
    int observed = 0;
    for (int i = 0; i < data_.samples(); ++i) {
      if (is_forced[i] != 0) continue;
      values.push_back(means[i] * moments_[v].unit());
      observed += static_cast<int>(data_.is_known(v, i));
    }
    const int count = length(values);
    double variance = std::pow(summarize_column(values.data(), count, 0).sd, 2);
    for (const auto& [other, sample, value] : completion_.covariances[v]) {
      if (other == v && is_forced[sample] == 0)
        variance += value * std::pow(moments_[v].unit(), 2) / (count - 1);
    }
    if (count < 3 || variance == 0) return 0;
    return (observed - count) * std::log(moments_[v].sd) - count * std::log(variance) / 2;
  }

  Dataset data_;
  std::vector<Moments> moments_;
  Completion completion_;
  std::vector<double> entropies_;
};

double share_unseen(const Dataset& data, int variable) {
  return static_cast<double>(data.gaps(variable)) / data.samples();
}

double share_unseen(const Dataset& data, int a, int b) {
  int count = 0;
  for (int i = 0; i < data.samples(); ++i)
    count += static_cast<int>(!data.is_known(a, i) || !data.is_known(b, i));
  return static_cast<double>(count) / data.samples();
}

// A round of EM shrinks the error by about the share of the values that is missing.
bool has_few_gaps(const Dataset& data) {
  double total = 0;
  int patchy = 0;
  for (int v = 0; v < data.variables(); ++v) {
    const double share = share_unseen(data, v);
    patchy += static_cast<int>(share > kPatchy);
    total += share;
  }
  return total <= 0.05 * data.variables() && patchy <= 0.02 * data.variables();
}

// Before any edge, gaps look like noise, and the variables that have many like poor effects of the
// others. So those come last in the first graph, as in the regressions that fit monotone gaps.
Constraints complete_first(Constraints constraints, const Dataset& data) {
  const bool has_tiers =
      *std::max_element(constraints.tiers.begin(), constraints.tiers.end()) != Constraints::kNoTier;
  if (has_tiers || !flatten(constraints.required).empty()) return constraints;
  for (int v = 0; v < data.variables(); ++v) {
    constraints.tiers[v] = static_cast<int>(std::lround(3 * share_unseen(data, v)));
  }
  return constraints;
}

// Expectations under a graph speak for that graph: its edges seem stronger than they are, and
// absent ones weaker. So the first are taken under one with edges to spare, which favours none of
// its subgraphs.
ParentSets generous_graph(const Problem& problem, int rounds, Expectation& expectation,
                          Runtime& runtime) {
  const Dataset& data = problem.score().data();
  const bool has_tables = *std::max_element(data.states.begin(), data.states.end()) > 0;
  // The prior alone holds back regressions, unless samples are few.
  const double cost =
      std::max(has_tables ? 1.0 : 0.0, 10 * std::log(problem.regulators() + 1) / data.samples());
  ParentSets graph = problem.constraints().required;
  for (int round = 0; round < rounds; ++round) {
    expectation.step(graph, runtime);
    Problem generous(
        expectation.score({{cost, 0}}, runtime), {1, problem.prior().listed},
        round == 0 ? complete_first(problem.constraints(), data) : problem.constraints());
    Network network(generous, graph, runtime);
    Trace steps;
    order_search(generous, kQuick, network, steps, runtime);
    graph = std::move(network.parents);
  }
  return graph;
}

// The data say nothing about an edge between variables that are hardly ever measured together, as
// those of two platforms are, and any value for it would confirm itself.
void forbid_strangers(Problem& problem, const ParentSets& start, Runtime& runtime) {
  constexpr double kHardlyEver = 0.97;
  const Dataset& data = problem.score().data();
  std::vector<int> patchy;
  for (int v = 0; v < data.variables(); ++v) {
    if (share_unseen(data, v) > kPatchy) patchy.push_back(v);
  }
  runtime.for_each(length(patchy), [&](int index, int /*worker*/) {
    const int child = patchy[index];
    std::vector<int> strangers;
    for (const int other : patchy) {
      if (other < problem.regulators() && !contains(start[child], other) &&
          share_unseen(data, other, child) > kHardlyEver)
        strangers.push_back(other);
    }
    problem.forbid(child, strangers);
  });
}

// An edge's strength counts the samples that lack one of its ends, which only echo the edge. One
// that would not pay without them is taken out, once. It returns if it gains under the expectations
// that do not know of it, which understate it.
class EchoFilter {
 public:
  // Takes out at most one parent of each child, and says whether it did.
  bool prune(const Problem& problem, Network& network, Runtime& runtime) {
    const Problem plain(problem.score().likelihood(),
                        {0, decltype(StructurePrior::listed)(problem.variables())},
                        problem.constraints());
    const Network fits(plain, network.parents, runtime);
    bool has_pruned = false;
    for (int child = 0; child < problem.variables(); ++child) {
      runtime.poll();
      std::vector<int>& parents = network.parents[child];
      std::pair<double, int> worst{0, -1};
      for (int j = 0; j < length(parents); ++j) {
        if (tried_.count({parents[j], child}) > 0) continue;
        if (contains(problem.constraints().required[child], parents[j])) continue;
        const double echo =
            share_unseen(problem.score().data(), parents[j], child) * fits.strengths[child][j];
        if (echo > 0) worst = std::min(worst, {network.strengths[child][j] - echo, parents[j]});
      }
      if (worst.second < 0) continue;
      tried_.emplace(worst.second, child);
      erase(parents, worst.second);
      has_pruned = true;
    }
    return has_pruned;
  }

 private:
  std::set<std::pair<int, int>> tried_;
};

// The trace gets scores of the observed values, which are those of the search plus the entropy.
void search_on(Problem& problem, const SearchSettings& settings, double entropy, Network& network,
               Trace& trace, Runtime& runtime) {
  Trace steps;
  run_search(problem, settings, network, steps, runtime);
  for (int i = 0; i < length(steps.steps); ++i)
    trace.record(steps.steps[i], steps.scores[i] + entropy);
}

// For quick searches, which a bootstrap runs by the hundred. It leaves more errors than full rounds
// if samples are few.
void learn_in_two_rounds(Problem& problem, const SearchSettings& settings, Expectation& expectation,
                         Network& network, Trace& trace, Runtime& runtime) {
  forbid_strangers(problem, network.parents, runtime);
  trace = {};
  for (const Trace::Step step : {Trace::Step::kStart, Trace::Step::kExpect}) {
    expectation.update(network.parents, 0, 0, runtime);
    const std::vector<double> shares = expectation.apply(problem, runtime);
    const double entropy = std::accumulate(shares.begin(), shares.end(), 0.0);
    network = Network(problem, network.parents, runtime);
    trace.record(step, network.total() + entropy);
    search_on(problem, settings, entropy, network, trace, runtime);
  }
}

}  // namespace

std::vector<double> expect_under(Problem& problem, const ParentSets& graph, Runtime& runtime) {
  if (!problem.score().data().has_gaps()) return std::vector<double>(graph.size());
  Expectation expectation(problem.score().data());
  Runtime quiet = runtime.without_progress();
  expectation.update(graph, expectation.affordable(3e6, 2, 200), 1e-8, quiet);
  return expectation.apply(problem, quiet);
}

// The order search is a quick one until the rounds no longer pay.
void learn_structure(Problem& problem, const SearchSettings& settings, Network& network,
                     Trace& trace, Runtime& runtime) {
  if (!problem.score().data().has_gaps())
    return run_search(problem, settings, network, trace, runtime);
  Expectation expectation(problem.score().data());
  Runtime quiet = runtime.without_progress();
  runtime.head_for(1);
  const bool are_few = has_few_gaps(problem.score().data());
  if (settings.method == SearchSettings::Method::kOrder && !settings.order.is_thorough && are_few)
    return learn_in_two_rounds(problem, settings, expectation, network, trace, quiet);
  const bool is_easy = are_few && problem.score().samples() >= kManySamples;
  expectation.step(generous_graph(problem, is_easy ? 1 : 2, expectation, quiet), quiet);
  forbid_strangers(problem, network.parents, quiet);
  SearchSettings own = settings;
  bool is_quick = settings.method == SearchSettings::Method::kOrder && settings.order.is_thorough;
  const int most_rounds = expectation.affordable(2.5e6, 2, 30);
  EchoFilter filter;
  double first = 0;
  double last = 0;
  trace = {};
  for (int round = 0; round < most_rounds; ++round) {
    runtime.advance(std::max(1 - std::pow(0.75, round + 2), (round + 2.0) / (most_rounds + 3)));
    const bool has_pruned = round > 0 && filter.prune(problem, network, quiet);
    if (round > 0) expectation.step(network.parents, quiet);
    const std::vector<double> shares = expectation.apply(problem, quiet);
    const double entropy = std::accumulate(shares.begin(), shares.end(), 0.0);
    network = Network(problem, network.parents, quiet);
    const double score = network.total() + entropy;
    trace.record(round == 0 ? Trace::Step::kStart : Trace::Step::kExpect, score);
    if (round == 0) first = score;
    const double worthwhile = kWorthwhile * (score - first) + kTolerance;
    // Few gaps make faint echoes, which are not worth rounds of their own.
    const bool is_settled = round > 0 && (are_few || !has_pruned) && score - last <= worthwhile;
    const bool is_last = is_settled || round == most_rounds - 1;
    last = score;
    own.order = is_quick && !is_last ? kQuick : settings.order;
    if (own.sparse) {
      own.sparse->is_resumed = round > 0;
      own.sparse->worthwhile = is_last ? 0 : kWorthwhile;
    }
    search_on(problem, own, entropy, network, trace, quiet);
    if (is_last && network.total() + entropy - score <= worthwhile) return;
    is_quick = is_quick && !is_last;
  }
}

}  // namespace bnmod
