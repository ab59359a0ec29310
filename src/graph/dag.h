// A directed graph as each node's sorted parents.
#pragma once

#include <optional>
#include <vector>

namespace bnmod {

using ParentSets = std::vector<std::vector<int>>;

// Parents with a number for each, in any order.
struct WeightedParent {
  int parent;
  double value;
};
using WeightedParents = std::vector<std::vector<WeightedParent>>;

// Each node's sorted children.
std::vector<std::vector<int>> children_of(const ParentSets& parents);

// The same graph, in which node i is the old order[i].
ParentSets renumber(const ParentSets& parents, const std::vector<int>& order);

// The first `count` nodes, parents before children. None of them may have a later parent.
std::vector<int> topological_order(const ParentSets& parents, int count);

// The nodes of `visits` and all that they wait for, each placed as soon as it can be: a topological
// order if nodes wait for their parents, and the reverse of one if for their children. Nothing, if
// a cycle is met.
std::optional<std::vector<int>> depth_first_order(const std::vector<std::vector<int>>& waits_for,
                                                  const std::vector<int>& visits);

}  // namespace bnmod
