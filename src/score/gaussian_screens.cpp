#include "score/gaussian_screens.h"

#include <algorithm>
#include <cmath>

#include "core/kernels.h"
#include "data/regression.h"

namespace bnmod {
namespace {

// One matrix product in single precision serves a whole batch.
class ResidualScreen final : public Screen {
 public:
  explicit ResidualScreen(const ContinuousData& data)
      : data_(data),
        values_(data.column(0), data.column(0) + area(data.variables(), data.samples())) {}

  [[nodiscard]] int batch() const override { return 192; }

  void rank(const std::vector<int>& children, const std::vector<std::vector<int>>& parent_sets,
            const Candidates& regulators, float* out) const override {
    const int n = data_.samples();
    std::vector<double> exact(n);
    std::vector<float> residuals(area(length(children), n));
    std::vector<const float*> left;
    for (const int child : children) {
      const Regression fit = regress(data_, child, parent_sets[child]);
      write_residuals(data_, child, parent_sets[child], fit, exact.data());
      const double scale = std::sqrt(n / 2.0 / std::max(fit.unexplained, kExactFit));
      float* residual = &residuals[area(length(left), n)];
      std::transform(exact.begin(), exact.end(), residual,
                     [scale](double value) { return static_cast<float>(value * scale); });
      left.push_back(residual);
    }
    std::vector<const float*> right;
    for (const int regulator : *regulators) right.push_back(&values_[area(regulator, n)]);
    kernels().float_products(
        {left.data(), length(left), right.data(), length(right), n, out, right.size()});
    std::transform(out, out + left.size() * right.size(), out,
                   [](float root) { return root * root; });
  }

 private:
  const ContinuousData& data_;
  std::vector<float> values_;
};

// The network says x = B x + noise of variance D, so its covariance is (I - B)^-1 D (I - B)^-T. A
// column of that is one pass against the edges and one along them.
class DiscrepancyScreen final : public Screen {
 public:
  explicit DiscrepancyScreen(const ContinuousData& data) : data_(data) {}

  [[nodiscard]] int batch() const override { return kScatterLanes; }
  [[nodiscard]] bool is_local() const override { return false; }

  void adapt(const OrderedGraph& graph, Runtime& runtime) override {
    const int count = data_.variables();
    order_ = graph.order;
    parents_.assign(count, {});
    children_.assign(count, {});
    noise_.resize(count);
    for (int child = 0; child < count; ++child) {
      const Regression fit = regress(data_, child, graph.parents[child]);
      noise_[child] = std::max(fit.unexplained, kExactFit);
      for (int i = 0; i < length(fit.coefficients); ++i) {
        parents_[child].push_back({graph.parents[child][i], fit.coefficients[i]});
        children_[graph.parents[child][i]].push_back({child, fit.coefficients[i]});
      }
      runtime.poll();
    }
    variances_.resize(count);
    runtime.for_each((count - 1) / kScatterLanes + 1, [&](int block, int /*worker*/) {
      std::vector<int> nodes = sequence(std::min(kScatterLanes, count - block * kScatterLanes));
      for (int& node : nodes) node += block * kScatterLanes;
      const AlignedVector<double> implied = covariances(nodes);
      for (int lane = 0; lane < length(nodes); ++lane) {
        variances_[nodes[lane]] = implied[area(nodes[lane], kScatterLanes) + lane];
      }
    });
  }

  void rank(const std::vector<int>& children, const std::vector<std::vector<int>>& /*parent_sets*/,
            const Candidates& regulators, float* out) const override {
    const int width = length(*regulators);
    std::vector<double> observed(area(length(children), width));
    data_.correlations(children, *regulators, observed.data(), width);
    const AlignedVector<double> implied = covariances(children);
    const double half_n = data_.samples() / 2.0;
    for (int lane = 0; lane < length(children); ++lane) {
      const double own = variances_[children[lane]];
      for (int other = 0; other < width; ++other) {
        const double r = observed[area(lane, width) + other];
        const double c = implied[area(other, kScatterLanes) + lane];
        const double inverse = 1 / std::max(own * variances_[other] - c * c, kExactFit);
        const double trace = (own + variances_[other] - 2 * r * c) * inverse;
        const double ratio = std::max(1 - r * r, kExactFit) * inverse;
        *out++ = static_cast<float>(half_n * (trace - 2 - std::log(ratio)));
      }
    }
  }

 private:
  // Of every variable with each of up to kScatterLanes nodes.
  [[nodiscard]] AlignedVector<double> covariances(const std::vector<int>& nodes) const {
    AlignedVector<double> rows(area(data_.variables(), kScatterLanes));
    const auto row = [&](int node) { return &rows[area(node, kScatterLanes)]; };
    for (int lane = 0; lane < length(nodes); ++lane) row(nodes[lane])[lane] = 1;
    std::for_each(order_.rbegin(), order_.rend(), [&](int node) {
      kernels().scatter_row(row(node), parents_[node].data(), length(parents_[node]), rows.data());
      for (int lane = 0; lane < kScatterLanes; ++lane) row(node)[lane] *= noise_[node];
    });
    for (const int node : order_) {
      kernels().scatter_row(row(node), children_[node].data(), length(children_[node]),
                            rows.data());
    }
    return rows;
  }

  const ContinuousData& data_;
  std::vector<int> order_;
  std::vector<std::vector<WeightedRow>> parents_;
  std::vector<std::vector<WeightedRow>> children_;
  std::vector<double> noise_;
  std::vector<double> variances_;
};

}  // namespace

std::unique_ptr<Screen> residual_screen(const ContinuousData& data) {
  return std::make_unique<ResidualScreen>(data);
}

std::unique_ptr<Screen> discrepancy_screen(const ContinuousData& data) {
  return std::make_unique<DiscrepancyScreen>(data);
}

}  // namespace bnmod
