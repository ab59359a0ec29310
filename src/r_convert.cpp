#include "r_convert.h"

#include <cmath>
#include <string>

#include "core/error.h"
#include "score/discrete.h"
#include "score/gaussian.h"

namespace bnmod {
namespace {

[[noreturn]] void refuse_data() {
  throw Refusal("The data have been edited. Build them with bn_data().");
}

ParameterCost as_cost(const Rcpp::List& score) {
  const Rcpp::NumericVector cost = score["cost"];
  return {cost[0], cost[1]};
}

std::unique_ptr<Score> as_gaussian_score(const Rcpp::List& data, const Rcpp::List& score,
                                         Runtime& runtime) {
  const Columns<const double> values =
      as_columns<double>(data["values"], data["columns"], data["samples"]);
  ContinuousData continuous(values.of_node, values.rows, runtime);
  if (Rcpp::as<std::string>(score["name"]) == "bge") {
    return bge(std::move(continuous), score["alpha_mu"], score["df"]);
  }
  return gaussian_likelihood(std::move(continuous), as_cost(score));
}

std::unique_ptr<Score> as_discrete_score(const Rcpp::List& data, const Rcpp::List& score,
                                         Runtime& runtime) {
  const Rcpp::IntegerVector states = data["states"];
  const Columns<const int> codes =
      as_columns<int>(data["values"], data["columns"], data["samples"]);
  std::vector<CodedColumn> columns(codes.of_node.size());
  for (int i = 0; i < length(columns); ++i) columns[i] = {codes.of_node[i], states[i]};
  DiscreteData discrete(columns, codes.rows, runtime);
  const std::string name = score["name"];
  if (name == "bdeu") return bdeu(std::move(discrete), score["iss"]);
  if (name == "k2") return k2(std::move(discrete));
  return discrete_likelihood(std::move(discrete), as_cost(score));
}

StructurePrior as_prior(const Rcpp::List& prior, int variables) {
  StructurePrior result{prior["sparsity"],
                        std::vector<std::vector<StructurePrior::Listed>>(variables)};
  const std::vector<int> from = zero_based(prior["from"], variables);
  const std::vector<int> to = zero_based(prior["to"], variables);
  const Rcpp::NumericVector log_odds = prior["log_odds"];
  for (int i = 0; i < length(from); ++i) result.listed[to[i]].push_back({from[i], log_odds[i]});
  return result;
}

}  // namespace

std::vector<int> zero_based(const Rcpp::IntegerVector& numbers, int limit) {
  std::vector<int> indices(numbers.begin(), numbers.end());
  for (int& index : indices) {
    if (index < 1 || index > limit) Rcpp::stop("A variable's number is out of range.");
    --index;
  }
  return indices;
}

ParentSets as_parent_sets(const Rcpp::List& edges, int variables) {
  const std::vector<int> from = zero_based(edges["from"], variables);
  const std::vector<int> to = zero_based(edges["to"], variables);
  ParentSets parents(variables);
  for (int i = 0; i < length(from); ++i) parents[to.at(i)].push_back(from[i]);
  for (std::vector<int>& set : parents) sort_unique(set);
  return parents;
}

Rcpp::List as_edge_list(const ParentSets& parents) {
  std::vector<int> from;
  std::vector<int> to;
  for (int child = 0; child < length(parents); ++child) {
    for (const int parent : parents[child]) {
      from.push_back(parent + 1);
      to.push_back(child + 1);
    }
  }
  return Rcpp::List::create(Rcpp::Named("from") = from, Rcpp::Named("to") = to);
}

WeightedParents as_weighted_parents(const Rcpp::List& edges, int regulators, int variables) {
  const std::vector<int> from = zero_based(edges["from"], regulators);
  const std::vector<int> to = zero_based(edges["to"], variables);
  const Rcpp::NumericVector value = edges["value"];
  WeightedParents parents(variables);
  for (int i = 0; i < length(from); ++i) parents[to.at(i)].push_back({from[i], value.at(i)});
  return parents;
}

Rcpp::List as_edge_list(const WeightedParents& parents) {
  ParentSets sets(parents.size());
  std::vector<double> values;
  for (int child = 0; child < length(parents); ++child) {
    for (const auto& [parent, value] : parents[child]) {
      sets[child].push_back(parent);
      values.push_back(value);
    }
  }
  Rcpp::List edges = as_edge_list(sets);
  edges["value"] = values;
  return edges;
}

template <typename T>
Columns<const T> as_columns(SEXP values, const Rcpp::IntegerVector& columns, int rows) {
  const bool is_list = TYPEOF(values) == VECSXP;
  Columns<const T> result{std::vector<const T*>(columns.size()), rows};
  for (int node = 0; node < length(columns); ++node) {
    if (columns[node] == NA_INTEGER) continue;
    const int column = columns[node] - 1;
    if (column < 0 || column >= (is_list ? Rf_length(values) : Rf_ncols(values))) refuse_data();
    SEXP vector = is_list ? VECTOR_ELT(values, column) : values;
    if (TYPEOF(vector) != Rcpp::traits::r_sexptype_traits<T>::rtype || Rf_nrows(vector) != rows)
      refuse_data();
    result.of_node[node] =
        static_cast<const T*>(DATAPTR_RO(vector)) + (is_list ? 0 : area(column, rows));
  }
  return result;
}
template Columns<const int> as_columns(SEXP values, const Rcpp::IntegerVector& columns, int rows);
template Columns<const double> as_columns(SEXP values, const Rcpp::IntegerVector& columns,
                                          int rows);

Rcpp::IntegerVector one_based(const std::vector<int>& indices) {
  Rcpp::IntegerVector numbers(indices.begin(), indices.end());
  for (int& number : numbers) ++number;
  return numbers;
}

Model as_model(const Rcpp::List& model, bool needs_parameters) {
  const auto require = [](bool holds) {
    if (!holds)
      throw Refusal(
          "The model has been edited into something that is not a Bayesian network. Build it with "
          "bn_model().");
  };
  const auto part = [&](const char* name) {
    require(model.containsElementNamed(name) && TYPEOF(model[name]) == VECSXP);
    return Rcpp::List(model[name]);
  };
  const Rcpp::List parents = part("parents");
  const Rcpp::List states = part("states");
  const int count = length(parents);
  require(count > 0 && length(states) == count);
  Model result{ParentSets(count), std::vector<int>(count), {}, {}};
  for (int node = 0; node < count; ++node) {
    const SEXP numbers = parents[node];
    require(TYPEOF(numbers) == INTSXP);
    for (int i = 0; i < Rf_length(numbers); ++i) {
      const int parent = INTEGER(numbers)[i];
      require(parent >= 1 && parent <= count && !contains(result.parents[node], parent - 1));
      result.parents[node].push_back(parent - 1);
    }
    result.states[node] = Rf_length(states[node]);
    require((result.states[node] == 0) == (result.states[0] == 0));
  }
  std::optional<std::vector<int>> order = depth_first_order(result.parents, sequence(count));
  require(order.has_value());
  result.order = std::move(*order);
  if (!needs_parameters) return result;

  const Rcpp::List parameters = part("parameters");
  require(length(parameters) == count);
  for (int node = 0; node < count; ++node) {
    const SEXP values = parameters[node];
    require(TYPEOF(values) == REALSXP && Rf_length(values) == result.parameter_count(node));
    result.parameters.push_back(REAL(values));
    require(is_distribution(result, node));
  }
  return result;
}

Constraints as_constraints(const Rcpp::List& constraints) {
  Constraints result;
  result.regulators = constraints["regulators"];
  result.max_parents = constraints["max_parents"];
  result.tiers = Rcpp::as<std::vector<int>>(constraints["tiers"]);
  result.required = as_parent_sets(constraints["required"], result.variables());
  result.forbidden = as_parent_sets(constraints["forbidden"], result.variables());
  return result;
}

Problem as_problem(const Rcpp::List& problem, Runtime& runtime) {
  const Rcpp::List data = problem["data"];
  Constraints constraints = as_constraints(problem["constraints"]);
  StructurePrior prior = as_prior(problem["prior"], constraints.variables());
  const auto as_score =
      Rcpp::as<std::string>(data["type"]) == "discrete" ? as_discrete_score : as_gaussian_score;
  return {as_score(data, problem["score"], runtime), std::move(prior), std::move(constraints)};
}

SearchSettings as_search(const Rcpp::List& search, int variables) {
  using Method = SearchSettings::Method;
  const std::string name = search["name"];
  SearchSettings settings{name == "order"   ? Method::kOrder
                          : name == "exact" ? Method::kExact
                                            : Method::kClimb,
                          {search["rounds"], search["extra_rounds"], search["thorough"]},
                          {search["patience"], search["tenure"], search["restarts"],
                           search["perturbations"], as_seed(search["seed"]), true},
                          std::nullopt};
  if (!search.containsElementNamed("measure")) return settings;
  settings.sparse = {
      static_cast<SparseCandidateSettings::Measure>(Rcpp::as<int>(search["measure"]) - 1),
      {Rcpp::as<std::vector<int>>(search["sizes"]), search.containsElementNamed("pools")
                                                        ? as_parent_sets(search["pools"], variables)
                                                        : ParentSets()}};
  return settings;
}

}  // namespace bnmod
