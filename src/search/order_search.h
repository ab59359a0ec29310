// The default search: annealed insertion moves in the space of variable orders.
#pragma once

#include "search/problem.h"

namespace bnmod {

struct OrderSettings {
  int rounds;
  int extra_rounds;  // The most that follow while they pay.
  // Whether to sweep more, end each round with tabu search, and refine families.
  bool is_thorough;
};

// The result depends on neither a seed nor the threads.
void order_search(Problem& problem, const OrderSettings& settings, Network& network, Trace& trace,
                  Runtime& runtime);

// The same among fixed candidates.
void order_search_within(const Problem& problem, const Scopes& scopes,
                         const OrderSettings& settings, Network& network, Trace& trace,
                         Runtime& runtime);

}  // namespace bnmod
