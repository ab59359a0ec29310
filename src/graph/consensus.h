// Makes one DAG of links whose directions are more or less certain.
#pragma once

#include <vector>

namespace bnmod {

struct Link {
  int from;
  int to;
  double share;  // Of the evidence, for this direction; at least a half.
};

enum class Outcome { kKept, kReversed, kDropped };

// The first `decided` links keep their direction, in turn, unless it would close a cycle. Such a
// link is dropped if its share is 1, and otherwise joins the remaining ones. Those are directed so
// as to add no v-structure if that can be done (Dor and Tarsi 1992), and else few.
std::vector<Outcome> orient_links(const std::vector<Link>& links, int decided, int nodes);

}  // namespace bnmod
