#pragma once

#include "gpu/cloud/orientation/votes.hpp"

// Measures of a surface's connected pieces. Each gives, by slot, the value for the slot's piece.

namespace urchin::cloud {

/// The length of the mean normal, by area: 0 for a closed surface, 1/2 for a hemisphere, 1 for a plane.
template <Backend B>
Buffer<float> openness(const Surface& surface, const Grouping& pieces, const Signs& signs);

/// Whether three in five of the points are `marked`, of those that a field can see.
template <Backend B>
Buffer<bool> mostly(const Surface& surface, const Grouping& pieces, const Buffer<bool>& marked);

}  // namespace urchin::cloud
