// The sparse candidate algorithm of Friedman, Nachman and Pe'er (1999).
#pragma once

#include <functional>

#include "search/candidates.h"

namespace bnmod {

struct SparseCandidateSettings {
  enum class Measure { kDiscrepancy, kShield, kScore };
  Measure measure;
  CandidateLimits limits;
  bool is_resumed = false;  // The network has had its round by mutual information.
  // A round that adds less than this share of the first one's gain is the last.
  double worthwhile = 0;
};

// Restricts each variable to a few candidates and calls `maximize`, which must improve the network
// within them, by turns until the score stays the same.
void sparse_candidate(Problem& problem, const SparseCandidateSettings& settings,
                      const std::function<void(const Scopes&)>& maximize, Network& network,
                      Trace& trace, Runtime& runtime);

}  // namespace bnmod
