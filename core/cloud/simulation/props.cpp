#include "core/cloud/simulation/props.hpp"

#include <algorithm>
#include <cmath>

namespace urchin::cloud::simulation {
namespace {

/// A box that stands on `foot`.
Part standing(Vec3 foot, Vec3 size) { return {Shape::box, foot + Vec3{0, 0, size.z / 2}, size * 0.5F}; }

Body on_legs(Vec3 size) {
  Body body{{standing({0, 0, size.z - 0.04F}, {size.x, size.y, 0.04F})}};
  for (const float x : {-0.45F, 0.45F}) {
    for (const float y : {-0.45F, 0.45F})
      body.parts.push_back(standing({x * size.x, y * size.y, 0}, {0.04F, 0.04F, size.z}));
  }
  return body;
}

/// Puts up to `most` small things on top of a piece of this size.
Body cluttered(Body body, Vec3 size, int most, Dice& dice) {
  for (int item = dice.whole(0, most); item > 0; --item) {
    const Vec3 half = dice.between({0.04F, 0.03F, 0.03F}, {0.22F, 0.15F, 0.22F});
    const Vec3 foot =
        dice.between({-0.4F * size.x, -0.4F * size.y, size.z}, {0.4F * size.x, 0.4F * size.y, size.z});
    const auto shape = static_cast<Shape>(dice.whole(0, 2));
    body.parts.push_back({shape,
                          foot + Vec3{0, 0, half.z},
                          {half.x, shape == Shape::cylinder ? half.x : half.y, half.z},
                          Axes::yawed(dice.angle())});
  }
  return body;
}

Body bookcase(Dice& dice) {
  const Vec3 size = dice.between({0.8F, 0.3F, 1}, {2, 0.5F, 2.1F});
  Body body{{standing({}, size)}};
  for (int shelf = 0; shelf < static_cast<int>(size.z / 0.4F); ++shelf) {
    const float level = 0.04F + 0.4F * static_cast<float>(shelf);
    body.parts.push_back(
        cutting(standing({0, dice.between(0.1F, 0.8F) * size.y, level}, {size.x - 0.06F, size.y, 0.35F})));
  }
  return body;
}

Body steps(Dice& dice) {
  Body body;
  const int count = dice.whole(3, 10);
  for (int step = 1; step <= count; ++step)
    body.parts.push_back(standing({0.28F * static_cast<float>(step - count), 0.2F, 0},
                                  {0.3F, 1, 0.18F * static_cast<float>(step)}));
  return body;
}

Body person() {
  return {.parts = {{Shape::ellipsoid, {0, 0, 1.15F}, {0.25F, 0.16F, 0.4F}},
                    {Shape::ellipsoid, {0, 0, 1.65F}, {0.1F, 0.1F, 0.13F}},
                    {Shape::cylinder, {0.1F, 0, 0.45F}, {0.08F, 0.08F, 0.45F}},
                    {Shape::cylinder, {-0.1F, 0, 0.45F}, {0.08F, 0.08F, 0.45F}}},
          .blend = 0.05F};
}

}  // namespace

Body furniture(Dice& dice) {
  switch (dice.whole(0, 13)) {
    case 0:
    case 1: {
      const Vec3 size = dice.between({0.9F, 0.6F, 0.7F}, {2, 1, 0.8F});
      return cluttered(on_legs(size), size, 6, dice);
    }
    case 2:
    case 3: {
      Body chair = on_legs({0.45F, 0.45F, 0.45F});
      chair.parts.push_back(standing({0, -0.2F, 0.5F}, {0.45F, 0.05F, 0.45F}));
      return chair;
    }
    case 4:
    case 5: {
      const Vec3 size = dice.between({0.5F, 0.4F, 0.6F}, {2.4F, 0.7F, 2});
      return cluttered({{standing({}, size)}}, size, 4, dice);
    }
    case 6:
      return bookcase(dice);
    case 7: {
      const float width = dice.between(0.8F, 2);
      return {{standing({}, {width, 0.85F, 0.42F}), standing({0, -0.35F, 0}, {width, 0.22F, 0.85F})},
              0.1F,
              0.03F,
              0.1F};
    }
    case 8:
      return person();
    case 9:
      return bush(dice.between(0.2F, 0.5F), dice);
    case 10:
      return steps(dice);
    case 11: {  // a curtain, a screen or a board
      const Vec3 size = dice.between({0.5F, 0.04F, 0.4F}, {2, 0.06F, 1.5F});
      return {.parts = {standing({0, -0.15F, 0.7F}, size)},
              .bump_height = dice.chance(0.5F) ? 0.015F : 0,
              .bump_length = 0.05F};
    }
    case 12: {  // a counter, with cupboards above it
      const Vec3 size = dice.between({1.5F, 0.6F, 0.85F}, {3.5F, 0.65F, 0.95F});
      return cluttered({{standing({}, size), standing({0, -0.15F, 1.45F}, {size.x, 0.35F, 0.7F})}}, size, 8,
                       dice);
    }
    default:
      return cluttered({{standing({}, {0.4F, 0.3F, 0.3F})}}, {1, 1, 0}, 5, dice);
  }
}

Body house(Vec3 size, Dice& dice) {
  Body body{{standing({0, 0, -3}, size + Vec3{0, 0, 3})}};
  if (dice.chance(0.6F)) {  // a pitched roof
    const float pitch = dice.between(0.3F, 0.8F);
    body.parts[0] = standing({0, 0, -3}, size + Vec3{0, 0, 3 + size.y});
    for (const float side : {-1.0F, 1.0F}) {
      const Axes slope = Axes::facing({0, side * std::sin(pitch), std::cos(pitch)});
      body.parts.push_back(
          {Shape::box, Vec3{0, side * size.y / 2, size.z} + slope.x * 40, {40, 40, 40}, slope, true});
    }
  }
  const float depth = dice.chance(0.4F) ? 3 : dice.between(0.1F, 0.4F);
  const int storeys = dice.chance(0.8F) ? std::min(static_cast<int>(size.z / 3), 3) : 0;
  const int bays = std::min(static_cast<int>(size.x / 3), 5);
  for (int window = 0; window < storeys * bays; ++window) {
    const int storey = window / bays;
    const float x = size.x * ((static_cast<float>(window % bays) + 0.5F) / static_cast<float>(bays) - 0.5F);
    body.parts.push_back(
        cutting(standing({x, size.y / 2, 1 + 3 * static_cast<float>(storey)}, {1.3F, 2 * depth, 1.4F})));
  }
  for (int annex = dice.whole(0, 2); annex > 0; --annex) {
    const Vec3 foot = dice.between({-size.x / 2, -size.y / 2, 0}, {size.x / 2, size.y / 2, 0});
    body.parts.push_back(standing(foot, dice.between({1, 1, 2}, {5, 3, size.z + 2})));
  }
  return body;
}

Body car(Dice& dice) {
  const float length = dice.between(3.8F, 5);
  return {.parts = {standing({0, 0, 0.25F}, {length, 1.7F, 0.6F}),
                    {Shape::ellipsoid, {-0.2F, 0, 0.9F}, {0.36F * length, 0.8F, dice.between(0.5F, 0.9F)}}},
          .blend = 0.3F};
}

Body post(float radius, float height) {
  return {{{Shape::cylinder, {0, 0, height / 2}, {radius, radius, height / 2}}}};
}

Body bush(float radius, Dice& dice) {
  const float height = radius * dice.between(0.7F, 1.4F);
  return {.parts = {{Shape::ellipsoid, {0, 0, 0.8F * height}, {radius, radius, height}}},
          .free_path = radius * dice.scale(0.1F, 0.8F)};
}

void plant_tree(World& world, Vec3 foot, Dice& dice) {
  const float trunk = dice.between(1.5F, 5);
  world.add(post(dice.between(0.1F, 0.3F), trunk + 2), {}, foot - Vec3{0, 0, 1});
  world.add(bush(dice.between(1.5F, 5), dice), {}, foot + Vec3{0, 0, trunk});
}

}  // namespace urchin::cloud::simulation
