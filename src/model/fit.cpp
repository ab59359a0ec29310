#include "model/fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/kernels.h"
#include "core/log_gamma.h"
#include "data/column_summary.h"
#include "data/regression.h"

namespace bnmod {
namespace {

using Block =
    Eigen::Map<const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

constexpr int kAtOnce = 512;

Moments moments_of(const double* values, int count) {
  const ColumnSummary summary = summarize_column(values, count, 0);
  return {summary.mean, summary.sd};
}

// Calls `use(first, count, cells)` for each stretch of samples. A cell numbers the states of these
// members, or is `spare` if the sample lacks one or the node was forced.
template <typename Use>
void for_each_cell(const Dataset& data, int node, const std::vector<int>& members, int spare,
                   const Use& use) {
  std::array<int, kAtOnce> cells{};
  auto forced = data.forced[node].begin();
  for (int first = 0; first < data.samples(); first += kAtOnce) {
    const int count = std::min(kAtOnce, data.samples() - first);
    cells.fill(0);
    int stride = 1;
    for (const int member : members) {
      kernels().add_states(data.codes.of_node[member] + first, count, data.states[member], stride,
                           spare, cells.data());
      stride *= data.states[member];
    }
    for (; forced != data.forced[node].end() && *forced < first + count; ++forced)
      cells[*forced - first] = spare;
    use(first, count, cells.data());
  }
}

void count_states(const Model& model, int node, const Dataset& data, std::vector<double>& table) {
  const int cells = length(table);
  // Neighbouring samples go to different copies of a small table, so that they need not wait for
  // each other.
  const int copies = cells <= 1024 ? 4 : 1;
  std::vector<int> counts(area(cells + 1, copies));
  for_each_cell(data, node, flatten<int>({{node}, model.parents[node]}), cells,
                [&](int /*first*/, int count, const int* index) {
                  for (int i = 0; i < count; ++i)
                    ++counts[area(index[i], copies) + (i & (copies - 1))];
                });
  for (int cell = 0; cell < cells; ++cell) {
    table[cell] = std::accumulate(&counts[area(cell, copies)], &counts[area(cell + 1, copies)], 0);
  }
}

// Eigen's own has too few running sums to keep the processor busy.
double inner_product(const double* x, const double* y, int count) {
  using Lanes = Eigen::Array<double, kRowMultiple, 1>;
  Lanes sums = Lanes::Zero();
  int i = 0;
  for (; i + kRowMultiple <= count; i += kRowMultiple)
    sums += Lanes::Map(x + i) * Lanes::Map(y + i);
  return std::inner_product(x + i, x + count, y + i, sums.sum());
}

// Adds the lower triangle of the columns' inner products, unless a term is NaN.
bool add_if_complete(const Eigen::MatrixXd& terms, int count, double* block) {
  const auto size = static_cast<int>(terms.cols());
  const auto product = [&](int a, int b) {
    return inner_product(&terms(0, a), &terms(0, b), count);
  };
  Eigen::VectorXd squares(size);
  for (int a = 0; a < size; ++a) squares(a) = product(a, a);
  if (squares.hasNaN()) return false;
  for (int a = 0; a < size; ++a) {
    for (int b = 0; b < a; ++b) block[area(a, size) + b] += product(a, b);
    block[area(a, size) + a] += squares(a);
  }
  return true;
}

void sum_products(const Model& model, int node, const Dataset& data,
                  const std::vector<Moments>& moments, std::vector<double>& blocks) {
  const std::vector<int>& parents = model.parents[node];
  const int size = model.row_size(node);
  const auto rows = static_cast<int>(model.rows(node));
  const std::vector<int> factors(parents.begin() + (size - 2), parents.end());
  const bool is_plain = factors.empty() && data.forced[node].empty();
  Eigen::MatrixXd terms(std::min(kAtOnce, data.samples()), size);
  terms.col(0).setOnes();
  Eigen::VectorXd own(size);
  for_each_cell(data, node, factors, rows, [&](int first, int count, const int* row) {
    for (int j = 1; j < size; ++j) {
      const int member = j < size - 1 ? parents[j - 1] : node;
      const Eigen::Map<const Eigen::ArrayXd> column(data.values.of_node[member] + first, count);
      terms.col(j).head(count) = (column - moments[member].mean) * moments[member].unit();
    }
    if (is_plain && add_if_complete(terms, count, blocks.data())) return;
    const Eigen::VectorXd sums = terms.topRows(count) * Eigen::VectorXd::Ones(size);
    for (int i = 0; i < count; ++i) {
      if (row[i] == rows || std::isnan(sums(i))) {
        terms.row(i).setZero();
      } else if (!factors.empty()) {
        own = terms.row(i);
        add_products(own.data(), size, 1, &blocks[area(row[i], size * size)]);
      }
    }
    if (factors.empty()) add_if_complete(terms, count, blocks.data());
    terms.col(0).setOnes();
  });
}

void estimate_table(int cells, int states, const double* counts, const std::vector<double>& prior,
                    Random* random, double* table) {
  for (int cell = 0; cell < cells; ++cell) {
    table[cell] = counts[cell] + prior[prior.size() == 1 ? 0 : cell];
    if (random != nullptr) table[cell] = random->gamma(table[cell]);
  }
  for (double* row = table; row != table + cells; row += states) {
    const double total = std::accumulate(row, row + states, 0.0);
    std::transform(row, row + states, row,
                   [=](double count) { return total > 0 ? count / total : 1.0 / states; });
  }
}

void estimate_regression(const Model& model, int node, const Block& sums,
                         const ParameterPrior& prior, Random* random, double* parameters) {
  const int k = model.regressors[node];
  const double n = sums(0, 0);
  const double weight = n > 0 || prior.weight > 0 ? prior.weight : 1;
  Eigen::VectorXd centre = sums.col(0).tail(k + 1) / (n > 0 ? n : 1);
  Eigen::MatrixXd gram = sums.bottomRightCorner(k + 1, k + 1).selfadjointView<Eigen::Lower>();
  gram -= n * centre.lazyProduct(centre.transpose());
  // A trace of ridge makes identical parents share their coefficient.
  gram.diagonal().array() += weight + n * kExactFit / 1e4;
  Eigen::VectorXd slopes = gram.topLeftCorner(k, k).ldlt().solve(gram.col(k).head(k));
  const double squares = gram(k, k) - slopes.dot(gram.col(k).head(k));
  const double freedom = weight > 0 ? std::max(n - 1, 0.0) + weight : n;
  const double variance =
      squares / (random == nullptr ? freedom : 2 * random->gamma(std::max(freedom, 1.0) / 2));
  if (random != nullptr) {
    Eigen::VectorXd noise(k);
    for (int j = 0; j < k; ++j) noise(j) = std::sqrt(variance) * random->normal();
    slopes += gram.topLeftCorner(k, k).llt().matrixU().solve(noise);
    centre(k) += std::sqrt(variance / std::max(n, 1.0)) * random->normal();
  }

  const Moments& own = prior.moments[node];
  parameters[0] = own.mean + centre(k) * own.sd;
  for (int j = 0; j < k; ++j) {
    const Moments& parent = prior.moments[model.parents[node][j]];
    parameters[1 + j] = slopes(j) * own.sd * parent.unit();
    parameters[0] -= parameters[1 + j] * (parent.mean + centre(j) * parent.sd);
  }
  parameters[1 + k] = own.sd * std::sqrt(std::max(variance, kExactFit));
}

}  // namespace

std::vector<Moments> moments_of(const Dataset& data) {
  std::vector<Moments> moments(data.variables(), {0, 1});
  for (int v = 0; v < data.variables(); ++v) {
    if (data.values.of_node[v] != nullptr)
      moments[v] = moments_of(data.values.of_node[v], data.samples());
  }
  leave_out_forced(data, moments);
  return moments;
}

void leave_out_forced(const Dataset& data, std::vector<Moments>& moments) {
  for (int v = 0; v < data.variables(); ++v) {
    const double* column = data.values.of_node[v];
    if (column == nullptr || data.forced[v].empty()) continue;
    std::vector<double> values(column, column + data.samples());
    for (const int sample : data.forced[v]) values[sample] = NAN;
    const Moments own = moments_of(values.data(), data.samples());
    if (own.sd > 0) moments[v] = own;
  }
}

std::vector<double> complete_statistics(const Model& model, int node, const Dataset& data,
                                        const std::vector<Moments>& moments) {
  std::vector<double> statistics(static_cast<std::size_t>(model.rows(node)) *
                                 block_size(model, node));
  const auto is_absent = [&](int member) { return data.is_absent(member); };
  const std::vector<int>& parents = model.parents[node];
  if (is_absent(node) || std::any_of(parents.begin(), parents.end(), is_absent)) return statistics;
  if (model.states[node] > 0) {
    count_states(model, node, data, statistics);
  } else {
    sum_products(model, node, data, moments, statistics);
  }
  return statistics;
}

double estimate(const Model& model, int node, const double* statistics, const ParameterPrior& prior,
                Random* random, double* parameters) {
  const int size = model.row_size(node);
  const auto rows = static_cast<int>(model.rows(node));
  double fewest = INFINITY;
  if (model.states[node] > 0) {
    estimate_table(rows * size, size, statistics, prior.pseudo_counts[node], random, parameters);
    return fewest;
  }
  for (int row = 0; row < rows; ++row) {
    const Block sums(statistics + area(row, size * size), size, size);
    estimate_regression(model, node, sums, prior, random, parameters + area(row, size));
    if (sums(0, 0) >= 0.5) fewest = std::min(fewest, sums(0, 0));
  }
  return fewest;
}

double log_likelihood(const Model& model, int node, const double* statistics,
                      const std::vector<Moments>& moments) {
  const int size = model.row_size(node);
  const auto rows = static_cast<int>(model.rows(node));
  double total = 0;
  if (model.states[node] > 0) {
    for (int cell = 0; cell < rows * size; ++cell) {
      if (statistics[cell] > 0) total += statistics[cell] * std::log(model.parameters[node][cell]);
    }
    return total;
  }
  Eigen::VectorXd residual(size);  // As a sum of the standardised terms.
  for (int row = 0; row < rows && model.sd(node) > 0; ++row) {
    const Block sums(statistics + area(row, size * size), size, size);
    const double* parameters = model.row(node, row);
    residual(0) = moments[node].mean - parameters[0];
    for (int j = 1; j < size - 1; ++j) {
      const Moments& parent = moments[model.parents[node][j - 1]];
      residual(0) -= parameters[j] * parent.mean;
      residual(j) = -parameters[j] * parent.sd;
    }
    residual(size - 1) = moments[node].sd;
    const double sd = parameters[size - 1];
    residual /= sd;
    total -= sums(0, 0) * (std::log(sd) + kHalfLogTwoPi) +
             residual.dot(sums.selfadjointView<Eigen::Lower>() * residual) / 2;
  }
  return total;
}

}  // namespace bnmod
