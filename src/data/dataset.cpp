#include "data/dataset.h"

#include <algorithm>
#include <utility>

#include "core/kernels.h"

namespace bnmod {
namespace {

template <typename T>
T* own_column(Columns<const T>& columns, int variable,
              std::vector<std::shared_ptr<const void>>& owned) {
  auto column = std::make_shared<std::vector<T>>(columns.rows);
  owned.push_back(column);
  columns.of_node[variable] = column->data();
  return column->data();
}

template <typename T>
void copy_samples(const T* column, const std::vector<int>& samples, T* out) {
  for (const int sample : samples) *out++ = column[sample];
}

}  // namespace

Dataset::Dataset(std::vector<int> state_counts, int samples)
    : states(std::move(state_counts)),
      codes{std::vector<const int*>(states.size()), samples},
      values{std::vector<const double*>(states.size()), samples},
      forced(states.size()) {}

int Dataset::gaps(int variable) const {
  const int* code = codes.of_node[variable];
  const double* value = values.of_node[variable];
  if (code != nullptr) return kernels().scan_states(code, samples()).missing;
  return samples() - (value == nullptr ? 0 : kernels().range(value, samples()).count);
}

bool Dataset::has_gaps(int variable) const {
  const double* value = values.of_node[variable];
  return value == nullptr ? gaps(variable) > 0 : !kernels().are_finite(value, samples());
}

bool Dataset::has_gaps() const {
  const std::vector<int> all = sequence(variables());
  return std::any_of(all.begin(), all.end(), [this](int variable) { return has_gaps(variable); });
}

int* Dataset::own_codes(int variable) { return own_column(codes, variable, owned_); }
double* Dataset::own_values(int variable) { return own_column(values, variable, owned_); }

Dataset select(const Dataset& data, const Selection& selection, Runtime& runtime) {
  Dataset result(pick(data.states, selection.variables), length(selection.samples));
  result.freedom = data.freedom;
  for (int v = 0; v < result.variables(); ++v) {
    if (v % 16 == 15) runtime.poll();
    const int source = selection.variables[v];
    if (result.states[v] > 0) {
      copy_samples(data.codes.of_node[source], selection.samples, result.own_codes(v));
    } else {
      copy_samples(data.values.of_node[source], selection.samples, result.own_values(v));
    }
    if (data.forced[source].empty()) continue;
    const std::vector<char> is_forced = as_flags(data.forced[source], data.samples());
    for (int i = 0; i < result.samples(); ++i) {
      if (is_forced[selection.samples[i]] != 0) result.forced[v].push_back(i);
    }
  }
  return result;
}

std::vector<int> subsample(int total, int size, int number, const Random& random) {
  std::vector<int> samples = sequence(total);
  random.task(number / 2).shuffle(samples);
  if (number % 2 == 1) std::reverse(samples.begin(), samples.end());
  samples.resize(size);
  return samples;
}

}  // namespace bnmod
