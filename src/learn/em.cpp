#include "learn/em.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "core/error.h"
#include "learn/expectations.h"

namespace bnmod {
namespace {

// With one of the completion's copies.
Dataset filled(const Dataset& data, const Completion& completion, int copy,
               const std::vector<int>& gaps, const std::vector<Moments>& moments,
               Runtime& runtime) {
  Dataset result = data;
  for (int v = 0; v < data.variables(); ++v) {
    if (v % 16 == 15) runtime.poll();
    if (!completion.draws[v].empty()) {
      int* codes = result.own_codes(v);
      for (int i = 0; i < data.samples(); ++i)
        codes[i] = completion.draws[v][area(i, completion.copies) + copy];
    } else if (!completion.means[v].empty()) {
      result.values.of_node[v] = completion.means[v].data();
    } else if (data.states[v] == 0 && gaps[v] > 0) {
      double* values = result.own_values(v);
      for (int i = 0; i < data.samples(); ++i) {
        values[i] = data.is_known(v, i) ? data.values.of_node[v][i] : moments[v].mean;
      }
    }
  }
  return result;
}

void add_covariances(const Model& model, int node, const Dataset& data,
                     const Completion& completion, const std::vector<Moments>& moments,
                     double* blocks) {
  const int size = model.row_size(node);
  const std::vector<int>& parents = model.parents[node];
  std::vector<int> family(parents.begin(), parents.begin() + (size - 2));
  family.push_back(node);
  for (int a = 0; a < size - 1; ++a) {
    for (const auto& [other, sample, value] : completion.covariances[family[a]]) {
      const auto b =
          static_cast<int>(std::find(family.begin(), family.end(), other) - family.begin());
      if (b > a || std::binary_search(data.forced[node].begin(), data.forced[node].end(), sample))
        continue;
      int row = 0;
      for (int j = length(parents) - 1; j >= size - 2; --j) {
        row = row * model.states[parents[j]] + data.codes.of_node[parents[j]][sample] - 1;
      }
      blocks[area(row, size * size) + area(a + 1, size) + b + 1] +=
          value * moments[family[a]].unit() * moments[other].unit();
    }
  }
}

}  // namespace

// Takes a fixed share of the samples, so that sums do not depend on the threads.
class Em::Lane {
 public:
  Lane(const Em& em, const CaseModel& shared, const PartSettings& parts, Completion* completion)
      : given(shared),
        em_(em),
        completion_(completion),
        pieces_(given, parts, nullptr),
        method_(shared.model, nullptr) {
    if (completion == nullptr) {
      listener_ = &statistics.emplace(given, em.starts_);
    } else {
      listener_ = &values.emplace(given, *completion);
    }
  }

  void take(int sample) {
    given.load(em_.data_, sample, em_.forced_[sample]);
    if (values) values->sample = sample;
    // The stream is always the same, so a completion changes only with the model.
    Random random(sample);
    for (pieces_.rewind(); pieces_.next();) {
      log_density += pieces_.solve(method_, *listener_);
      if (std::isinf(log_density)) throw Refusal("A sample has become impossible under the model.");
      if (completion_ != nullptr && !pieces_.discrete_nodes().empty()) draw(sample, random);
    }
  }

  Case given;
  std::optional<ExpectedStatistics> statistics;
  std::optional<ExpectedValues> values;
  double log_density = 0;

 private:
  // Evenly spread quantiles, in an order of the piece's own.
  void draw(int sample, Random& random) {
    const int copies = completion_->copies;
    order_.resize(copies);
    std::iota(order_.begin(), order_.end(), 0);
    random.shuffle(order_);
    const double offset = random.uniform();
    for (int copy = 0; copy < copies; ++copy) {
      method_.draw((order_[copy] + offset) / copies, random, given.states);
      for (const int node : pieces_.discrete_nodes()) {
        completion_->draws[node][area(sample, copies) + copy] = given.states[node] + 1;
      }
    }
  }

  const Em& em_;
  Completion* completion_;
  PieceListener* listener_ = nullptr;
  Pieces pieces_;
  ExactFactors method_;
  std::vector<int> order_;
};

Em::Em(Model structure, const Dataset& data, ParameterPrior prior)
    : model_(std::move(structure)),
      data_(data),
      prior_(std::move(prior)),
      parameters_(model_.size()),
      fewest_(model_.size()),
      starts_{0},
      gaps_(model_.size()),
      forced_(forced_by_sample(data)) {
  double cells = 0;
  std::vector<char> has_gap(data.samples());
  for (int node = 0; node < model_.size(); ++node) {
    const double sd = prior_.moments[node].sd;
    if (sd > 0 && std::abs(std::log10(sd)) > 140) {
      throw Refusal(
          "Some values are too large or too small for the variances of gaps to be computed. "
          "Change their units.");
    }
    cells += model_.rows(node) * block_size(model_, node);
    if (cells > kMostTableCells) {
      throw Refusal(
          "To allow for the gaps, the network's tables would need more than 100 million cells. "
          "Give the variables fewer parents.");
    }
    starts_.push_back(static_cast<std::size_t>(cells));
    parameters_[node].resize(static_cast<std::size_t>(model_.parameter_count(node)));
    model_.parameters.push_back(parameters_[node].data());
    for (int i = 0, count = data.has_gaps(node) ? data.samples() : 0; i < count; ++i) {
      if (data.is_known(node, i)) continue;
      has_gap[i] = 1;
      ++gaps_[node];
    }
  }
  for (int i = 0; i < data.samples(); ++i) {
    if (has_gap[i] != 0) patchy_.push_back(i);
  }
}

std::vector<double> Em::statistics_of(const Dataset& data, Runtime& runtime) const {
  std::vector<double> all(starts_.back());
  runtime.for_each(model_.size(), [&](int node, int /*worker*/) {
    const std::vector<double> own = complete_statistics(model_, node, data, prior_.moments);
    std::copy(own.begin(), own.end(), &all[starts_[node]]);
  });
  return all;
}

std::vector<double> Em::statistics_of(const Completion& completion, int copy,
                                      Runtime& runtime) const {
  const Dataset data = filled(data_, completion, copy, gaps_, prior_.moments, runtime);
  std::vector<double> statistics = statistics_of(data, runtime);
  runtime.for_each(model_.size(), [&](int node, int /*worker*/) {
    if (model_.states[node] == 0)
      add_covariances(model_, node, data, completion, prior_.moments, &statistics[starts_[node]]);
  });
  return statistics;
}

void Em::start_from(const Completion& completion, Runtime& runtime) {
  // EM can never leave a probability of 0.
  ParameterPrior prior = prior_;
  prior.weight = std::max(prior.weight, 0.1);
  for (int node = 0; node < model_.size(); ++node) {
    for (double& count : prior.pseudo_counts[node])
      count = std::max(count, 1 / model_.parameter_count(node));
  }
  maximize(statistics_of(completion, 0, runtime), prior, runtime);
}

void Em::maximize(const std::vector<double>& statistics, const ParameterPrior& prior,
                  Runtime& runtime) {
  runtime.for_each(model_.size(), [&](int node, int /*worker*/) {
    fewest_[node] = estimate(model_, node, &statistics[starts_[node]], prior, nullptr,
                             parameters_[node].data());
  });
  for (int node = 0; node < model_.size(); ++node) {
    if (model_.states[node] == 0 && data_.is_absent(node))
      standardize_hidden(node, &statistics[starts_[node]]);
  }
}

// Its origin, unit and sign are free. Fixing them only after the M-step speeds EM up (Liu, Rubin
// and Wu 1998), and leaves the likelihood as it is.
void Em::standardize_hidden(int node, const double* statistics) {
  const int size = model_.row_size(node);
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (int row = 0; row < model_.rows(node); ++row, statistics += area(size, size)) {
    count += statistics[0];
    sum += statistics[area(size - 1, size)];
    squares += statistics[size * size - 1];
  }
  const double mean = sum / count;
  const double sd = std::sqrt(squares / count - mean * mean);
  if (!(sd > 0)) return;
  const auto for_each_loading = [&](const auto& visit) {
    for (int child = 0; child < model_.size(); ++child) {
      const std::vector<int>& parents = model_.parents[child];
      const auto j = std::find(parents.begin(), parents.end(), node) - parents.begin();
      for (int row = 0; j < length(parents) && row < model_.rows(child); ++row) {
        double* parameters = &parameters_[child][area(row, model_.row_size(child))];
        visit(child, parameters[0], parameters[j + 1]);
      }
    }
  };
  double direction = 0;
  for_each_loading([&](int child, double& /*intercept*/, double& loading) {
    direction += loading * prior_.moments[child].unit();
  });
  const double unit = direction < 0 ? -sd : sd;
  for_each_loading([&](int /*child*/, double& intercept, double& loading) {
    intercept += loading * mean;
    loading *= unit;
  });
  for (int i = 0; i < length(parameters_[node]); ++i) {
    double& value = parameters_[node][i];
    value = (value - (i % size == 0 ? mean : 0)) / (i % size == size - 1 ? sd : unit);
  }
}

double Em::log_likelihood_of(const std::vector<double>& statistics) const {
  double total = 0;
  for (int node = 0; node < model_.size(); ++node) {
    total += log_likelihood(model_, node, &statistics[starts_[node]], prior_.moments);
  }
  return total;
}

Em::Solution Em::expect(const PartSettings& parts, Completion* completion, Runtime& runtime) {
  CaseModel shared(model_, prior_.moments);
  shared.focus_on(gaps_);
  const int rows_per_task = std::clamp(20000 / (length(shared.in_play) + 1), 1, 64);
  const int tasks = (length(patchy_) + rows_per_task - 1) / rows_per_task;
  const int count =
      std::clamp(static_cast<int>(4'000'000 / starts_.back()), 1, std::clamp(tasks, 1, 8));
  std::vector<std::unique_ptr<Lane>> lanes(count);
  for (auto& lane : lanes) lane = std::make_unique<Lane>(*this, shared, parts, completion);
  for (int first = 0; first < tasks; first += count) {
    runtime.for_each(std::min(count, tasks - first), [&](int lane, int /*worker*/) {
      const int start = (first + lane) * rows_per_task;
      for (int i = start; i < std::min(start + rows_per_task, length(patchy_)); ++i)
        lanes[lane]->take(patchy_[i]);
    });
  }
  Solution total{0, 0};
  expected_.assign(starts_.back(), 0);
  for (const auto& lane : lanes) {
    total.log_density += lane->log_density;
    if (completion == nullptr) {
      const std::vector<double>& sums = lane->statistics->sums;
      std::transform(sums.begin(), sums.end(), expected_.begin(), expected_.begin(), std::plus<>());
      continue;
    }
    total.expected_log_density += lane->values->log_density;
    for (const auto& [variable, entry] : lane->values->covariances)
      completion->covariances[variable].push_back(entry);
  }
  return total;
}

EmTrace Em::run(const EmSettings& settings, Runtime& runtime) {
  // A bound can climb only if it stays the same bound.
  const std::vector<std::vector<double>> start = parameters_;
  Model guide = model_;
  for (int node = 0; node < guide.size(); ++node) guide.parameters[node] = start[node].data();
  const std::vector<double> seen = statistics_of(data_, runtime);
  EmTrace trace;
  std::vector<double>& history = trace.log_likelihoods;
  for (int iteration = 0;; ++iteration) {
    history.push_back(expect({settings.block, false, &guide}, nullptr, runtime).log_density +
                      log_likelihood_of(seen));
    const double change =
        iteration == 0 ? INFINITY : std::abs(history.back() - history[iteration - 1]);
    trace.has_converged = change <= settings.tolerance;
    std::transform(seen.begin(), seen.end(), expected_.begin(), expected_.begin(), std::plus<>());
    if (trace.has_converged || iteration == settings.iterations) return trace;
    runtime.advance(static_cast<double>(iteration) / (iteration + 20));
    maximize(expected_, prior_, runtime);
  }
}

std::vector<std::vector<double>> Em::draw_parameters(std::uint64_t seed) const {
  std::vector<std::vector<double>> drawn = parameters_;
  for (int node = 0; node < model_.size(); ++node) {
    Random random = Random(seed).task(node);
    estimate(model_, node, &expected_[starts_[node]], prior_, &random, drawn[node].data());
  }
  return drawn;
}

Completion Em::complete(int block, int copies, std::vector<double>& entropies, Runtime& runtime) {
  Completion completion(model_.size());
  const int samples = data_.samples();
  for (int v = 0; v < model_.size(); ++v) {
    if (v % 16 == 15) runtime.poll();
    if (gaps_[v] == 0) continue;
    if (model_.states[v] > 0) {
      completion.copies = copies;
      completion.draws[v].resize(area(samples, copies));
      for (int i = 0; i < samples; ++i)
        std::fill_n(&completion.draws[v][area(i, copies)], copies, data_.codes.of_node[v][i]);
    } else {
      completion.means[v].assign(data_.values.of_node[v], data_.values.of_node[v] + samples);
      for (double& value : completion.means[v])
        value = std::isnan(value) ? prior_.moments[v].mean : value;
    }
  }
  const auto [log_density, expected_log_density] = expect({block, false}, &completion, runtime);

  // Every gap gets an equal share, in units of its variable's sd.
  double entropy = log_density - expected_log_density;
  // Measured on the draws themselves, it cancels their noise in the score.
  if (completion.copies > 1)
    entropy = log_density + log_likelihood_of(statistics_of(data_, runtime));
  for (int copy = 0; completion.copies > 1 && copy < completion.copies; ++copy) {
    entropy -= log_likelihood_of(statistics_of(completion, copy, runtime)) / completion.copies;
  }
  entropies.resize(model_.size());
  for (int v = 0; v < model_.size(); ++v) {
    const double sd = prior_.moments[v].sd;
    entropy -= entropies[v] = model_.states[v] == 0 && sd > 0 ? gaps_[v] * std::log(sd) : 0;
  }
  const double all = std::accumulate(gaps_.begin(), gaps_.end(), 0.0);
  for (int v = 0; v < model_.size(); ++v) entropies[v] += entropy * gaps_[v] / all;
  return completion;
}

}  // namespace bnmod
