#include "modules/tree_growth.h"

#include <algorithm>
#include <utility>

#include "modules/split_finder.h"

namespace bnmod {
namespace {

struct OpenLeaf {
  int node;
  int depth;
  SampleSet samples;
};

// The index of the split that gains most together with the best splits of its two sides, or -1 if
// none would pay.
int choose_split(const SplitFinder& finder, const std::vector<Split>& splits,
                 const std::vector<SampleSet>& sides, const std::vector<char>& allowed,
                 double split_cost, bool looks_ahead) {
  int chosen = -1;
  double best = 0;
  for (int i = 0; i < length(splits); ++i) {
    double total = splits[i].gain - split_cost;
    for (int side = 0; looks_ahead && side < 2; ++side) {
      total += std::max(finder.estimate(sides[area(2, i) + side], allowed) - split_cost, 0.0);
    }
    if (total > best) {
      chosen = i;
      best = total + kTolerance;
    }
  }
  return chosen;
}

}  // namespace

GrownTree grow_tree(const ModuleScore& score, const Regulators& regulators,
                    const double* observations, const TreeSettings& settings,
                    const std::vector<char>& allowed, const std::vector<char>& wishable) {
  SplitFinder finder(score, regulators, observations, settings.min_leaf);
  GrownTree result{Tree(score.samples())};
  if (settings.max_depth == 0) return result;
  std::vector<SampleSet> sides{finder.everything()};
  finder.screen(sides[0], sides);
  std::vector<OpenLeaf> open;
  open.push_back({0, 1, std::move(sides[0])});
  while (!open.empty()) {
    OpenLeaf leaf = std::move(open.back());
    open.pop_back();
    // Narrowing pays only before a pass over every regulator.
    if (!score.rewards_only_shifts()) SplitFinder::narrow(leaf.samples);
    const bool may_deepen = leaf.depth < settings.max_depth;
    const bool looks_ahead = may_deepen && settings.lookahead > 0;
    // A split that cannot pay for itself is worth a look if it comes halfway.
    const std::vector<Split> splits =
        finder.best(leaf.samples, allowed, looks_ahead ? settings.lookahead : 1,
                    settings.split_cost * (looks_ahead ? 0.5 : 1));
    const double to_beat = std::max(settings.split_cost, splits.empty() ? 0 : splits[0].gain);
    for (const Split& better :
         finder.best(leaf.samples, wishable, 1, to_beat + result.wanted_lead)) {
      result.wanted = better.test.regulator;
      result.wanted_lead = better.gain - to_beat;
    }
    if (splits.empty()) continue;

    if (may_deepen) SplitFinder::narrow(leaf.samples);
    sides.clear();
    for (const Split& split : splits) {
      for (const bool passes : {true, false}) {
        sides.push_back(finder.subset(
            leaf.samples, [&](int i) { return regulators.passes(split.test, i) == passes; }));
      }
    }
    if (may_deepen) finder.screen(leaf.samples, sides);
    const int chosen =
        choose_split(finder, splits, sides, allowed, settings.split_cost, looks_ahead);
    if (chosen < 0) continue;
    const int left = result.tree.split(leaf.node, splits[chosen].test, regulators);
    for (int side = 0; may_deepen && side < 2; ++side) {
      open.push_back({left + side, leaf.depth + 1, std::move(sides[area(2, chosen) + side])});
    }
  }
  result.tree = result.tree.pruned(score, observations, settings.split_cost, regulators);
  return result;
}

}  // namespace bnmod
