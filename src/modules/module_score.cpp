#include "modules/module_score.h"

#include <algorithm>

#include "core/kernels.h"

namespace bnmod {

void ModuleScore::allocate_features(int count) {
  feature_count_ = padded(count, kFloatLanes);
  features_.resize(area(genes_, feature_count_));
}

// Three columns at a time stay in registers; past the end, the last is summed again.
void sum_rows(const double* rows, int width, const int* samples, int count, double* sums) {
  for (int a = 0; a < width; a += 3) {
    const int b = std::min(a + 1, width - 1);
    const int c = std::min(a + 2, width - 1);
    double sum_a = 0;
    double sum_b = 0;
    double sum_c = 0;
    for (int i = 0; i < count; ++i) {
      const double* row = rows + area(samples[i], width);
      sum_a += row[a];
      sum_b += row[b];
      sum_c += row[c];
    }
    sums[a] = sum_a;
    sums[b] = sum_b;
    sums[c] = sum_c;
  }
}

}  // namespace bnmod
