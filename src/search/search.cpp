#include "search/search.h"

#include "search/exact_search.h"

namespace bnmod {

void run_search(Problem& problem, const SearchSettings& settings, Network& network, Trace& trace,
                Runtime& runtime) {
  const bool is_order = settings.method == SearchSettings::Method::kOrder;
  const bool is_exact = settings.method == SearchSettings::Method::kExact;
  if (settings.sparse) {
    const auto maximize = [&](const Scopes& scopes) {
      Trace steps;
      Runtime quiet = runtime.without_progress();
      if (is_exact) {
        exact_search(problem, &scopes, network, steps, quiet);
      } else if (is_order) {
        order_search_within(problem, scopes, settings.order, network, steps, quiet);
      } else {
        hill_climb_within(problem, scopes, settings.climb, network, steps, quiet);
      }
    };
    sparse_candidate(problem, *settings.sparse, maximize, network, trace, runtime);
  } else if (is_exact) {
    exact_search(problem, nullptr, network, trace, runtime);
  } else if (is_order) {
    order_search(problem, settings.order, network, trace, runtime);
  } else {
    hill_climb(problem, settings.climb, network, trace, runtime);
  }
}

}  // namespace bnmod
