#pragma once

#include <algorithm>
#include <cmath>

#include "core/geometry.hpp"

namespace urchin {

/// A position or a vector in doubles, for what must be exact. Device code can use it too.
struct Vec3d {
  double x;
  double y;
  double z;

  [[nodiscard]] static constexpr Vec3d of(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
  [[nodiscard]] constexpr Vec3 rounded() const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }

  /// As floats too, since trees hold those.
  friend constexpr bool is_finite(Vec3d a) { return urchin::is_finite(a.rounded()); }
  friend constexpr bool operator==(Vec3d, Vec3d) = default;
};

constexpr Vec3d operator+(Vec3d a, Vec3d b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3d operator-(Vec3d a, Vec3d b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3d operator*(Vec3d a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
constexpr double dot(Vec3d a, Vec3d b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr double squared_distance(Vec3d a, Vec3d b) { return dot(a - b, a - b); }

/// It neither overflows nor vanishes on the way.
constexpr double length_of(Vec3d a) {
  const double largest = std::max({a.x, -a.x, a.y, -a.y, a.z, -a.z});
  if (largest == 0) return 0;
  const Vec3d scaled{a.x / largest, a.y / largest, a.z / largest};
  return largest * std::sqrt(dot(scaled, scaled));
}

constexpr Vec3d cross(Vec3d a, Vec3d b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

}  // namespace urchin
