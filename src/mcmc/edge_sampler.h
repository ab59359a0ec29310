// Metropolis steps that add, remove or reverse one edge.
//
// A step draws an ordered pair (a, b) uniformly. It proposes to remove a -> b if that is an edge,
// to reverse b -> a if that is one, and otherwise to add a -> b. One pair undoes each proposal, so
// the Hastings ratio is 1; a proposal that breaks a constraint or closes a cycle is rejected. The
// gains of all pairs are kept, so a rejection costs a look-up.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/random.h"
#include "graph/reachability.h"
#include "mcmc/target.h"

namespace bnmod {

struct Energies {
  double regulators = 0;  // Of all their families together.
  std::vector<double> sinks;
};

class EdgeSampler {
 public:
  explicit EdgeSampler(const Target& target);

  // Takes up the graph, which must stay where it is.
  void bind(ParentSets& graph, double beta);
  void run(std::int64_t steps, Random& random);

  [[nodiscard]] Energies energies() const;
  // The log posterior, up to a constant.
  [[nodiscard]] double score() const;

 private:
  void attempt(int from, int to);
  void toggle(int from, int to);
  void rescore(int child);
  [[nodiscard]] double log_ratio(int from, int to) const;
  [[nodiscard]] bool has_edge(int from, int to) const {
    return edges_[area(to, width_) + from] != 0;
  }

  const Target& target_;
  int width_;
  std::unique_ptr<Family> family_;
  ParentSets* graph_ = nullptr;
  double beta_ = 1;
  std::optional<ReachableDag> dag_;
  ParentSets scored_;  // The parents that these three are for.
  std::vector<char> edges_;
  std::vector<double> gains_;
  std::vector<double> scores_;
  std::vector<int> shrunk_;
};

}  // namespace bnmod
