// New data sets made from the samples of an old one.
#pragma once

#include <vector>

#include "core/random.h"
#include "data/continuous.h"
#include "data/discrete.h"

namespace bnmod {

// Some samples, which may repeat, of the variables in another order.
struct Selection {
  std::vector<int> samples;
  std::vector<int> variables;
};

ContinuousData select(const ContinuousData& data, const Selection& selection, Runtime& runtime);
DiscreteData select(const DiscreteData& data, const Selection& selection, Runtime& runtime);

// A DAG as each variable's parents, and all variables with parents before children.
struct OrderedGraph {
  const std::vector<std::vector<int>>& parents;
  std::vector<int> order;
};

// Data in which the graph's edges are as strong as they are here, and no other edge exists. Each
// variable is its regression on its new parents plus its residuals, permuted.
ContinuousData imitate(const ContinuousData& data, const OrderedGraph& graph, const Random& random,
                       Runtime& runtime);

// The same for categories: each value is that of a random sample whose parents had the same states,
// or of any sample if there is none.
DiscreteData imitate(const DiscreteData& data, const OrderedGraph& graph, int samples,
                     const Random& random, Runtime& runtime);

}  // namespace bnmod
