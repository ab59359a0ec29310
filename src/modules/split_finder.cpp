#include "modules/split_finder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace bnmod {

SplitFinder::SplitFinder(const ModuleScore& score, const Regulators& regulators,
                         const double* observations, int min_leaf)
    : score_(score),
      regulators_(regulators),
      observations_(observations),
      min_leaf_(min_leaf),
      signals_(area(score.samples(), kFloatLanes)),
      peaks_(area(regulators.count(), kFloatLanes)) {
  for (int i = 0; i < score.samples(); ++i) {
    levels_.push_back(score.level(observations + area(i, score.width())));
  }
}

SampleSet SplitFinder::everything() const {
  const SampleSet all{{}, sequence(score_.samples()), {}, {}, regulators_.orders()};
  return subset(all, [](int /*sample*/) { return true; });
}

void SplitFinder::narrow(SampleSet& set) {
  if (4 * set.size() > 3 * length(set.orders->samples)) return;
  set.orders = std::make_shared<const Orders>(set.orders->narrowed(set.has, set.members));
}

void SplitFinder::screen(const SampleSet& whole, std::vector<SampleSet>& sets) {
  std::vector<double> means(sets.size());
  for (int lane = 0; lane < length(sets); ++lane) {
    const auto [weight, sum] = score_.level(sets[lane].statistics.data());
    means[lane] = weight > 0 ? sum / weight : 0;
  }
  const Orders& orders = *whole.orders;
  for (const int i : orders.samples)
    std::fill_n(&signals_[area(i, kFloatLanes)], kFloatLanes, 0.0F);
  for (int lane = 0; lane < length(sets); ++lane) {
    for (const int i : sets[lane].members) {
      signals_[area(i, kFloatLanes) + lane] =
          static_cast<float>(levels_[i].sum - levels_[i].weight * means[lane]);
    }
  }
  kernels().peak_sums(orders.entries.data(), orders.starts.data(), regulators_.count(),
                      signals_.data(), peaks_.data());
  for (int lane = 0; lane < length(sets); ++lane) {
    std::vector<float>& peaks = sets[lane].peaks;
    peaks.resize(regulators_.count());
    for (int r = 0; r < length(peaks); ++r) peaks[r] = peaks_[area(r, kFloatLanes) + lane];
  }
}

Split SplitFinder::best_of(int regulator, const SampleSet& set) const {
  constexpr int kThresholds = 150;
  const int stride = std::max(set.size() / kThresholds, 1);
  Split best;
  const int above = scan(regulator, set, {min_leaf_, set.size() - min_leaf_, stride}, best);
  if (above > 0) {
    scan(regulator, set, {above - stride, std::min(above + stride, set.size() - min_leaf_), 1},
         best);
  }
  return best;
}

int SplitFinder::scan(int regulator, const SampleSet& set, Window window, Split& best) const {
  const int width = score_.width();
  std::vector<double> sides(area(2, width));
  double* left = sides.data();
  double* right = left + width;
  const std::vector<char>& is_missing = regulators_.gaps(regulator);
  int gaps = 0;
  for (int i = 0; !is_missing.empty() && i < set.size(); ++i) gaps += is_missing[set.members[i]];
  // A side that is mostly gaps would pass for a response to values near the median.
  const auto is_enough = [this](int size, int missing) {
    return size - missing >= std::max(min_leaf_, missing);
  };
  int best_above = 0;
  bool has_skipped = false;
  int next = window.first;
  int latest = -1;  // The last member, until the value has fallen below its own.
  const Orders& orders = *set.orders;
  const SortedSample* end = orders.entries.data() + orders.starts[regulator + 1];
  const SortedSample* entry = orders.entries.data() + orders.starts[regulator];
  while (end != entry && set.has[end[-1].sample] == 0) --end;
  for (int above = 0, gaps_above = 0; entry != end; ++entry) {
    if (set.has[entry->sample] != 0) {
      if (++above > window.last) break;
      latest = entry->sample;
      add_row(latest, right);
      if (gaps > 0) gaps_above += is_missing[latest];
    }
    // The last threshold, which in single cells says whether a gene was detected, is always tried.
    const bool is_last = entry + 1 == end;
    if (!is_last && (entry->mask == 0 || latest < 0)) continue;
    const Test test{regulator, std::exchange(latest, -1)};
    const bool is_early = above < next && !is_last;
    has_skipped = has_skipped || (is_early && next > window.first);
    if (is_early || !is_enough(above, gaps_above) ||
        !is_enough(set.size() - above, gaps - gaps_above))
      continue;
    for (int j = 0; j < width; ++j) left[j] = set.statistics[j] - right[j];
    const double gain = score_.split_gain(left, right);
    // Of equals, the lowest threshold.
    if (gain > best.gain - kTolerance) {
      best = {test, gain};
      best_above = above;
    }
    next = above + window.stride;
  }
  return has_skipped ? best_above : 0;
}

std::vector<Split> SplitFinder::best(const SampleSet& set, const std::vector<char>& allowed,
                                     int count, double least) const {
  std::vector<Split> found;
  if (set.size() < 2 * min_leaf_) return found;
  std::vector<std::pair<float, int>> queue;
  for (int r = 0; r < regulators_.count(); ++r) {
    if (allowed[r] != 0) queue.emplace_back(set.peaks[r], -r);
  }
  constexpr int kSpare = 4;
  const int scored =
      score_.rewards_only_shifts() ? std::min(count + kSpare, length(queue)) : length(queue);
  std::partial_sort(queue.begin(), queue.begin() + scored, queue.end(), std::greater<>());
  queue.resize(scored);
  for (const auto& [peak, negated] : queue) {
    const Split split = best_of(-negated, set);
    if (!(split.gain > least)) continue;
    const auto is_worse = [&](const Split& other) {
      const bool ties = std::abs(other.gain - split.gain) <= kTolerance;
      return ties ? other.test.regulator > split.test.regulator : other.gain < split.gain;
    };
    found.insert(std::find_if(found.begin(), found.end(), is_worse), split);
    if (length(found) > count) found.pop_back();
  }
  return found;
}

double SplitFinder::estimate(const SampleSet& set, const std::vector<char>& allowed) const {
  int highest = -1;
  float peak = 0;
  for (int r = 0; r < regulators_.count(); ++r) {
    if (set.peaks[r] > peak && allowed[r] != 0) {
      highest = r;
      peak = set.peaks[r];
    }
  }
  if (highest < 0 || set.size() < 2 * min_leaf_) return kNever;
  return best_of(highest, set).gain;
}

}  // namespace bnmod
