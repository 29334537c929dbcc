#pragma once

#include "core/geometry.hpp"

namespace urchin {

/// The part of space between two parallel planes; all of it by default.
struct Slab {
  Vec3 normal{0, 0, 1};
  float low = -std::numeric_limits<float>::max();
  float high = std::numeric_limits<float>::max();

  [[nodiscard]] constexpr bool holds(Vec3 point) const {
    return dot(point, normal) >= low && dot(point, normal) <= high;
  }
  friend constexpr bool operator==(const Slab&, const Slab&) = default;
};

/// A line to draw. Each end is lifted towards the camera by so much, to clear the points that are drawn
/// there.
struct Stroke {
  Vec3 from;
  float from_lift;
  Vec3 to;
  float to_lift;
};

/// Where a point appears: in pixels from the picture's top left corner.
struct Spot {
  float x;
  float y;
  float depth;
  float scale;  ///< Pixels to a unit of length at that depth; zero behind the camera.
};

/// A camera and its picture, in a form that device code can use.
struct Sight {
  Vec3 eye{0, 0, 1};
  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  Vec3 forward{0, 0, -1};
  bool perspective = true;
  float focal = 1;  ///< Pixels to a unit of length; in perspective, at a depth of one.
  float width = 1;
  float height = 1;
  Slab slab{};
  bool hides_backs = false;  ///< What faces away from the camera is not there.

  [[nodiscard]] constexpr Spot spot_of(Vec3 point) const {
    const Vec3 offset = point - eye;
    const float depth = dot(offset, forward);
    if (perspective && depth < 1e-9F) return {0, 0, depth, 0};
    const float scale = perspective ? focal / depth : focal;
    return {width / 2 + dot(offset, right) * scale, height / 2 - dot(offset, up) * scale, depth, scale};
  }

  /// From a point towards the camera, at any length.
  [[nodiscard]] constexpr Vec3 towards_eye(Vec3 point) const {
    return perspective ? eye - point : forward * -1;
  }

  [[nodiscard]] constexpr bool frames(const Spot& spot, float margin) const {
    return spot.scale > 0 && spot.x >= -margin && spot.x <= width + margin && spot.y >= -margin &&
           spot.y <= height + margin;
  }

  friend constexpr bool operator==(const Sight&, const Sight&) = default;
};

}  // namespace urchin
