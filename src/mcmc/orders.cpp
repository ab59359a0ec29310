#include "mcmc/orders.h"

namespace bnmod {

double count_orders(const std::uint32_t* earlier, int nodes, std::size_t most_sets,
                    std::vector<double>& counts) {
  const std::uint32_t all = (std::uint32_t{1} << nodes) - 1;
  if (counts.size() <= all) counts.resize(all + 1);
  thread_local std::vector<std::uint32_t> queue_storage;
  std::vector<std::uint32_t>& queue = queue_storage;
  queue.assign(1, 0);
  counts[0] = 1;
  for (std::size_t next = 0; next < queue.size() && queue.size() <= most_sets; ++next) {
    const std::uint32_t placed = queue[next];
    std::uint32_t ready = 0;
    for (int node = 0; node < nodes; ++node) {
      ready |= static_cast<std::uint32_t>((earlier[node] & ~placed) == 0) << node;
    }
    for (ready &= ~placed; ready != 0; ready &= ready - 1) {
      const std::uint32_t longer = placed | (ready & -ready);
      if (counts[longer] == 0) queue.push_back(longer);
      counts[longer] += counts[placed];
    }
  }
  const double total = queue.size() <= most_sets ? counts[all] : 0;
  for (const std::uint32_t set : queue) counts[set] = 0;
  return total;
}

}  // namespace bnmod
