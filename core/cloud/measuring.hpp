#pragma once

#include "core/cloud/point_cloud.hpp"

// A file's coordinates are kept as they are. To measure with them, the rows that are no points are left
// out, and the axes are brought to one unit.

namespace urchin::cloud {

/// LAS's flag for a point that is to be treated as deleted.
inline constexpr std::string_view withheld_name = "withheld";

/// Whether 0 0 0 is so much more common than the position next to it that it must stand for "no point".
[[nodiscard]] bool marks_gaps_with_zeros(const PointCloud& cloud);

/// The rows that have finite coordinates and are no points all the same.
struct VoidRows {
  std::size_t zeros = 0;
  std::size_t withheld = 0;
};

[[nodiscard]] VoidRows count_void_rows(const PointCloud& cloud);

[[nodiscard]] std::string note_on_gaps(std::size_t rows);

void add_notes_on(const VoidRows& rows, Notes& notes);
/// Says how unlike units are measured, or that the numbers look like degrees.
void add_notes_on_units(const PointCloud& cloud, Notes& notes);
/// Both of those.
void add_measuring_notes(const PointCloud& cloud, Notes& notes);

/// What takes its axes to `length_unit_of` its units.
[[nodiscard]] Stretch stretch_of(const PointCloud& cloud);

/// With its coordinates stretched, and NaN in void rows. If that changes nothing, it costs next to nothing.
[[nodiscard]] PointCloud measurable(PointCloud cloud, const Stretch& stretch);

/// Makes both `measurable`, in the query's unit of length. Throws if only one is in degrees.
void bring_to_common_units(PointCloud& reference, PointCloud& query, Notes& notes);

}  // namespace urchin::cloud
