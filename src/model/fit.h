// Estimates one node's parameters from the samples that have its whole family. Given a random
// stream, it draws them from their posterior instead.
#pragma once

#include <vector>

#include "core/random.h"
#include "model/model.h"

namespace bnmod {

// Adds the counts to the pseudo-counts that `table` holds, and normalises. A row with neither is
// uniform.
void fit_table(const Model& model, int node, const Columns<const int>& data, Random* random,
               double* table);

struct Moments {
  double mean;
  double sd;
};

// The posterior mean under a normal-inverse-gamma prior that is worth `weight` samples in which the
// variables are independent and have these standard deviations; maximum likelihood if that is 0.
// Returns the number of samples used.
int fit_gaussian(const Model& model, int node, const Columns<const double>& data,
                 const std::vector<Moments>& moments, double weight, Random* random,
                 double* parameters);

}  // namespace bnmod
