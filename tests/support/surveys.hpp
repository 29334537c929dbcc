#pragma once

#include <cmath>
#include <numbers>

#include "core/cloud/faces.hpp"
#include "core/project/transform.hpp"
#include "tests/support/clouds.hpp"

// Things to clean, align and measure.

namespace urchin::test {

/// Of a lump about 2 wide, which no motion takes onto itself.
inline Vec3 on_lump(Vec3 direction) {
  const auto [x, y, z] = direction;
  return direction * (1 + 0.16F * std::sin(3 * x + 1) * std::sin(4 * y + z) +
                      0.08F * std::sin(7 * z + 2 * x) + 0.03F * std::sin(13 * x * y + 9 * z));
}

/// The part of it that lies within that cosine of `facing`.
inline Positions lump_scan(std::size_t count, unsigned seed, Vec3 facing = {0, 0, 1},
                           float least_cosine = -1) {
  Random random(seed);
  Positions scan;
  while (scan.size() < count) {
    const Vec3 direction = random.direction();
    if (dot(direction, facing) >= least_cosine) scan.push_back(on_lump(direction));
  }
  return scan;
}

/// Of the unit square, at that height, with noise of that standard deviation.
template <class Height>
Positions terrain_scan(std::size_t count, unsigned seed, float noise, const Height& height) {
  Random random(seed);
  Positions scan(count);
  for (Vec3& point : scan) {
    const Vec3 draw = random.in_cube();
    point = {draw.x, draw.y, height(draw.x, draw.y) + noise * 3.4641F * (draw.z - 0.5F)};
  }
  return scan;
}

inline Positions moved(Positions points, const project::Transform& transform) {
  for (Vec3& point : points) {
    const auto [x, y, z] = transform.of({point.x, point.y, point.z});
    point = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }
  return points;
}

/// The lump, or any shape about the origin, as a closed mesh of `rings` times twice as many quads.
template <class Shape>
cloud::PointCloud round_mesh(std::uint32_t rings, const Shape& place_of) {
  Positions vertices;
  std::vector<cloud::Triangle> triangles;
  const std::uint32_t around = 2 * rings;
  const float step = std::numbers::pi_v<float> / static_cast<float>(rings);
  for (std::uint32_t ring = 0; ring <= rings; ++ring) {
    const float width = ring % rings == 0 ? 0 : std::sin(step * static_cast<float>(ring));
    for (std::uint32_t place = 0; place < around; ++place) {
      const float angle = step * static_cast<float>(place);
      vertices.push_back(place_of(
          Vec3{width * std::cos(angle), width * std::sin(angle), std::cos(step * static_cast<float>(ring))}));
      const std::uint32_t own = ring * around + place;
      const std::uint32_t next = ring * around + (place + 1) % around;
      if (ring < rings)
        triangles.insert(triangles.end(), {{own, own + around, next}, {next, own + around, next + around}});
    }
  }
  cloud::PointCloud mesh = cloud::cloud_from_positions(vertices);
  mesh.attachments.push_back(cloud::face_table_of(triangles));
  return mesh;
}

}  // namespace urchin::test
