#include "graph/dag.h"

#include <stdexcept>

#include "core/containers.h"

namespace bnmod {

std::vector<std::vector<int>> children_of(const ParentSets& parents) {
  std::vector<std::vector<int>> children(parents.size());
  for (int child = 0; child < length(parents); ++child) {
    for (const int parent : parents[child]) children[parent].push_back(child);
  }
  return children;
}

ParentSets renumber(const ParentSets& parents, const std::vector<int>& order) {
  const std::vector<int> numbers = inverse(order);
  ParentSets result = pick(parents, order);
  for (std::vector<int>& set : result) {
    set = pick(numbers, set);
    sort_unique(set);
  }
  return result;
}

std::optional<std::vector<int>> depth_first_order(const std::vector<std::vector<int>>& waits_for,
                                                  const std::vector<int>& visits) {
  // For a node on the path, the number of its entries that have been followed.
  constexpr int kUnseen = -1;
  constexpr int kPlaced = -2;
  std::vector<int> state(waits_for.size(), kUnseen);
  std::vector<int> order;
  std::vector<int> path;
  const auto enter = [&](int node) {
    if (state[node] != kUnseen) return state[node] == kPlaced;
    state[node] = 0;
    path.push_back(node);
    return true;
  };
  for (const int root : visits) {
    for (enter(root); !path.empty();) {
      const int node = path.back();
      if (state[node] == length(waits_for[node])) {
        state[node] = kPlaced;
        order.push_back(node);
        path.pop_back();
      } else if (!enter(waits_for[node][state[node]++])) {
        return std::nullopt;
      }
    }
  }
  return order;
}

std::vector<int> topological_order(const ParentSets& parents, int count) {
  std::optional<std::vector<int>> order = depth_first_order(parents, sequence(count));
  if (!order) throw std::invalid_argument("The graph has a cycle.");
  return std::move(*order);
}

}  // namespace bnmod
