#include "data/regression.h"

#include <Eigen/Cholesky>

namespace bnmod {

Regression regress(const ContinuousData& data, int child, const std::vector<int>& parents) {
  const int count = length(parents);
  Regression fit{std::vector<double>(count), 1};
  if (count == 0) return fit;
  Eigen::MatrixXd gram(count, count);
  Eigen::VectorXd cross(count);
  data.correlations(parents, parents, gram.data(), count);
  data.correlations({child}, parents, cross.data(), count);
  // A trace of ridge makes identical parents share their coefficient.
  gram.diagonal().array() += kExactFit / 1000;
  Eigen::Map<Eigen::VectorXd> coefficients(fit.coefficients.data(), count);
  coefficients = gram.ldlt().solve(cross);
  fit.unexplained -= coefficients.dot(cross);
  return fit;
}

void write_residuals(const ContinuousData& data, int child, const std::vector<int>& parents,
                     const Regression& fit, double* out) {
  using Column = Eigen::Map<const Eigen::VectorXd>;
  Eigen::Map<Eigen::VectorXd> residuals(out, data.samples());
  residuals = Column(data.column(child), data.samples());
  for (int j = 0; j < length(parents); ++j) {
    residuals -= fit.coefficients[j] * Column(data.column(parents[j]), data.samples());
  }
}

}  // namespace bnmod
