// The best tests for a set of samples, given one module's observations.
#pragma once

#include <memory>
#include <vector>

#include "modules/module_score.h"
#include "modules/regulators.h"
#include "score/score.h"

namespace bnmod {

struct Split {
  Test test;
  double gain = kNever;
};

// Some of the samples, with their summed observations.
struct SampleSet {
  std::vector<char> has;
  std::vector<int> members;
  std::vector<double> statistics;
  // For each regulator, the largest shift of level that any of its tests gives; see screen().
  std::vector<float> peaks;
  std::shared_ptr<const Orders> orders;  // Of these samples, and perhaps of others.

  [[nodiscard]] int size() const { return length(members); }
};

class SplitFinder {
 public:
  // The observations must outlive the finder.
  SplitFinder(const ModuleScore& score, const Regulators& regulators, const double* observations,
              int min_leaf);

  [[nodiscard]] SampleSet everything() const;
  template <typename Has>
  [[nodiscard]] SampleSet subset(const SampleSet& whole, const Has& has) const {
    SampleSet set{std::vector<char>(score_.samples()),
                  {},
                  std::vector<double>(score_.width()),
                  {},
                  whole.orders};
    // Every sample is written and only members are kept, since a branch would be a coin's toss.
    set.members.resize(whole.members.size());
    int* out = set.members.data();
    for (const int sample : whole.members) {
      *out = sample;
      out += static_cast<int>(has(sample));
    }
    set.members.resize(out - set.members.data());
    for (const int sample : set.members) set.has[sample] = 1;
    sum_rows(observations_, score_.width(), set.members.data(), set.size(), set.statistics.data());
    return set;
  }
  // Gives the set orders of its own, so that it and its subsets cost only as much as they hold.
  static void narrow(SampleSet& set);

  // Fills in the peaks of up to kFloatLanes subsets of `whole`, in one pass over the regulators.
  void screen(const SampleSet& whole, std::vector<SampleSet>& sets);

  // One regulator's best test that leaves `min_leaf` of its observed values on each side, if it has
  // one. A large set is scanned coarsely, and then finely around the best threshold.
  [[nodiscard]] Split best_of(int regulator, const SampleSet& set) const;
  // The best tests of the `count` best allowed regulators that gain more than `least`, best first.
  [[nodiscard]] std::vector<Split> best(const SampleSet& set, const std::vector<char>& allowed,
                                        int count, double least) const;
  // A quick figure for the best gain: that of the allowed regulator with the highest peak.
  [[nodiscard]] double estimate(const SampleSet& set, const std::vector<char>& allowed) const;

 private:
  // The thresholds to score: one in `stride`, of those that `first` to `last` samples reach.
  struct Window {
    int first;
    int last;
    int stride;
  };
  // Improves on `best`. If the stride made it pass over thresholds, it returns how many samples
  // reach the better one, and otherwise 0.
  int scan(int regulator, const SampleSet& set, Window window, Split& best) const;
  void add_row(int sample, double* sums) const {
    const double* row = observations_ + area(sample, score_.width());
    for (int j = 0; j < score_.width(); ++j) sums[j] += row[j];
  }

  const ModuleScore& score_;
  const Regulators& regulators_;
  const double* observations_;
  int min_leaf_;
  std::vector<ModuleScore::Level> levels_;
  AlignedVector<float> signals_;
  AlignedVector<float> peaks_;
};

}  // namespace bnmod
