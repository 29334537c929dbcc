#pragma once

#include <array>

#include "core/cloud/point_cloud.hpp"
#include "core/vec3d.hpp"

namespace urchin::project {

using Position = std::array<double, 3>;

/// An affine map of space: the first three rows of a 4 by 4 matrix, one after the other.
struct Transform {
  std::array<double, 12> matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

  [[nodiscard]] bool is_identity() const { return *this == Transform(); }
  /// Whether it is finite, and flattens nothing.
  [[nodiscard]] bool is_invertible() const;
  [[nodiscard]] Transform inverse() const;
  /// Whether it is more than a shift.
  [[nodiscard]] bool turns() const;

  [[nodiscard]] Position of_direction(const Position& direction) const;

  // Device code can call the next two.

  [[nodiscard]] constexpr Position of(const Position& position) const {
    const Vec3d vector{position[0], position[1], position[2]};
    return {dot(row(0), vector) + matrix[3], dot(row(1), vector) + matrix[7],
            dot(row(2), vector) + matrix[11]};
  }

  /// As its surface turns: by the inverse transpose, which is the matrix of cofactors over the determinant.
  /// It keeps its length and its side.
  [[nodiscard]] constexpr Position of_normal(const Position& normal) const {
    const Vec3d own{normal[0], normal[1], normal[2]};
    const Vec3d turned{dot(cross(row(1), row(2)), own), dot(cross(row(2), row(0)), own),
                       dot(cross(row(0), row(1)), own)};
    const double length = length_of(turned);
    const bool mirrors = dot(row(0), cross(row(1), row(2))) < 0;
    const Vec3d kept = turned * (length_of(own) / (mirrors ? -length : length));
    return length > 0 ? Position{kept.x + 0, kept.y + 0, kept.z + 0} : normal;  // adding 0 turns -0 into 0
  }

  /// Of the linear part.
  [[nodiscard]] constexpr Vec3d row(std::size_t index) const {
    return {matrix[4 * index], matrix[4 * index + 1], matrix[4 * index + 2]};
  }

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
