#pragma once

#include <cmath>

#include <cuda/std/bit>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/runtime/portable.hpp"

// A point as it appears on the screen, for drawing, picking and selecting alike.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

inline constexpr std::uint64_t nothing_seen = ~std::uint64_t{0};

/// Orders by `value`, whatever its sign, and then by slot.
URCHIN_PORTABLE inline std::uint64_t ranked(float value, std::uint32_t slot) {
  const auto bits = cuda::std::bit_cast<std::uint32_t>(value);
  return std::uint64_t{bits >> 31U != 0 ? ~bits : bits | 0x80000000U} << 32U | slot;
}

URCHIN_PORTABLE inline float value_ranked(std::uint64_t rank) {
  const auto bits = static_cast<std::uint32_t>(rank >> 32U);
  return cuda::std::bit_cast<float>(bits >> 31U != 0 ? bits & 0x7FFFFFFFU : ~bits);
}

/// A point's disc. Lengths are in pixels, and splat.vert keeps to the same rules.
struct Splat {
  static constexpr float widest = 120;
  static constexpr float widest_dot =
      1.6F;  ///< In the window's pixels, at the usual point size. A grain is twice that.

  Spot spot;
  float radius;
  float slope_x = 0;  ///< How fast it recedes.
  float slope_y = 0;

  /// `pixel_ratio` is the sight's pixels to one of the window's.
  URCHIN_PORTABLE Splat(const DraftView& view, std::uint32_t slot, const Sight& sight, float point_scale,
                        float pixel_ratio = 1)
      : spot(view.spot(slot, sight)),
        radius(std::min(view.footprints[slot].drawn_radius() * point_scale * spot.scale,
                        pixel_ratio * widest_for(view.footprints[slot].cover(), point_scale))) {}

  [[nodiscard]] static constexpr float widest_for(Cover cover, float point_scale) {
    if (cover > Cover::grain) return widest;
    return (cover == Cover::grain ? 2 * widest_dot : widest_dot) * point_scale;
  }

  URCHIN_PORTABLE void tilt(Vec3 normal, const Sight& sight) {
    const float right = dot(normal, sight.right);
    const float down = -dot(normal, sight.up);
    const float spread = sight.perspective ? 1 / sight.focal : 0;
    const float facing = dot(normal, sight.forward) +
                         spread * (right * (spot.x - sight.width / 2) + down * (spot.y - sight.height / 2));
    // An ellipse must stay a pixel wide, or it falls between them.
    const float factor = (facing < 0 ? 1.0F : -1.0F) / std::max({std::abs(facing), 0.15F, 0.75F / radius});
    slope_x = right * factor;
    slope_y = down * factor;
  }

  [[nodiscard]] constexpr float squared_gap(float x, float y) const {
    return (x - spot.x) * (x - spot.x) + (y - spot.y) * (y - spot.y);
  }
  [[nodiscard]] constexpr float recess(float x, float y) const {
    return slope_x * (x - spot.x) + slope_y * (y - spot.y);
  }
  [[nodiscard]] constexpr float depth_at(float x, float y) const {
    return spot.depth + recess(x, y) / spot.scale;
  }
  [[nodiscard]] constexpr bool covers(float x, float y, float least) const {
    return squared_gap(x, y) <= least * least ||
           squared_gap(x, y) + recess(x, y) * recess(x, y) <= radius * radius;
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
