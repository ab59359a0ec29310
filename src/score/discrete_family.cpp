#include "score/discrete_family.h"

#include <Eigen/Core>
#include <algorithm>
#include <type_traits>

#include "data/partition.h"

namespace bnmod {
namespace {

// Consecutive candidates that have the same number of columns in a StateTable.
struct Run {
  int first_column;
  int columns_each;
  int candidates;
  double* scores;
};

// Adds to each candidate's score the terms of the parts into which its states cut `size` samples.
// `Columns` is a constant for the usual numbers of states, so that their loop is unrolled.
template <typename Columns, typename Term>
void add_terms(const Run& run, Columns columns, const int* counts, int size, const Term& term,
               double sign) {
  counts += run.first_column;
  const int each = columns;
  for (int i = 0; i < run.candidates; ++i) {
    int rest = size;
    double sum = 0;
#pragma GCC unroll 2
    for (int column = 0; column < each; ++column, ++counts) {
      sum += term(*counts);
      rest -= *counts;
    }
    run.scores[i] += sign * (sum + term(rest));
  }
}

void add_terms(const Run& run, const int* counts, int size, const CountTerm& term, double sign) {
  const double* table = term.table_up_to(size);
  const auto look_up = [table](int count) { return table[count]; };
  if (table == nullptr) {
    add_terms(run, run.columns_each, counts, size, term, sign);
  } else if (run.columns_each == 1) {
    add_terms(run, std::integral_constant<int, 1>(), counts, size, look_up, sign);
  } else if (run.columns_each == 2) {
    add_terms(run, std::integral_constant<int, 2>(), counts, size, look_up, sign);
  } else {
    add_terms(run, run.columns_each, counts, size, look_up, sign);
  }
}

// Buffers that are too large to keep in every family.
struct Workspace {
  Partition partition;
  std::vector<int> counts;
  std::vector<Partition::Stratified> strata;
  std::vector<int> merged_starts;
  std::vector<int> merged_sizes;

  // Adds the table's score with each of these as a further parent. It uses up their `counts`.
  void add_scores_with(const Run& run, int width, const TableTerms& terms) {
    const std::vector<int>& starts = partition.configuration_starts();
    const int columns = run.candidates * run.columns_each;
    for (int c = 0; c + 1 < length(starts); ++c) {
      int* totals = counts.data() + area(starts[c], width);
      int size = 0;
      for (int cell = starts[c]; cell < starts[c + 1]; ++cell) {
        const int* own = counts.data() + area(cell, width);
        add_terms(run, own, partition.size(cell), *terms.cell, 1);
        size += partition.size(cell);
        if (cell == starts[c]) continue;
        Eigen::Map<Eigen::ArrayXi>(totals + run.first_column, columns) +=
            Eigen::Map<const Eigen::ArrayXi>(own + run.first_column, columns);
      }
      add_terms(run, totals, size, *terms.configuration, -1);
    }
  }

  // The score of the table that `strata` describes.
  double score_merged(const TableTerms& terms) {
    merged_starts.clear();
    merged_sizes.clear();
    for (int i = 0; i < length(strata); ++i) {
      const bool new_stratum = i == 0 || strata[i].stratum != strata[i - 1].stratum;
      if (new_stratum) merged_starts.push_back(length(merged_sizes));
      if (new_stratum || strata[i].child_state != strata[i - 1].child_state) {
        merged_sizes.push_back(0);
      }
      merged_sizes.back() += partition.size(strata[i].cell);
    }
    merged_starts.push_back(length(merged_sizes));
    return sum_terms(merged_starts, terms, [&](int cell) { return merged_sizes[cell]; }) -
           terms.penalty;
  }
};

}  // namespace

void DiscreteFamily::copy_from(const Family& other) {
  *this = static_cast<const DiscreteFamily&>(other);
}

double DiscreteFamily::evaluate(double edge_prior, double* gains) {
  return states().memory.recall(parents(), gains,
                                [&] { return count_and_score(edge_prior, gains); });
}

double DiscreteFamily::count_and_score(double edge_prior, double* gains) const {
  thread_local const auto workspace = std::make_unique<Workspace>();
  Workspace& work = *workspace;
  const DiscreteData& data = *data_;
  const StateTable& table = *states().table;
  const int child = scope().child;
  const std::vector<int> variables = scope().variables(parents());
  double configurations = 1;
  for (const int parent : variables) configurations *= data.states(parent);
  const auto terms_for = [&](double count) {
    return table_terms(states().formula, *terms_, count, data.states(child));
  };

  work.partition.build(data, child, variables);
  const double score = table_score(work.partition, terms_for(configurations));

  work.partition.count(table, work.counts);
  const std::vector<int>& first = table.first_column;
  std::vector<TableTerms> by_columns;
  for (int slot = 0, end = 0; slot < scope().size(); slot = end) {
    const int columns = first[slot + 1] - first[slot];
    while (end < scope().size() && first[end + 1] - first[end] == columns) ++end;
    if (columns >= length(by_columns)) by_columns.resize(columns + 1);
    TableTerms& terms = by_columns[columns];
    if (terms.cell == nullptr) terms = terms_for(configurations * (columns + 1));
    std::fill(gains + slot, gains + end, edge_prior - terms.penalty - score);
    work.add_scores_with({first[slot], columns, end - slot, gains + slot}, table.width, terms);
  }

  for (const int slot : parents()) {
    const int parent = scope().variable(slot);
    work.partition.stratify(data, child, variables, parent, work.strata);
    gains[slot] =
        work.score_merged(terms_for(configurations / data.states(parent))) - score - edge_prior;
  }
  return score;
}

}  // namespace bnmod
