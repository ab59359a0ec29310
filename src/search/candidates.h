// Short lists of possible parents, chosen again as the network improves. Memory and the cost of a
// move then follow the length of a list and not the number of regulators.
#pragma once

#include <vector>

#include "score/screen.h"
#include "search/problem.h"

namespace bnmod {

// How many candidates a variable takes from each source, beside its current parents.
struct CandidateQuotas {
  int marginal;  // The best parents when it had its starting ones only.
  int further;   // The best further parents now.
  int earlier;   // The best of those that precede it in a topological order.
  int nearby;    // Children, their other parents, and grandparents: what reversals need.

  [[nodiscard]] int total() const { return marginal + further + earlier + nearby; }
};

// A list of so many candidates, parents included, perhaps from a pool of the variable's own.
struct CandidateLimits {
  std::vector<int> sizes;
  ParentSets pools;  // Empty if there are none.
};

class CandidateSets {
 public:
  CandidateSets(const Problem& problem, CandidateQuotas quotas);
  // Fills the room that the parents leave with the best further ones.
  CandidateSets(const Problem& problem, CandidateLimits limits);

  // Chooses these variables' lists to suit the network. Scopes whose list changes are replaced,
  // and the result says whether any was.
  bool refresh(const std::vector<int>& variables, const Network& network, Screen& screen,
               Runtime& runtime);
  [[nodiscard]] const Scopes& scopes() const { return scopes_; }

 private:
  // Whether the variable has room for all that it could choose from.
  [[nodiscard]] bool takes_all(int child, const std::vector<int>& parents) const;
  [[nodiscard]] Candidates list(int child, const Network& network,
                                const std::vector<int>& children) const;
  void rank(const std::vector<int>& variables, const Network& network, Screen& screen,
            Runtime& runtime);
  void shortlist(int child, const std::vector<int>& parents, const std::vector<int>& position,
                 float* gains);
  [[nodiscard]] std::vector<int> nearby(int child, const Network& network,
                                        const std::vector<int>& children) const;

  struct Shortlist {
    const Screen* screen = nullptr;  // What made it.
    std::vector<int> parents;        // Those that `further` was chosen for.
    std::vector<int> marginal;
    std::vector<int> further;
  };

  const Problem& problem_;
  CandidateQuotas quotas_{};
  CandidateLimits limits_;
  std::vector<Shortlist> shortlists_;
  Scopes scopes_;
};

}  // namespace bnmod
