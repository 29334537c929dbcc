#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/cloud/simulation/dice.hpp"

// What a simulated scanner looks at: solids that are given by their signed distances.

namespace urchin::cloud::simulation {

/// Three orthonormal axes.
struct Axes {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};

  /// With x along `forward`, and y level.
  [[nodiscard]] static Axes facing(Vec3 forward);
  /// Turned about the vertical.
  [[nodiscard]] static Axes yawed(float angle);
  [[nodiscard]] static Axes random(Dice& dice);

  [[nodiscard]] Vec3 to_world(Vec3 local) const { return x * local.x + y * local.y + z * local.z; }
  [[nodiscard]] Vec3 to_local(Vec3 world) const { return {dot(world, x), dot(world, y), dot(world, z)}; }
};

enum class Shape : std::uint8_t { box, ellipsoid, cylinder };

/// A primitive. A cylinder's axis is its z, and its radius is `half_size.x`.
struct Part {
  Shape shape = Shape::box;
  Vec3 centre{};
  Vec3 half_size{};
  Axes axes{};
  bool cuts = false;  ///< It is taken out of the parts before it.

  [[nodiscard]] float distance(Vec3 point) const;
};

/// The box from `low` to `high`.
[[nodiscard]] Part block(Vec3 low, Vec3 high);
[[nodiscard]] Part cutting(Part part);

struct Body {
  std::vector<Part> parts{};
  float blend = 0;        ///< The width of the fillets between its parts.
  float bump_height = 0;  ///< Of the waves on its surface.
  float bump_length = 1;
  float wall = 0;  ///< Above zero, the body is hollow and its wall is so thick.
  /// Above zero, the body is foliage, which a ray enters by this much on average before it meets a leaf.
  float free_path = 0;

  /// Negative inside.
  [[nodiscard]] float distance(Vec3 point) const;
};

struct Hit {
  float range;
  Vec3 normal;  ///< Out of the body; zero for foliage, which has no side.
};

class World {
 public:
  void add(Body body);
  /// Adds a body whose parts are given about the origin, after turning and moving it.
  void add(Body body, const Axes& axes, Vec3 position);

  /// The first surface along a unit `direction`. From inside a body, that is where the ray leaves it.
  [[nodiscard]] std::optional<Hit> cast(Vec3 origin, Vec3 direction, float most_range, Dice& dice) const;
  /// The distance to the nearest body; negative inside one.
  [[nodiscard]] float clearance(Vec3 point) const;

 private:
  std::vector<Body> bodies_;
  std::vector<Box> bounds_;  ///< By body.
};

}  // namespace urchin::cloud::simulation
