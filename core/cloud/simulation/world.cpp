#include "core/cloud/simulation/world.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace urchin::cloud::simulation {
namespace {

Vec3 magnitudes(Vec3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
Vec3 quotients(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }

/// The distance to a box, from how far a point lies beyond each pair of its faces.
float beyond_faces(Vec3 excess) {
  return length({std::max(excess.x, 0.0F), std::max(excess.y, 0.0F), std::max(excess.z, 0.0F)}) +
         std::min(std::max({excess.x, excess.y, excess.z}), 0.0F);
}

float smooth_minimum(float a, float b, float width) {
  const float overlap = width - std::abs(a - b);
  return overlap > 0 ? std::min(a, b) - overlap * overlap / (4 * width) : std::min(a, b);
}

/// Waves in unrelated directions, each shorter and lower than the last; within 1 of zero.
float waves(Vec3 point) {
  constexpr std::array<Vec3, 5> wave_vectors{{{0.9F, 0.3F, 0.4F},
                                              {-0.5F, 1.2F, 0.6F},
                                              {1.3F, 1.5F, -1.2F},
                                              {-3.1F, 1.1F, 2.3F},
                                              {2.4F, -5.9F, 3.7F}}};
  float sum = 0;
  for (const Vec3 wave : wave_vectors) sum += std::sin(dot(wave, point) + 5 * wave.x) / dot(wave, wave);
  return 0.55F * sum;
}

Box bounds_of(const Body& body) {
  Box box;
  for (const Part& part : body.parts) {
    if (part.cuts) continue;
    const float margin = body.blend + body.bump_height + 1e-3F;
    const Vec3 half = magnitudes(part.axes.x) * part.half_size.x +
                      magnitudes(part.axes.y) * part.half_size.y +
                      magnitudes(part.axes.z) * part.half_size.z + Vec3{margin, margin, margin};
    box = box | Box{part.centre - half, part.centre + half};
  }
  return box;
}

Vec3 normal_of(const Body& body, Vec3 point, float step) {
  const auto slope = [&](Vec3 way) { return body.distance(point + way) - body.distance(point - way); };
  return unit_vector({slope({step, 0, 0}), slope({0, step, 0}), slope({0, 0, step})});
}

/// Sphere tracing, from `range` up to `end`.
std::optional<Hit> trace(const Body& body, Vec3 origin, Vec3 direction, float range, float end, Dice& dice) {
  constexpr int most_steps = 300;
  const float steepest = 1 + 2 * body.bump_height / body.bump_length;
  for (int step = 0; step < most_steps && range < end; ++step) {
    const float distance = std::abs(body.distance(origin + direction * range));
    const float tolerance = 2e-5F * (1 + range);
    if (distance < tolerance) {
      if (body.free_path == 0) return Hit{range, normal_of(body, origin + direction * range, 10 * tolerance)};
      range -= body.free_path * std::log(1 - dice.between(0, 1));
      const bool meets_leaf = range < end && body.distance(origin + direction * range) < 0;
      return meets_leaf ? std::optional(Hit{range, {0, 0, 0}}) : std::nullopt;
    }
    range += distance / steepest;
  }
  return std::nullopt;
}

}  // namespace

Axes Axes::facing(Vec3 forward) {
  const Vec3 x = normalised(forward);
  const Vec3 y = std::abs(x.z) > 0.9999F ? Vec3{0, 1, 0} : normalised(cross({0, 0, 1}, x));
  return {x, y, cross(x, y)};
}

Axes Axes::yawed(float angle) { return facing({std::cos(angle), std::sin(angle), 0}); }

Axes Axes::random(Dice& dice) {
  const Vec3 x = dice.direction();
  const Vec3 y = normalised(cross(dice.direction(), x));
  return {x, y, cross(x, y)};
}

float Part::distance(Vec3 point) const {
  const Vec3 local = axes.to_local(point - centre);
  if (shape == Shape::box) return beyond_faces(magnitudes(local) - half_size);
  if (shape == Shape::cylinder)
    return beyond_faces(
        {length({local.x, local.y, 0}) - half_size.x, std::abs(local.z) - half_size.z, -infinity});
  return (length(quotients(local, half_size)) - 1) * std::min({half_size.x, half_size.y, half_size.z});
}

Part block(Vec3 low, Vec3 high) { return {Shape::box, (low + high) * 0.5F, magnitudes(high - low) * 0.5F}; }

Part cutting(Part part) {
  part.cuts = true;
  return part;
}

float Body::distance(Vec3 point) const {
  float least = infinity;
  for (const Part& part : parts) {
    least = part.cuts ? -smooth_minimum(-least, part.distance(point), blend)
                      : smooth_minimum(least, part.distance(point), blend);
  }
  if (bump_height > 0) least += bump_height * waves(point * (1 / bump_length));
  return wall > 0 ? std::max(least, -least - wall) : least;
}

void World::add(Body body) {
  bounds_.push_back(bounds_of(body));
  bodies_.push_back(std::move(body));
}

void World::add(Body body, const Axes& axes, Vec3 position) {
  for (Part& part : body.parts) {
    part.centre = position + axes.to_world(part.centre);
    part.axes = {axes.to_world(part.axes.x), axes.to_world(part.axes.y), axes.to_world(part.axes.z)};
  }
  add(std::move(body));
}

std::optional<Hit> World::cast(Vec3 origin, Vec3 direction, float most_range, Dice& dice) const {
  const Vec3 slowness = quotients({1, 1, 1}, direction);
  std::optional<Hit> first;
  for (std::size_t index = 0; index < bodies_.size(); ++index) {
    float start = 0;
    float end = first ? first->range : most_range;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      const float low = (bounds_[index].low.*axis - origin.*axis) * slowness.*axis;
      const float high = (bounds_[index].high.*axis - origin.*axis) * slowness.*axis;
      start = std::max(start, std::min(low, high));
      end = std::min(end, std::max(low, high));
    }
    if (start >= end) continue;
    if (const auto hit = trace(bodies_[index], origin, direction, start, end, dice)) first = hit;
  }
  return first;
}

float World::clearance(Vec3 point) const {
  float least = infinity;
  for (const Body& body : bodies_) least = std::min(least, body.distance(point));
  return least;
}

}  // namespace urchin::cloud::simulation
