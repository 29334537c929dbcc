#pragma once

#include <array>

#include "core/cloud/point_cloud.hpp"

namespace urchin::project {

using Position = std::array<double, 3>;

/// An affine map of space: the first three rows of a 4 by 4 matrix, one after the other.
struct Transform {
  std::array<double, 12> matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

  [[nodiscard]] bool is_identity() const { return *this == Transform(); }
  /// Whether it is finite, and flattens nothing.
  [[nodiscard]] bool is_invertible() const;
  [[nodiscard]] Transform inverse() const;
  [[nodiscard]] Position of(const Position& position) const;
  [[nodiscard]] Position of_direction(const Position& direction) const;
  /// As its surface turns. It keeps its length and its side.
  [[nodiscard]] Position of_normal(const Position& normal) const;

  friend bool operator==(const Transform&, const Transform&) = default;
};

/// First `before`, and then `after`.
[[nodiscard]] Transform operator*(const Transform& after, const Transform& before);

[[nodiscard]] Transform shift_by(const Position& offset);
[[nodiscard]] Transform scale_by(double factor);
/// About the x axis, then y, then z, each anticlockwise as seen from its tip. Right angles are exact.
[[nodiscard]] Transform turn_by(const Position& degrees);

void move_sensors(std::vector<cloud::Scan>& scans, const Transform& transform);

/// Moves the points and the sensors. The coordinates become doubles, so that nothing is lost far from the
/// origin. A mirror also reverses the corners of faces, so that they keep their outside.
void move_points(cloud::PointCloud& cloud, const Transform& transform);

/// Turns the cloud's normals, if it has any, as its surface turns. They keep their lengths and their sides.
void turn_normals(cloud::PointCloud& cloud, const Transform& transform);

}  // namespace urchin::project
