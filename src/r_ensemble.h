// Collections of graphs as R keeps them.
#pragma once

#include "graph/tally.h"
#include "r_convert.h"

namespace bnmod {

// For each graph, a list of `from`, `to`, `sign` and `compelled`.
Rcpp::List as_graph_list(const std::vector<MarkedGraph>& graphs);

}  // namespace bnmod
