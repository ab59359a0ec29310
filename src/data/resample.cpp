#include "data/resample.h"

#include <algorithm>
#include <utility>

#include "data/regression.h"

namespace bnmod {
namespace {

ContinuousData from_matrix(const std::vector<double>& values, int samples, Runtime& runtime) {
  std::vector<const double*> columns;
  for (std::size_t start = 0; start < values.size(); start += samples) {
    columns.push_back(&values[start]);
  }
  return {columns, samples, runtime};
}

// Column i holds codes from 1 for the data's variables[i].
DiscreteData from_matrix(const std::vector<int>& codes, int samples, const DiscreteData& data,
                         const std::vector<int>& variables, Runtime& runtime) {
  std::vector<CodedColumn> columns(variables.size());
  for (int i = 0; i < length(variables); ++i) {
    columns[i] = {&codes[area(i, samples)], data.states(variables[i])};
  }
  return {columns, samples, runtime};
}

}  // namespace

ContinuousData select(const ContinuousData& data, const Selection& selection, Runtime& runtime) {
  std::vector<double> values(selection.samples.size() * selection.variables.size());
  double* out = values.data();
  for (const int variable : selection.variables) {
    const double* column = data.column(variable);
    for (const int sample : selection.samples) *out++ = column[sample];
  }
  return from_matrix(values, length(selection.samples), runtime);
}

DiscreteData select(const DiscreteData& data, const Selection& selection, Runtime& runtime) {
  std::vector<int> codes(selection.samples.size() * selection.variables.size());
  int* out = codes.data();
  for (const int variable : selection.variables) {
    for (const int sample : selection.samples) *out++ = data.state(variable, sample) + 1;
  }
  return from_matrix(codes, length(selection.samples), data, selection.variables, runtime);
}

ContinuousData imitate(const ContinuousData& data, const OrderedGraph& graph, const Random& random,
                       Runtime& runtime) {
  const int samples = data.samples();
  std::vector<double> values(area(data.variables(), samples));
  std::vector<double> residuals;
  for (const int child : graph.order) {
    const std::vector<int>& parents = graph.parents[child];
    const Regression fit = regress(data, child, parents);
    residuals.resize(samples);
    write_residuals(data, child, parents, fit, residuals.data());
    random.task(child).shuffle(residuals);
    for (int j = 0; j < length(parents); ++j) {
      const double* parent = &values[area(parents[j], samples)];
      for (int i = 0; i < samples; ++i) residuals[i] += fit.coefficients[j] * parent[i];
    }
    std::copy(residuals.begin(), residuals.end(), &values[area(child, samples)]);
    runtime.poll();
  }
  return from_matrix(values, samples, runtime);
}

DiscreteData imitate(const DiscreteData& data, const OrderedGraph& graph, int samples,
                     const Random& random, Runtime& runtime) {
  std::vector<int> codes(area(data.variables(), samples));
  using Donor = std::pair<std::uint64_t, int>;  // A hash of its parents' states, and its own state.
  std::vector<Donor> donors(data.samples());
  const auto by_parents = [](const Donor& a, const Donor& b) { return a.first < b.first; };
  for (const int child : graph.order) {
    const auto hash = [&](const auto& state_of) {
      std::uint64_t key = 0;
      for (const int parent : graph.parents[child]) key = scramble(key + state_of(parent));
      return key;
    };
    for (int i = 0; i < data.samples(); ++i) {
      donors[i] = {hash([&](int parent) { return data.state(parent, i); }), data.state(child, i)};
    }
    std::sort(donors.begin(), donors.end());
    Random stream = random.task(child);
    for (int i = 0; i < samples; ++i) {
      const Donor wanted{hash([&](int parent) { return codes[area(parent, samples) + i] - 1; }), 0};
      auto range = std::equal_range(donors.begin(), donors.end(), wanted, by_parents);
      if (range.first == range.second) range = {donors.begin(), donors.end()};
      const int choice = stream.below(static_cast<int>(range.second - range.first));
      codes[area(child, samples) + i] = range.first[choice].second + 1;
    }
    runtime.poll();
  }
  return from_matrix(codes, samples, data, sequence(data.variables()), runtime);
}

}  // namespace bnmod
