#include "model/fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/kernels.h"
#include "data/regression.h"

namespace bnmod {

void fit_table(const Model& model, int node, const Columns<const int>& data, Random* random,
               double* table) {
  const auto cells = static_cast<int>(model.parameter_count(node));
  const int states = model.states[node];
  // Samples with a gap are counted in one spare cell. Neighbouring samples go to different copies
  // of a small table, so that they need not wait for each other.
  const int copies = cells <= 1024 ? 4 : 1;
  std::vector<int> counts(area(cells + 1, copies));
  constexpr int kBlock = 512;
  std::array<int, kBlock> index{};
  for (int first = 0; first < data.rows; first += kBlock) {
    const int count = std::min(kBlock, data.rows - first);
    index.fill(0);
    int stride = 1;
    for (int i = -1; i < length(model.parents[node]); ++i) {
      const int member = i < 0 ? node : model.parents[node][i];
      kernels().add_states(data.of_node[member] + first, count, model.states[member], stride, cells,
                           index.data());
      stride *= model.states[member];
    }
    for (int i = 0; i < count; ++i) ++counts[area(index[i], copies) + (i & (copies - 1))];
  }
  for (int cell = 0; cell < cells; ++cell) {
    table[cell] += std::accumulate(&counts[area(cell, copies)], &counts[area(cell + 1, copies)], 0);
    if (random != nullptr) table[cell] = random->gamma(table[cell]);
  }
  for (double* row = table; row != table + cells; row += states) {
    const double total = std::accumulate(row, row + states, 0.0);
    std::transform(row, row + states, row,
                   [=](double count) { return total > 0 ? count / total : 1.0 / states; });
  }
}

int fit_gaussian(const Model& model, int node, const Columns<const double>& data,
                 const std::vector<Moments>& moments, double weight, Random* random,
                 double* parameters) {
  std::vector<int> family = model.parents[node];
  const int k = length(family);
  family.push_back(node);
  Eigen::MatrixXd values(data.rows, k + 1);
  const auto unit = [&](int j) {
    return moments[family[j]].sd > 0 ? 1 / moments[family[j]].sd : 0;
  };
  for (int j = 0; j <= k; ++j) {
    const Eigen::Map<const Eigen::ArrayXd> column(data.of_node[family[j]], data.rows);
    values.col(j) = (column - moments[family[j]].mean) * unit(j);
  }
  Eigen::VectorXd centre = Eigen::VectorXd::Zero(k + 1);
  int n = data.rows;
  if (std::isnan(values.sum())) {
    n = 0;
    for (int i = 0; i < data.rows; ++i) {
      if (!std::isnan(values.row(i).sum())) values.row(n++) = values.row(i);
    }
    if (n > 0) centre = values.topRows(n).colwise().mean();
    values.topRows(n).rowwise() -= centre.transpose();
  }
  Eigen::MatrixXd gram(k + 1, k + 1);
  for (int a = 0; a <= k; ++a) {
    for (int b = 0; b <= a; ++b)
      gram(a, b) = gram(b, a) = values.col(a).head(n).dot(values.col(b).head(n));
  }
  // A trace of ridge makes identical parents share their coefficient.
  gram.diagonal().array() += weight + n * kExactFit / 1e4;
  Eigen::VectorXd slopes = gram.topLeftCorner(k, k).ldlt().solve(gram.col(k).head(k));
  const double squares = gram(k, k) - slopes.dot(gram.col(k).head(k));
  const double freedom = weight > 0 ? std::max(n - 1, 0) + weight : n;
  const double variance =
      squares / (random == nullptr ? freedom : 2 * random->gamma(std::max(freedom, 1.0) / 2));
  if (random != nullptr) {
    Eigen::VectorXd noise(k);
    for (int j = 0; j < k; ++j) noise(j) = std::sqrt(variance) * random->normal();
    slopes += gram.topLeftCorner(k, k).llt().matrixU().solve(noise);
    centre(k) += std::sqrt(variance / std::max(n, 1)) * random->normal();
  }

  const Moments& own = moments[node];
  parameters[0] = own.mean + centre(k) * own.sd;
  for (int j = 0; j < k; ++j) {
    const Moments& parent = moments[family[j]];
    parameters[1 + j] = slopes(j) * own.sd * unit(j);
    parameters[0] -= parameters[1 + j] * (parent.mean + centre(j) * parent.sd);
  }
  parameters[1 + k] = own.sd * std::sqrt(std::max(variance, kExactFit));
  return n;
}

}  // namespace bnmod
