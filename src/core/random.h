// Random streams that give the same numbers with every compiler and thread count.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace bnmod {

// The SplitMix64 step (Steele, Lea and Flood 2014): a bijection that scatters nearby inputs. It
// takes a vector of them too.
template <typename Words>
__attribute__((always_inline)) inline void scramble_in_place(Words& x) {
  x += 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  x ^= x >> 31U;
}

inline std::uint64_t scramble(std::uint64_t x) {
  scramble_in_place(x);
  return x;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  // An independent stream for one task. It does not advance this one.
  [[nodiscard]] Random task(std::uint64_t index) const { return Random(state_ ^ scramble(index)); }

  std::uint64_t bits() { return scramble(state_++); }

  // Uniform on the open interval (0, 1).
  double uniform() {
    return (static_cast<double>(static_cast<std::int64_t>(bits() >> 12U)) + 0.5) * 0x1p-52;
  }

  int below(int bound) { return static_cast<int>(uniform() * bound); }

  // The largest of several scores plus Gumbel noise is a draw in proportion to exp(score).
  double gumbel() { return -std::log(-std::log(uniform())); }

  // Sets aside this many steps for a kernel, and returns the first.
  std::uint64_t reserve(int steps) { return std::exchange(state_, state_ + steps); }

  // Standard normal values, by Marsaglia's polar method. `count` must be even.
  void fill_normal(double* out, int count);
  double normal() {
    std::array<double, 2> point{};
    double square = 0;
    fill_disc(point.data(), &square, 1);
    return point[0] * std::sqrt(-2 * std::log(square) / square);
  }

  // With scale 1, by the method of Marsaglia and Tsang (2000).
  double gamma(double shape) {
    const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    while (true) {
      const double x = normal();
      const double v = std::pow(1 + x / std::sqrt(9 * d), 3);
      if (v > 0 && std::log(uniform()) < x * x / 2 + d * (1 - v + std::log(v)))
        return boost * d * v;
    }
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (int i = static_cast<int>(items.size()) - 1; i > 0; --i) {
      std::swap(items[i], items[below(i + 1)]);
    }
  }

 private:
  // Uniform points of the unit disc, and their squared lengths.
  void fill_disc(double* points, double* squares, int count) {
    for (const double* end = squares + count; squares != end;) {
      const double x = points[0] = 2 * uniform() - 1;
      const double y = points[1] = 2 * uniform() - 1;
      const std::ptrdiff_t is_inside = (*squares = x * x + y * y) < 1 ? 1 : 0;
      squares += is_inside;
      points += 2 * is_inside;
    }
  }

  std::uint64_t state_;
};

}  // namespace bnmod
