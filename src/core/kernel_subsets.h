// The kernels for tables over subsets; see kernel_bodies.h.
#pragma once

#include <algorithm>
#include <array>
#include <limits>

#include "core/containers.h"
#include "core/kernel_math.h"
#include "core/kernels.h"

namespace bnmod {
namespace {

constexpr double kMinusInfinity = -std::numeric_limits<double>::infinity();
constexpr int kLaneBits = kLanes == 8 ? 3 : kLanes / 2;
constexpr int kMostPool = 16;

// Each lane's number.
BNMOD_TARGET inline Words lane_numbers() {
  Words numbers;
  for (int lane = 0; lane < kLanes; ++lane) numbers[lane] = lane;
  return numbers;
}

BNMOD_TARGET inline void score_regressions(const SubsetRegressions& job, const double* residuals,
                                           const double* determinants, double* out) {
  const int pool = job.pool;
  Doubles constants[kMostPool + 1];
  Doubles slopes[kMostPool + 1];
  for (int k = 0; k <= std::max(pool - kLaneBits, 0); ++k) {
    for (int lane = 0; lane < kLanes; ++lane) {
      constants[k][lane] = job.constants[k + __builtin_popcount(lane)];
      slopes[k][lane] = job.slopes[k + __builtin_popcount(lane)];
    }
  }
  const double floor = job.floor;
  const double weight = job.determinant_weight;
  for (int s = 0; s < 1 << pool; s += kLanes) {
    const int k = __builtin_popcount(s);
    const Doubles residual = load(residuals + s);
    const Doubles determinant = load(determinants + s);
    Doubles score =
        constants[k] - slopes[k] * logarithm(residual > floor ? residual : splat(floor));
    if (weight != 0) score -= weight * logarithm(determinant);
    store(out + s, determinant > 0 ? score : splat(kMinusInfinity));
  }
}

// Entry (i, j) of the matrix, given each subset of the variables before j. Taking in one more
// variable doubles every later entry's table: the old half stays, and the new half has it
// eliminated. The first few variables vary across the lanes of a vector.
BNMOD_TARGET inline void score_subsets(const SubsetRegressions& job, double* out) {
  const int pool = job.pool;
  double* entries[kMostPool + 1][kMostPool + 1];
  double* determinants = job.work;
  double* next = determinants + std::max(1 << pool, kRowMultiple);
  for (int j = 0; j <= pool; ++j) {
    for (int i = j; i <= pool; ++i, next += std::max(1 << j, kRowMultiple)) {
      store(entries[i][j] = next, splat(job.matrix[area(i, job.stride) + j]));
    }
  }
  store(determinants, splat(1));
  const Words lanes = lane_numbers();
  for (int k = 0; k < pool; ++k) {
    const int half = k < kLaneBits ? 0 : 1 << k;
    const auto is_in = ((k < kLaneBits ? lanes >> k : ~Words{}) & 1U) != 0;
    for (int s = 0; s < std::max(half, kLanes); s += kLanes) {
      const Doubles pivot = load(entries[k][k] + s);
      const Doubles size = pivot > job.floor ? pivot : Doubles{};
      const Doubles usable = pivot > job.floor ? 1 / pivot : Doubles{};
      const Doubles inverse = is_in ? usable : Doubles{};
      store(determinants + half + s, load(determinants + s) * (is_in ? size : splat(1)));
      for (int i = k + 1; i <= pool; ++i) {
        const Doubles weight = load(entries[i][k] + s) * inverse;
        for (int j = k + 1; j <= i; ++j) {
          store(entries[i][j] + half + s,
                load(entries[i][j] + s) - weight * load(entries[j][k] + s));
        }
      }
    }
  }
  score_regressions(job, entries[pool][pool], determinants, out);
}

BNMOD_TARGET inline void tilt(double* values, int size, double beta, const double* bonuses,
                              int width, double* peaks) {
  Doubles low{};
  for (int bit = 0; bit < kLaneBits; ++bit) {
    low += (lane_numbers() >> bit & 1U) != 0 ? splat(bonuses[bit]) : Doubles{};
  }
  // Counting up sets one bit and clears those below it.
  std::array<double, kMostPool + 1> steps{};
  double below = 0;
  for (int bit = kLaneBits; 1 << bit < size; below += bonuses[bit++])
    steps[bit] = bonuses[bit] - below;
  double high = 0;
  for (int s = 0; s < size; s += kLanes) {
    const Doubles value = beta * load(values + s) + (low + high);
    double* peak = peaks + (s & (width - 1));
    const Doubles known = s < width ? value : load(peak);
    store(values + s, value);
    store(peak, value > known ? value : known);
    high += steps[__builtin_ctz(s + kLanes)];
  }
}

BNMOD_TARGET inline void exponentiate(double* values, int size, const double* shifts, int width,
                                      double* sums) {
  for (int s = 0; s < size; s += kLanes) {
    const int column = s & (width - 1);
    const Doubles value = exponential(load(values + s) - load(shifts + column));
    store(values + s, value);
    store(sums + column, s < width ? value : value + load(sums + column));
  }
}

BNMOD_TARGET inline double signed_exponentials(double* values, int size, double offset,
                                               const double* signs) {
  Doubles sums{};
  for (int s = 0; s < size; s += kLanes) {
    const Doubles value = load(signs + s) * exponential(load(values + s) + offset);
    store(values + s, value);
    sums += value;
  }
  double total = 0;
  for (int lane = 0; lane < kLanes; ++lane) total += sums[lane];
  return total;
}

BNMOD_TARGET inline Doubles merged(Doubles a, Doubles b, bool is_sum) {
  const Doubles larger = a > b ? a : b;
  return is_sum ? larger + logarithm(1 + exponential((a > b ? b : a) - larger)) : larger;
}

BNMOD_TARGET inline void merge_rows(const double* from, double* to, int size, bool is_sum) {
  for (int s = 0; s < size; s += kLanes)
    store(to + s, merged(load(from + s), load(to + s), is_sum));
}

BNMOD_TARGET inline void merge_subsets(double* table, int size, bool is_sum) {
  for (int half = 1; half < kLanes; half *= 2) {
    const auto has_bit = (lane_numbers() & static_cast<std::uint64_t>(half)) != 0;
    for (int s = 0; s < size; s += kLanes) {
      const Doubles own = load(table + s);
      Doubles other;
#pragma GCC unroll 8
      for (int lane = 0; lane < kLanes; ++lane) other[lane] = table[s + (lane & ~half)];
      store(table + s, has_bit ? merged(own, other, is_sum) : own);
    }
  }
  for (int half = kLanes; half < size; half *= 2) {
    for (int s = 0; s < size; s += 2 * half) merge_rows(table + s, table + s + half, half, is_sum);
  }
}

}  // namespace
}  // namespace bnmod
