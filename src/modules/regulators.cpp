#include "modules/regulators.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace bnmod {

// Every entry is written and only members are kept, which needs no branch but a place to spare.
// Going backwards, a member inherits the boundaries of the entries dropped after it.
Orders Orders::narrowed(const std::vector<char>& has, std::vector<int> members) const {
  const int regulators = length(starts) - 1;
  const std::size_t most = std::min(area(regulators, length(members)), starts.back() - starts[0]);
  Orders result{std::move(members), std::vector<SortedSample>(most + 1), starts};
  result.starts.back() = most + 1;
  const char* flags = has.data();
  SortedSample* out = &result.entries.back();
  for (int r = regulators - 1; r >= 0; --r) {
    const SortedSample* first = entries.data() + starts[r];
    std::uint32_t mask = 0;
    for (const SortedSample* entry = entries.data() + starts[r + 1]; entry != first;) {
      --entry;
      const int is_member = flags[entry->sample] != 0 ? 1 : 0;
      mask |= entry->mask;
      *out = {entry->sample, mask};
      out -= is_member;
      mask &= static_cast<std::uint32_t>(is_member - 1);
    }
    result.starts[r] = out + 1 - result.entries.data();
  }
  return result;
}

Regulators::Regulators(const double* values, std::vector<int> genes, const std::vector<int>& gaps,
                       int samples, Runtime& runtime)
    : values_(values), genes_(std::move(genes)), samples_(samples), gaps_(count()) {
  for (const int cell : gaps) {
    gaps_[cell / samples].resize(samples);
    gaps_[cell / samples][cell % samples] = 1;
  }
  std::vector<std::vector<SortedSample>> lists(count());
  runtime.for_each(count(), [&](int regulator, int /*worker*/) {
    const double* own = this->values(regulator);
    const double lowest = *std::min_element(own, own + samples);
    std::vector<std::pair<double, int>> sorted;
    for (int i = 0; i < samples; ++i) {
      if (own[i] > lowest) sorted.emplace_back(own[i], i);
    }
    std::sort(sorted.begin(), sorted.end(), std::greater<>());
    for (int i = 0; i < length(sorted); ++i) {
      const bool is_boundary = i + 1 == length(sorted) || sorted[i].first > sorted[i + 1].first;
      lists[regulator].push_back({sorted[i].second, is_boundary ? SortedSample::kCounts : 0});
    }
  });
  Orders all{sequence(samples), flatten(lists), {0}};
  for (const std::vector<SortedSample>& list : lists)
    all.starts.push_back(all.starts.back() + list.size());
  orders_ = std::make_shared<const Orders>(std::move(all));
}

}  // namespace bnmod
