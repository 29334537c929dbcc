#include "core/cloud/guides.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include <tbb/parallel_for.h>

#include "core/error.hpp"

namespace urchin::cloud {
namespace {

/// From beyond this many units a sensor is only a direction, and squared distances would overflow.
constexpr double farthest_sensor = 0x1p40;

SensorPosition sensor_at(const std::array<double, 3>& world, const LocalFrame& frame, std::size_t first,
                         std::size_t rows) {
  const std::array<double, 3> offset = frame.offset_of(world);
  const double distance = std::min(std::hypot(offset[0], offset[1], offset[2]) / frame.unit, farthest_sensor);
  const Vec3 position =
      distance < farthest_sensor
          ? Vec3{static_cast<float>(offset[0] / frame.unit), static_cast<float>(offset[1] / frame.unit),
                 static_cast<float>(offset[2] / frame.unit)}
          : unit_vector(offset) * static_cast<float>(farthest_sensor);
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(rows), position};
}

/// In units, which are about the cloud's size. No scanner stands so far off, so a viewpoint there is in
/// other coordinates. A long trajectory may lead that far from one tile of its survey, but not as far as the
/// second.
constexpr double farthest_viewpoint = 1e3;
constexpr double farthest_on_trajectory = 1e6;

double units_away(const std::array<double, 3>& world, const LocalFrame& frame) {
  const auto [x, y, z] = frame.offset_of(world);
  return std::hypot(x, y, z) / frame.unit;
}

std::string too_far(const std::array<double, 3>& world, const LocalFrame& frame) {
  const auto [x, y, z] = frame.to_world({0, 0, 0});
  return std::format(
      "{:.10g}, {:.10g}, {:.10g} is too far from the cloud, which lies near {:.10g}, {:.10g}, {:.10g}; "
      "give it in the cloud's own coordinates",
      world[0], world[1], world[2], x, y, z);
}

std::vector<Vec3> local_stations(const Viewpoints& viewpoints, const LocalFrame& frame) {
  if (viewpoints.places.empty()) throw Error("there are no viewpoints in " + viewpoints.file);
  std::vector<Vec3> stations;
  for (const std::array<double, 3>& place : viewpoints.places) {
    const double distance = units_away(place, frame);
    if (distance <= farthest_viewpoint) stations.push_back(sensor_at(place, frame, 0, 0).position);
    const bool none_is_near = stations.empty() && &place == &viewpoints.places.back();
    if (none_is_near || !(distance <= farthest_on_trajectory))
      throw Error("in " + viewpoints.file + ", the viewpoint " + too_far(place, frame));
  }
  return stations;
}

}  // namespace

std::size_t rows_seen(std::span<const SensorPosition> sensors) {
  std::size_t rows = 0;
  for (const SensorPosition& sensor : sensors) rows += sensor.rows;
  return rows;
}

RawVector<Vec3> unit_normals(const PointCloud& cloud) {
  if (!cloud.has_normals())
    throw Error("there are no normals to take signs from: the cloud has none, or all are zero or NaN");
  const Field& x = *cloud.points.find(normal_names[0]);
  const Field& y = *cloud.points.find(normal_names[1]);
  const Field& z = *cloud.points.find(normal_names[2]);
  RawVector<Vec3> normals(cloud.size());
  tbb::parallel_for(std::size_t{0}, normals.size(),
                    [&](std::size_t row) { normals[row] = unit_vector({x.at(row), y.at(row), z.at(row)}); });
  return normals;
}

Guides guides_for(const PointCloud& cloud, const LocalFrame& frame, const NormalsOptions& options) {
  Guides guides;
  if (options.viewpoint && options.orientation == Orientation::viewpoint)
    guides.eyes.push_back(sensor_at(*options.viewpoint, frame, 0, cloud.size()));
  if (options.orientation == Orientation::existing) guides.normals = unit_normals(cloud);
  if (options.orientation != Orientation::automatic) return guides;
  if (options.viewpoint) {
    if (!(units_away(*options.viewpoint, frame) <= farthest_viewpoint))
      throw Error("the viewpoint " + too_far(*options.viewpoint, frame));
    guides.viewpoint = sensor_at(*options.viewpoint, frame, 0, 0).position;
  }
  if (options.viewpoints) guides.stations = local_stations(*options.viewpoints, frame);
  for (const Scan& scan : cloud.scans) {
    if (scan.sensor && scan.rows > 0)
      guides.eyes.push_back(sensor_at(scan.sensor->position, frame, scan.first_row, scan.rows));
  }
  return guides;
}

}  // namespace urchin::cloud
