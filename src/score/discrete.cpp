#include "score/discrete.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/partition.h"
#include "score/discrete_family.h"
#include "score/discrete_screens.h"
#include "score/discrete_subsets.h"

namespace bnmod {
namespace {

// How many gains all scopes together may remember.
constexpr std::size_t kRememberedGains = 16'000'000;

// A score apart from its data. Without imaginary samples it is a penalised likelihood.
struct Recipe {
  ParameterCost cost;
  double per_cell = 0;
  double total = 0;
};

class DiscreteScore final : public Score {
 public:
  DiscreteScore(std::shared_ptr<const DiscreteData> data, const Recipe& recipe)
      : shared_data_(std::move(data)),
        data_(*shared_data_),
        recipe_(recipe),
        formula_{recipe.per_cell + recipe.total > 0 ? 0 : recipe.cost.at(data_.samples()),
                 recipe.per_cell, recipe.total},
        terms_(data_.samples()) {}

  static std::unique_ptr<Score> make(DiscreteData data, const Recipe& recipe) {
    return std::make_unique<DiscreteScore>(std::make_shared<const DiscreteData>(std::move(data)),
                                           recipe);
  }

  [[nodiscard]] int samples() const override { return data_.samples(); }
  [[nodiscard]] double parameter_cost() const override { return recipe_.cost.at(samples()); }

  void prepare_all(int regulators, Runtime& /*runtime*/) override {
    regulators_ = regulators;
    shared_table_ = std::make_shared<const StateTable>(data_, sequence(regulators));
  }

  [[nodiscard]] std::unique_ptr<Scope> scope(int child, Candidates candidates) const override {
    auto result = std::make_unique<DiscreteScope>();
    const int size = length(*candidates);
    result->table = size == regulators_ ? shared_table_
                                        : std::make_shared<const StateTable>(data_, *candidates);
    constexpr int kOverhead = 16;
    result->memory_size =
        static_cast<int>(kRememberedGains / area(data_.variables(), size + kOverhead));
    result->child = child;
    result->candidates = std::move(candidates);
    return result;
  }

  [[nodiscard]] std::unique_ptr<Family> family() const override {
    return std::make_unique<DiscreteFamily>(data_, formula_, terms_);
  }

  [[nodiscard]] std::unique_ptr<SubsetScorer> subset_scorer(bool repeats) const override {
    if (repeats) std::call_once(memory_is_made_, [this] { memory_.emplace(data_.variables()); });
    return discrete_subsets(data_, formula_, terms_, repeats ? &*memory_ : nullptr);
  }

  [[nodiscard]] std::unique_ptr<Screen> discrepancy_screen(int regulators) const override {
    return bnmod::discrepancy_screen(data_, regulators);
  }

  [[nodiscard]] std::unique_ptr<Score> likelihood() const override {
    auto result = std::make_unique<DiscreteScore>(shared_data_, Recipe{});
    result->regulators_ = regulators_;
    result->shared_table_ = shared_table_;
    return result;
  }

  [[nodiscard]] std::unique_ptr<Score> of_selection(const Selection& selection,
                                                    Runtime& runtime) const override {
    return make(select(data_, selection, runtime), recipe_);
  }

  [[nodiscard]] std::unique_ptr<Score> of_imitation(const OrderedGraph& graph, const Random& random,
                                                    Runtime& runtime) const override {
    return make(imitate(data_, graph, samples(), random, runtime), recipe_);
  }

  [[nodiscard]] FamilyDescription describe(int child,
                                           const std::vector<int>& parents) const override {
    Partition partition;
    partition.build(data_, child, parents);
    // Sparse tables are often deterministic by chance, so only a copy counts.
    const bool is_copy = length(parents) == 1 && partition.cells() == data_.states(child) &&
                         partition.cells() == data_.states(parents[0]);
    FamilyDescription description{{}, is_copy};
    for (const int parent : parents) {
      const double trend = stratified_covariance(partition, child, parents, parent);
      description.signs.push_back(static_cast<int>(trend > kTolerance) -
                                  static_cast<int>(trend < -kTolerance));
    }
    return description;
  }

 private:
  // Of the child's and one parent's state numbers, within configurations of the other parents.
  [[nodiscard]] double stratified_covariance(const Partition& partition, int child,
                                             const std::vector<int>& parents, int parent) const {
    std::vector<Partition::Stratified> cells;
    partition.stratify(data_, child, parents, parent, cells);
    double total = 0;
    for (auto cell = cells.begin(); cell != cells.end();) {
      double n = 0;
      double sum_x = 0;
      double sum_y = 0;
      for (const std::uint64_t stratum = cell->stratum;
           cell != cells.end() && cell->stratum == stratum; ++cell) {
        const double size = partition.size(cell->cell);
        const double x = data_.state(parent, partition.member(cell->cell));
        n += size;
        sum_x += size * x;
        sum_y += size * cell->child_state;
        total += size * x * cell->child_state;
      }
      total -= sum_x * sum_y / n;
    }
    return total;
  }

  std::shared_ptr<const DiscreteData> shared_data_;
  const DiscreteData& data_;
  Recipe recipe_;
  DiscreteFormula formula_;
  CountTerms terms_;
  int regulators_ = -1;
  std::shared_ptr<const StateTable> shared_table_;
  mutable std::once_flag memory_is_made_;
  mutable std::optional<ScoreMemory> memory_;
};

}  // namespace

std::unique_ptr<Score> discrete_likelihood(DiscreteData data, ParameterCost cost) {
  return DiscreteScore::make(std::move(data), {cost});
}

std::unique_ptr<Score> bdeu(DiscreteData data, double iss) {
  return DiscreteScore::make(std::move(data), {kBayesianCost, 0, iss});
}

std::unique_ptr<Score> k2(DiscreteData data) {
  return DiscreteScore::make(std::move(data), {kBayesianCost, 1, 0});
}

}  // namespace bnmod
