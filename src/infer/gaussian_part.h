// Unknown Gaussian nodes that hang together, given the states of their discrete neighbours.
#pragma once

#include <optional>
#include <vector>

#include "core/random.h"
#include "infer/case.h"
#include "infer/gaussian.h"

namespace bnmod {

// A part of up to `block` nodes is solved with dense matrices. A larger one is solved exactly by
// GaussianPosterior or, unless `is_exact`, as independent blocks of that size: the mean-field
// approximation, which has the right means, too little variance, and a lower bound for the density.
struct PartSettings {
  int block = 32;
  bool is_exact = true;
  // If it is set, blocks suit its parameters, and so stay the same while the model's change.
  const Model* guide = nullptr;
};

struct PartLayout {
  std::vector<int> members;   // The unknown nodes, parents first.
  std::vector<int> families;  // Those and their known children, likewise.
  std::vector<int> boundary;  // The unknown discrete parents of the families.
};

// Members are known by their places in the layout.
class GaussianPart {
 public:
  GaussianPart(const Model& model, PartSettings settings)
      : settings_(settings), place_(model.size()) {}

  // The layout must last while it is used.
  void bind(const PartLayout& layout);
  // Returns the log density of the known children. The case must have the boundary's states.
  double solve(const Case& given);
  // Makes variance() and covariance() ready, after solve().
  void find_spread();

  [[nodiscard]] const PartLayout& layout() const { return *layout_; }
  // -1 for a node that is no member.
  [[nodiscard]] int place(int node) const {
    const int place = place_[node];
    return place < length(layout_->members) && layout_->members[place] == node ? place : -1;
  }
  [[nodiscard]] double mean(int place) const { return means_[place]; }
  [[nodiscard]] double variance(int place) const {
    return sparse_ ? variances_[place] : covariance(place, place);
  }

  // These are not for a large part that is solved exactly. Blocks are the same for all states.
  [[nodiscard]] const std::vector<std::vector<int>>& blocks() const { return blocks_; }
  [[nodiscard]] double covariance(int a, int b) const {
    return block_of_[a] == block_of_[b] ? covariances_[cell(a, b)] : 0;
  }
  // Of the families that were not forced, on average over the members' values.
  [[nodiscard]] double expected_log_density() const;

  // Only for one that is solved by GaussianPosterior. Writes a value for each member.
  void draw(Random& random, std::vector<double>& values);

 private:
  // (own - intercept - sum of the terms) / sd is standard normal, where `own` is a member's value
  // or, if there is none, `known`.
  struct Equation {
    int member;
    double known;
    double intercept;
    double sd;
    int first_term;
    int last_term;
    bool is_forced;
  };

  void write_equations(const Case& given, const Model& model);
  double solve_sparse();
  void choose_blocks();
  double factorize();
  void find_means();
  // out = the precision matrix times x, less the pull of the constants if they are included.
  void multiply(const std::vector<double>& x, bool with_constants, std::vector<double>& out) const;
  void solve_blocks(const std::vector<double>& x, std::vector<double>& out);
  [[nodiscard]] double residual(const Equation& equation, const std::vector<double>& x,
                                bool with_constants) const;
  // Calls visit(member, its weight in the standard normal).
  template <typename Visit>
  void for_each_weight(const Equation& equation, const Visit& visit) const {
    if (equation.member >= 0) visit(equation.member, 1 / equation.sd);
    for (int t = equation.first_term; t < equation.last_term; ++t)
      visit(terms_[t].row, -terms_[t].weight / equation.sd);
  }
  [[nodiscard]] std::size_t cell(int a, int b) const {
    const int block = block_of_[a];
    return block_starts_[block] + area(within_[a], length(blocks_[block])) + within_[b];
  }

  PartSettings settings_;
  const PartLayout* layout_ = nullptr;
  std::vector<int> place_;
  std::vector<Equation> equations_;
  std::vector<WeightedRow> terms_;
  // The sums of the log normalisers of the modelled equations, and of the forced ones.
  double log_scale_ = 0;
  double forced_log_scale_ = 0;
  std::vector<double> means_;

  bool has_blocks_ = false;
  std::vector<std::vector<int>> blocks_;
  std::vector<int> block_of_;
  std::vector<int> within_;
  std::vector<std::size_t> block_starts_;
  std::vector<double> roots_;  // Each block's Cholesky factor.
  std::vector<double> covariances_;
  std::vector<double> gradient_;
  std::vector<double> step_;
  std::vector<double> work_;

  // The equations as a model of their own.
  Model local_;
  std::vector<double> local_parameters_;
  std::vector<double> local_values_;
  std::vector<int> equation_of_;
  std::optional<GaussianPosterior> sparse_;
  std::vector<double> variances_;
};

}  // namespace bnmod
