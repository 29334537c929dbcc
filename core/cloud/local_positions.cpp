#include "core/cloud/local_positions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include "core/cloud/frame_sample.hpp"
#include "core/cloud/measuring.hpp"

namespace urchin::cloud {
namespace {

using Coordinates = std::array<const Field*, 3>;

Vec3d position_at(const Coordinates& fields, std::size_t row) {
  return {fields[0]->at(row), fields[1]->at(row), fields[2]->at(row)};
}

/// `cloud` is measurable, and has been given that stretch.
LocalFrame frame_of_stretched(const PointCloud& cloud, const Stretch& stretch) {
  const Coordinates fields = cloud.coordinates();
  const auto is_suited = [&fields](std::size_t row) { return suits_frame_sample(position_at(fields, row)); };
  std::vector<Vec3d> sample;
  for (const std::uint32_t row : frame_sample_rows(cloud.size(), is_suited))
    sample.push_back(position_at(fields, row));
  LocalFrame frame = frame_of_sample(sample);
  frame.stretch = stretch;
  return frame;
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
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();

  const Coordinates fields = cloud.coordinates();
  LocalPositions local{frame, RawVector<Vec3>(cloud.size()), 0, {}};

  const Vec3d origin{local.origin[0], local.origin[1], local.origin[2]};
  const double scale = 1 / local.unit;
  const auto convert = [&](const tbb::blocked_range<std::size_t>& rows, Tally tally) {
    progress.throw_if_cancelled();
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      const Vec3d exact = (position_at(fields, row) - origin) * scale;
      if (!is_within(exact, usable_units)) {
        local.points[row] = {nan, nan, nan};
        ++tally.unusable;
        continue;
      }
      const Vec3 point = exact.rounded();
      local.points[row] = point;
      if (!is_within(exact, bulk_units)) continue;
      tally.bulk = tally.bulk | Box::around(point);
      tally.rounding +=
          std::max({std::abs(exact.x - point.x), std::abs(exact.y - point.y), std::abs(exact.z - point.z)});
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

/// Goes by quantiles, because one outlier row at zero would pull a box's centre far from a survey.
LocalFrame frame_of_sample(std::span<const Vec3d> sample) {
  LocalFrame frame;
  if (sample.empty()) return frame;
  const std::ptrdiff_t trim = std::ssize(sample) / 50;
  double trimmed_size = 0;
  double whole_size = 0;
  std::array<double, 3> medians{};
  std::vector<double> values(sample.size());
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::ranges::transform(sample, values.begin(), std::array{&Vec3d::x, &Vec3d::y, &Vec3d::z}.at(axis));
    // Each selection leaves the lesser values before its own, so the next need look at one half only.
    const auto middle = values.begin() + std::ssize(values) / 2;
    const auto low = values.begin() + trim;
    const auto high = values.end() - 1 - trim;
    std::nth_element(values.begin(), middle, values.end());
    medians.at(axis) = *middle;
    std::nth_element(values.begin(), low, middle);
    std::nth_element(middle, high, values.end());
    trimmed_size = std::max(trimmed_size, *high - *low);
    whole_size = std::max(whole_size,
                          *std::max_element(high, values.end()) - *std::min_element(values.begin(), low + 1));
  }
  const double size = trimmed_size > 0 ? trimmed_size : whole_size;
  if (std::isnormal(size)) frame.unit = std::ldexp(1.0, std::ilogb(size));

  // A whole number of units, towards zero: subtracting that from a nearby float is exact.
  for (std::size_t axis = 0; axis < 3; ++axis)
    frame.origin.at(axis) = medians.at(axis) - std::fmod(medians.at(axis), frame.unit);
  return frame;
}

LocalFrame frame_for(const PointCloud& cloud) {
  const Stretch stretch = stretch_of(cloud);
  return frame_of_stretched(measurable(cloud, stretch), stretch);
}

LocalPositions localise(const PointCloud& cloud, const Progress& progress) {
  const Stretch stretch = stretch_of(cloud);
  const PointCloud stretched = measurable(cloud, stretch);
  return positions_in(stretched, frame_of_stretched(stretched, stretch), progress);
}

LocalPositions localise(const PointCloud& cloud, const LocalFrame& frame, const Progress& progress) {
  return positions_in(measurable(cloud, frame.stretch), frame, progress);
}

}  // namespace urchin::cloud
