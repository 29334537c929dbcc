#include "gpu/project/scan_frame.hpp"

#include <cmath>

#include "core/cloud/faces.hpp"
#include "core/error.hpp"
#include "core/project/contents.hpp"
#include "core/text.hpp"

namespace urchin::project {
namespace {

/// Evenly by area, and within a triangle by a sequence of low discrepancy.
void spread_over(std::span<const cloud::Triangle> triangles, RawVector<Vec3>& corners,
                 RawVector<Vec3>& normals) {
  constexpr double points = 500'000;
  const auto area_vector = [&corners](const cloud::Triangle& triangle) {
    const Vec3d a = Vec3d::of(corners[triangle[0]]);
    const Vec3d twice = cross(Vec3d::of(corners[triangle[1]]) - a, Vec3d::of(corners[triangle[2]]) - a);
    return is_finite(twice) ? twice : Vec3d{};
  };
  const auto size_of = [](Vec3d vector) { return std::sqrt(dot(vector, vector)); };
  double area = 0;
  for (const cloud::Triangle& triangle : triangles) area += size_of(area_vector(triangle));
  if (area == 0) return;
  RawVector<Vec3> positions;
  double due = -0.5;
  for (const cloud::Triangle& triangle : triangles) {
    const Vec3d normal = area_vector(triangle);
    due += size_of(normal) / area * points;
    while (static_cast<double>(positions.size()) < due) {
      const auto index = static_cast<double>(positions.size());
      auto u = static_cast<float>(std::fmod(index * 0.7548776662466927, 1));
      auto v = static_cast<float>(std::fmod(index * 0.5698402909980532, 1));
      if (u + v > 1) std::tie(u, v) = std::pair(1 - u, 1 - v);
      const Vec3 a = corners[triangle[0]];
      positions.push_back(a + (corners[triangle[1]] - a) * u + (corners[triangle[2]] - a) * v);
      normals.push_back((normal * (1 / size_of(normal))).rounded());
    }
  }
  corners = std::move(positions);
}

}  // namespace

PreparedScan scan_of(const Item& item, const Item& fixed, double unit, const Progress& progress) {
  if (item.header.units[0].is_angle())
    throw Error(printable(item.name) +
                " is in degrees, which no rigid motion fits; project it into metres first");
  if (item.kept_rows() == 0) throw Error("every point of " + printable(item.name) + " has been deleted");
  const cloud::Units& units = item.header.units[0].is_known() ? item.header.units : fixed.header.units;
  const cloud::Stretch stretch =
      stretch_to(length_unit_of(fixed.header.units[0].is_known() ? fixed.header.units : units), units, 0);
  const auto resident = stretch == cloud::no_stretch && corners_of(item.header) == nullptr
                            ? resident_points(item)
                            : std::nullopt;
  cloud::PointCloud points;
  if (!resident) {
    Notes on_faces;  // which are of no use here
    points = measurable(without_deleted(placed_points(item), item, on_faces), stretch);
    points.units = {};
  }
  cloud::LocalFrame frame = resident ? frame_for(*resident) : frame_for(points);
  const double width = frame.unit;
  if (unit > 0) frame.unit = unit;
  const auto [x, y, z] = frame.origin;
  const Transform stretching{{stretch[0], 0, 0, 0, 0, stretch[1], 0, 0, 0, 0, stretch[2], 0}};
  PreparedScan scan{{},         {},         scale_by(1 / frame.unit) * shift_by({-x, -y, -z}) * stretching,
                    stretching, frame.unit, width};
  if (resident) {
    scan.points = local_points_of(*resident, frame);
  } else {
    RawVector<Vec3> positions = std::move(localise(points, frame, progress).points);
    spread_over(triangles_of(points), positions, scan.normals);
    scan.points.on_host = std::make_shared<const RawVector<Vec3>>(std::move(positions));
  }
  return scan;
}

}  // namespace urchin::project
