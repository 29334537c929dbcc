#pragma once

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>

#include "gpu/cloud/types.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct PrincipalPlane {
  Plane plane{};
  float across = 0;  ///< The variance along the normal.
  float narrow = 0;  ///< The variances along the plane's shorter and longer axes.
  float wide = 0;

  /// Thickness over width, from 0 to 1.
  [[nodiscard]] URCHIN_PORTABLE float roughness() const {
    return plane.defined() ? std::sqrt(across / narrow) : 1;
  }
  /// False for points along one scan line, whose plane only shows the direction of their noise.
  [[nodiscard]] constexpr bool has_width() const { return plane.defined() && narrow > 0.05F * wide; }
};

/// The plane of points around `position` that have this covariance; all zero if there is none.
URCHIN_PORTABLE inline PrincipalPlane principal_plane(const Eigen::Matrix3f& covariance, Vec3 position) {
  // Eigenvalues closer than this share of the largest cannot be told apart in floats. For points
  // near a line, it means a width of under 0.3% of the length.
  constexpr float least_gap = 1e-5F;
  // Rounding moves a coordinate by up to 2^-24 of itself. Twice that is what a line may wobble by.
  constexpr float rounding = 0x1p-23F;

  // The iterative solver needs only arithmetic and square roots, which round alike everywhere.
  // The closed form uses trigonometry, and loses half the digits on long, thin neighbourhoods.
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver(covariance);
  if (solver.info() != Eigen::Success) return {};
  const Eigen::Vector3f& values = solver.eigenvalues();
  const Vec3 wobble = position * rounding;
  const bool separate = values[1] - values[0] > std::max(least_gap * values[2], dot(wobble, wobble));
  if (!separate) return {};

  const Vec3 axis{solver.eigenvectors()(0, 0), solver.eigenvectors()(1, 0), solver.eigenvectors()(2, 0)};
  const float norm = std::sqrt(dot(axis, axis));
  const float least = std::max(values[0], 0.0F);
  return {{{axis.x / norm, axis.y / norm, axis.z / norm}, least / (least + values[1] + values[2])},
          least,
          values[1],
          values[2]};
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
