#include "r_model.h"

#include "core/error.h"
#include "model/axes.h"
#include "r_convert.h"
#include "r_runtime.h"

namespace bnmod {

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
  Model result{ParentSets(count), std::vector<int>(count), {}, {}, std::vector<int>(count)};
  for (int node = 0; node < count; ++node) {
    const SEXP numbers = parents[node];
    require(TYPEOF(numbers) == INTSXP);
    for (int i = 0; i < Rf_length(numbers); ++i) {
      const int parent = INTEGER(numbers)[i];
      require(parent >= 1 && parent <= count && !contains(result.parents[node], parent - 1));
      result.parents[node].push_back(parent - 1);
    }
    result.states[node] = Rf_length(states[node]);
  }
  for (int node = 0; node < count; ++node) {
    for (int i = 0; i < length(result.parents[node]); ++i) {
      if (result.states[result.parents[node][i]] == 0)
        require(result.states[node] == 0 && result.regressors[node]++ == i);
    }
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

std::vector<Moments> as_moments(const Rcpp::List& list) {
  const Rcpp::NumericVector means = list["mean"];
  const Rcpp::NumericVector sds = list["sd"];
  std::vector<Moments> moments(means.size());
  for (int i = 0; i < length(moments); ++i) moments[i] = {means[i], sds[i]};
  return moments;
}

Rcpp::List new_columns(const Rcpp::List& model, const std::vector<int>& nodes, int rows,
                       Samples& samples) {
  const Rcpp::List states = model["states"];
  const Rcpp::CharacterVector factor{"factor"};
  samples = {{std::vector<int*>(states.size()), rows}, {std::vector<double*>(states.size()), rows}};
  Rcpp::List columns(nodes.size());
  for (int i = 0; i < length(nodes); ++i) {
    const SEXP labels = states[nodes[i]];
    columns[i] = Rf_allocVector(Rf_length(labels) > 0 ? INTSXP : REALSXP, rows);
    if (Rf_length(labels) == 0) {
      samples.values.of_node[nodes[i]] = REAL(columns[i]);
      continue;
    }
    samples.codes.of_node[nodes[i]] = INTEGER(columns[i]);
    Rf_setAttrib(columns[i], R_LevelsSymbol, labels);
    Rf_setAttrib(columns[i], R_ClassSymbol, factor);
  }
  return columns;
}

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

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_simulate(const Rcpp::List& model, int rows, int seed, const Rcpp::List& runtime) {
  using namespace bnmod;
  const Model network = as_model(model);
  Runtime core_runtime = as_runtime(runtime);
  Samples samples{};
  Rcpp::List columns = new_columns(model, sequence(network.size()), rows, samples);
  simulate(network, seed, samples, core_runtime);
  return columns;
}

// The columns of a matrix of each row's best values, as factors where there are `states`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_best_columns(SEXP best, const Rcpp::List& states) {
  using namespace bnmod;
  const int rows = Rf_nrows(best);
  if (Rf_ncols(best) != length(states)) refuse_data();
  Samples samples{};
  Rcpp::List columns = new_columns(Rcpp::List::create(Rcpp::Named("states") = states),
                                   sequence(length(states)), rows, samples);
  const auto copy = [&](const auto* matrix) {
    for (int j = 0; j < length(states); ++j) {
      if (Rf_length(states[j]) > 0) {
        std::copy_n(matrix + area(j, rows), rows, samples.codes.of_node[j]);
      } else {
        std::copy_n(matrix + area(j, rows), rows, samples.values.of_node[j]);
      }
    }
  };
  TYPEOF(best) == INTSXP ? copy(INTEGER_RO(best)) : copy(REAL_RO(best));
  return columns;
}

// The tables with their rows normalised; or, if a row is too far off, its node and number. Gaussian
// nodes have no states, and are left alone.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_normalize_tables(const Rcpp::List& tables, const Rcpp::IntegerVector& states,
                                double tolerance) {
  Rcpp::List result = Rcpp::clone(tables);
  for (int node = 0; node < result.size(); ++node) {
    if (states[node] == 0) continue;
    const int row =
        bnmod::normalize_rows(REAL(result[node]), Rf_length(result[node]), states[node], tolerance);
    if (row >= 0)
      return Rcpp::List::create(Rcpp::Named("node") = node + 1, Rcpp::Named("row") = row + 1);
  }
  return Rcpp::List::create(Rcpp::Named("tables") = result);
}

// aperm() for each table.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_permute_tables(const Rcpp::List& tables, const std::vector<std::vector<int>>& sizes,
                              const Rcpp::List& axes) {
  Rcpp::List result(tables.size());
  for (int i = 0; i < result.size(); ++i) {
    result[i] = bnmod::permuted(REAL(tables[i]), sizes[i],
                                bnmod::zero_based(axes[i], bnmod::length(sizes[i])));
  }
  return result;
}

// For each set of nodes, the columns that expand.grid() would make of their states.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_state_grids(const Rcpp::List& states, const Rcpp::List& sets) {
  using namespace bnmod;
  Rcpp::List grids(sets.size());
  for (int i = 0; i < length(sets); ++i) {
    const std::vector<int> nodes = zero_based(sets[i], length(states));
    R_xlen_t cells = 1;
    for (const int node : nodes) cells *= Rf_xlength(states[node]);
    Rcpp::List grid(nodes.size());
    R_xlen_t stride = 1;
    for (int j = 0; j < length(nodes); ++j) {
      const SEXP labels = states[nodes[j]];
      const R_xlen_t count = Rf_xlength(labels);
      const SEXP column = SET_VECTOR_ELT(grid, j, Rf_allocVector(STRSXP, cells));
      for (R_xlen_t cell = 0; cell < cells; ++cell)
        SET_STRING_ELT(column, cell, STRING_ELT(labels, cell / stride % count));
      stride *= count;
    }
    grids[i] = grid;
  }
  return grids;
}

// The `mean` of each node of a Gaussian model, and the `effect` on it of forcing the cause one unit
// higher.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_linear_effects(const Rcpp::List& model, int cause) {
  const bnmod::LinearEffects result = bnmod::linear_effects(bnmod::as_model(model), cause - 1);
  return Rcpp::List::create(Rcpp::Named("mean") = result.means,
                            Rcpp::Named("effect") = result.effects);
}
