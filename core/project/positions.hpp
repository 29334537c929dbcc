#pragma once

#include "core/cloud/local_positions.hpp"
#include "core/project/item.hpp"
#include "core/vec3d.hpp"

// Positions with all their digits, for the operations whose results are exact.

namespace urchin::project {

/// In that frame; NaN for a row that is `left_out`, or is no point.
[[nodiscard]] RawVector<Vec3d> precise_positions(const cloud::PointCloud& cloud,
                                                 const cloud::LocalFrame& frame, const RowSet& left_out);

/// Two clouds in one frame, and in the second's unit of length.
struct CommonPositions {
  cloud::LocalFrame frame;
  RawVector<Vec3d> reference;
  RawVector<Vec3d> query;
};

/// Deleted rows are NaN. `notes` is told if the clouds differ in their units or coordinate systems.
[[nodiscard]] CommonPositions common_positions(const Item& reference, const Item& query, Notes& notes);

/// Empty unless the clouds lie apart, or one is so much larger that their units may differ.
[[nodiscard]] std::string note_on_extents(const cloud::PointCloud& reference, const cloud::PointCloud& query);

}  // namespace urchin::project
