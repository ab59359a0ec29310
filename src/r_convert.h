// R's edge lists, data and settings as the core's types. R numbers variables from 1.
#pragma once

#include <Rcpp/Lightest>
#include <vector>

#include "model/model.h"
#include "search/search.h"

namespace bnmod {

// Checks that the numbers lie from 1 to `limit`.
std::vector<int> zero_based(const Rcpp::IntegerVector& numbers, int limit);

// `edges` has integer vectors `from` and `to`.
ParentSets as_parent_sets(const Rcpp::List& edges, int variables);
// Ordered by child and then by parent.
Rcpp::List as_edge_list(const ParentSets& parents);

// The same with a `value` for each edge. Parents are below `regulators`.
WeightedParents as_weighted_parents(const Rcpp::List& edges, int regulators, int variables);
Rcpp::List as_edge_list(const WeightedParents& parents);

// Checks that a model is whole, since a user may have edited it. Without `needs_parameters`, only
// its graph and states are read.
Model as_model(const Rcpp::List& model, bool needs_parameters = true);

// Node j's values are in column columns[j] of a matrix or of a list of vectors, or are absent if
// that is NA. T is int or double.
template <typename T>
Columns<const T> as_columns(SEXP values, const Rcpp::IntegerVector& columns, int rows);

Rcpp::IntegerVector one_based(const std::vector<int>& indices);

inline std::uint64_t as_seed(int seed) { return static_cast<std::uint64_t>(seed); }

Constraints as_constraints(const Rcpp::List& constraints);
// `problem` comes from as_problem() in R.
Problem as_problem(const Rcpp::List& problem, Runtime& runtime);
// `search` comes from search_for_core() in R.
SearchSettings as_search(const Rcpp::List& search, int variables);

// The steps of a trace as numbers from 1, with their scores.
template <typename AnyTrace>
Rcpp::List as_trace(const AnyTrace& trace) {
  std::vector<int> steps;
  for (const auto step : trace.steps) steps.push_back(static_cast<int>(step) + 1);
  return Rcpp::List::create(Rcpp::Named("move") = steps, Rcpp::Named("score") = trace.scores);
}

}  // namespace bnmod
