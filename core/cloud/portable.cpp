#include "core/cloud/portable.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/cloud/colours.hpp"
#include "core/cloud/faces.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

bool are_plain(const Colours& colours) {
  for (std::size_t index = 0; index < colour_names.size(); ++index) {
    const Field& channel = *colours.channels.at(index);
    if (channel.type != ScalarType::uint8 || lower_case(channel.name) != colour_names.at(index)) return false;
  }
  return true;
}

/// Under these names, in lower case.
void make_real(Table& points, std::span<const std::string_view> names, ScalarType type) {
  for (const std::string_view name : names) {
    const Field* const field = points.find(name);
    if (field == nullptr || field->list) continue;
    Field real = field->converted(type);
    real.name = name;
    points.replace(field, std::move(real));
  }
}

/// What floats do to the points.
struct Rounding {
  double shift = 0;
  bool loses_detail = false;  ///< More than they would near the origin.
};

Rounding rounding_of(const PointCloud& cloud) {
  double shift = 0;
  for (const Field* const axis : cloud.coordinates()) {
    for (std::size_t row = 0; axis->type != ScalarType::float32 && row < cloud.size(); ++row) {
      const double value = axis->at(row);
      if (std::isfinite(value)) shift = std::max(shift, std::abs(value - static_cast<float>(value)));
    }
  }
  const FiniteBounds bounds = finite_bounds(cloud);
  double size = 0;
  for (std::size_t axis = 0; axis < 3; ++axis)
    size = std::max(size, bounds.high.at(axis) - bounds.low.at(axis));
  return {shift, shift > 1e-6 * size};
}

void add_note_on(const Rounding& rounding, Notes& notes) {
  if (rounding.shift == 0) return;
  notes.push_back(std::format(
      "Coordinates are written as floats, which loses digits: they move by up to {:.2g}.{}", rounding.shift,
      rounding.loses_detail ? " Shift the cloud towards the origin first to keep more." : ""));
}

}  // namespace

void note_single_precision(const PointCloud& cloud, Notes& notes) { add_note_on(rounding_of(cloud), notes); }

void add_portability_notes(const PointCloud& cloud, TypedFormat format, Notes& notes) {
  const auto is_double = [](const Field* axis) { return axis->type != ScalarType::float32; };
  if (format == TypedFormat::pcd && std::ranges::any_of(cloud.coordinates(), is_double))
    notes.emplace_back(
        "PCL reads only floats as a PCD's coordinates, and these are not; --portable writes floats.");
  if (const auto colours = colours_of(cloud.points); colours && !are_plain(*colours)) {
    notes.emplace_back(
        "CloudCompare, MeshLab, Open3D and PCL expect colours as bytes called red, green and blue, and these "
        "are not; --portable writes them so.");
  }
}

PointCloud with_portable_types(PointCloud cloud, TypedFormat format, Notes& notes) {
  const Rounding rounding = rounding_of(cloud);
  const bool keeps_doubles = format == TypedFormat::ply && rounding.loses_detail;
  if (keeps_doubles) {
    notes.emplace_back(
        "The coordinates stay doubles, since floats would lose detail so far from the origin. Of the four "
        "programs, PCL does not read those.");
  } else {
    add_note_on(rounding, notes);
  }
  make_real(cloud.points, position_names, keeps_doubles ? ScalarType::float64 : ScalarType::float32);
  make_real(cloud.points, normal_names, ScalarType::float32);
  if (const auto colours = colours_of(cloud.points); colours && colours->white != 255)
    notes.emplace_back("Colours are rounded to bytes.");
  cloud.points = with_byte_colours(std::move(cloud.points));
  if (format == TypedFormat::ply && corners_of(cloud) != nullptr) {
    const std::vector<Triangle> triangles = triangles_of(cloud);
    Table& faces = *std::ranges::find(cloud.attachments, face_element, &Table::name);
    const Field* const corners = corners_of(cloud);
    if (triangles.size() == faces.rows && corners->list && corners->list->common_length() == 3) {
      faces.replace(corners, *face_table_of(triangles).fields.front());
    } else {
      notes.push_back("The faces are written as " + counted(triangles.size(), "triangle") +
                      (faces.fields.size() > 1 ? ", without their other fields." : "."));
      faces = face_table_of(triangles);
    }
  }
  return cloud;
}

}  // namespace urchin::cloud
