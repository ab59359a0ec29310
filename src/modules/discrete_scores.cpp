// Module scores for discrete data. A row counts each state, and every distribution over the states
// has a uniform Dirichlet prior.
#include <algorithm>
#include <cmath>

#include "modules/module_score.h"
#include "score/count_term.h"

namespace bnmod {
namespace {

constexpr int kAnyCount = 1 << 20;

class DiscreteModuleScore : public ModuleScore {
 public:
  // A gene's features are its own tally.
  DiscreteModuleScore(const GeneStates& data, Runtime& runtime)
      : ModuleScore(data.genes, data.samples, data.states),
        codes_(data.codes),
        cell_(1, kAnyCount),
        total_(data.states, kAnyCount) {
    allocate_features(samples() * width());
    for (int gene = 0; gene < genes(); ++gene) {
      runtime.poll();
      for_each_cell(gene, [&](std::size_t cell) { features_to_fill(gene)[cell] = 1; });
    }
  }

  void change(const double* tally, GeneChange change, double* changed) const final {
    if (changed != tally) std::copy_n(tally, area(samples(), width()), changed);
    for_each_cell(change.gene, [&](std::size_t cell) { changed[cell] += change.sign; });
  }

  [[nodiscard]] double unsplit(const double* node) const final {
    return marginal([node](int state) { return node[state]; });
  }

  [[nodiscard]] double split_gain(const double* left, const double* right) const final {
    return unsplit(left) + unsplit(right) -
           marginal([=](int state) { return left[state] + right[state]; });
  }

  [[nodiscard]] Level level(const double* row) const final {
    Level result{0, 0};
    for (int state = 0; state < width(); ++state) {
      result.weight += row[state];
      result.sum += row[state] * state;
    }
    return result;
  }

 protected:
  template <typename Visit>
  void for_each_cell(int gene, const Visit& visit) const {
    const int* codes = codes_ + area(gene, samples());
    for (int i = 0; i < samples(); ++i) {
      if (codes[i] >= 1 && codes[i] <= width()) visit(area(i, width()) + codes[i] - 1);
    }
  }

  void write_log_probabilities(const double* counts, float* out) const {
    const double total = level(counts).weight + width();
    for (int state = 0; state < width(); ++state) {
      out[state] = static_cast<float>(std::log((counts[state] + 1) / total));
    }
  }

 private:
  template <typename Counts>
  [[nodiscard]] double marginal(const Counts& count_of) const {
    double score = 0;
    int total = 0;
    for (int state = 0; state < width(); ++state) {
      const int count = static_cast<int>(count_of(state));
      score += cell_(count);
      total += count;
    }
    return score - total_(total);
  }

  const int* codes_;
  CountTerm cell_;
  CountTerm total_;
};

class TextbookScore final : public DiscreteModuleScore {
 public:
  using DiscreteModuleScore::DiscreteModuleScore;

  double observe(double* /*rows*/) const override { return 0; }

  void profile(const double* /*tally*/, int /*size*/, const std::vector<const double*>& leaves,
               float* out) const override {
    for (int i = 0; i < samples(); ++i) write_log_probabilities(leaves[i], out + area(i, width()));
  }
};

// A sample's activity is the state that is commonest among the module's genes, relative to how
// common it is in all the data. Each state of the activity has its own distribution of the genes'
// states.
class ActivityScore final : public DiscreteModuleScore {
 public:
  ActivityScore(const GeneStates& data, Runtime& runtime)
      : DiscreteModuleScore(data, runtime), totals_(width(), 1) {
    for (int gene = 0; gene < genes(); ++gene) {
      runtime.poll();
      for_each_cell(gene, [this](std::size_t cell) { ++totals_[cell % width()]; });
    }
  }

  double observe(double* rows) const override {
    const std::vector<double> copies = to_activity(rows);
    double score = 0;
    for (int state = 0; state < width(); ++state) score += unsplit(&copies[area(state, width())]);
    return score;
  }

  void profile(const double* tally, int /*size*/, const std::vector<const double*>& /*leaves*/,
               float* out) const override {
    std::vector<double> rows(tally, tally + area(samples(), width()));
    const std::vector<double> copies = to_activity(rows.data());
    for (int i = 0; i < samples(); ++i) {
      const int state = activity(tally + area(i, width()));
      write_log_probabilities(&copies[area(state, width())], out + area(i, width()));
    }
  }

 private:
  [[nodiscard]] int activity(const double* row) const {
    int best = 0;
    for (int state = 1; state < width(); ++state) {
      if (row[state] * totals_[best] > row[best] * totals_[state]) best = state;
    }
    return best;
  }

  // Returns the counts of the genes' states for each state of the activity.
  std::vector<double> to_activity(double* row) const {
    std::vector<double> copies(area(width(), width()));
    for (int i = 0; i < samples(); ++i, row += width()) {
      const int active = activity(row);
      const double is_observed = row[active] > 0 ? 1 : 0;
      for (int state = 0; state < width(); ++state) {
        copies[area(active, width()) + state] += row[state];
        row[state] = state == active ? is_observed : 0;
      }
    }
    return copies;
  }

  std::vector<double> totals_;
};

}  // namespace

std::unique_ptr<ModuleScore> textbook_score(const GeneStates& data, Runtime& runtime) {
  return std::make_unique<TextbookScore>(data, runtime);
}

std::unique_ptr<ModuleScore> activity_score(const GeneStates& data, Runtime& runtime) {
  return std::make_unique<ActivityScore>(data, runtime);
}

}  // namespace bnmod
