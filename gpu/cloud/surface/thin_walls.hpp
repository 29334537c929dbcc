#pragma once

#include "gpu/cloud/surface/surface.hpp"

namespace urchin::cloud {

/// Takes sheets that lie on the middle of their layer, with their points at `heights` above it along
/// the normal. Where the layer is the two sides of a wall, moves each sheet to its own side.
/// Records the noise and the walls in the surface's `sampling`.
template <Backend B>
void split_thin_walls(Surface& surface, const Buffer<float>& heights);

}  // namespace urchin::cloud
