#include "search/regulation.h"

#include <utility>

#include "search/top_list.h"

namespace bnmod {

WeightedParents lend_evidence(const WeightedParents& own, const WeightedParents& neighbours,
                              const Constraints& constraints, int extra, Runtime& runtime) {
  WeightedParents result = own;
  std::vector<std::vector<double>> rows(runtime.threads(), std::vector<double>(own.size()));
  runtime.for_each(length(own), [&](int target, int worker) {
    std::vector<double>& lent = rows[worker];
    std::vector<int> offered;
    for (const auto& [neighbour, weight] : neighbours[target]) {
      for (const auto& [regulator, value] : own[neighbour]) {
        if (lent[regulator] == 0) offered.push_back(regulator);
        lent[regulator] += weight * value;
      }
    }
    for (auto& [regulator, value] : result[target]) value += std::exchange(lent[regulator], 0);
    TopList best(extra);
    for (const int regulator : offered) {
      if (lent[regulator] > 0 && constraints.allows(regulator, target)) {
        best.offer(regulator, lent[regulator]);
      }
    }
    for (const int regulator : best.variables()) {
      result[target].push_back({regulator, lent[regulator]});
    }
    for (const int regulator : offered) lent[regulator] = 0;
  });
  return result;
}

}  // namespace bnmod
