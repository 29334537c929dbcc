#pragma once

#include <array>

#include "core/cloud/point_cloud.hpp"
#include "core/geometry.hpp"
#include "core/progress.hpp"
#include "core/raw_vector.hpp"

namespace urchin::cloud {

/// Positions as the algorithms and the view take them: world = origin + unit * local.
struct LocalPositions {
  std::array<double, 3> origin{};
  /// A power of two near the cloud's size, so that squared distances neither overflow nor vanish.
  double unit = 1;
  /// In input order. NaN for a row with a NaN or an infinity, or more than 2^56 units away, as
  /// "no data" markers are.
  RawVector<Vec3> points;
  /// How far, on average and in units, rounding to float has moved a point.
  double rounding = 0;
  /// Holds every point but far strays.
  Box bulk;
};

[[nodiscard]] LocalPositions localise(const PointCloud& cloud, const Progress& progress);

}  // namespace urchin::cloud
