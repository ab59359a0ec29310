#include "search/information.h"

#include <algorithm>

#include "search/top_list.h"

namespace bnmod {

void survey_information(Problem& problem, const std::function<void(int, const double*)>& visit,
                        Runtime& runtime) {
  Score& score = problem.score();
  score.prepare_screening(problem.regulators(), runtime);
  const int batch = std::max(score.survey_batch(), 8);
  const double per_sample = 1.0 / score.samples();
  runtime.head_for(1);
  runtime.for_each((problem.variables() + batch - 1) / batch, [&](int index, int /*worker*/) {
    std::vector<int> children = sequence(std::min(batch, problem.variables() - index * batch));
    for (int& child : children) child += index * batch;
    std::vector<double> row(problem.regulators());
    score.survey(children, ParentSets(children.size()), problem.all_regulators(),
                 [&](const Family& family) {
                   std::transform(family.gains(), family.gains() + row.size(), row.begin(),
                                  [=](double gain) { return std::max(gain * per_sample, 0.0); });
                   const int child = family.scope().child;
                   if (child < length(row)) row[child] = 0;
                   visit(child, row.data());
                 });
  });
}

WeightedParents most_informative(Problem& problem, const std::vector<int>& sizes,
                                 Runtime& runtime) {
  WeightedParents result(sizes.size());
  const auto choose = [&](int child, const double* row) {
    TopList best(sizes[child]);
    for (int other = 0, count = problem.regulators(); other < count; ++other) {
      if (row[other] > best.bar() && other != child) best.offer(other, row[other]);
    }
    for (const int other : best.variables()) result[child].push_back({other, row[other]});
  };
  survey_information(problem, choose, runtime);
  return result;
}

}  // namespace bnmod
