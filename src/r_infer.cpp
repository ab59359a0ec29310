#include "core/error.h"
#include "infer/discrete_solver.h"
#include "infer/gaussian.h"
#include "infer/rows.h"
#include "infer/triangulation.h"
#include "r_answers.h"
#include "r_convert.h"
#include "r_model.h"
#include "r_runtime.h"

namespace bnmod {
namespace {

void require_fit(bool holds) {
  if (!holds)
    throw Refusal("The tree does not fit its model. Build it again with bn_junction_tree().");
}

// A compiled tree's elimination order, if there is one.
std::vector<int> as_hint(const Rcpp::IntegerVector& order, const Model& model) {
  std::vector<int> hint = zero_based(order, model.size());
  std::vector<int> sorted = hint;
  std::sort(sorted.begin(), sorted.end());
  require_fit(hint.empty() || sorted == sequence(model.size()));
  return hint;
}

// The observed nodes' values, less `origin`, with 0 for the others.
template <typename T>
std::vector<T> as_values(const Rcpp::List& evidence, const Model& model, T origin,
                         std::vector<char>& is_observed) {
  const std::vector<int> nodes = zero_based(evidence["nodes"], model.size());
  const std::vector<T> given = evidence["values"];
  std::vector<T> values(model.size());
  for (int i = 0; i < length(nodes); ++i) values[nodes[i]] = given[i] - origin;
  is_observed = as_flags(nodes, model.size());
  return values;
}

std::vector<std::vector<int>> one_by_one(const std::vector<int>& nodes) {
  std::vector<std::vector<int>> targets;
  targets.reserve(nodes.size());
  for (const int node : nodes) targets.push_back({node});
  return targets;
}

// The whole model, with nothing taken out.
Question whole_tree(const Model& model, const Rcpp::IntegerVector& order) {
  return {std::vector<char>(model.size()), {}, one_by_one(sequence(model.size())), true,
          as_hint(order, model),           0};
}

std::vector<double> as_doubles(const Wide* cells, int count) {
  std::vector<double> values(count);
  std::transform(cells, cells + count, values.begin(),
                 [](const Wide& x) { return static_cast<double>(x); });
  return values;
}

Rcpp::List clique_nodes(const JunctionTree& tree) {
  Rcpp::List cliques(tree.cliques.size());
  for (int c = 0; c < length(tree.cliques); ++c)
    cliques[c] = one_based(tree.cliques[c].table.nodes);
  return cliques;
}

}  // namespace
}  // namespace bnmod

// `kind` is "marginals", "joint", "probability" or "maximum".
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_ask_discrete(const Rcpp::List& model, const Rcpp::IntegerVector& order,
                            const Rcpp::List& evidence, const Rcpp::IntegerVector& targets,
                            const std::string& kind, const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model);
  Runtime core_runtime = as_runtime(runtime);
  Question question;
  std::vector<int> states = as_values(evidence, network, 1, question.is_observed);
  question.likelihoods = as_likelihoods(evidence, network);
  const std::vector<int> nodes = zero_based(targets, network.size());
  question.targets = kind == "joint" ? std::vector<std::vector<int>>{nodes} : one_by_one(nodes);
  question.needs_probability = kind == "probability" || kind == "maximum";
  // A joint adds edges that the compiled order knows nothing of.
  if (kind != "joint") question.hint = as_hint(order, network);
  question.effort = question.hint.empty() ? kQueryEffort : kQueryEffort / 10;
  const JunctionTree tree(network, question, &core_runtime);
  DiscreteSolver solver(tree, &core_runtime);
  std::vector<double> distributions;
  const double log_probability =
      kind == "maximum" ? solver.maximize(states) : solver.solve(states.data(), distributions);
  return Rcpp::List::create(Rcpp::Named("log_probability") = log_probability,
                            Rcpp::Named("probability") = distributions,
                            Rcpp::Named("best") = one_based(states));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_ask_gaussian(const Rcpp::List& model, const Rcpp::List& evidence,
                            const Rcpp::IntegerVector& targets, const std::string& kind,
                            const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model);
  Runtime core_runtime = as_runtime(runtime);
  std::vector<char> is_observed;
  std::vector<double> values = as_values(evidence, network, 0.0, is_observed);
  const std::vector<int> nodes = zero_based(targets, network.size());
  const GaussianPosterior posterior(network, is_observed, kind == "probability");
  std::vector<double> work;
  const double log_density = posterior.solve(values, work);
  std::vector<double> spread;
  if (kind == "marginals") spread = posterior.variances(nodes, &core_runtime);
  if (kind == "joint") spread = posterior.covariances(nodes, core_runtime);
  return Rcpp::List::create(Rcpp::Named("log_probability") = log_density,
                            Rcpp::Named("best") = values, Rcpp::Named("variance") = spread);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_answer_rows(const Rcpp::List& model, const Rcpp::IntegerVector& order,
                           const Rcpp::List& data, const Rcpp::IntegerVector& targets,
                           bool uncertainty, const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model);
  const Dataset samples = as_dataset(data);
  Runtime core_runtime = as_runtime(runtime);
  const std::vector<int> nodes = zero_based(targets, network.size());
  const bool are_complete = data.containsElementNamed("is_ready");
  if (network.is_gaussian()) {
    RowResults<Rcpp::NumericMatrix> results(network, nodes, samples.samples(), uncertainty);
    answer_rows(network, samples.values, are_complete, results.answers(), core_runtime);
    return results.as_list();
  }
  RowResults<Rcpp::IntegerMatrix> results(network, nodes, samples.samples(), uncertainty);
  answer_rows(network, samples.codes, are_complete, as_hint(order, network), results.answers(),
              core_runtime);
  return results.as_list();
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_junction_tree(const Rcpp::List& model, const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model);
  Runtime core_runtime = as_runtime(runtime);
  Question question = whole_tree(network, Rcpp::IntegerVector(0));
  question.effort = kCompileEffort;
  const JunctionTree tree(network, question, &core_runtime);
  std::vector<int> parents(tree.cliques.size());
  for (int c = 0; c < length(parents); ++c) parents[c] = tree.cliques[c].parent;
  return Rcpp::List::create(Rcpp::Named("order") = one_based(tree.order),
                            Rcpp::Named("cliques") = clique_nodes(tree),
                            Rcpp::Named("parents") = one_based(parents));
}

// Propagates the soft evidence `known` from the model's tables and then, if there is any, `fresh`
// from the result. Returns the last propagation's messages, and the clique tables after it or
// before anything.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_trace_tree(const Rcpp::List& model, const Rcpp::IntegerVector& order,
                          const Rcpp::List& known, const Rcpp::List& fresh, int root,
                          bool initial) {
  using namespace bnmod;
  const Model network = as_model(model);
  Question question = whole_tree(network, order);
  require_fit(root == 0 || root <= length(JunctionTree(network, question, nullptr).cliques));
  question.root = root - 1;
  question.likelihoods = as_likelihoods(known, network);
  JunctionTree tree(network, question, nullptr);
  for (JunctionTree::Clique& clique : tree.cliques) clique.leads_to_target = true;
  Propagation<Wide> propagation(tree, nullptr);
  propagation.reset(nullptr);
  for (const int c : tree.schedule) propagation.load(c);

  struct Message {
    int clique;
    bool is_upwards;
    std::vector<double> before;
    std::vector<double> after;
  };
  std::vector<Message> messages;
  propagation.listen([&](int c, bool is_upwards, const Wide* before, const Wide* after) {
    const int size = tree.cliques[c].separator.size;
    messages.push_back({c, is_upwards, as_doubles(before, size), as_doubles(after, size)});
  });
  const auto propagate = [&] {
    messages.clear();
    propagation.collect(Sum());
    propagation.distribute();
  };
  if (!initial) propagate();
  const std::vector<Likelihood> findings = as_likelihoods(fresh, network);
  for (const Likelihood& finding : findings) {
    const auto holder = std::find_if(tree.schedule.begin(), tree.schedule.end(), [&](int c) {
      return contains(tree.cliques[c].table.nodes, finding.nodes[0]);
    });
    propagation.multiply(*holder, tree.mapping(tree.cliques[*holder].table, finding.nodes),
                         finding.weights.data());
  }
  if (!findings.empty()) propagate();

  Rcpp::List tables(tree.cliques.size());
  for (int c = 0; c < length(tree.cliques); ++c) {
    tables[c] = as_doubles(propagation.cells(tree.cliques[c].table), tree.cliques[c].table.size);
  }
  Rcpp::IntegerVector children(messages.size());
  Rcpp::LogicalVector are_upwards(messages.size());
  Rcpp::List before(messages.size());
  Rcpp::List after(messages.size());
  for (int i = 0; i < length(messages); ++i) {
    children[i] = messages[i].clique + 1;
    are_upwards[i] = static_cast<int>(messages[i].is_upwards);
    before[i] = messages[i].before;
    after[i] = messages[i].after;
  }
  Rcpp::IntegerVector parents(tree.cliques.size());
  Rcpp::List separators(tree.cliques.size());
  for (int c = 0; c < length(tree.cliques); ++c) {
    parents[c] = tree.cliques[c].parent + 1;
    separators[c] = one_based(tree.cliques[c].separator.nodes);
  }
  const Rcpp::List trace =
      Rcpp::List::create(Rcpp::Named("child") = children, Rcpp::Named("is_upwards") = are_upwards,
                         Rcpp::Named("before") = before, Rcpp::Named("after") = after);
  return Rcpp::List::create(Rcpp::Named("cliques") = clique_nodes(tree),
                            Rcpp::Named("parents") = parents,
                            Rcpp::Named("separators") = separators, Rcpp::Named("tables") = tables,
                            Rcpp::Named("messages") = trace);
}
