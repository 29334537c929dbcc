#include "core/cloud/simulation/scanner.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <tbb/parallel_for.h>

namespace urchin::cloud::simulation {
namespace {

/// A ray that meets a surface at a smaller cosine does not come back.
constexpr float least_incidence = 0.03F;

template <class Keep>
Survey rows_where(const Survey& survey, Keep keep) {
  Survey kept{{}, survey.stations};
  for (std::size_t row = 0; row < survey.positions.size(); ++row) {
    if (!keep(survey.positions[row])) continue;
    kept.positions.push_back(survey.positions[row]);
    kept.normals.push_back(survey.normals[row]);
  }
  return kept;
}

Survey one_in_each_cell(const Survey& survey, float cell) {
  std::unordered_set<std::uint64_t> taken;
  return rows_where(survey, [&](Vec3 point) {
    const auto index = [cell](float along) {
      return static_cast<std::uint64_t>(std::llround(along / cell + 0.37F)) & 0x1FFFFFU;
    };
    return taken.insert(index(point.x) << 42U | index(point.y) << 21U | index(point.z)).second;
  });
}

}  // namespace

Scanner Scanner::spinning_lidar(int beams) {
  return {.lowest = beams <= 16 ? -0.26F : -0.45F,
          .highest = beams >= 64 ? 0.05F : 0.26F,
          .rows = beams,
          .most_range = 80,
          .noise = 0.015F};
}

Scanner Scanner::depth_camera() {
  return {.width = 1.05F,
          .lowest = -0.4F,
          .highest = 0.4F,
          .most_range = 5,
          .noise_growth = 0.0015F,
          .warp = 0.002F};
}

Scanner Scanner::profiler() {
  return {.lowest = 0, .highest = 0, .rows = 1, .most_range = 50, .noise = 0.004F};
}

Survey scan(const World& world, const Scanner& scanner, std::span<const Station> stations, std::size_t rays,
            Dice& dice) {
  const std::size_t share = std::max<std::size_t>(rays / stations.size(), 1);
  const float height = scanner.highest - scanner.lowest;
  const auto rows = static_cast<std::size_t>(
      scanner.rows > 0 ? scanner.rows
                       : std::lround(std::sqrt(static_cast<float>(share) * height / scanner.width) + 0.5F));
  const std::size_t columns = share / rows + 1;
  const std::size_t fan = rows * columns;

  Survey all;
  std::vector<Vec3> shifts;
  for (const Station& station : stations) {
    all.stations.push_back(station.position);
    shifts.push_back(dice.gaussians() * scanner.misregistration);
  }
  all.positions.resize(fan * stations.size(), {infinity, 0, 0});
  all.normals.resize(all.positions.size());
  const std::uint64_t seed = dice.bits();
  tbb::parallel_for(std::size_t{0}, all.positions.size(), [&](std::size_t ray) {
    const auto middle = [](std::size_t index, std::size_t count) {
      return (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    };
    const Station& station = stations[ray / fan];
    const float azimuth = scanner.width * (middle(ray % columns, columns) - 0.5F);
    const float elevation = scanner.lowest + height * middle(ray % fan / columns, rows);
    const Vec3 direction =
        station.axes.to_world({std::cos(elevation) * std::cos(azimuth),
                               std::cos(elevation) * std::sin(azimuth), std::sin(elevation)});
    Dice own(seed + ray);
    const auto hit = world.cast(station.position, direction, scanner.most_range, own);
    if (!hit || (hit->normal != Vec3{} && dot(hit->normal, direction) > -least_incidence)) return;
    const float squared_range = hit->range * hit->range;
    const float phase = dot(station.position + station.axes.x, {91, 57, 33});
    const float error =
        own.gaussian() * (scanner.noise + scanner.noise_growth * squared_range) +
        scanner.warp * squared_range * std::sin(7 * azimuth + phase) * std::cos(9 * elevation + 2 * phase);
    all.positions[ray] = station.position + direction * (hit->range + error) + shifts[ray / fan];
    all.normals[ray] = hit->normal;
  });
  return rows_where(all, is_finite);
}

/// Random lines cross every surface at an even density.
Survey sample_evenly(const World& world, float radius, std::size_t count, float noise, Dice& dice) {
  Survey survey;
  for (std::size_t line = 0; survey.positions.size() < count && line < 100 * count; ++line) {
    Vec3 place = dice.direction() * radius;
    const Vec3 direction = normalised(dice.direction() * radius - place);
    while (const auto hit = world.cast(place, direction, 2 * radius, dice)) {
      place = place + direction * hit->range;
      survey.positions.push_back(place + dice.gaussians() * noise);
      survey.normals.push_back(hit->normal);
      place = place + direction * (2e-3F * radius);
    }
  }
  return survey;
}

Survey thinned(const Survey& survey, std::size_t count) {
  if (survey.positions.size() <= count) return survey;
  Box box;
  for (const Vec3 position : survey.positions) box = box | Box::around(position);
  float cell = box.longest_side() / std::sqrt(static_cast<float>(count));
  for (int round = 0; round < 4; ++round)
    cell *= std::sqrt(static_cast<float>(one_in_each_cell(survey, cell).positions.size()) /
                      static_cast<float>(count));
  return one_in_each_cell(survey, cell);
}

Survey cropped(const Survey& survey, const Box& box) {
  return rows_where(survey, [&box](Vec3 point) {
    const Box with = box | Box::around(point);
    return with.low == box.low && with.high == box.high;
  });
}

}  // namespace urchin::cloud::simulation
