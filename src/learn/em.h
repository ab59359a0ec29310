// Expectation-maximisation (Dempster, Laird and Rubin 1977) for the parameters of one graph. Gaps
// are taken to be missing at random.
#pragma once

#include <cstdint>
#include <vector>

#include "core/runtime.h"
#include "infer/piece.h"

namespace bnmod {

struct EmSettings {
  int iterations;
  double tolerance;  // The change in log-likelihood at which it has converged.
  int block;         // See PartSettings. Beyond it, the likelihood is a lower bound.
};

struct EmTrace {
  std::vector<double> log_likelihoods;  // Of the start, and after each iteration.
  bool has_converged = false;
};

// The data must outlive it. A variable without a column is hidden.
class Em {
 public:
  Em(Model structure, const Dataset& data, ParameterPrior prior);
  Em(const Em&) = delete;
  Em& operator=(const Em&) = delete;
  ~Em() = default;

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<std::vector<double>>& parameters() const { return parameters_; }
  // See estimate().
  [[nodiscard]] const std::vector<double>& fewest_samples() const { return fewest_; }

  // Fits the data as the completion has them, and a measurement that it leaves out as the mean.
  void start_from(const Completion& completion, Runtime& runtime);
  // Ends with the parameters whose likelihood it records last.
  EmTrace run(const EmSettings& settings, Runtime& runtime);
  // After run(), a draw from the posterior that the expected statistics would give if they had been
  // observed.
  [[nodiscard]] std::vector<std::vector<double>> draw_parameters(std::uint64_t seed) const;

  // The gaps' distribution under the parameters. `entropies` gets each variable's share of its
  // entropy.
  Completion complete(int block, int copies, std::vector<double>& entropies, Runtime& runtime);

 private:
  class Lane;
  // Of the families with gaps.
  struct Solution {
    double log_density;
    double expected_log_density;  // See ExpectedValues.
  };
  // The gaps' distribution goes to the completion or, without one, their statistics to `expected_`.
  Solution expect(const PartSettings& parts, Completion* completion, Runtime& runtime);
  void maximize(const std::vector<double>& statistics, const ParameterPrior& prior,
                Runtime& runtime);
  void standardize_hidden(int node, const double* statistics);
  [[nodiscard]] double log_likelihood_of(const std::vector<double>& statistics) const;
  [[nodiscard]] std::vector<double> statistics_of(const Dataset& data, Runtime& runtime) const;
  [[nodiscard]] std::vector<double> statistics_of(const Completion& completion, int copy,
                                                  Runtime& runtime) const;

  Model model_;
  const Dataset& data_;
  ParameterPrior prior_;
  std::vector<std::vector<double>> parameters_;
  std::vector<double> fewest_;
  std::vector<std::size_t> starts_;  // Of each node's statistics.
  std::vector<double> expected_;
  std::vector<int> patchy_;  // The samples with gaps.
  std::vector<int> gaps_;    // How many each variable has.
  std::vector<std::vector<int>> forced_;
};

}  // namespace bnmod
