#include "modules/principal_order.h"

#include <Eigen/Core>

#include "core/containers.h"
#include "core/kernels.h"
#include "core/random.h"

namespace bnmod {

// The projections of centred rows sum to zero, so only they, and not the next direction, need the
// centre.
std::vector<int> principal_order(const std::vector<const float*>& rows, int width) {
  constexpr int kPowerSteps = 12;
  Random random(0);
  AlignedVector<float> centre(width);
  AlignedVector<float> direction(width);
  AlignedVector<float> next(width);
  const auto as_vector = [width](float* values) {
    return Eigen::Map<Eigen::VectorXf>(values, width);
  };
  std::vector<float> projections(rows.size());
  const auto step = [&](float offset, float* out) {
    kernels().power_step(rows.data(), length(rows), width, direction.data(), offset,
                         projections.data(), out);
  };
  // With no direction yet, every projection is minus the offset.
  step(-1.0F / static_cast<float>(rows.size()), centre.data());
  // A random mix of genes, and not of samples, so that the samples' order does not matter.
  constexpr int kMixed = 8;
  for (int i = 0; i < kMixed; ++i) {
    const float* row = rows[random.below(length(rows))];
    const auto weight = static_cast<float>(random.uniform() - 0.5);
    for (int c = 0; c < width; ++c) direction[c] += weight * (row[c] - centre[c]);
  }
  for (int i = 0; i < kPowerSteps; ++i) {
    auto unit = as_vector(direction.data());
    const float norm = unit.norm();
    if (!(norm > 0)) break;
    unit /= norm;
    step(unit.dot(as_vector(centre.data())), next.data());
    direction.swap(next);
  }
  return largest_first(length(rows), [&](int row) { return -projections[row]; });
}

}  // namespace bnmod
