// The one interface between the likelihood of a module and the search for trees and members.
//
// All statistics are rows of width() numbers that add up: a count, sum and sum of squares, or a
// count of each state. A module's tally has such a row for each sample, summed over its genes. From
// the tally come its observations, again a row for each sample, which are what its tree must
// explain. The module then scores
//   what observe() returns + unsplit(all observations) + the sum of its splits' gains.
#pragma once

#include <memory>
#include <vector>

#include "core/containers.h"
#include "core/runtime.h"

namespace bnmod {

// A gene to count into a tally (sign 1) or out of it (sign -1). Sign 0 changes nothing.
struct GeneChange {
  int gene = 0;
  int sign = 0;
};

class ModuleScore {
 public:
  ModuleScore(int genes, int samples, int width)
      : genes_(genes), samples_(samples), width_(width) {}
  ModuleScore(const ModuleScore&) = delete;
  ModuleScore& operator=(const ModuleScore&) = delete;
  virtual ~ModuleScore() = default;

  [[nodiscard]] int genes() const { return genes_; }
  [[nodiscard]] int samples() const { return samples_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] std::vector<double> empty_tally() const {
    return std::vector<double>(area(samples_, width_));
  }

  // `changed` may be `tally` itself.
  virtual void change(const double* tally, GeneChange change, double* changed) const = 0;
  // Turns a tally into observations, in place, and scores what they leave out.
  virtual double observe(double* rows) const = 0;
  [[nodiscard]] virtual double unsplit(const double* node) const = 0;
  [[nodiscard]] virtual double split_gain(const double* left, const double* right) const = 0;

  // A row as a weight and a weighted sum, whose ratio is a level that splits can shift.
  struct Level {
    double weight;
    double sum;
  };
  [[nodiscard]] virtual Level level(const double* row) const = 0;
  // Whether a split gains only by shifting the level. The regulators that shift it most are then
  // the only ones worth scoring.
  [[nodiscard]] virtual bool rewards_only_shifts() const { return false; }

  // The inner product of a gene's features and a module's profile estimates what the module's score
  // would gain from the gene. `leaves` points, for each sample, to the statistics of its leaf.
  [[nodiscard]] int feature_count() const { return feature_count_; }
  [[nodiscard]] const float* features(int gene) const {
    return &features_[area(gene, feature_count_)];
  }
  virtual void profile(const double* tally, int size, const std::vector<const double*>& leaves,
                       float* out) const = 0;

 protected:
  void allocate_features(int count);
  float* features_to_fill(int gene) { return &features_[area(gene, feature_count_)]; }

 private:
  int genes_;
  int samples_;
  int width_;
  int feature_count_ = 0;
  AlignedVector<float> features_;
};

// Writes the sum of these samples' rows.
void sum_rows(const double* rows, int width, const int* samples, int count, double* sums);

// Columns of standardised values, NaN where missing. They must outlive the score.
struct GeneValues {
  const double* values;
  int genes;
  int samples;
};

// Columns of states from 1 to `states`; anything else is missing. They must outlive the score.
struct GeneStates {
  const int* codes;
  int genes;
  int samples;
  int states;
};

// The textbook scores of Segal et al. (2005) take every value in a leaf for an independent draw.
std::unique_ptr<ModuleScore> textbook_score(const GeneValues& data, Runtime& runtime);
std::unique_ptr<ModuleScore> textbook_score(const GeneStates& data, Runtime& runtime);

// The activity scores take the genes for noisy copies of one value a sample, the module's activity,
// and only that is the tree's to explain. A gene's first features under the continuous one are its
// values, with zeros for gaps and for padding.
std::unique_ptr<ModuleScore> activity_score(const GeneValues& data, Runtime& runtime);
std::unique_ptr<ModuleScore> activity_score(const GeneStates& data, Runtime& runtime);

}  // namespace bnmod
