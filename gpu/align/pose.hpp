#pragma once

#include <Eigen/Geometry>

#include "gpu/align/stages.hpp"

// Poses on the host.

namespace urchin::align {

/// A rigid motion, with a scaling where that is sought.
using Pose = Eigen::Affine3d;
/// A small turn and a scaling about some centre, and a shift, in the order of `Comparison`'s sums.
using Twist = Eigen::Matrix<double, freedoms, 1>;
using Information = Eigen::Matrix<double, freedoms, freedoms>;

[[nodiscard]] Eigen::Vector3d vector_of(Vec3 vector);
[[nodiscard]] Vec3 rounded(const Eigen::Vector3d& vector);
[[nodiscard]] Pose pose_of(const Matrix& matrix);
[[nodiscard]] Matrix matrix_of(const Pose& pose);
[[nodiscard]] Motion motion_of(const Pose& pose);
[[nodiscard]] double scale_of(const Pose& pose);

[[nodiscard]] Pose pose_of(const Twist& twist, const Eigen::Vector3d& centre);
[[nodiscard]] Twist twist_of(const Pose& pose, const Eigen::Vector3d& centre);

/// The least-squares pose for pairs of points (Umeyama, 1991). `products` is the covariance of the fixed
/// points with the moving ones.
[[nodiscard]] Pose pose_between(const Eigen::Vector3d& moving_mean, const Eigen::Vector3d& fixed_mean,
                                const Eigen::Matrix3d& products, double moving_variance, bool scales);

/// Where some points lie.
struct Extent {
  Eigen::Vector3d mean;
  Eigen::Matrix3d covariance;

  [[nodiscard]] double radius() const { return std::sqrt(covariance.trace()); }
  /// The root mean square of the distances between their places in two poses.
  [[nodiscard]] double between(const Pose& a, const Pose& b) const;
};

[[nodiscard]] Extent extent_of(std::span<const Site> sites);

}  // namespace urchin::align
