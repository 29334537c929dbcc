#include "gpu/cloud/stages/principal_plane.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct FitPlane {
  const Point* points;
  const uint32_t* neighbours;
  TiledLayout layout;
  Plane* planes;

  /// Of the point and its neighbours. Offsets from the point keep the sums from cancelling.
  [[nodiscard]] URCHIN_PORTABLE Eigen::Matrix3f covariance(uint32_t slot) const {
    const Vec3 centre = points[slot].position;
    Eigen::Vector3f sum = Eigen::Vector3f::Zero();
    Eigen::Matrix3f products = Eigen::Matrix3f::Zero();
    for (uint32_t rank = 0; rank < layout.k; ++rank) {
      const Point neighbour = points[neighbours[layout.at(slot, rank)]];
      const Vec3 difference = neighbour.position - centre;
      const Eigen::Vector3f offset(difference.x, difference.y, difference.z);
      sum += offset;
      products += offset.lazyProduct(offset.transpose());
    }
    const float share = 1 / static_cast<float>(layout.k + 1);
    const Eigen::Vector3f mean = sum * share;
    return products * share - mean.lazyProduct(mean.transpose());
  }

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    planes[slot] = principal_plane(covariance(slot), points[slot].position).plane;
  }
};

struct HasPlane {
  const Plane* planes;
  constexpr bool operator()(uint32_t slot) const { return planes[slot].defined(); }
};

}  // namespace

template <>
Buffer<Plane> fit_planes<gpu::this_backend>(Device& device, const Buffer<Point>& points,
                                            const Neighbours& neighbours, const Progress& progress) {
  Buffer<Plane> planes(device, points.size());
  gpu::for_each_in_batches(
      device, points.size(), neighbours.layout.k / 4, progress, gpu::Report::progress,
      FitPlane{points.data(), neighbours.table.data(), neighbours.layout, planes.data()});
  return planes;
}

template <>
std::size_t count_defined<gpu::this_backend>(Device& device, const Buffer<Plane>& planes) {
  return gpu::count_where(device, planes.size(), HasPlane{planes.data()});
}

}  // namespace urchin::cloud
