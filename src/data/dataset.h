// Samples as the user gave them, and what a model makes of their gaps.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "core/containers.h"
#include "core/random.h"
#include "core/runtime.h"

namespace bnmod {

// A column for each variable, or null for one that is absent. A state is a number from 1, and is
// missing if it is anything less; a measurement is missing if it is NaN.
template <typename T>
struct Columns {
  std::vector<T*> of_node;
  int rows;
};

struct Dataset {
  // Every column is null.
  Dataset(std::vector<int> state_counts, int samples);

  [[nodiscard]] int samples() const { return values.rows; }
  [[nodiscard]] int variables() const { return length(states); }
  [[nodiscard]] bool is_known(int variable, int sample) const {
    const int* code = codes.of_node[variable];
    const double* value = values.of_node[variable];
    return code != nullptr ? code[sample] > 0 : value != nullptr && !std::isnan(value[sample]);
  }
  [[nodiscard]] bool is_absent(int variable) const {
    return codes.of_node[variable] == nullptr && values.of_node[variable] == nullptr;
  }
  [[nodiscard]] int gaps(int variable) const;
  [[nodiscard]] bool has_gaps(int variable) const;
  [[nodiscard]] bool has_gaps() const;

  // Gives the variable a new column, which this and all its copies keep alive.
  int* own_codes(int variable);
  double* own_values(int variable);

  std::vector<int> states;  // 0 for a continuous variable.
  Columns<const int> codes;
  Columns<const double> values;
  // By variable, the sorted samples in which it was forced.
  std::vector<std::vector<int>> forced;
  // The share of the degrees of freedom that adjusting the measurements has left.
  double freedom = 1;

 private:
  std::vector<std::shared_ptr<const void>> owned_;
};

// How many samples a variable's own family is worth.
inline double effective_samples(const Dataset& data, int variable) {
  const int unforced = data.samples() - length(data.forced[variable]);
  return data.states[variable] == 0 ? unforced * data.freedom : unforced;
}

// Some samples, which may repeat, of the variables in another order.
struct Selection {
  std::vector<int> samples;
  std::vector<int> variables;
};
Dataset select(const Dataset& data, const Selection& selection, Runtime& runtime);

// Subsamples come in pairs from the two ends of one shuffle, so that halves are complementary (Shah
// and Samworth 2013).
std::vector<int> subsample(int total, int size, int number, const Random& random);

// The distribution of the gaps, as far as expected sufficient statistics need it. The lists are by
// variable, and are empty for one without gaps.
struct Completion {
  explicit Completion(int variables) : means(variables), covariances(variables), draws(variables) {}

  struct Covariance {
    int other;
    int sample;
    double value;
  };
  std::vector<std::vector<double>> means;  // The whole column.
  std::vector<std::vector<Covariance>> covariances;
  // Whole columns with `copies` consecutive rows for each sample: a power of two, up to 64.
  int copies = 1;
  std::vector<std::vector<int>> draws;
};

}  // namespace bnmod
