// Module scores for continuous data. A row is a count, a sum and a sum of squares.
#include <algorithm>
#include <cmath>

#include "core/kernels.h"
#include "modules/module_score.h"
#include "modules/normal_gamma.h"

namespace bnmod {
namespace {

constexpr int kWidth = 3;

double centred_squares(const double* row) {
  return row[0] > 0 ? std::max(row[2] - row[1] * row[1] / row[0], 0.0) : 0;
}

class GaussianModuleScore : public ModuleScore {
 public:
  explicit GaussianModuleScore(const GeneValues& data)
      : ModuleScore(data.genes, data.samples, kWidth), values_(data.values) {}

  void change(const double* tally, GeneChange change, double* changed) const final {
    const double* values = column(change.gene);
    const double sign = change.sign;
    for (int i = 0, n = samples(); i < n; ++i, tally += kWidth, changed += kWidth) {
      const bool is_missing = std::isnan(values[i]);
      const double value = is_missing ? 0 : values[i];
      changed[0] = tally[0] + (is_missing ? 0 : sign);
      changed[1] = tally[1] + sign * value;
      changed[2] = tally[2] + sign * value * value;
    }
  }

  [[nodiscard]] double unsplit(const double* node) const final {
    return marginal_(node[0], node[1], node[2]);
  }
  [[nodiscard]] Level level(const double* row) const final { return {row[0], row[1]}; }

 protected:
  [[nodiscard]] const double* column(int gene) const { return values_ + area(gene, samples()); }
  [[nodiscard]] const NormalGamma& marginal() const { return marginal_; }

 private:
  const double* values_;
  NormalGamma marginal_;
};

class TextbookScore final : public GaussianModuleScore {
 public:
  // A gene's features are its own tally.
  TextbookScore(const GeneValues& data, Runtime& runtime) : GaussianModuleScore(data) {
    allocate_features(kWidth * samples());
    const std::vector<double> empty = empty_tally();
    std::vector<double> own = empty;
    for (int gene = 0; gene < genes(); ++gene) {
      runtime.poll();
      change(empty.data(), {gene, 1}, own.data());
      std::copy(own.begin(), own.end(), features_to_fill(gene));
    }
  }

  double observe(double* /*rows*/) const override { return 0; }

  [[nodiscard]] double split_gain(const double* left, const double* right) const override {
    return unsplit(left) + unsplit(right) -
           marginal()(left[0] + right[0], left[1] + right[1], left[2] + right[2]);
  }

  void profile(const double* /*tally*/, int /*size*/, const std::vector<const double*>& leaves,
               float* out) const override {
    for (const double* leaf : leaves) {
      const double mean = leaf[1] / (leaf[0] + NormalGamma::kWeight);
      const double precision = (leaf[0] + 1) / (centred_squares(leaf) + 1);
      *out++ = static_cast<float>(
          (std::log(precision) - NormalGamma::kLogTwoPi - precision * mean * mean) / 2);
      *out++ = static_cast<float>(precision * mean);
      *out++ = static_cast<float>(-precision / 2);
    }
  }
};

// The m values of a sample are their mean, the activity, and m - 1 independent contrasts with one
// variance throughout the module.
class ActivityScore final : public GaussianModuleScore {
 public:
  // Features: the values, their sum of squares, 1 and, if any gene has gaps, where they are.
  ActivityScore(const GeneValues& data, Runtime& runtime)
      : GaussianModuleScore(data),
        extras_(padded(samples(), kFloatLanes)),
        has_gaps_(std::any_of(data.values, data.values + area(genes(), samples()),
                              [](double value) { return std::isnan(value); })),
        by_count_(std::max(genes(), samples()) + 2) {
    for (int count = 1; count < length(by_count_); ++count) {
      by_count_[count] = {1, 1.0 / count, std::log(count) / 2};
    }
    allocate_features(extras_ + 2 + (has_gaps_ ? samples() : 0));
    for (int gene = 0; gene < genes(); ++gene) {
      runtime.poll();
      float* features = features_to_fill(gene);
      double squares = 0;
      for (int i = 0; i < samples(); ++i) {
        const double value = column(gene)[i];
        if (std::isnan(value)) {
          features[extras_ + 2 + i] = 1;
        } else {
          features[i] = static_cast<float>(value);
          squares += value * value;
        }
      }
      features[extras_] = static_cast<float>(squares);
      features[extras_ + 1] = 1;
    }
  }

  double observe(double* rows) const override {
    const Contrasts contrasts = to_activity(rows);
    return marginal().centred(contrasts.count, contrasts.squares) - contrasts.log_jacobian;
  }

  // The log likelihood ratio for two means against one, under Zellner's prior with g = n, tempered
  // by 4 f (1 - f) for a share f of the samples on one side. For weak effects that makes it the
  // exponent of Hoeffding's inequality, which holds however skewed the activity; untempered, any
  // regulator that set a few outliers apart would gain.
  [[nodiscard]] double split_gain(const double* left, const double* right) const override {
    const double node[kWidth] = {left[0] + right[0], left[1] + right[1], left[2] + right[2]};
    const double n = node[0];
    const double squares = centred_squares(node);
    const double occam = half_log(n + 1);
    constexpr double kNoSpread = 1e-9;
    if (left[0] == 0 || right[0] == 0 || squares < kNoSpread) return -occam;
    const double balance = 4 * left[0] * right[0] / (n * n);
    const double shift = left[1] - left[0] * node[1] / n;
    const double explained = std::min(4 * shift * shift / (n * balance * squares), 1.0);
    return -balance * (n - 1) / 2 * std::log(1 - explained * n / (n + 1)) - occam;
  }

  [[nodiscard]] bool rewards_only_shifts() const override { return true; }

  // The second-order change in the score, at the module's present variances.
  void profile(const double* tally, int size, const std::vector<const double*>& leaves,
               float* out) const override {
    const int n = samples();
    std::vector<double> rows(tally, tally + area(n, kWidth));
    const Contrasts contrasts = to_activity(rows.data());
    const auto surprise = [&](int i) {
      const double* row = &rows[area(i, kWidth)];
      return row[0] > 0 ? row[1] - leaves[i][1] / leaves[i][0] : 0;
    };
    double unexplained = 2 * NormalGamma::kRate;
    for (int i = 0; i < n; ++i) unexplained += surprise(i) * surprise(i);
    // A lone gene has no contrasts yet; a newcomer is taken to have typical ones.
    const double noise =
        size > 1 ? (contrasts.squares + 2 * NormalGamma::kRate) / (contrasts.count + 1) : 0.5;
    const double pull = n / unexplained / (size + 1);
    const double precision = (size / noise + pull) / (size + 1);
    const double base = -(NormalGamma::kLogTwoPi + std::log(noise * (size + 1) / size)) / 2;
    double total = 0;
    for (int i = 0; i < n; ++i) {
      const double activity = rows[area(i, kWidth) + 1];
      const double constant =
          base - precision * activity * activity / 2 + pull * surprise(i) * activity;
      out[i] = static_cast<float>(precision * activity - pull * surprise(i));
      if (has_gaps_) out[extras_ + 2 + i] = static_cast<float>(-constant);
      total += constant;
    }
    out[extras_] = static_cast<float>(-precision / 2);
    out[extras_ + 1] = static_cast<float>(total);
  }

 private:
  struct Contrasts {
    double count = 0;
    double squares = 0;
    double log_jacobian = 0;  // The mean of m values has 1 / sqrt(m) of a contrast's scale.
  };

  [[nodiscard]] double half_log(double count) const {
    return by_count_[static_cast<int>(count)].half_log;
  }

  Contrasts to_activity(double* row) const {
    Contrasts contrasts;
    const CountFacts* by_count = by_count_.data();
    for (int i = 0, n = samples(); i < n; ++i, row += kWidth) {
      const CountFacts facts = by_count[static_cast<int>(row[0])];
      const double activity = row[1] * facts.inverse;
      contrasts.count += row[0] - facts.is_any;
      contrasts.squares += row[2] - row[1] * activity;
      contrasts.log_jacobian += facts.half_log;
      row[0] = facts.is_any;
      row[1] = activity;
      row[2] = activity * activity;
    }
    return contrasts;
  }

  struct CountFacts {
    double is_any;
    double inverse;
    double half_log;
  };

  int extras_;
  bool has_gaps_;
  std::vector<CountFacts> by_count_;
};

}  // namespace

std::unique_ptr<ModuleScore> textbook_score(const GeneValues& data, Runtime& runtime) {
  return std::make_unique<TextbookScore>(data, runtime);
}

std::unique_ptr<ModuleScore> activity_score(const GeneValues& data, Runtime& runtime) {
  return std::make_unique<ActivityScore>(data, runtime);
}

}  // namespace bnmod
