#include "infer/rows.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <unordered_map>

#include "infer/discrete_solver.h"
#include "infer/gaussian.h"
#include "infer/triangulation.h"

namespace bnmod {
namespace {

bool is_known(int state) { return state > 0; }
bool is_known(double value) { return !std::isnan(value); }

bool are_known(const int* states, int count) {
  return kernels().scan_states(states, count).missing == 0;
}
bool are_known(const double* values, int count) { return kernels().are_finite(values, count); }

template <typename T>
std::vector<std::vector<int>> rows_by_pattern(const Columns<const T>& data, bool are_complete,
                                              Runtime& runtime) {
  std::vector<const T*> patchy;
  for (const T* column : data.of_node) {
    if (!are_complete && column != nullptr && !are_known(column, data.rows))
      patchy.push_back(column);
  }
  std::vector<std::vector<int>> groups;
  if (patchy.empty()) {
    groups.push_back(sequence(data.rows));
    return groups;
  }
  std::unordered_map<std::string, int> group_of;
  std::string pattern(patchy.size(), 0);
  for (int row = 0; row < data.rows; ++row) {
    if (row % 256 == 255) runtime.poll();
    for (int j = 0; j < length(patchy); ++j)
      pattern[j] = static_cast<char>(is_known(patchy[j][row]));
    const int group = group_of.try_emplace(pattern, length(groups)).first->second;
    if (group == length(groups)) groups.emplace_back();
    groups[group].push_back(row);
  }
  return groups;
}

// `compile(is_observed, rows, runtime)` makes something with a cost(); `answer(compiled, first,
// last)` then takes a stretch of its rows. A few dozen patterns are compiled at a time.
template <typename T, typename Compile, typename Answer>
void for_each_pattern(const Columns<const T>& data, bool are_complete, Runtime& runtime,
                      const Compile& compile, const Answer& answer) {
  const std::vector<std::vector<int>> groups = rows_by_pattern(data, are_complete, runtime);
  constexpr int kWave = 64;
  constexpr double kStepsPerTask = 2e5;
  runtime.head_for(1);
  for (int start = 0; start < length(groups); start += kWave) {
    const int count = std::min(kWave, length(groups) - start);
    std::vector<decltype(compile({}, 0, nullptr))> compiled(count);
    const auto compile_group = [&](int i, Runtime* own_runtime) {
      const std::vector<int>& rows = groups[start + i];
      std::vector<char> is_observed;
      for (const T* column : data.of_node)
        is_observed.push_back(column != nullptr && is_known(column[rows[0]]));
      compiled[i] = compile(std::move(is_observed), length(rows), own_runtime);
    };
    if (count == 1) {
      compile_group(0, &runtime);
    } else {
      runtime.for_each(count, [&](int i, int /*worker*/) { compile_group(i, nullptr); });
    }
    struct Task {
      int group;
      const int* first;
      const int* last;
    };
    std::vector<Task> tasks;
    for (int i = 0; i < count; ++i) {
      const std::vector<int>& rows = groups[start + i];
      const int step = static_cast<int>(kStepsPerTask / compiled[i]->cost()) + 1;
      for (int first = 0; first < length(rows); first += step) {
        tasks.push_back({i, &rows[first], rows.data() + std::min(first + step, length(rows))});
      }
    }
    runtime.for_each(length(tasks), [&](int t, int /*worker*/) {
      answer(*compiled[tasks[t].group], tasks[t].first, tasks[t].last);
    });
    runtime.advance(static_cast<double>(start + count) / length(groups));
  }
}

struct CompiledTree {
  CompiledTree(const Model& model, Question asked, Runtime* runtime)
      : question(std::move(asked)),
        observed(flagged(question.is_observed)),
        tree(model, question, runtime) {}
  [[nodiscard]] double cost() const { return static_cast<double>(tree.cells) + tree.model.size(); }

  Question question;
  std::vector<int> observed;
  JunctionTree tree;
};

struct CompiledGaussian {
  CompiledGaussian(const Model& model, const std::vector<char>& is_observed,
                   const std::vector<int>& targets, int rows)
      : posterior(model, is_observed, targets.empty()) {
    // A row can cost more to read than to solve, so only what is used is read.
    std::vector<char> is_read = as_flags(targets, model.size());
    posterior.mark_inputs(is_read);
    for (const int node : flagged(is_read)) {
      if (is_observed[node] != 0) inputs.push_back(node);
    }
    const int terms = length(inputs) + 1;
    if (targets.empty() || rows < 4 * terms ||
        static_cast<double>(terms) * length(targets) > posterior.cost())
      return;
    std::vector<double> work;
    for (int j = 0; j < terms; ++j) {
      std::vector<double> values(model.size());
      if (j > 0) values[inputs[j - 1]] = 1;
      posterior.solve(values, work, j == 0);
      std::vector<double>& term = weights.emplace_back();
      for (const int node : targets) term.push_back(values[node]);
    }
  }

  [[nodiscard]] double cost() const {
    return weights.empty() ? posterior.cost() : length(weights) * length(weights[0]);
  }

  void apply_weights(int target, const Columns<const double>& data, const int* first,
                     const int* last, double* means) const {
    const auto count = last - first;
    for (const int* row = first; row != last; ++row) means[*row] = weights[0][target];
    for (int j = 0; j < length(inputs); ++j) {
      const double weight = weights[j + 1][target];
      const double* input = data.of_node[inputs[j]];
      if (last[-1] - *first == count - 1) {
        Eigen::ArrayXd::Map(means + *first, count) +=
            weight * Eigen::ArrayXd::Map(input + *first, count);
      } else {
        for (const int* row = first; row != last; ++row) means[*row] += weight * input[*row];
      }
    }
  }

  GaussianPosterior posterior;
  std::vector<int> inputs;
  // Means are linear in the inputs. Where that is the quicker way, these are the targets'
  // intercepts, and then their weights on each input.
  std::vector<std::vector<double>> weights;
  std::vector<double> variances;
};

// A row of each matrix of RowAnswers.
struct SolvedCase {
  double log_probability = NAN;
  std::vector<int> best;
  std::vector<double> uncertainty;
};

// `next` has the distributions of the targets that are not observed.
void read_targets(const CompiledTree& compiled, const std::vector<int>& states, const double* next,
                  const RowAnswers<int>& answers, SolvedCase& answer) {
  answer.best.clear();
  answer.uncertainty.clear();
  if (std::isinf(answer.log_probability)) return;
  for (const int node : answers.targets) {
    const int count = compiled.tree.model.states[node];
    const bool is_observed = compiled.question.is_observed[node] != 0;
    const int best = is_observed ? states[node] : most_probable(next, count);
    answer.best.push_back(best + 1);
    for (int s = 0; answers.uncertainty != nullptr && s < count; ++s)
      answer.uncertainty.push_back(is_observed ? static_cast<double>(s == best) : next[s]);
    if (!is_observed) next += count;
  }
}

template <typename T>
void write_row(const std::vector<T>& values, T* matrix, int row, int rows) {
  for (int j = 0; j < length(values); ++j) matrix[area(j, rows) + row] = values[j];
}

// Numbers each of these rows by its observed states.
std::vector<int> number_cases(const CompiledTree& compiled, const Columns<const int>& data,
                              const int* rows, int count) {
  std::vector<int> numbers(count);
  for (const int node : compiled.observed) {
    const int states = compiled.tree.model.states[node];
    const int* codes = data.of_node[node];
    for (int i = 0; i < count; ++i) numbers[i] = numbers[i] * states + codes[rows[i]] - 1;
  }
  return numbers;
}

}  // namespace

int most_probable(const double* probabilities, int states) {
  const double most = *std::max_element(probabilities, probabilities + states);
  return static_cast<int>(std::find_if(probabilities, probabilities + states,
                                       [most](double p) { return p >= most - 1e-12; }) -
                          probabilities);
}

void answer_rows(const Model& model, const Columns<const int>& data, bool are_complete,
                 const std::vector<int>& hint, const RowAnswers<int>& answers, Runtime& runtime) {
  const auto compile = [&](std::vector<char> is_observed, int rows, Runtime* own_runtime) {
    Question question{std::move(is_observed),  {},   {},
                      answers.targets.empty(), hint, kQueryEffort * rows};
    for (const int node : answers.targets) {
      if (question.is_observed[node] == 0) question.targets.push_back({node});
    }
    return std::make_unique<CompiledTree>(model, std::move(question), own_runtime);
  };
  const auto solve_rows = [&](const CompiledTree& compiled, const int* rows, const int* last) {
    DiscreteSolver solver(compiled.tree, nullptr);
    std::vector<int> states(model.size());
    std::vector<double> distributions;
    const auto count = static_cast<int>(last - rows);
    // With few possible cases, rows repeat, and each case is solved once.
    double cases = 1;
    for (const int node : compiled.observed) cases *= model.states[node];
    const bool repeats = cases <= count;
    std::vector<SolvedCase> solved(repeats ? static_cast<int>(cases) : 1);
    const std::vector<int> numbers =
        repeats ? number_cases(compiled, data, rows, count) : std::vector<int>(count);
    for (int i = 0; i < count; ++i) {
      const int row = rows[i];
      SolvedCase& answer = solved[numbers[i]];
      if (!repeats || std::isnan(answer.log_probability)) {
        for (const int node : compiled.observed) states[node] = data.of_node[node][row] - 1;
        answer.log_probability = solver.solve(states.data(), distributions);
        read_targets(compiled, states, distributions.data(), answers, answer);
      }
      answers.log_probability[row] = answer.log_probability;
      write_row(answer.best, answers.best, row, data.rows);
      write_row(answer.uncertainty, answers.uncertainty, row, data.rows);
    }
  };
  for_each_pattern(data, are_complete, runtime, compile, solve_rows);
}

void answer_rows(const Model& model, const Columns<const double>& data, bool are_complete,
                 const RowAnswers<double>& answers, Runtime& runtime) {
  const auto compile = [&](const std::vector<char>& is_observed, int rows, Runtime* own_runtime) {
    auto compiled = std::make_unique<CompiledGaussian>(model, is_observed, answers.targets, rows);
    if (answers.uncertainty != nullptr)
      compiled->variances = compiled->posterior.variances(answers.targets, own_runtime);
    return compiled;
  };
  const auto solve_rows = [&](const CompiledGaussian& compiled, const int* first, const int* last) {
    std::vector<double> values(model.size());
    std::vector<double> work;
    for (const int* row = first; compiled.weights.empty() && row != last; ++row) {
      for (const int node : compiled.inputs) values[node] = data.of_node[node][*row];
      answers.log_probability[*row] = compiled.posterior.solve(values, work);
      for (int t = 0; t < length(answers.targets); ++t)
        answers.best[area(t, data.rows) + *row] = values[answers.targets[t]];
    }
    for (int t = 0; t < length(answers.targets); ++t) {
      if (!compiled.weights.empty())
        compiled.apply_weights(t, data, first, last, answers.best + area(t, data.rows));
      if (answers.uncertainty == nullptr) continue;
      const double sd = std::sqrt(compiled.variances[t]);
      for (const int* row = first; row != last; ++row)
        answers.uncertainty[area(t, data.rows) + *row] = sd;
    }
  };
  for_each_pattern(data, are_complete, runtime, compile, solve_rows);
}

}  // namespace bnmod
