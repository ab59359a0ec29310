#pragma once

#include <cmath>
#include <mutex>

namespace bnmod {

// std::lgamma writes to a global, so threads must take turns.
inline double log_gamma(double x) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  return std::lgamma(x);
}

}  // namespace bnmod
