#include "learn/expectations.h"

#include <cmath>

namespace bnmod {
namespace {

// Among many gaps most pairs hardly covary. Below this share of their sds, a pair is not kept.
constexpr double kNegligible = 1e-3;
constexpr int kManyGaps = 16;

template <typename Visit>
void for_each_pair(const GaussianPart& part, const Visit& visit) {
  int index = 0;
  for (const std::vector<int>& block : part.blocks()) {
    for (const int a : block) {
      for (const int b : block) visit(index++, a, b);
    }
  }
}

}  // namespace

void ExpectedStatistics::on_part(const GaussianPart& part, double weight) {
  for (const int node : part.layout().families) add(node, weight, &part);
}

void ExpectedStatistics::add(int node, double weight, const GaussianPart* part) {
  if (case_.roles[node] == Case::Role::kForced) return;
  const Model& model = case_.model;
  double* block =
      &sums[starts_[node] + area(model.row_at(node, case_.states.data()), block_size(model, node))];
  if (model.states[node] > 0) {
    block[case_.states[node]] += weight;
    return;
  }
  const int size = model.row_size(node);
  terms_.resize(size);
  terms_[0] = 1;
  unknowns_.clear();
  for (int j = 1; j < size; ++j) {
    const int member = j < size - 1 ? model.parents[node][j - 1] : node;
    const Moments& moments = case_.context.moments[member];
    double value = case_.values[member];
    if (part != nullptr && std::isnan(value)) {
      unknowns_.push_back({j, part->place(member), moments.unit()});
      value = part->mean(unknowns_.back().place);
    }
    terms_[j] = (value - moments.mean) * moments.unit();
  }
  add_products(terms_.data(), size, weight, block);
  for (const Unknown& a : unknowns_) {
    for (const Unknown& b : unknowns_) {
      if (b.term > a.term) break;
      block[a.term * size + b.term] +=
          weight * part->covariance(a.place, b.place) * a.unit * b.unit;
    }
  }
}

void ExpectedValues::on_family(int node, double weight) {
  if (case_.roles[node] != Case::Role::kForced) log_density += weight * case_.log_density(node);
}

void ExpectedValues::on_part(const GaussianPart& part, double weight) {
  log_density += weight * part.expected_log_density();
  if (weight_ == 0) {
    means_.assign(part.layout().members.size(), 0);
    spread_.clear();
    for (const std::vector<int>& block : part.blocks())
      spread_.resize(spread_.size() + block.size() * block.size());
  }
  const double share = weight / (weight_ += weight);
  for_each_pair(part, [&](int index, int a, int b) {
    spread_[index] += share * (part.covariance(a, b) - spread_[index]) +
                      share * (1 - share) * (part.mean(a) - means_[a]) * (part.mean(b) - means_[b]);
  });
  for (int a = 0; a < length(means_); ++a) means_[a] += share * (part.mean(a) - means_[a]);
}

void ExpectedValues::after_part(const GaussianPart& part) {
  const std::vector<int>& members = part.layout().members;
  const std::vector<Moments>& moments = case_.context.moments;
  const double least = length(members) > kManyGaps ? kNegligible : 0;
  for (int a = 0; a < length(members); ++a) completion_.means[members[a]][sample] = means_[a];
  for_each_pair(part, [&](int index, int a, int b) {
    if (a != b &&
        std::abs(spread_[index]) <= least * moments[members[a]].sd * moments[members[b]].sd)
      return;
    covariances.push_back({members[a], {members[b], sample, spread_[index]}});
  });
  weight_ = 0;
}

}  // namespace bnmod
