// The score of one contingency table.
#pragma once

#include <vector>

#include "core/containers.h"
#include "data/partition.h"
#include "score/count_term.h"

namespace bnmod {

// A table of q configurations and r states scores
//   sum over cells of term(count) - sum over configurations of term(count) - cost * q * (r - 1),
// where a cell's term has alpha = per_cell + total / (q r) and a configuration's r times that.
struct DiscreteFormula {
  double cost;
  double per_cell;
  double total;
};

// The formula for tables of one shape.
struct TableTerms {
  const CountTerm* cell = nullptr;
  const CountTerm* configuration = nullptr;
  double penalty = 0;
};

inline TableTerms table_terms(const DiscreteFormula& formula, const CountTerms& terms,
                              double configurations, int states) {
  const double alpha = formula.per_cell + formula.total / (configurations * states);
  return {&terms[alpha], &terms[alpha * states], formula.cost * configurations * (states - 1)};
}

// `size_of(cell)` is the count of a cell, or of the part of it that is in some state.
template <typename Sizes>
double sum_terms(const std::vector<int>& starts, const TableTerms& terms, const Sizes& size_of) {
  double sum = 0;
  for (int c = 0; c + 1 < length(starts); ++c) {
    int total = 0;
    double part = 0;
    for (int cell = starts[c]; cell < starts[c + 1]; ++cell) {
      const int size = size_of(cell);
      part += (*terms.cell)(size);
      total += size;
    }
    sum += part - (*terms.configuration)(total);
  }
  return sum;
}

inline double table_score(const Partition& table, const TableTerms& terms) {
  return sum_terms(table.configuration_starts(), terms,
                   [&](int cell) { return table.size(cell); }) -
         terms.penalty;
}

}  // namespace bnmod
