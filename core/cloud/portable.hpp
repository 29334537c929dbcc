#pragma once

#include <cstdint>

#include "core/cloud/point_cloud.hpp"

// PLY and PCD can hold more types than PCL, Open3D, MeshLab and CloudCompare read.

namespace urchin::cloud {

enum class TypedFormat : std::uint8_t { ply, pcd };

/// For a format that has only floats: says how far they move the points, if at all.
void note_single_precision(const PointCloud& cloud, Notes& notes);

/// Says what of `cloud` those programs would not read, if it were written as it is.
void add_portability_notes(const PointCloud& cloud, TypedFormat format, Notes& notes);

/// In the types that they all read, with a note for each change that loses something.
[[nodiscard]] PointCloud with_portable_types(PointCloud cloud, TypedFormat format, Notes& notes);

}  // namespace urchin::cloud
