#include "learn/hidden.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "core/error.h"

namespace bnmod {
namespace {

constexpr int kTrialIterations = 30;
constexpr double kTrialSlack = 100;

constexpr int kRefiningPasses = 10;

// Hartigan's k-means. With more variables than samples, each sample makes its own cluster fit it,
// and EM never moves one. This method compares the clusters without it.
void refine(const Eigen::MatrixXd& points, int count, std::vector<int>& clusters) {
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(points.rows(), count);
  std::vector<double> sizes(count);
  const auto count_in = [&](int i, double sign) {
    sums.col(clusters[i]) += sign * points.col(i);
    sizes[clusters[i]] += sign;
  };
  for (int i = 0; i < length(clusters); ++i) count_in(i, 1);
  std::vector<double> costs(count);
  std::vector<int> before;
  for (int pass = 0; pass < kRefiningPasses && before != clusters; ++pass) {
    before = clusters;
    for (int i = 0; i < length(clusters); ++i) {
      count_in(i, -1);
      for (int k = 0; k < count; ++k) {
        costs[k] = sizes[k] == 0 ? 0
                                 : (sizes[k] * points.col(i) - sums.col(k)).squaredNorm() /
                                       (sizes[k] * (sizes[k] + 1));
      }
      clusters[i] = static_cast<int>(std::min_element(costs.begin(), costs.end()) - costs.begin());
      count_in(i, 1);
    }
  }
}

class Guesser {
 public:
  Guesser(const Model& model, const Dataset& data, const std::vector<Moments>& moments,
          const std::vector<int>& hidden)
      : data_(data), moments_(moments), witnesses_(children_of(model.parents)) {
    // A hidden child is seen through its own children.
    std::for_each(model.order.rbegin(), model.order.rend(), [&](int node) {
      if (!contains(hidden, node)) return;
      std::vector<int> seen;
      for (const int child : witnesses_[node]) {
        append(seen, contains(hidden, child) ? witnesses_[child] : std::vector<int>{child});
      }
      if (seen.empty()) throw Refusal("A hidden node has no measured descendant.");
      sort_unique(seen);
      witnesses_[node] = std::move(seen);
    });
  }

  // One of its children, blurred.
  [[nodiscard]] std::vector<double> values(int node, Random& random) const {
    const int child = witnesses_[node][random.below(length(witnesses_[node]))];
    std::vector<double> guess(data_.samples());
    for (int i = 0; i < data_.samples(); ++i) {
      guess[i] = random.normal() / 2;
      if (data_.is_known(child, i)) guess[i] += standardized(child, i);
    }
    return guess;
  }

  // The nearest of some samples that lie far apart, chosen as in k-means++, and perhaps refined.
  [[nodiscard]] std::vector<int> states(int node, bool refines, Random& random) const {
    const Eigen::MatrixXd points = features(node);
    std::vector<int> guess(data_.samples());
    std::vector<double> nearest(data_.samples(), INFINITY);
    int centre = random.below(data_.samples());
    for (int state = 0; state < data_.states[node]; ++state) {
      for (int i = 0; i < data_.samples(); ++i) {
        // The noise settles ties, which are many among discrete children.
        const double distance =
            (points.col(i) - points.col(centre)).squaredNorm() + random.uniform() / 100;
        if (distance < nearest[i]) guess[i] = state;
        nearest[i] = std::min(nearest[i], distance);
      }
      double left = random.uniform() * std::accumulate(nearest.begin(), nearest.end(), 0.0);
      for (centre = 0; centre + 1 < data_.samples() && (left -= nearest[centre]) > 0;) ++centre;
    }
    if (refines) refine(points, data_.states[node], guess);
    for (int& state : guess) ++state;
    return guess;
  }

 private:
  [[nodiscard]] double standardized(int v, int sample) const {
    return (data_.values.of_node[v][sample] - moments_[v].mean) * moments_[v].unit();
  }

  // A column for each sample, of the node's witnesses standardised or as indicators of their
  // states.
  [[nodiscard]] Eigen::MatrixXd features(int node) const {
    int count = 0;
    for (const int v : witnesses_[node]) count += std::max(data_.states[v], 1);
    Eigen::MatrixXd points = Eigen::MatrixXd::Zero(count, data_.samples());
    int first = 0;
    for (const int v : witnesses_[node]) {
      for (int i = 0; i < data_.samples(); ++i) {
        if (!data_.is_known(v, i)) continue;
        if (data_.states[v] > 0) points(first + data_.codes.of_node[v][i] - 1, i) = std::sqrt(2.0);
        if (data_.states[v] == 0) points(first, i) = standardized(v, i);
      }
      first += std::max(data_.states[v], 1);
    }
    return points;
  }

  const Dataset& data_;
  const std::vector<Moments>& moments_;
  std::vector<std::vector<int>> witnesses_;
};

}  // namespace

EmFit fit_by_em(const Model& structure, const Dataset& data, const ParameterPrior& prior,
                const std::vector<int>& hidden, const EmSettings& settings, int starts,
                std::uint64_t seed, Runtime& runtime) {
  EmFit best;
  if (hidden.empty()) {
    best.em = std::make_unique<Em>(structure, data, prior);
    best.em->start_from(Completion(data.variables()), runtime);
  } else {
    const Guesser guesser(structure, data, prior.moments, hidden);
    const EmSettings trial{std::min(kTrialIterations, settings.iterations),
                           settings.tolerance * kTrialSlack, settings.block};
    best.starts.resize(starts);
    int winner = -1;
    std::mutex mutex;
    runtime.head_for(0.8);
    runtime.for_each_job(starts, [&](int start, Runtime& own) {
      Random random = Random(seed).task(start);
      Completion guess(data.variables());
      for (const int node : hidden) {
        if (data.states[node] > 0) guess.draws[node] = guesser.states(node, start % 4 < 3, random);
        if (data.states[node] == 0) guess.means[node] = guesser.values(node, random);
      }
      auto em = std::make_unique<Em>(structure, data, prior);
      em->start_from(guess, own);
      EmTrace trace = em->run(trial, own);
      const std::lock_guard<std::mutex> lock(mutex);
      const double reached = best.starts[start] = trace.log_likelihoods.back();
      if (winner >= 0 && std::pair(reached, -start) < std::pair(best.starts[winner], -winner))
        return;
      winner = start;
      best.em = std::move(em);
      best.trace = std::move(trace);
    });
    best.trace.log_likelihoods.pop_back();
  }
  std::vector<double>& history = best.trace.log_likelihoods;
  runtime.head_for(1);
  const EmTrace rest = best.em->run(
      {settings.iterations - length(history), settings.tolerance, settings.block}, runtime);
  history.insert(history.end(), rest.log_likelihoods.begin(), rest.log_likelihoods.end());
  best.trace.has_converged = rest.has_converged;
  return best;
}

}  // namespace bnmod
