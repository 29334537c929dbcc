#include "core/project/positions.hpp"

#include <cmath>
#include <format>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/project/contents.hpp"

namespace urchin::project {

RawVector<Vec3d> precise_positions(const cloud::PointCloud& cloud, const cloud::LocalFrame& frame,
                                   const RowSet& left_out) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const cloud::PointCloud stretched = measurable(cloud, frame.stretch);
  const auto axes = stretched.coordinates();
  const RowBits skipped = left_out.empty() ? RowBits() : left_out.bits(cloud.size());
  const Vec3d origin{frame.origin[0], frame.origin[1], frame.origin[2]};
  RawVector<Vec3d> positions(cloud.size());
  tbb::parallel_for(std::size_t{0}, cloud.size(), [&](std::size_t row) {
    const Vec3d local =
        (Vec3d{axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)} - origin) * (1 / frame.unit);
    const bool is_point = dot(local, local) <= 0x1p112 && (skipped.empty() || !has_row(skipped.data(), row));
    positions[row] = is_point ? local : Vec3d{nan, nan, nan};
  });
  return positions;
}

CommonPositions common_positions(const Item& reference, const Item& query, Notes& notes) {
  if (reference.kept_rows() == 0) throw Error("every point of the reference has been deleted");
  if (const std::string note = note_on_coordinate_systems(reference.header, query.header); !note.empty())
    notes.push_back(note);
  cloud::PointCloud theirs = placed_points(reference);
  cloud::PointCloud own = placed_points(query);
  bring_to_common_units(theirs, own, notes);
  if (const std::string note = note_on_extents(theirs, own); !note.empty()) notes.push_back(note);
  const cloud::LocalFrame frame = frame_for(own);
  return {frame, precise_positions(theirs, frame, reference.deleted),
          precise_positions(own, frame, query.deleted)};
}

std::string note_on_extents(const cloud::PointCloud& reference, const cloud::PointCloud& query) {
  const std::array bounds{finite_bounds(reference), finite_bounds(query)};
  std::array<double, 2> sizes{};
  double gap = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t side = 0; side < 2; ++side) {
      sizes[side] = std::max(sizes[side], bounds[side].high[axis] - bounds[side].low[axis]);
      gap = std::max(gap, bounds[side].low[axis] - bounds[1 - side].high[axis]);
    }
  }
  const auto [smaller, larger] = std::ranges::minmax(sizes);
  if (smaller == 0) return {};
  if (larger > cloud::suspicious_width_ratio * smaller) {
    return std::format(
        "One cloud is {:.0f} times as wide as the other. If their units differ, say so with --units and "
        "--reference-units, or scale one.",
        larger / smaller);
  }
  if (gap <= smaller / 2) return {};
  return std::format("The clouds do not overlap: they lie at least {:.3g} apart. Align them first.", gap);
}

}  // namespace urchin::project
