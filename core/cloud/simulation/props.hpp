#pragma once

#include "core/cloud/simulation/world.hpp"

// The things that stand about in generated places. Each stands on the origin.

namespace urchin::cloud::simulation {

/// A table, chair, cupboard, bookcase, sofa, counter, curtain, stair, person, plant or heap of boxes.
[[nodiscard]] Body furniture(Dice& dice);
[[nodiscard]] Body house(Vec3 size, Dice& dice);
[[nodiscard]] Body car(Dice& dice);
[[nodiscard]] Body post(float radius, float height);
[[nodiscard]] Body bush(float radius, Dice& dice);

void plant_tree(World& world, Vec3 foot, Dice& dice);

}  // namespace urchin::cloud::simulation
