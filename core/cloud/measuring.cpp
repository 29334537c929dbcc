#include "core/cloud/measuring.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include "core/cloud/frame_sample.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

using Axes = std::array<const Field*, 3>;
using RowRange = tbb::blocked_range<std::size_t>;
constexpr std::size_t rows_a_task = 65536;

template <class Test>
std::size_t count_rows(std::size_t rows, const Test& test) {
  const auto count = [&test](const RowRange& range, std::size_t sum) {
    for (std::size_t row = range.begin(); row < range.end(); ++row) sum += test(row) ? 1U : 0U;
    return sum;
  };
  return tbb::parallel_reduce(RowRange(0, rows, rows_a_task), std::size_t{0}, count, std::plus());
}

bool is_at_origin(const Axes& axes, std::size_t row) {
  return axes[0]->at(row) == 0 && axes[1]->at(row) == 0 && axes[2]->at(row) == 0;
}

/// Null unless it flags a row.
const Field* withheld_flags(const PointCloud& cloud) {
  const Field* const flags = cloud.points.find(withheld_name);
  if (flags == nullptr || flags->list) return nullptr;
  std::byte bits{};
  for (const std::byte byte : flags->bytes) bits |= byte;
  return bits == std::byte{0} ? nullptr : flags;
}

/// The 2nd, 50th and 98th percentiles of a sample of an axis's finite values.
std::array<double, 3> spread_of(const PointCloud& cloud, std::size_t axis) {
  const Axes axes = cloud.coordinates();
  std::vector<double> sample;
  const auto counts = [&axes](std::size_t row) {
    return is_finite_row(axes, row) && !is_at_origin(axes, row);
  };
  for (const std::uint32_t row : frame_sample_rows(cloud.size(), counts))
    sample.push_back(axes.at(axis)->at(row));
  if (sample.empty()) return {};
  std::ranges::sort(sample);
  const std::size_t trim = sample.size() / 50;
  return {sample[trim], sample[sample.size() / 2], sample[sample.size() - 1 - trim]};
}

/// A sliver that stands at a possible longitude and latitude, and is far higher than wide.
bool looks_like_degrees(const PointCloud& cloud) {
  const auto x = spread_of(cloud, 0);
  const auto y = spread_of(cloud, 1);
  const auto z = spread_of(cloud, 2);
  const double width = std::max(x[2] - x[0], y[2] - y[0]);
  const auto [nearer, farther] = std::minmax({std::abs(x[1]), std::abs(y[1])});
  return x[2] > x[0] && y[2] > y[0] && width < 1 && z[2] - z[0] > 100 * width && nearer <= 90 &&
         farther <= 360 && farther > 20 * width;
}

std::string note_on_degrees(const PointCloud& cloud) {
  const auto latitudes = spread_of(cloud, 1);
  if (std::abs(latitudes[1]) * cloud.units[1].radians > 1.58) {
    throw Error(std::format(
        "y is said to be a latitude, but lies near {:.6g}; say what the units are, as with --units m",
        latitudes[1]));
  }
  const auto east_at = [&](double y) { return stretch_to(length_unit_of(cloud.units), cloud.units, y)[0]; };
  const double error = std::max(std::abs(east_at(latitudes[0]) / east_at(latitudes[1]) - 1),
                                std::abs(east_at(latitudes[2]) / east_at(latitudes[1]) - 1));
  return "The input has " + text_of(cloud.units) +
         ". Its coordinates stay as they are; normals and distances are found in metres east, north and up." +
         (error < 0.001 ? ""
                        : std::format(" It spans so much latitude that lengths from east to west are off by "
                                      "{:.1f}% at its ends.",
                                      100 * error));
}

}  // namespace

bool marks_gaps_with_zeros(const PointCloud& cloud) {
  // The corners of a mesh that is not welded come in heaps.
  if (std::ranges::any_of(cloud.attachments, [](const Table& table) { return table.rows > 0; })) return false;
  const Axes axes = cloud.coordinates();
  const std::size_t zeros =
      count_rows(cloud.size(), [&](std::size_t row) { return is_at_origin(axes, row); });
  if (zeros < 3) return false;
  const auto position_of = [&](std::size_t row) {
    return std::array{axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)};
  };
  std::optional<std::array<double, 3>> next;
  double nearest = std::numeric_limits<double>::infinity();
  for (std::size_t row = 0; row < cloud.size(); ++row) {
    const auto [x, y, z] = position_of(row);
    if (const double square = x * x + y * y + z * z; square > 0 && square < nearest) {
      nearest = square;
      next = {x, y, z};
    }
  }
  return next &&
         zeros > 2 * count_rows(cloud.size(), [&](std::size_t row) { return position_of(row) == next; });
}

VoidRows count_void_rows(const PointCloud& cloud) {
  const Axes axes = cloud.coordinates();
  const auto is_gap = [&](std::size_t row) { return cloud.zeros_are_gaps && is_at_origin(axes, row); };
  VoidRows rows{.zeros = cloud.zeros_are_gaps ? count_rows(cloud.size(), is_gap) : 0};
  if (const Field* const flags = withheld_flags(cloud)) {
    rows.withheld = count_rows(cloud.size(), [&](std::size_t row) {
      return flags->at(row) == 1 && is_finite_row(axes, row) && !is_gap(row);
    });
  }
  return rows;
}

std::string note_on_gaps(std::size_t rows) {
  return "The input has " + counted(rows, "row") +
         " at 0 0 0, which scanners write where they saw nothing. Such rows are kept, but are not shown or "
         "computed with.";
}

void add_notes_on(const VoidRows& rows, Notes& notes) {
  if (rows.zeros > 0) notes.push_back(note_on_gaps(rows.zeros));
  if (rows.withheld > 0) {
    notes.push_back("The input flags " + counted(rows.withheld, "point") +
                    " as withheld. Such points are kept, but are not shown or computed with until the field "
                    "withheld is dropped.");
  }
}

void add_notes_on_units(const PointCloud& cloud, Notes& notes) {
  if (cloud.units[0].is_angle()) {
    notes.push_back(note_on_degrees(cloud));
  } else if (!are_uniform(cloud.units)) {
    notes.push_back("The input's axes are not in one unit: it has " + text_of(cloud.units) +
                    ". Its coordinates stay as they are; normals and distances are found with all three in " +
                    printable(cloud.units[0].name) + ".");
  } else if (!cloud.units[0].is_known() && looks_like_degrees(cloud)) {
    notes.emplace_back(
        "The input's x and y look like degrees, but it does not say so, and they are taken to be in the unit "
        "of z. If they are longitude and latitude, pass --units degree,degree,m.");
  }
}

void add_measuring_notes(const PointCloud& cloud, Notes& notes) {
  add_notes_on(count_void_rows(cloud), notes);
  add_notes_on_units(cloud, notes);
}

Stretch stretch_of(const PointCloud& cloud) {
  return stretch_to(length_unit_of(cloud.units), cloud.units,
                    cloud.units[0].is_angle() ? spread_of(cloud, 1)[1] : 0);
}

PointCloud measurable(PointCloud cloud, const Stretch& stretch) {
  const Field* const flags = withheld_flags(cloud);
  if (stretch == no_stretch && flags == nullptr && !cloud.zeros_are_gaps) return cloud;
  const Axes axes = cloud.coordinates();
  std::array<Field, 3> fields;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool stays_single = axes[axis]->type == ScalarType::float32 && stretch == no_stretch;
    fields[axis] = Field::unwritten(axes[axis]->name,
                                    stays_single ? ScalarType::float32 : ScalarType::float64, cloud.size());
  }
  tbb::parallel_for(std::size_t{0}, cloud.size(), [&](std::size_t row) {
    const bool is_void =
        (flags != nullptr && flags->at(row) == 1) || (cloud.zeros_are_gaps && is_at_origin(axes, row));
    for (std::size_t axis = 0; axis < 3; ++axis)
      fields[axis].set(
          row, is_void ? std::numeric_limits<double>::quiet_NaN() : axes[axis]->at(row) * stretch[axis]);
  });
  for (std::size_t axis = 0; axis < 3; ++axis) cloud.points.replace(axes[axis], std::move(fields[axis]));
  if (flags != nullptr) cloud.points.remove(flags);
  cloud.zeros_are_gaps = false;
  cloud.units = {};
  return cloud;
}

void bring_to_common_units(PointCloud& reference, PointCloud& query, Notes& notes) {
  const bool both_known = reference.units[0].is_known() && query.units[0].is_known();
  const std::string theirs = text_of(reference.units);
  const std::string own = text_of(query.units);
  if (both_known && reference.units[0].is_angle() != query.units[0].is_angle()) {
    throw Error("the reference has the units " + excerpt(theirs) + " and the query " + excerpt(own) +
                ", so they cannot be compared; project both into one coordinate system first");
  }
  if (!both_known) {
    const Units known = query.units[0].is_known() ? query.units : reference.units;
    if (!are_uniform(known))
      notes.push_back("Only one cloud names its units, and the other is taken to have " + text_of(known) +
                      " too.");
    reference.units = query.units = known;
  }
  const Unit length = length_unit_of(query.units);
  const double latitude = query.units[0].is_angle() ? spread_of(query, 1)[1] * query.units[1].radians : 0;
  const auto stretch = [&](const Units& units) {
    return stretch_to(length, units, units[1].is_angle() ? latitude / units[1].radians : 0);
  };
  const Stretch of_reference = stretch(reference.units);
  const Stretch of_query = stretch(query.units);
  if (both_known && theirs != own && of_reference != of_query) {
    notes.push_back("The clouds have different units: the reference " + theirs + "; the query " + own +
                    ". Both were converted, and the unit of the distances is the " + printable(length.name) +
                    ".");
  }
  reference = measurable(std::move(reference), of_reference);
  query = measurable(std::move(query), of_query);
}

}  // namespace urchin::cloud
