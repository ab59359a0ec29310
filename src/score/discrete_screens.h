// The screen that is particular to discrete data, which must outlive it.
#pragma once

#include <memory>

#include "data/discrete.h"
#include "score/screen.h"

namespace bnmod {

// See Score::discrepancy_screen(). The network's side is estimated from samples drawn from it.
std::unique_ptr<Screen> discrepancy_screen(const DiscreteData& data, int regulators);

}  // namespace bnmod
