#include <string>

#include "model/declarations.h"
#include "model/fit.h"
#include "model/simulate.h"
#include "r_convert.h"
#include "r_runtime.h"

namespace bnmod {
namespace {

// A list with a vector for each node, and pointers to them that threads may use.
template <typename Vector, typename Size>
Rcpp::List allocate(int count, const Size& size_of,
                    std::vector<typename Vector::stored_type*>& pointers) {
  Rcpp::List vectors(count);
  for (int node = 0; node < count; ++node) {
    Vector vector = Rcpp::no_init(static_cast<R_xlen_t>(size_of(node)));
    pointers.push_back(vector.begin());
    vectors[node] = vector;
  }
  return vectors;
}

template <typename Vector>
Rcpp::List draw(const Model& model, int rows, int seed, Runtime& runtime) {
  Columns<typename Vector::stored_type> columns{{}, rows};
  Rcpp::List vectors = allocate<Vector>(
      model.size(), [rows](int /*node*/) { return rows; }, columns.of_node);
  simulate(model, seed, columns, runtime);
  return vectors;
}

Rcpp::CharacterVector as_utf8(const std::vector<std::string>& strings) {
  Rcpp::CharacterVector result(strings.size());
  for (int i = 0; i < length(strings); ++i) result[i] = Rf_mkCharCE(strings[i].c_str(), CE_UTF8);
  return result;
}

}  // namespace
}  // namespace bnmod

// Returns the nodes with parents before children.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_check_model(const Rcpp::List& model) {
  return bnmod::one_based(bnmod::as_model(model).order);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_parameter_counts(const Rcpp::List& model) {
  const bnmod::Model network = bnmod::as_model(model, false);
  std::vector<double> counts(network.size());
  for (int node = 0; node < network.size(); ++node) counts[node] = network.parameter_count(node);
  return counts;
}

// Each of `pseudo_counts` has one number for all of its node's cells, or one for each. Here and
// below, a positive seed asks for a draw from the posterior.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_tables(const Rcpp::List& model, const Rcpp::List& factors, int rows,
                          const Rcpp::IntegerVector& columns, const Rcpp::List& pseudo_counts,
                          int seed, const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model, false);
  const Columns<const int> data = as_columns<int>(factors, columns, rows);
  std::vector<double*> tables;
  Rcpp::List result = allocate<Rcpp::NumericVector>(
      network.size(), [&](int node) { return network.parameter_count(node); }, tables);
  for (int node = 0; node < network.size(); ++node) {
    const SEXP prior = pseudo_counts[node];
    const double* counts = REAL(prior);
    const int step = Rf_length(prior) == 1 ? 0 : 1;
    for (int cell = 0, cells = Rf_length(result[node]); cell < cells; ++cell)
      tables[node][cell] = counts[area(cell, step)];
  }
  as_runtime(runtime).for_each(network.size(), [&](int node, int /*worker*/) {
    Random random = Random(seed).task(node);
    fit_table(network, node, data, seed > 0 ? &random : nullptr, tables[node]);
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_gaussians(const Rcpp::List& model, const Rcpp::NumericMatrix& values,
                             const Rcpp::IntegerVector& columns, const Rcpp::NumericVector& means,
                             const Rcpp::NumericVector& sds, double weight, int seed,
                             const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model, false);
  const Columns<const double> data = as_columns<double>(values, columns, values.nrow());
  std::vector<Moments> moments(network.size());
  for (int node = 0; node < network.size(); ++node) moments[node] = {means[node], sds[node]};
  std::vector<double*> parameters;
  Rcpp::List result = allocate<Rcpp::NumericVector>(
      network.size(), [&](int node) { return network.parameter_count(node); }, parameters);
  std::vector<int> samples(network.size());
  as_runtime(runtime).for_each(network.size(), [&](int node, int /*worker*/) {
    Random random = Random(seed).task(node);
    samples[node] = fit_gaussian(network, node, data, moments, weight, seed > 0 ? &random : nullptr,
                                 parameters[node]);
  });
  return Rcpp::List::create(Rcpp::Named("parameters") = result, Rcpp::Named("samples") = samples);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate(const Rcpp::List& model, int rows, int seed, const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model);
  Runtime core_runtime = as_runtime(runtime);
  if (network.states[0] == 0) return draw<Rcpp::NumericVector>(network, rows, seed, core_runtime);
  Rcpp::List columns = draw<Rcpp::IntegerVector>(network, rows, seed, core_runtime);
  const Rcpp::List states = model["states"];
  const Rcpp::CharacterVector factor{"factor"};
  for (int node = 0; node < network.size(); ++node) {
    Rf_setAttrib(columns[node], R_LevelsSymbol, states[node]);
    Rf_setAttrib(columns[node], R_ClassSymbol, factor);
  }
  return columns;
}

// The tables with their rows normalised; or, if a row is too far off, its node and number.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_normalize_tables(const Rcpp::List& tables, const Rcpp::IntegerVector& states,
                                double tolerance) {
  Rcpp::List result = Rcpp::clone(tables);
  for (int node = 0; node < result.size(); ++node) {
    const int row =
        bnmod::normalize_rows(REAL(result[node]), Rf_length(result[node]), states[node], tolerance);
    if (row >= 0)
      return Rcpp::List::create(Rcpp::Named("node") = node + 1, Rcpp::Named("row") = row + 1);
  }
  return Rcpp::List::create(Rcpp::Named("tables") = result);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_read_network(const Rcpp::RawVector& bytes, const std::string& format) {
  using namespace bnmod;
  const std::string_view text(reinterpret_cast<const char*>(bytes.begin()), bytes.size());
  const std::vector<DeclaredNode> nodes = format == "bif" ? read_bif(text) : read_net(text);
  std::vector<std::string> names;
  Rcpp::List states(nodes.size());
  Rcpp::List parents(nodes.size());
  Rcpp::List parameters(nodes.size());
  for (int i = 0; i < length(nodes); ++i) {
    names.push_back(nodes[i].name);
    states[i] = as_utf8(nodes[i].states);
    parents[i] = one_based(nodes[i].parents);
    parameters[i] = nodes[i].parameters;
  }
  return Rcpp::List::create(Rcpp::Named("nodes") = as_utf8(names), Rcpp::Named("states") = states,
                            Rcpp::Named("parents") = parents,
                            Rcpp::Named("parameters") = parameters);
}
