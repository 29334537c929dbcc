#pragma once

#include "gpu/cloud/stages/principal_plane.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct LocalSpread {
  Vec3 mean;  ///< As an offset from the point.
  Eigen::Matrix3f covariance;
};

/// Sums of offsets from a nearby point, which keep them from cancelling.
class OffsetSums {
 public:
  URCHIN_PORTABLE void add(Vec3 difference) {
    const Eigen::Vector3f offset(difference.x, difference.y, difference.z);
    sum_ += offset;
    products_ += offset.lazyProduct(offset.transpose());
  }

  [[nodiscard]] URCHIN_PORTABLE LocalSpread spread(std::uint32_t count) const {
    const float share = 1 / static_cast<float>(count);
    const Eigen::Vector3f mean = sum_ * share;
    return {{mean.x(), mean.y(), mean.z()}, products_ * share - mean.lazyProduct(mean.transpose())};
  }

 private:
  Eigen::Vector3f sum_ = Eigen::Vector3f::Zero();
  Eigen::Matrix3f products_ = Eigen::Matrix3f::Zero();
};

/// What kernels read of points and their Neighbours.
struct Neighbourhoods {
  const Point* points;
  const std::uint32_t* table;
  TiledLayout layout;

  [[nodiscard]] constexpr std::uint32_t neighbour(std::uint32_t slot, std::uint32_t rank) const {
    return table[layout.at(slot, rank)];
  }
  [[nodiscard]] URCHIN_PORTABLE float distance(std::uint32_t a, std::uint32_t b) const {
    return std::sqrt(squared_distance(points[a].position, points[b].position));
  }

  /// Of the point and its neighbours.
  [[nodiscard]] URCHIN_PORTABLE LocalSpread spread_at(std::uint32_t slot) const {
    const Vec3 centre = points[slot].position;
    OffsetSums sums;
    for (std::uint32_t rank = 0; rank < layout.k; ++rank) {
      const Point other = points[neighbour(slot, rank)];
      sums.add(other.position - centre);
    }
    return sums.spread(layout.k + 1);
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
