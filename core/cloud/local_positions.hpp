#pragma once

#include <array>

#include "core/cloud/point_cloud.hpp"
#include "core/geometry.hpp"
#include "core/progress.hpp"
#include "core/raw_vector.hpp"

namespace urchin::cloud {

/// stretch * world = origin + unit * local.
struct LocalFrame {
  std::array<double, 3> origin{};
  /// A power of two near the cloud's size, so that squared distances neither overflow nor vanish.
  double unit = 1;
  /// Takes each axis to one unit of length, where the cloud has degrees, or feet over metres.
  Stretch stretch = no_stretch;

  [[nodiscard]] std::array<double, 3> to_world(Vec3 local) const {
    return {(origin[0] + unit * local.x) / stretch[0], (origin[1] + unit * local.y) / stretch[1],
            (origin[2] + unit * local.z) / stretch[2]};
  }

  /// From the origin to that place, in the unit of length.
  [[nodiscard]] std::array<double, 3> offset_of(const std::array<double, 3>& world) const {
    return {world[0] * stretch[0] - origin[0], world[1] * stretch[1] - origin[1],
            world[2] * stretch[2] - origin[2]};
  }
};

/// Positions as the algorithms and the view take them.
struct LocalPositions : LocalFrame {
  /// In input order. NaN for a row with a NaN or an infinity, or more than 2^56 units away, as
  /// "no data" markers are; and for one that is withheld, or whose zeros mark a gap.
  RawVector<Vec3> points;
  /// How far, on average and in units, rounding to float has moved a point.
  double rounding = 0;
  /// Holds every point but far outliers.
  Box bulk;
};

/// The frame that `localise` chooses.
[[nodiscard]] LocalFrame frame_for(const PointCloud& cloud);

[[nodiscard]] LocalPositions localise(const PointCloud& cloud, const Progress& progress);
/// In the frame of another cloud.
[[nodiscard]] LocalPositions localise(const PointCloud& cloud, const LocalFrame& frame,
                                      const Progress& progress);

}  // namespace urchin::cloud
