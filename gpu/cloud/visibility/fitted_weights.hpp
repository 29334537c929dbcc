#pragma once

#include <array>

#include "gpu/cloud/visibility/hypotheses.hpp"
#include "gpu/cloud/visibility/relief.hpp"

// `./dev fit` finds these on simulated scans, and writes their definitions.

namespace urchin::cloud::visibility {

extern const std::array<ReliefUnit, relief_units> relief_network;

/// What a unit of each cue adds to the logarithm of a hypothesis's odds.
extern const Cues cue_weights;

}  // namespace urchin::cloud::visibility
