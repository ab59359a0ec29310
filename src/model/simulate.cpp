#include "model/simulate.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "core/kernels.h"

namespace bnmod {
namespace {

// `parameter(j)` gives each sample's parameter j, or the one that they share.
template <typename Parameter>
void draw_values(const Model& model, int node, const Samples& samples, int first, int count,
                 Random& random, const Parameter& parameter) {
  const auto stretch = [&](int member) {
    return Eigen::ArrayXd::Map(samples.values.of_node[member] + first, count);
  };
  std::array<double, kDrawsAtOnce> noise;
  random.fill_normal(noise.data(), count + count % 2);
  const int k = model.regressors[node];
  stretch(node) = parameter(0) + parameter(k + 1) * Eigen::ArrayXd::Map(noise.data(), count);
  for (int j = 0; j < k; ++j) stretch(node) += parameter(j + 1) * stretch(model.parents[node][j]);
}

}  // namespace

void locate_cells(const Model& model, const int* nodes, int node_count, const Samples& samples,
                  int first, int count, int* cells) {
  std::fill_n(cells, padded(count, kFloatLanes), 0);
  for (int j = 0, stride = 1; j < node_count; stride *= model.states[nodes[j++]]) {
    kernels().add_states(samples.codes.of_node[nodes[j]] + first, count, model.states[nodes[j]],
                         stride, static_cast<int>(kMostTableCells), cells);
  }
}

StateDrawer::StateDrawer(const double* table, int cells, int states, const double* logs)
    : states_(states),
      rows_(cells / states),
      thresholds_(cells + 2 * kFloatLanes),
      logs_(logs == nullptr ? 0 : thresholds_.size()) {
  for (int row = 0; row < rows_; ++row) {
    double later = 0;
    for (int s = states - 1; s >= 0; --s) {
      const double probability = table[area(row, states) + s];
      const auto passing = std::llrint(std::min(later, 1.0) * 0x1p31);
      thresholds_[area(s, rows_) + row] = static_cast<int>(INT_MAX - passing);
      later += probability;
      if (logs != nullptr)
        logs_[area(s, rows_) + row] = static_cast<float>(logs[area(row, states) + s]);
    }
    // Rounding must leave the leading impossible states no chance.
    for (int s = 0; s < states && table[area(row, states) + s] == 0; ++s)
      thresholds_[area(s, rows_) + row] = -1;
  }
}

void StateDrawer::draw(Random& random, int count, int* drawn, float* log_weights) const {
  const int whole = padded(count, kFloatLanes);
  kernels().draw_states(
      {states_, rows_, thresholds_.data(), logs_.empty() ? nullptr : logs_.data()},
      random.reserve(whole / 2), whole, drawn, log_weights);
}

Simulator::Simulator(const Model& model, std::vector<int> nodes)
    : model_(model), nodes_(std::move(nodes)), drawers_(nodes_.size()) {
  for (int i = 0; i < length(nodes_); ++i) {
    const int node = nodes_[i];
    if (model.states[node] == 0) continue;
    drawers_[i] = {model.parameters[node], static_cast<int>(model.parameter_count(node)),
                   model.states[node], nullptr};
  }
}

void Simulator::draw(const Samples& samples, int first, int count, Random& random) const {
  alignas(64) std::array<int, kDrawsAtOnce> rows;
  for (int i = 0; i < length(nodes_); ++i) {
    const int node = nodes_[i];
    const int factors = length(model_.parents[node]) - model_.regressors[node];
    locate_cells(model_, model_.parents[node].data() + model_.regressors[node], factors, samples,
                 first, count, rows.data());
    const double* table = model_.parameters[node];
    if (model_.states[node] > 0) {
      drawers_[i].draw(random, count, rows.data(), nullptr);
      std::copy_n(rows.data(), count, samples.codes.of_node[node] + first);
    } else if (factors == 0) {
      draw_values(model_, node, samples, first, count, random, [table](int j) { return table[j]; });
    } else {
      const int size = model_.row_size(node);
      draw_values(model_, node, samples, first, count, random, [&](int j) {
        return Eigen::ArrayXd::NullaryExpr(
            count, [&, j](Eigen::Index sample) { return table[area(rows[sample], size) + j]; });
      });
    }
  }
}

void simulate(const Model& model, std::uint64_t seed, const Samples& out, Runtime& runtime) {
  const int rows = out.codes.rows;
  const Simulator simulator(model, model.order);
  runtime.for_each((rows - 1) / kDrawsAtOnce + 1, [&](int block, int /*worker*/) {
    Random random = Random(seed).task(block);
    const int first = block * kDrawsAtOnce;
    simulator.draw(out, first, std::min(kDrawsAtOnce, rows - first), random);
  });
}

}  // namespace bnmod
