// The one body of each kernel; kernels.h states what they compute. The including file defines
// BNMOD_TARGET and BNMOD_VECTOR_BYTES, and gets its own private copy.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/containers.h"
#include "core/kernel_draws.h"
#include "core/kernel_math.h"
#include "core/kernel_subsets.h"
#include "core/kernels.h"

#if BNMOD_VECTOR_BYTES == 32
#include <immintrin.h>
#endif

namespace bnmod {
namespace {

// Six rows by two vectors of sums fill the registers; a panel of this depth stays in the first
// cache.
constexpr int kTileRows = 6;
constexpr int kPanelDepth = 128;

template <typename T, typename Vector>
BNMOD_TARGET void multiply_panel(const Products<T>& job, const T* panel, int column, int start,
                                 int depth) {
  constexpr int kHalf = sizeof(Vector) / sizeof(T);
  constexpr int kWidth = 2 * kHalf;
  const int width = std::min(kWidth, job.right_count - column);
  for (int row = 0; row < job.left_count; row += kTileRows) {
    const int rows = std::min(kTileRows, job.left_count - row);
    const T* left[kTileRows];
    Vector sums[kTileRows][2];
#pragma GCC unroll 6
    for (int i = 0; i < kTileRows; ++i) {
      left[i] = job.left[row + std::min(i, rows - 1)] + start;
      sums[i][0] = sums[i][1] = Vector{};
    }
    for (int d = 0; d < depth; ++d) {
      const auto low = load<Vector>(panel + area(d, kWidth));
      const auto high = load<Vector>(panel + area(d, kWidth) + kHalf);
#pragma GCC unroll 6
      for (int i = 0; i < kTileRows; ++i) {
        sums[i][0] += left[i][d] * low;
        sums[i][1] += left[i][d] * high;
      }
    }
#pragma GCC unroll 6
    for (int i = 0; i < kTileRows; ++i) {
      if (i >= rows) continue;
      T* out = job.out + (row + i) * job.stride + column;
      if (width == kWidth) {
        store(out, start == 0 ? sums[i][0] : sums[i][0] + load<Vector>(out));
        store(out + kHalf, start == 0 ? sums[i][1] : sums[i][1] + load<Vector>(out + kHalf));
      } else {
        std::array<T, kWidth> edge;
        store(edge.data(), sums[i][0]);
        store(edge.data() + kHalf, sums[i][1]);
        for (int j = 0; j < width; ++j) out[j] = start == 0 ? edge[j] : edge[j] + out[j];
      }
    }
  }
}

template <typename T, typename Vector>
BNMOD_TARGET void products(const Products<T>& job) {
  constexpr int kWidth = 2 * sizeof(Vector) / sizeof(T);
  alignas(64) T panel[kPanelDepth * kWidth];
  for (int start = 0; start < job.depth; start += kPanelDepth) {
    const int depth = std::min(kPanelDepth, job.depth - start);
    for (int column = 0; column < job.right_count; column += kWidth) {
      for (int j = 0; j < kWidth; ++j) {
        const T* right = job.right[std::min(column + j, job.right_count - 1)] + start;
#pragma GCC unroll 4
        for (int d = 0; d < depth; ++d) panel[d * kWidth + j] = right[d];
      }
      multiply_panel<T, Vector>(job, panel, column, start, depth);
    }
  }
}

BNMOD_TARGET inline void subtract_rows(const double* base, const double* rows,
                                       const double* weights, int count, int width, double* out) {
  for (int c = 0; c < width; c += kLanes) {
    Doubles value = load(base + c);
    for (int i = 0; i < count; ++i) value -= weights[i] * load(rows + area(i, width) + c);
    store(out + c, value);
  }
}

BNMOD_TARGET inline void rank_one_update(double* rows, const double* weights, int count, int width,
                                         double scale, double* diagonal) {
  double* update = rows + area(count, width);
  for (int i = 0; i < count; ++i) {
    double* row = rows + area(i, width);
    const double weight = weights[i];
    for (int c = 0; c < width; c += kLanes)
      store(row + c, load(row + c) - weight * load(update + c));
  }
  for (int c = 0; c < width; c += kLanes) {
    const Doubles value = load(update + c);
    store(diagonal + c, load(diagonal + c) - value * value * scale);
    store(update + c, value * std::abs(scale));
  }
}

BNMOD_TARGET inline void toggle_gains(const GainFormula& formula, const double* cross,
                                      const double* pivots, int width, double* gains) {
  const GainFormula f = formula;  // A copy, which stores to `gains` cannot alias.
  const Doubles floor = splat(f.floor);
  for (int c = 0; c < width; c += kLanes) {
    const Doubles pivot = load(pivots + c);
    const Doubles covariance = load(cross + c);
    const Doubles residual = f.residual - covariance * covariance / pivot;
    const Doubles offset = pivot < 0 ? splat(f.remove_offset) : splat(f.add_offset);
    const Doubles slope = pivot < 0 ? splat(f.remove_slope) : splat(f.add_slope);
    const Doubles size = pivot < 0 ? -pivot : pivot;
    Doubles gain = offset - slope * logarithm(residual > floor ? residual : floor);
    if (f.pivot_weight != 0) gain -= f.pivot_weight * logarithm(size);
    store(gains + c, size > floor ? gain : splat(-std::numeric_limits<double>::infinity()));
  }
}

BNMOD_TARGET inline std::uint64_t mark_above(const double* values, int count, double bar) {
  Words lane_bits;
  for (int lane = 0; lane < kLanes; ++lane) lane_bits[lane] = std::uint64_t{1} << lane;
  Words marks{};
  for (int c = 0; c < count; c += kLanes, lane_bits <<= kLanes) {
    marks |= load(values + c) > bar ? lane_bits : Words{};
  }
  std::uint64_t all = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < kLanes; ++lane) all |= marks[lane];
  return all & (~std::uint64_t{0} >> (64 - count));
}

#if BNMOD_VECTOR_BYTES == 32
using Bytes = std::uint8_t __attribute__((vector_size(32)));

// AVX2 cannot count the bits of a vector, but can look up those of bytes below 16.
BNMOD_TARGET inline Bytes bits_of_halves(Words halves) {
  const __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  return reinterpret_cast<Bytes>(_mm256_shuffle_epi8(table, reinterpret_cast<__m256i>(halves)));
}

BNMOD_TARGET inline Words sum_bytes(Bytes bytes) {
  return reinterpret_cast<Words>(_mm256_sad_epu8(reinterpret_cast<__m256i>(bytes), __m256i{}));
}

BNMOD_TARGET inline void count_columns(const std::uint64_t* bits, int width,
                                       const MaskedWord* samples, int count, int* counts) {
  constexpr std::uint64_t kLowHalves = 0x0f0f0f0f0f0f0f0fULL;
  constexpr int kMostInByte = 31;  // Words whose counts a byte can sum.
  std::fill_n(counts, width, 0);
  for (int first = 0; first < count; first += kMostInByte) {
    const int used = std::min(kMostInByte, count - first);
    const std::uint64_t* rows[kMostInByte];
    Words low[kMostInByte];
    Words high[kMostInByte];
    for (int i = 0; i < used; ++i) {
      const auto [mask, word] = samples[first + i];
      rows[i] = bits + area(word, width);
      low[i] = Words{} + (mask & kLowHalves);
      high[i] = Words{} + (mask >> 4U & kLowHalves);
    }
    for (int c = 0; c < width; c += kRowMultiple) {
      Bytes sums[2] = {};
      for (int i = 0; i < used; ++i) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; ++half) {
          const auto row = load<Words>(rows[i] + c + area(half, kLanes));
          sums[half] += bits_of_halves(row & low[i]) + bits_of_halves(row >> 4U & high[i]);
        }
      }
      const auto left = sum_bytes(sums[0]);
      const auto right = sum_bytes(sums[1]);
      const __m256i totals =
          _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(left | right << 32U),
                                      _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
      store(counts + c, load<Ints>(counts + c) + reinterpret_cast<Ints>(totals));
    }
  }
}
#else
BNMOD_TARGET inline void count_columns(const std::uint64_t* bits, int width,
                                       const MaskedWord* samples, int count, int* counts) {
  for (int c = 0; c < width; c += kRowMultiple) {
    std::uint64_t sums[kRowMultiple] = {};
    for (int i = 0; i < count; ++i) {
      const std::uint64_t* row = bits + area(samples[i].word, width) + c;
      const std::uint64_t mask = samples[i].mask;
#pragma GCC unroll 8
      for (int j = 0; j < kRowMultiple; ++j) sums[j] += __builtin_popcountll(row[j] & mask);
    }
#pragma GCC unroll 8
    for (int j = 0; j < kRowMultiple; ++j) counts[c + j] = static_cast<int>(sums[j]);
  }
}
#endif

BNMOD_TARGET inline int count_samples(const MaskedWord* samples, int count) {
  int total = 0;
  for (int i = 0; i < count; ++i) total += __builtin_popcountll(samples[i].mask);
  return total;
}

struct RunningPeak {
  static constexpr int kParts = kFloatLanes / kFloats;

  BNMOD_TARGET void take(SortedSample entry, const float* signals) {
#pragma GCC unroll 4
    for (int part = 0; part < kParts; ++part) {
      sums[part] += load<Floats>(signals + area(entry.sample, kFloatLanes) + area(part, kFloats));
      const auto size =
          reinterpret_cast<Floats>(reinterpret_cast<FloatBits>(sums[part]) & entry.mask);
      best[part] = size > best[part] ? size : best[part];
    }
  }

  Floats sums[kParts];
  Floats best[kParts];
};

// Several orders at once keep the adder busy, for as long as they all last.
BNMOD_TARGET inline void peak_sums(const SortedSample* entries, const std::size_t* starts,
                                   int count, const float* signals, float* peaks) {
  constexpr int kOrders = 4 / RunningPeak::kParts;
  for (int first = 0; first < count; first += kOrders) {
    const auto order_of = [=](int i) { return std::min(first + i, count - 1); };
    RunningPeak running[kOrders] = {};
    const SortedSample* own[kOrders];
    std::size_t shared = std::numeric_limits<std::size_t>::max();
#pragma GCC unroll 4
    for (int i = 0; i < kOrders; ++i) {
      own[i] = entries + starts[order_of(i)];
      shared = std::min(shared, starts[order_of(i) + 1] - starts[order_of(i)]);
    }
    for (std::size_t step = 0; step < shared; ++step) {
#pragma GCC unroll 4
      for (int i = 0; i < kOrders; ++i) running[i].take(own[i][step], signals);
    }
#pragma GCC unroll 4
    for (int i = 0; i < kOrders; ++i) {
      const SortedSample* end = entries + starts[order_of(i) + 1];
      for (const SortedSample* entry = own[i] + shared; entry != end; ++entry)
        running[i].take(*entry, signals);
#pragma GCC unroll 4
      for (int part = 0; part < RunningPeak::kParts; ++part)
        store(peaks + area(order_of(i), kFloatLanes) + area(part, kFloats), running[i].best[part]);
    }
  }
}

BNMOD_TARGET inline void power_step(const float* const* rows, int count, int width,
                                    const float* direction, float offset, float* projections,
                                    float* next) {
  std::fill_n(next, width, 0.0F);
  for (int i = 0; i < count; ++i) {
    const float* row = rows[i];
    Floats sums{};
    for (int c = 0; c < width; c += kFloats)
      sums += load<Floats>(row + c) * load<Floats>(direction + c);
    float projection = -offset;
#pragma GCC unroll 16
    for (int lane = 0; lane < kFloats; ++lane) projection += sums[lane];
    projections[i] = projection;
    for (int c = 0; c < width; c += kFloats) {
      store(next + c, load<Floats>(next + c) + projection * load<Floats>(row + c));
    }
  }
}

BNMOD_TARGET inline void scatter_row(const double* source, const WeightedRow* targets, int count,
                                     double* matrix) {
  for (int i = 0; i < count; ++i) {
    double* row = matrix + area(targets[i].row, kScatterLanes);
    const double weight = targets[i].weight;
#pragma GCC unroll 16
    for (int c = 0; c < kScatterLanes; c += kLanes)
      store(row + c, load(row + c) + weight * load(source + c));
  }
}

template <typename Unsigned>
BNMOD_TARGET inline void add_some_states(const int* codes, unsigned states, unsigned stride,
                                         unsigned spare, int* cells) {
  const Unsigned state = load<Unsigned>(codes) - 1;
  const Unsigned cell = load<Unsigned>(cells) + state * stride;
  const Unsigned limit = Unsigned{} + spare;
  const Unsigned known = cell < limit ? cell : limit;
  store(cells, state < states ? known : limit);
}

BNMOD_TARGET inline void add_states(const int* codes, int count, int states, int stride, int spare,
                                    int* cells) {
  int i = 0;
  for (; i + kFloats <= count; i += kFloats)
    add_some_states<FloatBits>(codes + i, states, stride, spare, cells + i);
  for (; i < count; ++i) add_some_states<unsigned>(codes + i, states, stride, spare, cells + i);
}

template <typename Signed, typename Unsigned>
BNMOD_TARGET inline void scan_some_states(const int* codes, Unsigned& present, Signed& missing,
                                          Signed& largest) {
  const auto code = load<Signed>(codes);
  present |= (Unsigned{} + 1) << (load<Unsigned>(codes) & 31U);
  missing += code < 1 ? Signed{} + 1 : Signed{};
  largest = code > largest ? code : largest;
}

BNMOD_TARGET inline StateScan scan_states(const int* codes, int count) {
  FloatBits present{};
  Ints missing{};
  Ints largest{};
  int i = 0;
  for (; i + kFloats <= count; i += kFloats) scan_some_states(codes + i, present, missing, largest);
  StateScan scan{0, 0, 0};
  for (; i < count; ++i) scan_some_states(codes + i, scan.present, scan.missing, scan.largest);
  for (int lane = 0; lane < kFloats; ++lane) {
    scan = {scan.present | present[lane], scan.missing + missing[lane],
            std::max(scan.largest, static_cast<int>(largest[lane]))};
  }
  return scan;
}

BNMOD_TARGET inline void logarithms(double* values, int count) {
  for (int i = 0; i < count; i += kLanes) store(values + i, logarithm(load(values + i)));
}

// Past the end, NaN.
BNMOD_TARGET inline Doubles load_some(const double* values, int count) {
  if (count >= kLanes) return load(values);
  Doubles some = splat(std::numeric_limits<double>::quiet_NaN());
  for (int lane = 0; lane < count; ++lane) some[lane] = values[lane];
  return some;
}

BNMOD_TARGET inline Range range(const double* values, int count) {
  const Doubles infinity = splat(std::numeric_limits<double>::infinity());
  Doubles low = infinity;
  Doubles high = -infinity;
  Doubles sum{};
  Doubles known{};
  for (int i = 0; i < count; i += kLanes) {
    const Doubles x = load_some(values + i, count - i);
    low = x < low ? x : low;
    high = x > high ? x : high;
    sum += x <= infinity ? x : Doubles{};
    known += x <= infinity ? splat(1) : Doubles{};
  }
  Range all{low[0], high[0], 0, 0};
  for (int lane = 0; lane < kLanes; ++lane) {
    all = {std::min<double>(all.low, +low[lane]), std::max<double>(all.high, +high[lane]),
           all.sum + sum[lane], all.count + static_cast<int>(known[lane])};
  }
  return all;
}

BNMOD_TARGET inline Spread spread(const double* values, int count, const Range& range,
                                  double centre, double scale) {
  Doubles sum{};
  Doubles squares{};
  Doubles at_low{};
  Doubles at_high{};
  for (int i = 0; i < count; i += kLanes) {
    const Doubles x = load_some(values + i, count - i);
    const Doubles deviation = x >= range.low ? (x - centre) * scale : Doubles{};
    sum += deviation;
    squares += deviation * deviation;
    at_low += x == range.low ? splat(1) : Doubles{};
    at_high += x == range.high ? splat(1) : Doubles{};
  }
  Spread all{0, 0, 0, 0};
  for (int lane = 0; lane < kLanes; ++lane) {
    all = {all.sum + sum[lane], all.squares + squares[lane],
           all.at_low + static_cast<int>(at_low[lane]),
           all.at_high + static_cast<int>(at_high[lane])};
  }
  return all;
}

// x * 0 is a zero, whose sign the shift drops, for a finite number, and NaN for any other.
BNMOD_TARGET inline bool are_finite(const double* values, int count) {
  Words any{};
  int i = 0;
  for (; i + kLanes <= count; i += kLanes)
    any |= reinterpret_cast<Words>(load(values + i) * 0.0) << 1U;
  bool are_all = std::all_of(values + i, values + count, [](double x) { return std::isfinite(x); });
  for (int lane = 0; lane < kLanes; ++lane) are_all = are_all && any[lane] == 0;
  return are_all;
}

inline Kernels compiled_kernels(const char* name) {
  return {name,
          products<double, Doubles>,
          products<float, Floats>,
          subtract_rows,
          rank_one_update,
          toggle_gains,
          mark_above,
          count_columns,
          count_samples,
          peak_sums,
          power_step,
          scatter_row,
          add_states,
          scan_states,
          draw_states,
          sum_weights,
          logarithms,
          range,
          spread,
          are_finite,
          score_subsets,
          tilt,
          exponentiate,
          signed_exponentials,
          merge_rows,
          merge_subsets};
}

}  // namespace
}  // namespace bnmod
