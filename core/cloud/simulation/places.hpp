#pragma once

#include <vector>

#include "core/cloud/simulation/world.hpp"

// Generated worlds, in metres, with z up and the ground or floor near z = 0.

namespace urchin::cloud::simulation {

/// A grid of rooms, from the origin along x and y, with doors between them.
struct FloorPlan {
  Vec3 room{5, 4, 2.7F};  ///< The size of each.
  int columns = 1;
  int rows = 1;
  float furniture = 0.4F;  ///< Pieces for each square metre.
  bool windows = true;     ///< Through which the ground, and some trees, can be seen.

  [[nodiscard]] Vec3 size() const {
    return {room.x * static_cast<float>(columns), room.y * static_cast<float>(rows), room.z};
  }
};

[[nodiscard]] World building(const FloorPlan& plan, Dice& dice);

/// Blocks of houses, with cars, poles and trees. One street runs along the x axis, and is `width` wide.
[[nodiscard]] World town(float width, Dice& dice);

/// Hills, with rocks and trees, for 60 m around the origin.
[[nodiscard]] World terrain(Dice& dice);

/// A bore along the x axis, for 40 m each way: smooth and lined with pipes, or rough as a cave.
[[nodiscard]] World tunnel(float radius, Dice& dice);

// These lie within 1.6 of the origin.

/// A body with limbs, like a statue or an animal.
[[nodiscard]] Body figure(Dice& dice);
/// A block with bosses, pockets and bores.
[[nodiscard]] Body machined_part(Dice& dice);

}  // namespace urchin::cloud::simulation
