#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

// What is constexpr here is callable from device code too.

namespace urchin {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// Trivial, so that large arrays of it cost nothing to create.
struct Vec3 {
  float x;
  float y;
  float z;

  friend constexpr bool operator==(Vec3, Vec3) = default;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr float squared_distance(Vec3 a, Vec3 b) { return dot(a - b, a - b); }

inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalised(Vec3 a) { return a * (1 / length(a)); }

constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

constexpr bool is_finite(Vec3 a) {
  return a.x > -infinity && a.x < infinity && a.y > -infinity && a.y < infinity && a.z > -infinity &&
         a.z < infinity;
}

/// The direction of a vector of any magnitude; zero if it is zero or not finite.
inline Vec3 unit_vector(const std::array<double, 3>& vector) {
  const double largest = std::max({std::abs(vector[0]), std::abs(vector[1]), std::abs(vector[2])});
  const Vec3 scaled{static_cast<float>(vector[0] / largest), static_cast<float>(vector[1] / largest),
                    static_cast<float>(vector[2] / largest)};
  return is_finite(scaled) ? normalised(scaled) : Vec3{0, 0, 0};
}

/// An axis-aligned box; empty by default.
struct Box {
  Vec3 low{infinity, infinity, infinity};
  Vec3 high{-infinity, -infinity, -infinity};

  [[nodiscard]] static constexpr Box around(Vec3 point) { return {point, point}; }
  [[nodiscard]] constexpr bool empty() const { return low.x > high.x; }
  [[nodiscard]] constexpr Vec3 centre() const { return (low + high) * 0.5F; }
  [[nodiscard]] constexpr float longest_side() const {
    return std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  }
};

/// The smallest box that holds both.
constexpr Box operator|(const Box& a, const Box& b) {
  return {{std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
          {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
}

}  // namespace urchin
