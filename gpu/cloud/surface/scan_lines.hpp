#pragma once

#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/surface/surface.hpp"

namespace urchin::cloud {

/// Fits again, as far as the next scan line, where a neighbourhood holds only one. `on_line` marks the
/// slots whose voters plainly do.
template <Backend B>
void look_past_lines(Surface& surface, const Buffer<bool>& on_line, const BallArrays& index,
                     const Progress& progress);

}  // namespace urchin::cloud
