#include "gpu/cloud/visibility/views.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include <tbb/parallel_for.h>

#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {
namespace {

/// How far a ray goes before it meets a disc, other than those that it starts among.
float free_path(std::span<const Disc> discs, Vec3 start, Vec3 direction) {
  float path = infinity;
  for (const Disc& disc : discs) {
    const float radius = shadow_radii * disc.radius;
    const Vec3 aside = cross(disc.centre - start, direction);
    if (dot(aside, aside) > radius * radius) continue;  // as nearly all are
    const float along = dot(disc.centre - start, disc.normal) / dot(direction, disc.normal);
    if (along > radius && along < path &&
        squared_distance(start + direction * along, disc.centre) < radius * radius)
      path = along;
  }
  return path;
}

bool stands_clear(std::span<const Disc> discs, Vec3 place) {
  return std::ranges::none_of(discs, [place](const Disc& disc) {
    return squared_distance(disc.centre, place) < view_clearance * view_clearance * disc.radius * disc.radius;
  });
}

/// From 0 to 1, and evenly spread over any run of `index`.
float golden_share(std::size_t index) {
  return static_cast<float>(std::fmod(static_cast<double>(index) * std::numbers::phi, 1.0));
}

}  // namespace

Bulk bulk_of(std::span<const Disc> discs) {
  Vec3 middle{0, 0, 0};
  for (const Disc& disc : discs) middle = middle + disc.centre * (1 / static_cast<float>(discs.size()));
  std::vector<float> distances;
  for (const Disc& disc : discs) distances.push_back(length(disc.centre - middle));
  const auto outer = distances.begin() + std::ssize(distances) * 9 / 10;
  std::ranges::nth_element(distances, outer);
  return {middle, *outer};
}

View view_from(Vec3 position, const Bulk& bulk) {
  constexpr float half_field = 0.7F;  // the cloud's radius, in half widths of a map's face
  const Vec3 way = bulk.middle - position;
  const Vec3 ahead = length(way) > 1e-3F * bulk.radius ? normalised(way) : Vec3{0, 0, 1};
  const Vec3 right = normalised(cross(ahead, std::abs(ahead.x) < 0.7F ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  return {position, right, cross(ahead, right), ahead, std::max(half_field * length(way) / bulk.radius, 1.0F),
          1};
}

std::vector<View> propose_views(std::span<const Disc> discs, const Bulk& bulk, float most_roughness) {
  std::vector<Disc> flat;
  std::ranges::copy_if(discs, std::back_inserter(flat),
                       [most_roughness](const Disc& disc) { return disc.roughness <= most_roughness; });
  // In pairs, one on each side of a disc, so that neither side is favoured.
  const std::size_t pairs = std::min(near_views / 2, flat.size());
  std::vector<std::optional<Vec3>> places(2 * pairs);
  tbb::parallel_for(std::size_t{0}, places.size(), [&](std::size_t index) {
    const Disc& disc = flat[index / 2 * flat.size() / pairs];
    const Vec3 way = disc.normal * (index % 2 == 0 ? 1.0F : -1.0F);
    const float wished =
        bulk.radius * nearest_view * std::pow(furthest_near_view / nearest_view, golden_share(index / 2));
    const Vec3 place = disc.centre + way * std::min(wished, free_path(discs, disc.centre, way) / 2);
    if (stands_clear(discs, place)) places[index] = place;
  });

  std::vector<View> views;
  for (const std::optional<Vec3>& place : places) {
    if (place) views.push_back(view_from(*place, bulk));
  }
  for (std::size_t index = 0; index < far_views / 2; ++index) {
    const float z = static_cast<float>(2 * index + 1) / far_views;
    const float turn = 2 * pi_f * golden_share(index);
    const Vec3 way{std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn), z};
    for (const float side : {1.0F, -1.0F})
      views.push_back(view_from(bulk.middle + way * (side * far_view_distance * bulk.radius), bulk));
  }
  return views;
}

std::vector<View> views_at_stations(std::span<const Vec3> stations, std::span<const Disc> discs,
                                    const Bulk& bulk) {
  std::vector<const Vec3*> kept(std::min(stations.size(), most_stations));
  tbb::parallel_for(std::size_t{0}, kept.size(), [&](std::size_t index) {
    const Vec3 target = discs[index * discs.size() / kept.size()].centre;
    const auto distance = [target](Vec3 station) { return squared_distance(station, target); };
    kept[index] = stations.size() <= most_stations ? &stations[index]
                                                   : &*std::ranges::min_element(stations, {}, distance);
  });
  std::ranges::sort(kept);
  kept.erase(std::ranges::unique(kept).begin(), kept.end());
  std::vector<View> views;
  views.reserve(kept.size());
  for (const Vec3* station : kept) views.push_back(view_from(*station, bulk));
  return views;
}

}  // namespace urchin::cloud::visibility
