// Inference for many samples at once. Samples that lack the same nodes share one compilation.
#pragma once

#include <vector>

#include "core/runtime.h"
#include "model/model.h"

namespace bnmod {

// Matrices have a row for each sample. A target that a sample has keeps its value, with certainty.
template <typename T>
struct RowAnswers {
  std::vector<int> targets;
  // Of each sample's values. With targets, only whether it is finite holds.
  double* log_probability;
  T* best;              // A column for each target: its most probable state, from 1, or its mean.
  double* uncertainty;  // Null, or a column for each state of each target, or for each target's sd.
};

// States that differ only by rounding tie, and the first wins.
int most_probable(const double* probabilities, int states);

// `hint` is an elimination order, or empty. Columns that are known to be complete need no search
// for gaps, which can take longer than the answers.
void answer_rows(const Model& model, const Columns<const int>& data, bool are_complete,
                 const std::vector<int>& hint, const RowAnswers<int>& answers, Runtime& runtime);
void answer_rows(const Model& model, const Columns<const double>& data, bool are_complete,
                 const RowAnswers<double>& answers, Runtime& runtime);

}  // namespace bnmod
