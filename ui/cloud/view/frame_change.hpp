#pragma once

#include <algorithm>

#include "core/cloud/local_positions.hpp"
#include "core/sight.hpp"

namespace urchin::ui {

/// From one cloud's local positions to another's. Each cloud is drawn in its own frame with the camera moved
/// there, in double precision, so clouds far from the origin line up exactly.
struct FrameChange {
  FrameChange(const cloud::LocalFrame& from, const cloud::LocalFrame& to) : scale(from.unit / to.unit) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // Two clouds in degrees are each stretched as at their own latitude, so their origins meet in degrees.
      const bool are_angles = axis < 2 && from.stretch[0] != 1 && to.stretch[0] != 1;
      const double origin = from.origin[axis] * (are_angles ? to.stretch[axis] / from.stretch[axis] : 1);
      offset[axis] = (origin - to.origin[axis]) / to.unit;
    }
  }

  [[nodiscard]] Vec3 of(Vec3 point) const {
    return {static_cast<float>(offset[0] + scale * point.x), static_cast<float>(offset[1] + scale * point.y),
            static_cast<float>(offset[2] + scale * point.z)};
  }

  /// The sight that gives the same picture.
  [[nodiscard]] Sight of(Sight sight) const {
    constexpr double widest = std::numeric_limits<float>::max();
    sight.eye = of(sight.eye);
    if (!sight.perspective) sight.focal = static_cast<float>(sight.focal / scale);
    Slab& slab = sight.slab;
    const double shift = offset[0] * slab.normal.x + offset[1] * slab.normal.y + offset[2] * slab.normal.z;
    for (float* const plane : {&slab.low, &slab.high}) {
      if (std::abs(*plane) < widest)
        *plane = static_cast<float>(std::clamp(shift + scale * *plane, -widest, widest));
    }
    return sight;
  }

  double scale;
  std::array<double, 3> offset{};
};

}  // namespace urchin::ui
