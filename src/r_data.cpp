#include <Rcpp/Lightest>
#include <algorithm>
#include <string_view>

#include "core/kernels.h"
#include "data/column_summary.h"
#include "r_convert.h"

// Column j of a matrix with `samples` rows stores values[starts[j]] to values[starts[j + 1] - 1],
// and its other values are zero. That covers dense and sparse matrices alike.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarize_columns(const Rcpp::NumericVector& values,
                                 const Rcpp::NumericVector& starts, int samples) {
  const R_xlen_t count = starts.size() - 1;
  Rcpp::IntegerVector missing(count);
  Rcpp::IntegerVector at_extreme(count);
  Rcpp::LogicalVector infinite(count);
  Rcpp::LogicalVector whole(count);
  Rcpp::NumericVector low(count);
  Rcpp::NumericVector high(count);
  Rcpp::NumericVector mean(count);
  Rcpp::NumericVector sd(count);
  for (R_xlen_t j = 0; j < count; ++j) {
    const auto stored = static_cast<int>(starts[j + 1] - starts[j]);
    const bnmod::ColumnSummary summary = bnmod::summarize_column(
        values.begin() + static_cast<R_xlen_t>(starts[j]), stored, samples - stored);
    missing[j] = summary.missing;
    at_extreme[j] = summary.at_extreme;
    infinite[j] = static_cast<int>(summary.has_infinity);
    whole[j] = static_cast<int>(summary.is_whole);
    low[j] = summary.low;
    high[j] = summary.high;
    mean[j] = summary.mean;
    sd[j] = summary.sd;
    if (j % 256 == 255) Rcpp::checkUserInterrupt();
  }
  return Rcpp::List::create(
      Rcpp::Named("missing") = missing, Rcpp::Named("at_extreme") = at_extreme,
      Rcpp::Named("infinite") = infinite, Rcpp::Named("whole") = whole, Rcpp::Named("low") = low,
      Rcpp::Named("high") = high, Rcpp::Named("mean") = mean, Rcpp::Named("sd") = sd);
}

namespace {

bool is_tidy_label(SEXP label) {
  const std::string_view text = CHAR(label);
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  return label != NA_STRING && !text.empty() && !is_blank(text.front()) && !is_blank(text.back());
}

}  // namespace

// Whether each column is a bare numeric vector, or a factor, of the right length.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_column_kinds(const Rcpp::List& columns, int samples) {
  Rcpp::LogicalVector is_number(columns.size());
  Rcpp::LogicalVector is_factor(columns.size());
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    SEXP column = columns[j];
    if (Rf_xlength(column) != samples) continue;
    is_number[j] = static_cast<int>((TYPEOF(column) == REALSXP || TYPEOF(column) == INTSXP) &&
                                    Rf_isObject(column) == FALSE);
    is_factor[j] = Rf_isFactor(column);
  }
  return Rcpp::List::create(Rcpp::Named("is_number") = is_number,
                            Rcpp::Named("is_factor") = is_factor);
}

// Numeric columns of so many rows, side by side.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_bind_numbers(const Rcpp::List& columns, int samples) {
  Rcpp::NumericMatrix matrix = Rcpp::no_init(samples, bnmod::length(columns));
  for (int j = 0; j < matrix.ncol(); ++j) {
    const Rcpp::NumericVector column = columns[j];
    if (column.size() != samples) bnmod::refuse_data();
    std::copy(column.begin(), column.end(), matrix.begin() + bnmod::area(j, samples));
  }
  return matrix;
}

// A tidy column is a factor with a few levels, all of them used and none blank or padded. It needs
// no further look.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_summarize_factors(const Rcpp::List& columns) {
  constexpr int kFew = 9;
  Rcpp::IntegerVector missing(columns.size());
  Rcpp::LogicalVector ordered(columns.size());
  Rcpp::LogicalVector tidy(columns.size());
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    SEXP column = columns[j];
    SEXP levels = Rf_getAttrib(column, R_LevelsSymbol);
    if (Rf_isFactor(column) == FALSE || TYPEOF(levels) != STRSXP) continue;
    const bnmod::StateScan scan =
        bnmod::kernels().scan_states(INTEGER_RO(column), Rf_length(column));
    const int count = Rf_length(levels);
    missing[j] = scan.missing;
    ordered[j] = Rf_inherits(column, "ordered");
    tidy[j] = static_cast<int>(
        count <= kFew && scan.largest == count && (scan.present | 1U) == (2U << count) - 1 &&
        std::all_of(STRING_PTR_RO(levels), STRING_PTR_RO(levels) + count, is_tidy_label));
  }
  return Rcpp::List::create(Rcpp::Named("missing") = missing, Rcpp::Named("ordered") = ordered,
                            Rcpp::Named("tidy") = tidy);
}

// Whether every column is a bare vector of finite doubles or, where there are `states`, a factor of
// just those without gaps.
// [[Rcpp::export(rng = false)]]
bool cpp_are_complete(const Rcpp::List& columns, const Rcpp::List& states, int rows) {
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    SEXP column = columns[j];
    SEXP labels = states[j];
    if (Rf_xlength(column) != rows) return false;
    const bool is_complete =
        Rf_length(labels) == 0
            ? TYPEOF(column) == REALSXP && Rf_isObject(column) == FALSE &&
                  bnmod::kernels().are_finite(REAL_RO(column), rows)
            : Rf_isFactor(column) == TRUE &&
                  R_compute_identical(Rf_getAttrib(column, R_LevelsSymbol), labels, 0) == TRUE &&
                  bnmod::kernels().scan_states(INTEGER_RO(column), rows).missing == 0;
    if (!is_complete) return false;
  }
  return true;
}
