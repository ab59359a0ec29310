#include "modules/tree.h"

#include <algorithm>

#include "score/score.h"

namespace bnmod {

int Tree::split(int leaf, const Test& test, const Regulators& regulators) {
  const int left = length(nodes_);
  const int first = nodes_[leaf].first;
  const int last = nodes_[leaf].last;
  const auto middle = static_cast<int>(
      std::stable_partition(samples_.begin() + first, samples_.begin() + last,
                            [&](int sample) { return regulators.passes(test, sample); }) -
      samples_.begin());
  nodes_[leaf] = {test, left, first, last};
  nodes_.push_back({{}, 0, first, middle});
  nodes_.push_back({{}, 0, middle, last});
  return left;
}

std::vector<int> Tree::leaf_of_samples() const {
  std::vector<int> leaves(samples_.size());
  for (int node = 0; node < length(nodes_); ++node) {
    for (int i = nodes_[node].first; i < nodes_[node].last; ++i) leaves[samples_[i]] = node;
  }
  return leaves;
}

void Tree::gather(const double* observations, int width, std::vector<double>& statistics) const {
  statistics.resize(area(length(nodes_), width));
  for (int index = length(nodes_) - 1; index >= 0; --index) {
    const Node& node = nodes_[index];
    double* row = &statistics[area(index, width)];
    if (!node.is_leaf()) {
      const double* left = &statistics[area(node.left, width)];
      for (int j = 0; j < width; ++j) row[j] = left[j] + left[width + j];
      continue;
    }
    sum_rows(observations, width, samples_.data() + node.first, node.last - node.first, row);
  }
}

double Tree::gain(int node, const ModuleScore& score, const double* statistics) const {
  if (nodes_[node].is_leaf()) return 0;
  const double* left = statistics + area(nodes_[node].left, score.width());
  return score.split_gain(left, left + score.width());
}

Tree Tree::pruned(const ModuleScore& score, const double* observations, double split_cost,
                  const Regulators& regulators) const {
  std::vector<double> statistics;
  gather(observations, score.width(), statistics);
  std::vector<double> worth(nodes_.size());
  for (int node = length(nodes_) - 1; node >= 0; --node) {
    if (nodes_[node].is_leaf()) continue;
    const int left = nodes_[node].left;
    const double net =
        gain(node, score, statistics.data()) - split_cost + worth[left] + worth[left + 1];
    worth[node] = net > kTolerance ? net : 0;
  }
  Tree result(length(samples_));
  std::vector<int> originals{0};
  for (int node = 0; node < length(originals); ++node) {
    const Node& original = nodes_[originals[node]];
    if (worth[originals[node]] == 0) continue;
    result.split(node, original.test, regulators);
    originals.insert(originals.end(), {original.left, original.left + 1});
  }
  return result;
}

}  // namespace bnmod
