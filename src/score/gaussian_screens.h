// The screens that are particular to continuous data, which must outlive them.
#pragma once

#include <memory>

#include "data/continuous.h"
#include "score/screen.h"

namespace bnmod {

// By n r^2 / 2, where r is the regulator's correlation with the child's residual. The gain in
// likelihood is at least that, and more for a regulator that resembles a parent.
std::unique_ptr<Screen> residual_screen(const ContinuousData& data);

// See Score::discrepancy_screen().
std::unique_ptr<Screen> discrepancy_screen(const ContinuousData& data);

}  // namespace bnmod
