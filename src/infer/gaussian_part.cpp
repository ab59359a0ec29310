#include "infer/gaussian_part.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/disjoint_sets.h"
#include "core/log_gamma.h"

namespace bnmod {
namespace {

using Matrix = Eigen::Map<Eigen::MatrixXd>;

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

void GaussianPart::bind(const PartLayout& layout) {
  layout_ = &layout;
  for (int i = 0; i < length(layout.members); ++i) place_[layout.members[i]] = i;
  has_blocks_ = false;
}

// Means start at what the parents predict, which keeps the step to the mode small in any units.
void GaussianPart::write_equations(const Case& given, const Model& model) {
  equations_.clear();
  terms_.clear();
  means_.resize(layout_->members.size());
  log_scale_ = forced_log_scale_ = 0;
  for (const int node : layout_->families) {
    Equation equation{place(node),
                      given.values[node],
                      0,
                      0,
                      length(terms_),
                      0,
                      given.roles[node] == Case::Role::kForced};
    if (equation.is_forced) {
      equation.intercept = given.context.moments[node].mean;
      equation.sd = given.context.moments[node].sd;
      forced_log_scale_ += std::log(equation.sd) + kHalfLogTwoPi;
    } else {
      const int row = model.row_at(node, given.states.data());
      const double* parameters = model.row(node, row);
      equation.intercept = parameters[0];
      equation.sd = parameters[model.regressors[node] + 1];
      log_scale_ += given.context.logs[node][row];
      for (int j = 0; j < model.regressors[node]; ++j) {
        const int parent = model.parents[node][j];
        if (given.is_known(parent)) {
          equation.intercept += parameters[j + 1] * given.values[parent];
        } else {
          terms_.push_back({place_[parent], parameters[j + 1]});
        }
      }
    }
    equation.last_term = length(terms_);
    equations_.push_back(equation);
    if (equation.member < 0) continue;
    means_[equation.member] = 0;
    means_[equation.member] = -residual(equation, means_, true) * equation.sd;
  }
}

double GaussianPart::residual(const Equation& equation, const std::vector<double>& x,
                              bool with_constants) const {
  double rest = equation.member >= 0 ? x[equation.member] : with_constants ? equation.known : 0;
  if (with_constants) rest -= equation.intercept;
  for (int t = equation.first_term; t < equation.last_term; ++t)
    rest -= terms_[t].weight * x[terms_[t].row];
  return rest / equation.sd;
}

double GaussianPart::solve(const Case& given) {
  const bool is_large = length(layout_->members) > settings_.block;
  if (is_large && !has_blocks_ && settings_.guide != nullptr) {
    write_equations(given, *settings_.guide);
    choose_blocks();
  }
  write_equations(given, given.model);
  sparse_.reset();
  if (is_large && settings_.is_exact) return solve_sparse();
  if (!has_blocks_) choose_blocks();
  const double half_log_determinant = factorize();
  find_means();
  double squares = 0;
  for (const Equation& equation : equations_)
    squares += std::pow(residual(equation, means_, true), 2);
  return length(means_) * kHalfLogTwoPi - half_log_determinant - log_scale_ - forced_log_scale_ -
         squares / 2;
}

double GaussianPart::solve_sparse() {
  const int count = length(equations_);
  ParentSets parents(count);
  std::vector<char> is_observed(count);
  equation_of_.resize(means_.size());
  local_values_.resize(count);
  local_parameters_.clear();
  for (int e = 0; e < count; ++e) {
    const Equation& equation = equations_[e];
    is_observed[e] = static_cast<char>(equation.member < 0);
    if (equation.member >= 0) equation_of_[equation.member] = e;
    local_values_[e] = equation.member < 0 ? equation.known : 0;
    local_parameters_.push_back(equation.intercept);
    for (int t = equation.first_term; t < equation.last_term; ++t) {
      parents[e].push_back(equation_of_[terms_[t].row]);
      local_parameters_.push_back(terms_[t].weight);
    }
    local_parameters_.push_back(equation.sd);
  }
  local_ = model_of(std::move(parents), std::vector<int>(count));
  for (int e = 0; e < count; ++e)
    local_.parameters.push_back(&local_parameters_[equations_[e].first_term + 2 * e]);
  const double log_density = sparse_.emplace(local_, is_observed, true).solve(local_values_, work_);
  means_ = pick(local_values_, equation_of_);
  return log_density;
}

// Joins the most strongly coupled pairs first, as far as the size of a block allows.
void GaussianPart::choose_blocks() {
  const int count = length(means_);
  has_blocks_ = true;
  block_of_.assign(count, 0);
  if (count > settings_.block) {
    std::vector<double> diagonal(count);
    for (const Equation& equation : equations_) {
      for_each_weight(equation, [&](int a, double weight) { diagonal[a] += weight * weight; });
    }
    std::vector<std::tuple<double, int, int>> links;
    for (const Equation& equation : equations_) {
      for_each_weight(equation, [&](int a, double x) {
        for_each_weight(equation, [&](int b, double y) {
          if (a < b) links.emplace_back(-x * x / diagonal[a] * y * y / diagonal[b], a, b);
        });
      });
    }
    std::sort(links.begin(), links.end());
    DisjointSets sets(count);
    for (const auto& [strength, a, b] : links) {
      if (sets.size(a) + sets.size(b) <= settings_.block) sets.join(a, b);
    }
    block_of_ = sets.numbers();
  }
  blocks_.resize(*std::max_element(block_of_.begin(), block_of_.end()) + 1);
  for (std::vector<int>& block : blocks_) block.clear();
  within_.resize(count);
  for (int a = 0; a < count; ++a) {
    within_[a] = length(blocks_[block_of_[a]]);
    blocks_[block_of_[a]].push_back(a);
  }
  block_starts_.assign(1, 0);
  for (const std::vector<int>& block : blocks_)
    block_starts_.push_back(block_starts_.back() + block.size() * block.size());
}

// Returns half the log determinant of the blocks of the precision matrix.
double GaussianPart::factorize() {
  roots_.assign(block_starts_.back(), 0);
  for (const Equation& equation : equations_) {
    for_each_weight(equation, [&](int a, double x) {
      for_each_weight(equation, [&](int b, double y) {
        if (block_of_[a] == block_of_[b]) roots_[cell(a, b)] += x * y;
      });
    });
  }
  double sum = 0;
  for (int b = 0; b < length(blocks_); ++b) {
    Matrix root(&roots_[block_starts_[b]], length(blocks_[b]), length(blocks_[b]));
    if (root.size() == 1) {
      root(0, 0) = std::sqrt(root(0, 0));
    } else if (Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>>(root).info() != Eigen::Success) {
      refuse_exact_fit();
    }
    for (int i = 0; i < root.rows(); ++i) sum += std::log(root(i, i));
  }
  return sum;
}

void GaussianPart::multiply(const std::vector<double>& x, bool with_constants,
                            std::vector<double>& out) const {
  out.assign(x.size(), 0);
  for (const Equation& equation : equations_) {
    const double rest = residual(equation, x, with_constants);
    for_each_weight(equation, [&](int a, double weight) { out[a] += weight * rest; });
  }
}

void GaussianPart::solve_blocks(const std::vector<double>& x, std::vector<double>& out) {
  out.resize(x.size());
  for (int b = 0; b < length(blocks_); ++b) {
    const int size = length(blocks_[b]);
    const Matrix root(&roots_[block_starts_[b]], size, size);
    work_.resize(size);
    Eigen::Map<Eigen::VectorXd> own(work_.data(), size);
    for (int i = 0; i < size; ++i) own(i) = x[blocks_[b][i]];
    root.triangularView<Eigen::Lower>().solveInPlace(own);
    root.triangularView<Eigen::Lower>().transpose().solveInPlace(own);
    for (int i = 0; i < size; ++i) out[blocks_[b][i]] = own(i);
  }
}

// Conjugate gradients, preconditioned by the blocks. With one block, the first step is exact.
void GaussianPart::find_means() {
  const int count = length(means_);
  multiply(means_, true, gradient_);
  solve_blocks(gradient_, step_);
  if (blocks_.size() == 1) {
    for (int a = 0; a < count; ++a) means_[a] -= step_[a];
    return;
  }
  std::vector<double> change;
  // `gain` is about twice what the log density still lacks.
  double gain = dot(gradient_, step_);
  for (int round = 0; round < 4 * count && gain > 1e-12 * count; ++round) {
    multiply(step_, false, change);
    const double stride = gain / dot(step_, change);
    for (int a = 0; a < count; ++a) {
      means_[a] -= stride * step_[a];
      gradient_[a] -= stride * change[a];
    }
    solve_blocks(gradient_, change);
    const double before = std::exchange(gain, dot(gradient_, change));
    for (int a = 0; a < count; ++a) step_[a] = change[a] + gain / before * step_[a];
  }
}

void GaussianPart::find_spread() {
  if (sparse_) {
    variances_ = sparse_->variances(equation_of_, nullptr);
    return;
  }
  covariances_.resize(roots_.size());
  for (int b = 0; b < length(blocks_); ++b) {
    const int size = length(blocks_[b]);
    const Matrix root(&roots_[block_starts_[b]], size, size);
    Matrix inverse(&covariances_[block_starts_[b]], size, size);
    // Column by column from the last, as Takahashi, Fagan and Chen (1973) do.
    for (int j = size - 1; j >= 0; --j) {
      const int below = size - 1 - j;
      const auto column = root.col(j).tail(below);
      for (int i = j + 1; i < size; ++i)
        inverse(i, j) = inverse(j, i) = -inverse.col(i).tail(below).dot(column) / root(j, j);
      inverse(j, j) = (1 / root(j, j) - inverse.col(j).tail(below).dot(column)) / root(j, j);
    }
  }
}

double GaussianPart::expected_log_density() const {
  double squares = 0;
  for (const Equation& equation : equations_) {
    if (equation.is_forced) continue;
    squares += std::pow(residual(equation, means_, true), 2);
    for_each_weight(equation, [&](int a, double x) {
      for_each_weight(equation, [&](int b, double y) { squares += x * y * covariance(a, b); });
    });
  }
  return -log_scale_ - squares / 2;
}

void GaussianPart::draw(Random& random, std::vector<double>& values) {
  step_ = local_values_;
  sparse_->perturb(step_, random, work_);
  values.resize(means_.size());
  for (int a = 0; a < length(values); ++a) values[a] = step_[equation_of_[a]];
}

}  // namespace bnmod
