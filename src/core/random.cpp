#include "core/random.h"

#include <Eigen/Core>
#include <algorithm>

#include "core/kernels.h"

namespace bnmod {

void Random::fill_normal(double* out, int count) {
  constexpr int kAtOnce = 128;
  using Row = Eigen::Array<double, Eigen::Dynamic, 1, Eigen::ColMajor, kAtOnce>;
  for (int left = count / 2; left > 0; left -= kAtOnce) {
    const int pairs = std::min(left, kAtOnce);
    Row squares = Row::Ones(padded(pairs));
    fill_disc(out, squares.data(), pairs);
    Row scales = squares;
    kernels().logarithms(scales.data(), padded(pairs));
    scales = (-2 * scales / squares).sqrt();
    for (int i = 0; i < pairs; ++i) {
      *out++ *= scales(i);
      *out++ *= scales(i);
    }
  }
}

}  // namespace bnmod
