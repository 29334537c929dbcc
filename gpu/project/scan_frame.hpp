#pragma once

#include "gpu/project/inputs.hpp"

// From an item to what alignment takes, and back.

namespace urchin::project {

struct PreparedScan {
  LocalPoints points;
  RawVector<Vec3> normals;  ///< For a mesh, whose points are spread over its triangles; else empty.
  Transform to_local;       ///< From the project's space.
  Transform stretch;        ///< The part of that which takes each axis to the fixed cloud's unit of length.
  double unit;              ///< Of the positions, in that unit of length.
  double width;             ///< Of the cloud, to a factor of two, likewise.
};

/// About the item's own middle. `unit` is 0 to choose one that suits it. Throws for a cloud in degrees.
[[nodiscard]] PreparedScan scan_of(const Item& item, const Item& fixed, double unit,
                                   const Progress& progress);

}  // namespace urchin::project
