#include "modules/physical.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "modules/assignment.h"
#include "modules/split_finder.h"

namespace bnmod {
namespace {

constexpr int kRounds = 4;

// Grows one module's tree a split at a time, each with its regulator's path if that is new.
class Program {
 public:
  Program(ModuleNetwork& network, const PhysicalGraph& graph, const std::vector<int>& protein_of,
          int module, const std::vector<int>& genes, const TreeSettings& settings)
      : tree(network.score().samples()),
        regulators_(network.regulators()),
        graph_(graph),
        protein_of_(protein_of),
        settings_(settings),
        legal_(network.legal_regulators(module)),
        ends_(graph.bindings(genes)) {
    network.evaluate(module, {}, work_);
    finder_.emplace(network.score(), regulators_, work_.observations.data(), settings.min_leaf);
    find_paths();
    add_leaf(0, 0);
    while (split_best()) {
    }
  }

  Tree tree;
  std::vector<PhysicalPath> paths;

 private:
  struct Leaf {
    int node;
    int depth;
    std::vector<Split> splits;  // By regulator.
  };

  // A factor's own evidence is all the factor's. Any regulator can reach it by some path, so to
  // them it is worth no more than the cost of choosing among them.
  void find_paths() {
    const std::vector<Route> routes = graph_.routes(ends_, std::log(regulators_.count()));
    std::vector<int> end_of(graph_.proteins(), -1);
    for (int i = 0; i < length(ends_); ++i) end_of[ends_[i].factor] = i;
    offers_.assign(regulators_.count(), {-1, {}, {}, kNever});
    for (int r = 0; r < regulators_.count(); ++r) {
      const int protein = protein_of_[r];
      const Route& route = routes[protein];
      if (legal_[r] == 0 || route.factor < 0) continue;
      const Binding& end = ends_[end_of[route.factor]];
      offers_[r] = {r, {protein}, end, route.next < 0 ? end.evidence : route.value};
      for (int step = route.next; step >= 0; step = routes[step].next)
        offers_[r].proteins.push_back(step);
    }
    for (const PhysicalPath& path : paths) offers_[path.regulator] = {path.regulator, {}, {}, 0};
  }

  void add_leaf(int node, int depth) {
    if (depth >= settings_.max_depth) return;
    const std::vector<int> leaf_of = tree.leaf_of_samples();
    SampleSet set =
        finder_->subset(finder_->everything(), [&](int i) { return leaf_of[i] == node; });
    if (set.size() < 2 * settings_.min_leaf) return;
    SplitFinder::narrow(set);
    Leaf& leaf = leaves_.emplace_back(Leaf{node, depth, std::vector<Split>(regulators_.count())});
    for (int r = 0; r < regulators_.count(); ++r) {
      if (offers_[r].regulator >= 0) leaf.splits[r] = finder_->best_of(r, set);
    }
  }

  // Binding says which regulator, but only expression can show a threshold and a sign.
  bool split_best() {
    const double least_gain = settings_.split_cost - std::log(regulators_.count());
    double best = settings_.split_cost + kTolerance;
    std::pair<int, int> choice{-1, -1};
    for (int i = 0; i < length(leaves_); ++i) {
      for (int r = 0; r < regulators_.count(); ++r) {
        if (leaves_[i].splits[r].gain <= least_gain) continue;
        const double gain = leaves_[i].splits[r].gain + offers_[r].value;
        if (gain > best) choice = {i, r};
        best = std::max(best, gain);
      }
    }
    if (choice.first < 0) return false;
    const Leaf leaf = std::move(leaves_[choice.first]);
    leaves_.erase(leaves_.begin() + choice.first);
    if (!offers_[choice.second].proteins.empty()) take_path(offers_[choice.second]);
    const int left = tree.split(leaf.node, leaf.splits[choice.second].test, regulators_);
    for (const int node : {left, left + 1}) add_leaf(node, leaf.depth + 1);
    return true;
  }

  // A binding's evidence counts once.
  void take_path(PhysicalPath path) {
    for (Binding& end : ends_) {
      if (end.factor == path.binding.factor) end.evidence = 0;
    }
    paths.push_back(std::move(path));
    find_paths();
  }

  const Regulators& regulators_;
  const PhysicalGraph& graph_;
  const std::vector<int>& protein_of_;
  const TreeSettings& settings_;
  std::vector<char> legal_;
  std::vector<Binding> ends_;
  ModuleWorkspace work_;
  std::optional<SplitFinder> finder_;
  std::vector<PhysicalPath> offers_;  // By regulator.
  std::vector<Leaf> leaves_;
};

// A factor is often expressed like its targets, and so sits in the module that it should regulate.
void move_factors_out(ModuleNetwork& network, const PhysicalGraph& graph,
                      const std::vector<int>& protein_of, double least) {
  std::vector<int> gene_of(graph.proteins(), -1);
  for (int r = 0; r < length(protein_of); ++r)
    gene_of[protein_of[r]] = network.regulators().gene(r);
  const std::vector<std::vector<int>> members = network.members();
  ModuleWorkspace work;
  for (int module = 0; module < network.count(); ++module) {
    for (const Binding& binding : graph.bindings(members[module])) {
      const int gene = gene_of[binding.factor];
      if (gene < 0 || binding.evidence < least || network.assignment()[gene] != module ||
          network.module(module).size == 1)
        continue;
      std::pair<double, int> best{kNever, -1};
      for (int other = 0; other < network.count(); ++other) {
        if (other != module) best = std::max(best, {network.gain(other, {gene, 1}, work), other});
      }
      if (best.second >= 0) network.move({gene}, best.second);
    }
  }
}

// Modules with the best binding choose first, since later ones must keep the graph acyclic.
std::vector<int> best_bound_first(const PhysicalGraph& graph,
                                  const std::vector<std::vector<int>>& members) {
  std::vector<double> evidence(members.size());
  for (int module = 0; module < length(members); ++module) {
    for (const Binding& binding : graph.bindings(members[module]))
      evidence[module] = std::max(evidence[module], binding.evidence);
  }
  return largest_first(length(members), [&](int module) { return evidence[module]; });
}

// Each binding that a module's paths end in, once.
std::vector<Binding> bindings_in_use(const std::vector<PhysicalPath>& paths) {
  std::vector<Binding> bindings;
  for (const PhysicalPath& path : paths) {
    if (path.binding.evidence != 0) bindings.push_back(path.binding);
  }
  return bindings;
}

}  // namespace

PhysicalFit learn_physical(ModuleNetwork& network, const PhysicalGraph& graph,
                           const std::vector<int>& protein_of, const TreeSettings& settings,
                           Runtime& runtime) {
  PhysicalFit fit{std::vector<std::vector<PhysicalPath>>(network.count()), {}};
  for (int round = 0; round < kRounds; ++round) {
    if (round > 0) {
      std::vector<std::vector<Binding>> used;
      for (const std::vector<PhysicalPath>& paths : fit.paths)
        used.push_back(bindings_in_use(paths));
      reassign_genes(network, 0, 1, runtime, [&](int gene, int module) {
        double sum = 0;
        for (const Binding& binding : used[module]) sum += graph.log_ratio(binding, gene);
        return sum;
      });
    }
    for (int module = 0; module < network.count(); ++module)
      network.set_tree(module, Tree(network.score().samples()));
    move_factors_out(network, graph, protein_of, settings.split_cost);
    const std::vector<std::vector<int>> members = network.members();
    double physical = 0;
    for (const int module : best_bound_first(graph, members)) {
      Program program(network, graph, protein_of, module, members[module], settings);
      network.set_tree(module, std::move(program.tree));
      fit.paths[module] = std::move(program.paths);
      for (const PhysicalPath& path : fit.paths[module]) physical += path.value;
      runtime.poll();
    }
    fit.scores.push_back(network.total() + physical);
    runtime.advance((round + 1.0) / kRounds);
  }
  return fit;
}

}  // namespace bnmod
