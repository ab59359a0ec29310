// The cursor that all discrete scores share. One partition of the samples by the family's states
// serves the counts of every candidate.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "data/discrete.h"
#include "score/discrete_table.h"
#include "score/score.h"

namespace bnmod {

struct DiscreteScope : Scope {
  std::shared_ptr<const StateTable> table;

  // Searches return to the same parent sets, and counting is slow beside a look-up.
  struct Evaluation {
    double score;
    std::vector<double> gains;
  };
  int memory_size = 0;
  mutable std::mutex mutex;
  mutable std::map<std::vector<int>, Evaluation> memory;
};

class DiscreteFamily final : public Family {
 public:
  DiscreteFamily(const DiscreteData& data, const DiscreteFormula& formula, const CountTerms& terms)
      : data_(&data), formula_(&formula), terms_(&terms) {}
  void copy_from(const Family& other) override;

 private:
  void on_reset() override {}
  void on_toggle(int /*slot*/) override {}
  double evaluate(double edge_prior, double* gains) override;
  double count_and_score(double edge_prior, double* gains) const;

  [[nodiscard]] const DiscreteScope& states() const {
    return static_cast<const DiscreteScope&>(scope());
  }

  const DiscreteData* data_;
  const DiscreteFormula* formula_;
  const CountTerms* terms_;
};

}  // namespace bnmod
