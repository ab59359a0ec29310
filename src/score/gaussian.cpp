#include "score/gaussian.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/kernels.h"
#include "core/log_gamma.h"
#include "data/regression.h"
#include "score/gaussian_family.h"
#include "score/gaussian_screens.h"
#include "score/gaussian_subsets.h"

namespace bnmod {
namespace {

constexpr double kPi = 3.14159265358979323846;

GaussianFormula likelihood_formula(const ContinuousData& data, double cost) {
  const double n = data.samples();
  GaussianFormula formula;
  formula.unit_weight = -n / 2;
  for (int k = 0; k <= data.variables(); ++k) {
    formula.constant.push_back(-n / 2 * (std::log(2 * kPi) + 1) - cost * (k + 2));
    formula.slope.push_back(n / 2);
  }
  return formula;
}

// The posterior scale matrix is t I + (n - 1) C for correlations C, and a family's score is the
// ratio of the marginal likelihoods of its variables with and without the child.
GaussianFormula bge_formula(const ContinuousData& data, double alpha_mu, double df) {
  const double n = data.samples();
  const double t = alpha_mu * (df - 1) / (alpha_mu + 1);
  GaussianFormula formula;
  formula.ridge = t / (n - 1);
  formula.determinant_weight = 0.5;
  for (int k = 0; k <= data.variables(); ++k) {
    const double slope = (n + df + k + 1) / 2;
    formula.slope.push_back(slope);
    formula.constant.push_back(std::log(alpha_mu / (n + alpha_mu)) / 2 - n / 2 * std::log(kPi) +
                               log_gamma(slope) - log_gamma((df + k + 1) / 2) +
                               (df + 2 * k + 1) / 2 * std::log(t) -
                               (slope + k / 2.0) * std::log(n - 1));
  }
  return formula;
}

// A score apart from its data.
struct Recipe {
  bool is_bge;
  ParameterCost cost;
  double alpha_mu = 0;
  double df = 0;
};

class GaussianScore final : public Score {
 public:
  GaussianScore(std::shared_ptr<ContinuousData> data, const Recipe& recipe)
      : shared_data_(std::move(data)),
        data_(*shared_data_),
        recipe_(recipe),
        formula_(recipe.is_bge ? bge_formula(data_, recipe.alpha_mu, recipe.df)
                               : likelihood_formula(data_, recipe.cost.at(data_.samples()))) {}

  static std::unique_ptr<Score> make(ContinuousData data, const Recipe& recipe) {
    return std::make_unique<GaussianScore>(std::make_shared<ContinuousData>(std::move(data)),
                                           recipe);
  }

  [[nodiscard]] int samples() const override { return data_.samples(); }
  [[nodiscard]] double parameter_cost() const override { return recipe_.cost.at(samples()); }

  void prepare_all(int regulators, Runtime& runtime) override {
    data_.cache_correlations(regulators, runtime);
  }

  // Looking correlations up beats computing them again once samples are many, and a cache no larger
  // than a few times the data is always affordable.
  void prepare_screening(int regulators, Runtime& runtime) override {
    constexpr std::size_t kSmallCache = 2'000'000;
    if (area(regulators, data_.variables()) <= kSmallCache || regulators <= 8.0 * samples()) {
      prepare_all(regulators, runtime);
    }
  }

  [[nodiscard]] bool has_cheap_wide_families() const override { return is_cached(); }

  [[nodiscard]] std::unique_ptr<Scope> scope(int child, Candidates candidates) const override {
    auto result = std::make_unique<GaussianScope>();
    const std::vector<int>& list = *candidates;
    const int width = padded(length(list));
    if (!list.empty() && length(list) == data_.cached_regulators()) {
      result->candidate_rows = data_.cached_row(0);
      result->child_row = data_.cached_row(child);
    } else {
      std::vector<int> rows = list;
      rows.push_back(child);
      result->storage.resize(area(length(rows), width));
      data_.correlations(rows, list, result->storage.data(), width);
      result->candidate_rows = result->storage.data();
      result->child_row = result->storage.data() + area(length(list), width);
    }
    result->unit_term = formula_.unit_weight * data_.log_variance(child);
    result->child = child;
    result->candidates = std::move(candidates);
    return result;
  }

  [[nodiscard]] std::unique_ptr<Family> family() const override {
    return std::make_unique<GaussianFamily>(formula_);
  }

  [[nodiscard]] std::unique_ptr<SubsetScorer> subset_scorer(bool /*repeats*/) const override {
    return gaussian_subsets(data_, formula_);
  }

  // Without a cache, one matrix product gives the rows of all the children and their parents.
  void survey(const std::vector<int>& children, const std::vector<std::vector<int>>& parents,
              const Candidates& regulators,
              const std::function<void(const Family&)>& visit) const override {
    if (is_cached()) return Score::survey(children, parents, regulators, visit);
    std::vector<int> rows;
    for (int i = 0; i < length(children); ++i) {
      rows.push_back(children[i]);
      rows.insert(rows.end(), parents[i].begin(), parents[i].end());
    }
    const int width = padded(length(*regulators));
    AlignedVector<double> storage(area(length(rows), width));
    data_.correlations(rows, *regulators, storage.data(), width);
    GaussianFamily cursor(formula_);
    GaussianScope scope;
    scope.candidates = regulators;
    const double* next = storage.data();
    for (int i = 0; i < length(children); ++i) {
      scope.child = children[i];
      scope.child_row = next;
      scope.candidate_rows = next + width;
      scope.slots_with_rows = parents[i];
      cursor.reset(scope, parents[i]);
      visit(cursor);
      next += area(length(parents[i]) + 1, width);
    }
  }

  [[nodiscard]] int survey_batch() const override { return is_cached() ? 1 : 48; }

  [[nodiscard]] std::unique_ptr<Screen> quick_screen() const override {
    return is_cached() ? Score::quick_screen() : residual_screen(data_);
  }

  [[nodiscard]] std::unique_ptr<Screen> discrepancy_screen(int /*regulators*/) const override {
    return bnmod::discrepancy_screen(data_);
  }

  [[nodiscard]] std::unique_ptr<Score> likelihood() const override {
    return std::make_unique<GaussianScore>(shared_data_, Recipe{false, {}});
  }

  [[nodiscard]] std::unique_ptr<Score> of_selection(const Selection& selection,
                                                    Runtime& runtime) const override {
    return make(select(data_, selection, runtime), recipe_);
  }

  [[nodiscard]] std::unique_ptr<Score> of_imitation(const OrderedGraph& graph, const Random& random,
                                                    Runtime& runtime) const override {
    return make(imitate(data_, graph, random, runtime), recipe_);
  }

  [[nodiscard]] FamilyDescription describe(int child,
                                           const std::vector<int>& parents) const override {
    const Regression fit = regress(data_, child, parents);
    FamilyDescription description{{}, fit.unexplained <= kExactFit};
    for (const double coefficient : fit.coefficients) {
      description.signs.push_back(static_cast<int>(coefficient > 0) -
                                  static_cast<int>(coefficient < 0));
    }
    return description;
  }

 private:
  [[nodiscard]] bool is_cached() const { return data_.cached_regulators() > 0; }

  std::shared_ptr<ContinuousData> shared_data_;
  ContinuousData& data_;
  Recipe recipe_;
  GaussianFormula formula_;
};

}  // namespace

std::unique_ptr<Score> gaussian_likelihood(ContinuousData data, ParameterCost cost) {
  return GaussianScore::make(std::move(data), {false, cost});
}

std::unique_ptr<Score> bge(ContinuousData data, double alpha_mu, double df) {
  return GaussianScore::make(std::move(data), {true, kBayesianCost, alpha_mu, df});
}

}  // namespace bnmod
