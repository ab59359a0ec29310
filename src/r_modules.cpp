#include "r_modules.h"

#include <string>

#include "modules/assignment.h"
#include "modules/clustering.h"
#include "modules/learn.h"
#include "modules/split_finder.h"
#include "r_convert.h"
#include "r_runtime.h"

namespace bnmod {

namespace {

std::unique_ptr<ModuleScore> as_module_score(const Rcpp::List& problem, Runtime& runtime) {
  const GeneValues values = as_gene_values(problem);
  const bool is_textbook = Rcpp::as<std::string>(problem["score"]) == "textbook";
  const SEXP codes = problem["codes"];
  if (Rf_isNull(codes) == TRUE)
    return is_textbook ? textbook_score(values, runtime) : activity_score(values, runtime);
  const GeneStates states{INTEGER(codes), values.genes, values.samples, problem["states"]};
  return is_textbook ? textbook_score(states, runtime) : activity_score(states, runtime);
}

Regulators as_regulators(const Rcpp::List& problem, Runtime& runtime) {
  const GeneValues values = as_gene_values(problem);
  const SEXP regulator_values = problem["regulator_values"];
  return {REAL(regulator_values), zero_based(problem["regulators"], values.genes),
          zero_based(problem["regulator_gaps"], Rf_length(regulator_values)), values.samples,
          runtime};
}

std::vector<int> as_assignment(const Rcpp::IntegerVector& modules) {
  std::vector<int> assignment;
  for (const int module : modules) {
    assignment.push_back(module == NA_INTEGER ? ModuleNetwork::kUnassigned : module - 1);
  }
  return assignment;
}

Rcpp::List describe_module(const ModuleNetwork& network, int index) {
  const Tree& tree = network.module(index).tree;
  ModuleWorkspace work;
  network.evaluate(index, {}, work);
  const int count = length(tree.nodes());
  Rcpp::IntegerVector regulator(count, NA_INTEGER);
  Rcpp::IntegerVector sample(count, NA_INTEGER);
  Rcpp::IntegerVector left(count, NA_INTEGER);
  Rcpp::NumericVector gain(count, NA_REAL);
  for (int i = 0; i < count; ++i) {
    const Tree::Node& node = tree.nodes()[i];
    if (node.is_leaf()) continue;
    regulator[i] = node.test.regulator + 1;
    sample[i] = node.test.sample + 1;
    left[i] = node.left + 1;
    gain[i] = tree.gain(i, network.score(), work.statistics.data());
  }
  const ModuleScore& score = network.score();
  return Rcpp::List::create(
      Rcpp::Named("regulator") = regulator, Rcpp::Named("sample") = sample,
      Rcpp::Named("left") = left, Rcpp::Named("gain") = gain,
      Rcpp::Named("tally") =
          Rcpp::NumericMatrix(score.width(), score.samples(), network.module(index).tally.begin()),
      Rcpp::Named("observations") =
          Rcpp::NumericMatrix(score.width(), score.samples(), work.observations.begin()));
}

}  // namespace

GeneValues as_gene_values(const Rcpp::List& problem) {
  const SEXP values = problem["values"];
  return {REAL(values), Rf_ncols(values), Rf_nrows(values)};
}

TreeSettings as_tree_settings(const Rcpp::List& problem, const Rcpp::List& search) {
  return {problem["min_leaf"], search["max_depth"], search["lookahead"], problem["split_cost"]};
}

ModuleSetup::ModuleSetup(const Rcpp::List& problem, const Rcpp::IntegerVector& assignment,
                         Runtime& runtime)
    : score(as_module_score(problem, runtime)),
      regulators(as_regulators(problem, runtime)),
      network(*score, regulators, problem["split_cost"], as_assignment(assignment)) {}

Rcpp::List describe_network(const ModuleNetwork& network) {
  Rcpp::List modules(network.count());
  for (int module = 0; module < network.count(); ++module)
    modules[module] = describe_module(network, module);
  return Rcpp::List::create(Rcpp::Named("assignment") = one_based(network.assignment()),
                            Rcpp::Named("modules") = modules);
}

}  // namespace bnmod

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_learn_modules(const Rcpp::List& problem, const Rcpp::List& search,
                             const Rcpp::List& runtime) {
  using namespace bnmod;
  Runtime core_runtime = as_runtime(runtime);
  const double enough = search["enough"];
  const SEXP start = search["start"];
  core_runtime.head_for(0.5);
  const Rcpp::IntegerVector assignment =
      Rf_isNull(start) == TRUE
          ? one_based(cluster_genes(*activity_score(as_gene_values(problem), core_runtime),
                                    {search["least_modules"], search["most_clusters"]}, enough,
                                    core_runtime))
          : Rcpp::IntegerVector(start);
  ModuleSetup setup(problem, assignment, core_runtime);
  ModuleNetwork& network = setup.network;
  if (contains(network.assignment(), ModuleNetwork::kUnassigned))
    reassign_genes(network, 0, 1, core_runtime);
  core_runtime.head_for(1);
  const ModuleTrace trace = learn_modules(network, as_tree_settings(problem, search),
                                          search["most_modules"], enough, core_runtime);

  Rcpp::List result = describe_network(network);
  result["trace"] = as_trace(trace);
  return result;
}

// The best test of each regulator for each of some nodes: their modules, and a logical matrix of
// samples by nodes. The results are matrices of regulators by nodes.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_rival_splits(const Rcpp::List& problem, const Rcpp::IntegerVector& assignment,
                            const Rcpp::IntegerVector& modules, const Rcpp::LogicalMatrix& has,
                            const Rcpp::List& runtime) {
  using namespace bnmod;
  Runtime core_runtime = as_runtime(runtime);
  const ModuleSetup setup(problem, assignment, core_runtime);
  const ModuleNetwork& network = setup.network;
  const Regulators& regulators = setup.regulators;
  const std::vector<int> indices = zero_based(modules, network.count());
  const int min_leaf = problem["min_leaf"];
  Rcpp::NumericMatrix gain(regulators.count(), length(indices));
  Rcpp::IntegerMatrix sample(regulators.count(), length(indices));
  const int* members = has.begin();
  double* gains = gain.begin();
  int* samples = sample.begin();
  core_runtime.for_each(length(indices), [&](int node, int /*worker*/) {
    ModuleWorkspace work;
    network.evaluate(indices[node], {}, work);
    const SplitFinder finder(*setup.score, regulators, work.observations.data(), min_leaf);
    SampleSet set = finder.subset(finder.everything(), [&](int i) {
      return members[area(node, setup.score->samples()) + i] != 0;
    });
    SplitFinder::narrow(set);
    for (int r = 0; r < regulators.count(); ++r) {
      const Split split = finder.best_of(r, set);
      gains[area(node, regulators.count()) + r] = split.gain;
      samples[area(node, regulators.count()) + r] = split.test.sample + 1;
    }
  });
  return Rcpp::List::create(Rcpp::Named("gain") = gain, Rcpp::Named("sample") = sample);
}
