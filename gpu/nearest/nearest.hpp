#pragma once

#include "core/nearest/matches.hpp"
#include "core/nearest/point_set.hpp"
#include "gpu/crew.hpp"

namespace urchin::nearest {

/// Exact, and the same on every back end and crew. Each worker builds a tree of the reference and takes
/// batches of the queries; a reference that is too large for that goes in parts, one after the other.
/// `notes` gains the rows that had no usable position, and any rounding that matters.
[[nodiscard]] Matches find_nearest(const gpu::Crew& crew, const PointSet& reference, const PointSet& query,
                                   const Options& options, Progress& progress, Notes& notes);

}  // namespace urchin::nearest
