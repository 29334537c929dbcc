#pragma once

#include "core/project/item.hpp"
#include "gpu/align/alignment.hpp"

// From an item to what alignment takes, and back.

namespace urchin::project {

struct HostScan {
  RawVector<Vec3> positions;
  RawVector<Vec3> normals;  ///< For a mesh, whose points are spread over its triangles; else empty.
  Transform to_local;       ///< From the project's space.
  Transform stretch;        ///< The part of that which takes each axis to the fixed cloud's unit of length.
  double unit;              ///< Of the positions, in that unit of length.
};

/// About the item's own middle. `unit` is 0 to choose one that suits it. Throws for a cloud in degrees.
[[nodiscard]] HostScan scan_of(const Item& item, const Item& fixed, double unit, const Progress& progress);

}  // namespace urchin::project
