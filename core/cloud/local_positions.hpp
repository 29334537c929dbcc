#pragma once

#include <array>

#include "core/cloud/point_cloud.hpp"
#include "core/geometry.hpp"
#include "core/progress.hpp"
#include "core/raw_vector.hpp"

namespace urchin::cloud {

/// world = origin + unit * local.
struct LocalFrame {
  std::array<double, 3> origin{};
  /// A power of two near the cloud's size, so that squared distances neither overflow nor vanish.
  double unit = 1;

  [[nodiscard]] std::array<double, 3> to_world(Vec3 local) const {
    return {origin[0] + unit * local.x, origin[1] + unit * local.y, origin[2] + unit * local.z};
  }
};

/// Positions as the algorithms and the view take them.
struct LocalPositions : LocalFrame {
  /// In input order. NaN for a row with a NaN or an infinity, or more than 2^56 units away, as
  /// "no data" markers are.
  RawVector<Vec3> points;
  /// How far, on average and in units, rounding to float has moved a point.
  double rounding = 0;
  /// Holds every point but far outliers.
  Box bulk;
};

[[nodiscard]] LocalPositions localise(const PointCloud& cloud, const Progress& progress);
/// In the frame of another cloud.
[[nodiscard]] LocalPositions localise(const PointCloud& cloud, const LocalFrame& frame,
                                      const Progress& progress);

}  // namespace urchin::cloud
