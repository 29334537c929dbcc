#include <cmath>

#include <Eigen/Eigenvalues>

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// Eigenvalues closer than this share of the largest cannot be told apart in floats. For points
/// near a line, it means a width of under 0.3% of the length.
constexpr float least_gap = 1e-5F;

/// Rounding moves a coordinate by up to 2^-24 of itself. Twice that is what a line may wobble by.
constexpr float rounding = 0x1p-23F;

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

  [[nodiscard]] URCHIN_PORTABLE Plane fit(uint32_t slot) const {
    // The iterative solver needs only arithmetic and square roots, which round alike everywhere.
    // The closed form uses trigonometry, and loses half the digits on long, thin neighbourhoods.
    const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver(covariance(slot));
    if (solver.info() != Eigen::Success) return {};
    const Eigen::Vector3f& values = solver.eigenvalues();
    const Vec3 wobble = points[slot].position * rounding;
    const bool separate = values[1] - values[0] > std::max(least_gap * values[2], dot(wobble, wobble));
    if (!separate) return {};

    const Vec3 axis{solver.eigenvectors()(0, 0), solver.eigenvectors()(1, 0), solver.eigenvectors()(2, 0)};
    const float norm = std::sqrt(dot(axis, axis));
    const float least = std::max(values[0], 0.0F);
    return {{axis.x / norm, axis.y / norm, axis.z / norm}, least / (least + values[1] + values[2])};
  }

  URCHIN_PORTABLE void operator()(uint32_t slot) const { planes[slot] = fit(slot); }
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
