// The hot loops, compiled for each instruction set from kernel_bodies.h and chosen at load time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

// MinGW does not align the stack for vectors wider than 16 bytes.
#if defined(__x86_64__) && !defined(_WIN32)
#define BNMOD_X86_KERNELS 1
#endif

namespace bnmod {

// Rows that kernels read or write hold a whole number of the widest vectors.
constexpr int kRowMultiple = 8;
constexpr int padded(int width, int multiple = kRowMultiple) {
  return (width + multiple - 1) / multiple * multiple;
}

// Asks for out[i * stride + j] = the inner product of left[i] and right[j].
template <typename T>
struct Products {
  const T* const* left;
  int left_count;
  const T* const* right;
  int right_count;
  int depth;
  T* out;
  std::size_t stride;
};

// The gain of toggling a column of a swept matrix is
//   offset - slope * log(max(residual - cross^2 / pivot, floor)) - pivot_weight * log|pivot|,
// with the `remove` constants where the pivot is negative. A pivot within `floor` of zero gives
// minus infinity.
struct GainFormula {
  double residual;
  double floor;
  double pivot_weight;
  double add_offset;
  double add_slope;
  double remove_offset;
  double remove_slope;
};

// Regresses the last of pool + 1 variables on every subset of the others, whose bit i says whether
// it has variable i. A subset of k scores
//   constants[k] - slopes[k] * log(max(residual, floor)) - determinant_weight * log determinant,
// or minus infinity if one of its pivots is at most `floor`.
struct SubsetRegressions {
  const double* matrix;  // Only its lower triangle is read.
  int stride;
  int pool;
  const double* constants;
  const double* slopes;
  double determinant_weight;
  double floor;
  double* work;

  static constexpr int work_size(int pool) { return (6 << pool) + 16 * (pool + 2) * (pool + 2); }
};

// Up to 64 samples: those of one word of a bitset that the mask selects.
struct MaskedWord {
  std::uint64_t mask;
  int word;
};

// A step through the samples in some order. `mask` clears a float's sign bit where the running sum
// counts, and all of its bits where it does not.
struct SortedSample {
  static constexpr std::uint32_t kCounts = 0x7fffffff;
  int sample;
  std::uint32_t mask;
};

// Rows of floats hold a whole number of this many.
constexpr int kFloatLanes = 16;

// A multiple of one row of a matrix whose rows have kScatterLanes doubles.
struct WeightedRow {
  int row;
  double weight;
};
constexpr int kScatterLanes = 32;

// Of codes that number states from 1; any below 1 is missing.
struct StateScan {
  std::uint32_t present;  // Bit c says whether code c occurs, for c below 32.
  int missing;
  int largest;
};

// A table to draw from, state by state, with 2 * kFloatLanes spare entries at its end. A draw
// passes a state if a random 31-bit number is above its threshold.
struct StateDraws {
  int states;
  int rows;
  const int* thresholds;
  const float* log_ratios;  // May be null.
};

struct WeightSums {
  double plain;
  double squares;
};

// Of the values that are not NaN.
struct Range {
  double low;
  double high;
  double sum;
  int count;
};
struct Spread {
  double sum;      // Of (value - centre) * scale.
  double squares;  // Of the same.
  int at_low;
  int at_high;
};

struct Kernels {
  const char* name;
  void (*double_products)(const Products<double>& job);
  void (*float_products)(const Products<float>& job);
  // out = base - sum over i of weights[i] * rows[i]
  void (*subtract_rows)(const double* base, const double* rows, const double* weights, int count,
                        int width, double* out);
  // With u = rows[count]: rows[i] -= weights[i] * u, diagonal -= scale * u^2, and u *= |scale|.
  void (*rank_one_update)(double* rows, const double* weights, int count, int width, double scale,
                          double* diagonal);
  void (*toggle_gains)(const GainFormula& formula, const double* cross, const double* pivots,
                       int width, double* gains);
  // Bit i says whether values[i] > bar, for up to 64 values.
  std::uint64_t (*mark_above)(const double* values, int count, double bar);
  // counts[c] = the number of selected samples set in column c of bits[word * width + c]
  void (*count_columns)(const std::uint64_t* bits, int width, const MaskedWord* samples, int count,
                        int* counts);
  int (*count_samples)(const MaskedWord* samples, int count);
  // For each of `count` orders, from entries[starts[order]] to the next one's start:
  // peaks[order * kFloatLanes + lane] = the largest absolute running sum of
  // signals[sample * kFloatLanes + lane] that counts.
  void (*peak_sums)(const SortedSample* entries, const std::size_t* starts, int count,
                    const float* signals, float* peaks);
  // projections[i] = rows[i] . direction - offset
  // next = sum over i of projections[i] * rows[i]
  void (*power_step)(const float* const* rows, int count, int width, const float* direction,
                     float offset, float* projections, float* next);
  // Adds weight * source to each of these rows of the matrix.
  void (*scatter_row)(const double* source, const WeightedRow* targets, int count, double* matrix);
  // cells[i] = min(cells[i] + (codes[i] - 1) * stride, spare), or `spare` if the code is not from 1
  // to `states`.
  void (*add_states)(const int* codes, int count, int states, int stride, int spare, int* cells);
  StateScan (*scan_states)(const int* codes, int count);
  // Both take a whole number of kFloatLanes samples. One replaces each sample's row by a state,
  // from 1, and adds any log ratio to its weight; it uses count / 2 steps of a Random's stream. The
  // other sums over the samples that have this code.
  void (*draw_states)(const StateDraws& table, std::uint64_t stream, int count, int* drawn,
                      float* weights);
  WeightSums (*sum_weights)(const int* codes, int code, const float* weights, int count);
  // In place, for a padded row of positive numbers.
  void (*logarithms)(double* values, int count);
  Range (*range)(const double* values, int count);
  Spread (*spread)(const double* values, int count, const Range& range, double centre,
                   double scale);
  bool (*are_finite)(const double* values, int count);

  // The rest work on tables over subsets, whose sizes and widths are powers of two from
  // kRowMultiple.
  void (*score_subsets)(const SubsetRegressions& job, double* out);
  // values[s] = beta * values[s] + the sum of the bonuses of s's bits
  // peaks[i] = the largest value with s % width = i
  void (*tilt)(double* values, int size, double beta, const double* bonuses, int width,
               double* peaks);
  // values[s] = exp(values[s] - shifts[s % width]), or 0 if both are minus infinity
  // sums[i] = their sum over s % width = i
  void (*exponentiate)(double* values, int size, const double* shifts, int width, double* sums);
  // values[s] = signs[s] * exp(values[s] + offset). Returns their sum.
  double (*signed_exponentials)(double* values, int size, double offset, const double* signs);
  // to[s] = the larger of from[s] and to[s], or the log of the sum of their exponentials.
  void (*merge_rows)(const double* from, double* to, int size, bool is_sum);
  // The same of each entry's subsets.
  void (*merge_subsets)(double* table, int size, bool is_sum);
};

const Kernels& kernels();

// The sets that this processor can run, the fastest last.
std::vector<const Kernels*> available_kernels();

// Switches sets, so that they can be compared. Nothing may be running.
void use_kernels(const std::string& name);

}  // namespace bnmod
