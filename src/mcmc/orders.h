// What the moves that draw an order share.
#pragma once

#include <cstdint>
#include <vector>

#include "core/random.h"

namespace bnmod {

// The number of orders in which each node i comes after all in the set earlier[i], or 0 if counting
// them would pass through more than `most_sets` beginnings. `counts` is scratch space, all zero.
double count_orders(const std::uint32_t* earlier, int nodes, std::size_t most_sets,
                    std::vector<double>& counts);

// An index drawn by its share of 1. What rounding leaves over goes to the last possible one.
template <typename Share>
int draw_index(int count, Random& random, const Share& share_of) {
  double left = random.uniform();
  int chosen = 0;
  for (int i = 0; i < count && left > 0; ++i) {
    const double share = share_of(i);
    if (share > 0) chosen = i;
    left -= share;
  }
  return chosen;
}

}  // namespace bnmod
