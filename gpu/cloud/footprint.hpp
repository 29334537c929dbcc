#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/geometry.hpp"

namespace urchin::cloud {

/// How much of its radius a point is drawn with.
enum class Cover : std::uint8_t {
  dot,     ///< It is on a lone scan line, or far from the others, so a disc would be a lie.
  grain,   ///< It is in foliage, or on a surface as rough as its points are far apart.
  even,    ///< It is on a smooth surface, whose points are evenly spaced and need little overlap.
  random,  ///< It is on a smooth surface, whose points are scattered.
};

/// A point's share of the surface, in three bytes. splat.vert unpacks them too.
struct Footprint {
  /// The radius of a disc that covers that share: eight steps to each octave, from 2^-28 to 15.
  std::uint8_t size;
  /// The upper seven bits of each place a rough normal on half an octahedron, and are zero if there is none.
  /// The lowest bits are those of the `Cover`.
  std::uint8_t u;
  std::uint8_t v;

  /// `normal` may be zero, and may have either sign.
  [[nodiscard]] static constexpr Footprint of(float radius, Vec3 normal, Cover cover) {
    int octave = 0;
    float scaled = std::min(radius, 15.0F) * 0x1p28F;
    for (; scaled >= 2; ++octave) scaled /= 2;
    const int steps = 8 * octave + static_cast<int>(std::max(8 * scaled - 7.5F, 0.0F));

    const float spread = std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z);
    const float to_steps = spread > 0 ? (normal.z < 0 ? -63.0F : 63.0F) / spread : 0;
    const auto packed = [=](float along, unsigned bit) {
      return static_cast<std::uint8_t>(
          (spread > 0 ? 2 * static_cast<unsigned>(64.5F + along * to_steps) : 0) + bit);
    };
    const auto bits = static_cast<unsigned>(cover);
    return {static_cast<std::uint8_t>(steps), packed(normal.x + normal.y, bits & 1U),
            packed(normal.x - normal.y, bits >> 1U)};
  }

  [[nodiscard]] constexpr float radius() const {
    return static_cast<float>(1U << (size >> 3U)) * static_cast<float>(8 + (size & 7U)) * 0x1p-31F;
  }

  [[nodiscard]] constexpr Cover cover() const { return static_cast<Cover>((u & 1U) + 2 * (v & 1U)); }

  [[nodiscard]] constexpr float drawn_radius() const {
    return radius() * (cover() == Cover::random ? 1 : 0.7F);
  }

  /// Zero if there is none.
  [[nodiscard]] constexpr Vec3 normal() const {
    if (u < 2) return {0, 0, 0};
    const float sum = static_cast<float>(u >> 1U) - 64;
    const float difference = static_cast<float>(v >> 1U) - 64;
    const float x = (sum + difference) / 126;
    const float y = (sum - difference) / 126;
    const Vec3 along{x, y, 1 - std::abs(x) - std::abs(y)};
    return along * (1 / std::sqrt(dot(along, along)));
  }
};

}  // namespace urchin::cloud
