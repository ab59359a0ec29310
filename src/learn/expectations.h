// What the E-step gathers from the solutions of pieces.
#pragma once

#include <utility>
#include <vector>

#include "infer/piece.h"

namespace bnmod {

// Adds to the statistics of model/fit.h. The arguments must outlive it.
class ExpectedStatistics final : public PieceListener {
 public:
  // `starts` has the place of each node's statistics, and then their end.
  ExpectedStatistics(const Case& given, const std::vector<std::size_t>& starts)
      : sums(starts.back()), case_(given), starts_(starts) {}

  void on_family(int node, double weight) override { add(node, weight, nullptr); }
  void on_part(const GaussianPart& part, double weight) override;

  std::vector<double> sums;

 private:
  void add(int node, double weight, const GaussianPart* part);

  const Case& case_;
  const std::vector<std::size_t>& starts_;
  std::vector<double> terms_;
  struct Unknown {
    int term;
    int place;
    double unit;
  };
  std::vector<Unknown> unknowns_;
};

// Writes the means of a sample's Gaussian gaps to a completion, and keeps their covariances.
class ExpectedValues final : public PieceListener {
 public:
  ExpectedValues(const Case& given, Completion& completion)
      : case_(given), completion_(completion) {}

  void on_family(int node, double weight) override;
  void on_part(const GaussianPart& part, double weight) override;
  void after_part(const GaussianPart& part) override;

  int sample = 0;
  std::vector<std::pair<int, Completion::Covariance>> covariances;
  double log_density = 0;  // What the families with gaps would have on average, if they had none.

 private:
  const Case& case_;
  Completion& completion_;
  // The moments of the mixture so far.
  double weight_ = 0;
  std::vector<double> means_;
  std::vector<double> spread_;
};

}  // namespace bnmod
