// Whole-matrix steps of preparing data and of describing results.
#include <cmath>

#include "core/error.h"
#include "data/columns.h"
#include "model/refit.h"
#include "r_convert.h"
#include "r_runtime.h"

namespace bnmod {
namespace {

ColumnMatrix as_columns(const Rcpp::NumericMatrix& values) {
  return {values.begin(), values.nrow(), values.ncol()};
}

void check_length(R_xlen_t given, int needed) {
  if (given != needed) throw Refusal("The object has been edited, and no longer fits its data.");
}

// Calls step(0) to step(count - 1), and lets the user interrupt.
template <typename Step>
void for_each_column(int count, const Step& step) {
  for (int j = 0; j < count; ++j) {
    step(j);
    if (j % 64 == 63) Rcpp::checkUserInterrupt();
  }
}

// A matrix like `values`, whose column j is what write(j, from, to) makes of theirs.
template <typename Write>
Rcpp::NumericMatrix map_columns(const Rcpp::NumericMatrix& values, const Write& write) {
  Rcpp::NumericMatrix result = Rcpp::no_init(values.nrow(), values.ncol());
  for_each_column(values.ncol(), [&](int j) {
    write(j, as_columns(values).column(j), result.begin() + area(j, values.nrow()));
  });
  result.attr("dimnames") = values.attr("dimnames");
  return result;
}

// Column j of x belongs to regressor owners[j], from 1 to `count`, or to none if that is NA.
Refits as_refits(const Rcpp::NumericMatrix& x, const Rcpp::IntegerVector& owners, int count,
                 const Rcpp::NumericMatrix& y, double samples) {
  check_length(owners.size(), x.ncol());
  check_length(y.nrow(), x.nrow());
  std::vector<std::vector<int>> regressors(count);
  for (int j = 0; j < x.ncol(); ++j) {
    if (owners[j] != NA_INTEGER) regressors.at(owners[j] - 1).push_back(j);
  }
  return {as_columns(x), regressors, as_columns(y), samples};
}

// The rows that are TRUE in each column.
std::vector<std::vector<int>> as_sets(const Rcpp::LogicalMatrix& is_in) {
  std::vector<std::vector<int>> sets(is_in.ncol());
  for (int j = 0; j < is_in.ncol(); ++j) {
    for (int i = 0; i < is_in.nrow(); ++i) {
      if (is_in(i, j) == TRUE) sets[j].push_back(i);
    }
  }
  return sets;
}

}  // namespace
}  // namespace bnmod

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_scale_columns(const Rcpp::NumericMatrix& values,
                                      const Rcpp::NumericVector& centre,
                                      const Rcpp::NumericVector& scale) {
  bnmod::check_length(centre.size(), values.ncol());
  bnmod::check_length(scale.size(), values.ncol());
  return bnmod::map_columns(values, [&](int j, const double* from, double* to) {
    std::transform(from, from + values.nrow(), to,
                   [mean = centre[j], sd = scale[j]](double value) { return (value - mean) / sd; });
  });
}

// log2(1 + value * factor), with a factor for each row.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_log_columns(const Rcpp::NumericMatrix& values,
                                    const Rcpp::NumericVector& factors) {
  bnmod::check_length(factors.size(), values.nrow());
  return bnmod::map_columns(values, [&](int /*j*/, const double* from, double* to) {
    std::transform(from, from + values.nrow(), factors.begin(), to, std::multiplies<>());
    bnmod::log_two_plus_one(to, values.nrow());
  });
}

// A dgCMatrix plus a constant.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_dense(const Rcpp::S4& sparse, double offset) {
  const Rcpp::IntegerVector size = sparse.slot("Dim");
  const Rcpp::IntegerVector starts = sparse.slot("p");
  const Rcpp::IntegerVector rows = sparse.slot("i");
  const Rcpp::NumericVector stored = sparse.slot("x");
  Rcpp::NumericMatrix result = Rcpp::no_init(size[0], size[1]);
  bnmod::for_each_column(size[1], [&](int j) {
    double* column = result.begin() + bnmod::area(j, size[0]);
    std::fill_n(column, size[0], offset);
    for (int k = starts[j]; k < starts[j + 1]; ++k) column[rows[k]] += stored[k];
  });
  result.attr("dimnames") = sparse.slot("Dimnames");
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_cross_products(const Rcpp::NumericMatrix& left,
                                       const Rcpp::NumericMatrix& right,
                                       const Rcpp::List& runtime) {
  using namespace bnmod;
  check_length(right.nrow(), left.nrow());
  Runtime core_runtime = as_runtime(runtime);
  Rcpp::NumericMatrix result(left.ncol(), right.ncol());
  cross_products(as_columns(left), as_columns(right), result.begin(), core_runtime);
  return result;
}

// A column for each group of columns, NA where the group has no value.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_row_means(const Rcpp::NumericMatrix& values, const Rcpp::List& groups) {
  using namespace bnmod;
  Rcpp::NumericMatrix means(values.nrow(), length(groups));
  for (int k = 0; k < length(groups); ++k) {
    row_means(as_columns(values), zero_based(groups[k], values.ncol()),
              means.begin() + area(k, values.nrow()));
    Rcpp::checkUserInterrupt();
  }
  std::replace_if(
      means.begin(), means.end(), [](double mean) { return std::isnan(mean); }, NA_REAL);
  return means;
}

// Of each column with the column of `others` that `partners` numbers.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_paired_correlations(const Rcpp::NumericMatrix& values,
                                            const Rcpp::NumericMatrix& others,
                                            const Rcpp::IntegerVector& partners) {
  using namespace bnmod;
  check_length(partners.size(), values.ncol());
  check_length(others.nrow(), values.nrow());
  const std::vector<int> partner_of = zero_based(partners, others.ncol());
  std::vector<double> result(values.ncol());
  for_each_column(values.ncol(), [&](int j) {
    const double value = correlation(as_columns(values).column(j),
                                     as_columns(others).column(partner_of[j]), values.nrow());
    result[j] = std::isnan(value) ? NA_REAL : value;
  });
  return result;
}

// [[Rcpp::export(rng = false)]]
std::vector<std::vector<double>> cpp_quantile_cuts(const Rcpp::NumericMatrix& values,
                                                   const std::vector<double>& shares) {
  std::vector<std::vector<double>> cuts(values.ncol());
  bnmod::for_each_column(values.ncol(), [&](int j) {
    cuts[j] = bnmod::quantile_cuts(bnmod::as_columns(values).column(j), values.nrow(), shares);
  });
  return cuts;
}

// An ordered factor for each column. A value at one of its `points` has the lower level.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_apply_cuts(const Rcpp::NumericMatrix& values, const Rcpp::List& points,
                          const Rcpp::CharacterVector& labels) {
  bnmod::check_length(points.size(), values.ncol());
  const Rcpp::CharacterVector kind{"ordered", "factor"};
  Rcpp::List factors(values.ncol());
  bnmod::for_each_column(values.ncol(), [&](int j) {
    const std::vector<double> cuts = points[j];
    bnmod::check_length(labels.size(), bnmod::length(cuts) + 1);
    const double* column = bnmod::as_columns(values).column(j);
    Rcpp::IntegerVector codes = Rcpp::no_init(values.nrow());
    std::transform(column, column + values.nrow(), codes.begin(), [&](double value) {
      int code = 1;
      for (const double cut : cuts) code += cut < value ? 1 : 0;
      return std::isnan(value) ? NA_INTEGER : code;
    });
    codes.attr("levels") = labels;
    codes.attr("class") = kind;
    factors[j] = codes;
  });
  return factors;
}

// In both, `is_in` has a row for each regressor and a column for each penalty.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_refit_scores(const Rcpp::NumericMatrix& x,
                                     const Rcpp::IntegerVector& owners,
                                     const Rcpp::NumericMatrix& y, const Rcpp::LogicalMatrix& is_in,
                                     double samples) {
  using namespace bnmod;
  const Refits refits = as_refits(x, owners, is_in.nrow(), y, samples);
  std::vector<double> scores;
  for (const std::vector<int>& set : as_sets(is_in)) scores.push_back(refits.score(set));
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_best_set(const Rcpp::NumericMatrix& x, const Rcpp::IntegerVector& owners,
                                 const Rcpp::NumericMatrix& y, const Rcpp::LogicalMatrix& is_in,
                                 double samples, int most, double cost) {
  using namespace bnmod;
  return one_based(
      best_set(as_refits(x, owners, is_in.nrow(), y, samples), as_sets(is_in), most, cost));
}
