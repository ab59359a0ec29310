// Searches over single-edge moves: greedy hill climbing, with random restarts, and tabu search.
#pragma once

#include <cstdint>

#include "search/problem.h"

namespace bnmod {

struct ClimbSettings {
  // After a local optimum, keep making the best move, uphill or not, until this many in a row have
  // found nothing better. A pair of variables is left alone for `tenure` moves after it changed.
  int patience = 0;
  int tenure = 0;
  // Then, this many times, make `perturbations` random moves and search again.
  int restarts = 0;
  int perturbations = 0;
  std::uint64_t seed = 0;
  // False if the climb is only one step of a larger search.
  bool reports_progress = false;
};

// Searches over the regulators' families within the scopes. The result has no better neighbour.
void climb_regulators(const Problem& problem, const Scopes& scopes, const ClimbSettings& settings,
                      Network& network, Trace& trace, Runtime& runtime);

// The same for all variables, sinks too.
void hill_climb_within(const Problem& problem, const Scopes& scopes, const ClimbSettings& settings,
                       Network& network, Trace& trace, Runtime& runtime);

// Searches over all edges that the constraints allow.
void hill_climb(Problem& problem, const ClimbSettings& settings, Network& network, Trace& trace,
                Runtime& runtime);

}  // namespace bnmod
