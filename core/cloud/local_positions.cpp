#include "core/cloud/local_positions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include "core/cloud/measuring.hpp"

namespace urchin::cloud {
namespace {

using Coordinates = std::array<const Field*, 3>;
using Position = std::array<double, 3>;

Position position_at(const Coordinates& fields, std::size_t row) {
  return {fields[0]->at(row), fields[1]->at(row), fields[2]->at(row)};
}

bool within(const Position& position, double limit) {
  return std::abs(position[0]) <= limit && std::abs(position[1]) <= limit && std::abs(position[2]) <= limit;
}

/// Each axis's sorted coordinates, for a few thousand finite rows from all over the cloud.
std::array<std::vector<double>, 3> sample_axes(const Coordinates& fields, std::size_t rows) {
  const std::size_t stride = rows / 4096 + 1;
  std::array<std::vector<double>, 3> axes;
  for (std::size_t row = 0; row < rows;) {
    const Position position = position_at(fields, row);
    const bool finite = within(position, std::numeric_limits<double>::max() / 4);
    for (std::size_t axis = 0; finite && axis < 3; ++axis) axes[axis].push_back(position[axis]);
    row += finite ? stride : 1;
  }
  for (auto& axis : axes) std::ranges::sort(axis);
  return axes;
}

/// Goes by quantiles, because one outlier row at zero would pull a box's centre far from a survey.
void choose_frame(const Coordinates& fields, std::size_t rows, LocalFrame& local) {
  const auto axes = sample_axes(fields, rows);
  const std::size_t count = axes[0].size();
  if (count == 0) return;

  double size = 0;
  for (const std::size_t trim : {count / 50, std::size_t{0}}) {
    for (const auto& axis : axes) size = std::max(size, axis[count - 1 - trim] - axis[trim]);
    if (size > 0) break;
  }
  if (std::isnormal(size)) local.unit = std::ldexp(1.0, std::ilogb(size));

  // A whole number of units, towards zero: subtracting that from a nearby float is exact.
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double median = axes[axis][count / 2];
    local.origin[axis] = median - std::fmod(median, local.unit);
  }
}

struct Tally {
  std::size_t unusable = 0;
  double rounding = 0;
  Box bulk;
};

Tally operator+(const Tally& a, const Tally& b) {
  return {a.unusable + b.unusable, a.rounding + b.rounding, a.bulk | b.bulk};
}

/// `cloud` is measurable, and stretched as `frame` says.
LocalPositions positions_in(const PointCloud& cloud, const LocalFrame& frame, const Progress& progress) {
  constexpr double usable_units = 0x1p56;
  constexpr double bulk_units = 16;
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();

  const Coordinates fields = cloud.coordinates();
  LocalPositions local{frame, RawVector<Vec3>(cloud.size()), 0, {}};

  const double scale = 1 / local.unit;
  const auto convert = [&](const tbb::blocked_range<std::size_t>& rows, Tally tally) {
    progress.throw_if_cancelled();
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      Position exact = position_at(fields, row);
      for (std::size_t axis = 0; axis < 3; ++axis) exact[axis] = (exact[axis] - local.origin[axis]) * scale;
      if (!within(exact, usable_units)) {
        local.points[row] = {nan, nan, nan};
        ++tally.unusable;
        continue;
      }
      const Vec3 point{static_cast<float>(exact[0]), static_cast<float>(exact[1]),
                       static_cast<float>(exact[2])};
      local.points[row] = point;
      if (!within(exact, bulk_units)) continue;
      tally.bulk = tally.bulk | Box::around(point);
      tally.rounding += std::max(
          {std::abs(exact[0] - point.x), std::abs(exact[1] - point.y), std::abs(exact[2] - point.z)});
    }
    return tally;
  };
  const Tally tally =
      tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, cloud.size(), 65536), Tally{},
                                         convert, [](const Tally& a, const Tally& b) { return a + b; });
  local.rounding =
      tally.rounding / static_cast<double>(std::max<std::size_t>(cloud.size() - tally.unusable, 1));
  local.bulk = tally.bulk;
  return local;
}

}  // namespace

LocalFrame frame_for(const PointCloud& cloud) {
  LocalFrame frame{.stretch = stretch_of(cloud)};
  choose_frame(measurable(cloud, frame.stretch).coordinates(), cloud.size(), frame);
  return frame;
}

LocalPositions localise(const PointCloud& cloud, const Progress& progress) {
  LocalFrame frame{.stretch = stretch_of(cloud)};
  const PointCloud stretched = measurable(cloud, frame.stretch);
  choose_frame(stretched.coordinates(), cloud.size(), frame);
  return positions_in(stretched, frame, progress);
}

LocalPositions localise(const PointCloud& cloud, const LocalFrame& frame, const Progress& progress) {
  return positions_in(measurable(cloud, frame.stretch), frame, progress);
}

}  // namespace urchin::cloud
