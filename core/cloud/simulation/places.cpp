#include "core/cloud/simulation/places.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cloud/simulation/props.hpp"

namespace urchin::cloud::simulation {
namespace {

Body ground(float bump_height, float bump_length) {
  return {.parts = {block({-150, -150, -40}, {150, 150, 0})},
          .bump_height = bump_height,
          .bump_length = bump_length};
}

/// Where the ground, which must be all that the world has so far, lies at x and y.
Vec3 on_ground(const World& bare, Vec3 place, Dice& dice) {
  const Vec3 above{place.x, place.y, 50};
  return above - Vec3{0, 0, bare.cast(above, {0, 0, -1}, 100, dice).value_or(Hit{50, {}}).range};
}

enum class Opening : std::uint8_t { none, door, windows };

/// Along the x axis from the origin.
Body wall(float length, float height, Opening opening, Dice& dice) {
  const float half = dice.between(0.05F, 0.15F);
  Body body{{block({-half, -half, 0}, {length + half, half, height})}};
  if (opening == Opening::door) {
    const float start = dice.between(0.2F, length - 1.2F);
    body.parts.push_back(cutting(block({start, -1, -1}, {start + dice.between(0.9F, 1.5F), 1, 2.05F})));
  }
  const int bays = opening == Opening::windows ? std::min(static_cast<int>(length / 2.2F), 8) : 0;
  const float glass = dice.chance(0.5F) ? -1 : 0;  // a blind or a pane at the wall's middle, or nothing
  for (int bay = 0; bay < bays; ++bay) {
    const float middle = length * (static_cast<float>(bay) + 0.5F) / static_cast<float>(bays);
    body.parts.push_back(cutting(block({middle - 0.6F, glass, 0.9F}, {middle + 0.6F, 1, height - 0.5F})));
  }
  return body;
}

void raise_walls(World& world, const FloorPlan& plan, Dice& dice) {
  const auto opening = [&](bool outer) {
    if (!outer) return Opening::door;
    return plan.windows ? static_cast<Opening>(dice.whole(0, 2)) : Opening::none;
  };
  for (int column = 0; column <= plan.columns; ++column) {
    for (int row = 0; row <= plan.rows; ++row) {
      const Vec3 corner{plan.room.x * static_cast<float>(column), plan.room.y * static_cast<float>(row), 0};
      if (column < plan.columns)
        world.add(wall(plan.room.x, plan.room.z, opening(row % plan.rows == 0), dice), {}, corner);
      if (row < plan.rows) {
        world.add(wall(plan.room.y, plan.room.z, opening(column % plan.columns == 0), dice),
                  Axes::yawed(full_turn / 4), corner);
      }
    }
  }
}

void furnish(World& world, Vec3 corner, const FloorPlan& plan, Dice& dice) {
  const Vec3 size = plan.room;
  for (auto piece = std::min(std::lround(plan.furniture * size.x * size.y), 70L); piece > 0; --piece) {
    Vec3 place = dice.between({0.6F, 0.6F, 0}, {size.x - 0.6F, size.y - 0.6F, 0});
    float yaw = dice.angle();
    if (dice.chance(0.6F)) {  // with its back to a wall, or hung on it
      const int side = dice.whole(0, 3);
      const auto across = side % 2 == 0 ? &Vec3::y : &Vec3::x;
      place.*across = side == 0 || side == 3 ? 0.35F : size.*across - 0.35F;
      place.z = dice.chance(0.15F) ? 1.4F : 0;
      yaw = full_turn / 4 * static_cast<float>(side);
    }
    world.add(furniture(dice), Axes::yawed(yaw), corner + place);
  }
  if (plan.furniture == 0) return;
  const int bays = dice.chance(0.4F) ? static_cast<int>(size.x / dice.between(2, 6)) : 0;
  const Vec3 beam = dice.between({0.1F, 0, 0.1F}, {0.3F, 0, 0.15F * size.z});
  const bool columns = size.y > 7 && dice.chance(0.6F);
  for (int bay = 1; bay <= bays; ++bay) {
    const float x = size.x * static_cast<float>(bay) / static_cast<float>(bays + 1);
    world.add({{block({x - beam.x, 0, size.z - beam.z}, {x + beam.x, size.y, size.z})}}, {}, corner);
    if (columns) world.add(post(0.1F + beam.x, size.z), {}, corner + Vec3{x, size.y / 2, 0});
  }
}

/// Houses on one side of a street that runs along x at `middle`; `side` is 1 or -1.
void line_with_houses(World& world, float middle, float side, float width, Dice& dice) {
  const float built = dice.between(0.2F, 1);
  const float tallest = dice.between(5, 20);
  float x = -70;
  while (x < 70) {
    const Vec3 size = dice.between({7, 7, 3}, {22, 13, tallest});
    const float offset = width / 2 + dice.between(0, 4) + size.y / 2;
    if (dice.chance(built))
      world.add(house(size, dice), Axes::yawed(side > 0 ? full_turn / 2 : 0),
                {x + size.x / 2, middle + side * offset, 0});
    x += size.x + dice.scale(0.1F, 12);
  }
}

}  // namespace

World building(const FloorPlan& plan, Dice& dice) {
  World world;
  const Vec3 size = plan.size();
  world.add({{block({-15, -15, -1}, size + Vec3{15, 15, -size.z})}});
  world.add({{block({-0.2F, -0.2F, size.z}, size + Vec3{0.2F, 0.2F, 0.3F})}});
  raise_walls(world, plan, dice);
  for (int column = 0; column < plan.columns; ++column) {
    for (int row = 0; row < plan.rows; ++row)
      furnish(world, {plan.room.x * static_cast<float>(column), plan.room.y * static_cast<float>(row), 0},
              plan, dice);
  }
  for (int tree = plan.windows ? dice.whole(0, 5) : 0; tree > 0; --tree) {
    const float y = dice.chance(0.5F) ? -9 : size.y + 9;
    plant_tree(world, {dice.between(-10, size.x + 10), y, 0}, dice);
  }
  return world;
}

World town(float width, Dice& dice) {
  World world;
  const float unevenness = dice.scale(0.02F, 0.6F);
  world.add(ground(unevenness, dice.between(8, 20)));
  for (const float middle : {0.0F, -width - 34, width + 34}) {
    for (const float side : {-1.0F, 1.0F}) line_with_houses(world, middle, side, width, dice);
  }
  const auto at_kerb = [&](float inset) {
    const float y = (dice.chance(0.5F) ? 1.0F : -1.0F) * (width / 2 - inset);
    return Vec3{dice.between(-60, 60), y, 0};
  };
  for (int count = dice.whole(0, 25); count > 0; --count) {
    const Vec3 place = at_kerb(2.2F);
    world.add(car(dice), {}, place);
  }
  for (int count = dice.whole(0, 15); count > 0; --count) world.add(post(0.1F, 6), {}, at_kerb(0.8F));
  for (int count = dice.whole(0, 15); count > 0; --count) {
    const Vec3 place = at_kerb(-1);
    world.add(bush(dice.between(0.5F, 2), dice), {}, place);
  }
  for (auto count = std::lround(dice.scale(1, 150)); count > 0; --count)
    plant_tree(world, dice.chance(0.3F) ? at_kerb(0) : dice.between({-70, -60, 0}, {70, 60, 0}), dice);
  return world;
}

World terrain(Dice& dice) {
  World bare;
  const float length = dice.scale(4, 25);
  bare.add(ground(length * dice.scale(0.03F, 0.6F), length));
  World world = bare;
  const auto somewhere = [&] { return on_ground(bare, dice.between({-60, -60, 0}, {60, 60, 0}), dice); };
  for (auto count = std::lround(dice.scale(1, 120)); count > 0; --count) plant_tree(world, somewhere(), dice);
  for (auto count = std::lround(dice.scale(1, 80)); count > 0; --count) {
    const float size = dice.scale(0.5F, 4);
    const Part rock{static_cast<Shape>(dice.whole(0, 1)), somewhere(),
                    dice.between({0.5F, 0.5F, 0.5F}, {1, 1, 1}) * size, Axes::random(dice)};
    world.add({.parts = {rock}, .bump_height = 0.15F * size, .bump_length = 0.4F * size});
  }
  return world;
}

World tunnel(float radius, Dice& dice) {
  const Axes along_x{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
  const float floor = -radius * dice.between(0.4F, 0.9F);
  const bool rough = dice.chance(0.4F);
  World world;
  world.add({.parts = {block({-40, -20, -20}, {40, 20, 20}),
                       {Shape::cylinder, {}, {radius, radius, 50}, along_x, true},
                       block({-40, -20, -20}, {40, 20, floor})},
             .bump_height = rough ? radius * dice.between(0.05F, 0.3F) : 0,
             .bump_length = 0.5F * radius});
  for (int pipe = rough ? 0 : dice.whole(0, 5); pipe > 0; --pipe) {
    const float angle = dice.between(0, full_turn / 2);
    const float size = dice.between(0.04F, 0.25F);
    const Vec3 centre = Vec3{0, std::cos(angle), std::sin(angle)} * (radius - 1.5F * size);
    world.add({{{Shape::cylinder, centre, {size, size, 40}, along_x}}});
  }
  for (int piece = dice.whole(0, 12); piece > 0; --piece) {
    const Vec3 place = dice.between({-25, -0.6F * radius, floor}, {25, -0.4F * radius, floor});
    world.add(furniture(dice), {}, place);
  }
  return world;
}

Body figure(Dice& dice) {
  Body body{.parts = {{Shape::ellipsoid,
                       {},
                       dice.between({0.4F, 0.25F, 0.25F}, {0.8F, 0.6F, 0.6F}),
                       Axes::random(dice)}},
            .blend = dice.between(0.03F, 0.25F),
            .bump_height = dice.chance(0.6F) ? dice.scale(0.003F, 0.03F) : 0,
            .bump_length = dice.between(0.04F, 0.15F)};
  for (int limb = dice.whole(0, 9); limb > 0; --limb) {
    const Axes axes = Axes::random(dice);
    const Vec3 half = dice.between({0.2F, 0.07F, 0.07F}, {0.6F, 0.3F, 0.25F});
    body.parts.push_back(
        {Shape::ellipsoid, axes.x * dice.between(0.4F, 0.8F), half, axes, dice.chance(0.1F)});
  }
  return body;
}

Body machined_part(Dice& dice) {
  const Vec3 half = dice.between({0.5F, 0.25F, 0.08F}, {0.8F, 0.7F, 0.6F});
  Body body{.parts = {{Shape::box, {}, half}}, .blend = dice.chance(0.5F) ? 0.04F : 0};
  if (dice.chance(0.3F)) body.parts[0] = {Shape::cylinder, {}, {half.y, half.y, half.x}};
  constexpr std::array<Axes, 3> ways{
      {{}, {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}}};
  for (int feature = dice.whole(0, 10); feature > 0; --feature) {
    const Shape shape = dice.chance(0.5F) ? Shape::box : Shape::cylinder;
    Vec3 size = dice.between({0.06F, 0.06F, 0.15F}, {0.25F, 0.3F, 0.5F});
    if (shape == Shape::cylinder) size.y = size.x;
    body.parts.push_back({shape, dice.between(half * -0.9F, half * 0.9F), size,
                          ways.at(static_cast<std::size_t>(dice.whole(0, 2))), dice.chance(0.5F)});
  }
  return body;
}

}  // namespace urchin::cloud::simulation
