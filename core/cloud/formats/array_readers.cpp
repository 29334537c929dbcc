// Bare arrays, which do not say what their columns are: NumPy's .npy, and lidar frames in .bin.

#include "core/cloud/formats/codecs.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/npy.hpp"
#include "core/io/numbers.hpp"

namespace urchin::cloud {
namespace {

/// An entry of `--columns`: NAME, or NAME:TYPE. A number is a float32 unless it says otherwise.
Field field_of_entry(std::string_view entry) {
  const std::size_t colon = entry.rfind(':');
  Field field{.name = std::string(trimmed(entry.substr(0, colon)))};
  if (std::ranges::count(position_names, lower_case(field.name)) > 0) field.name = lower_case(field.name);
  if (colon == std::string_view::npos) return field;
  std::string known;
  for (auto type = ScalarType::int8; type <= ScalarType::float64;
       type = ScalarType(static_cast<int>(type) + 1)) {
    field.type = type;
    if (name_of(type) == trimmed(entry.substr(colon + 1))) return field;
    known.append(" ").append(name_of(type));
  }
  throw Error("in the given columns, the type of " + excerpt(entry) + " is not one of" + known);
}

/// Without the fields that are called `_`.
PointCloud cloud_of_columns(std::vector<Field> fields, std::size_t rows) {
  PointCloud cloud;
  cloud.points.rows = rows;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Field& field = fields[index];
    if (field.name.empty() || field.name == "_") continue;
    if (cloud.points.unused_name(field.name) != field.name)
      throw Error("in the given columns, two columns are called " + excerpt(field.name));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (field.name == position_names.at(axis)) cloud.source_columns.at(axis) = index + 1;
    }
    cloud.points.add(std::move(field));
  }
  return cloud;
}

TextPreview preview_of_array(const Table& table) {
  constexpr std::size_t shown_rows = 64;
  TextPreview preview{.titles = std::vector<std::string>(table.fields.size()), .rows = {}, .guess = {}};
  for (std::size_t index = 0; index < table.fields.size(); ++index)
    preview.guess.push_back(index < 3 ? std::string(position_names.at(index))
                                      : "column" + std::to_string(index + 1));
  for (std::size_t row = 0; row < std::min(table.rows, shown_rows); ++row) {
    std::vector<std::string>& cells = preview.rows.emplace_back();
    for (const auto& field : table.fields)
      append_value(cells.emplace_back(), field->type, &field->bytes[row * size_of(field->type)]);
  }
  return preview;
}

}  // namespace

TextPreview preview_npy(std::string_view contents, const Progress& progress) {
  Notes notes;
  return preview_of_array(parse_npy(contents, most_fields, progress, notes));
}

TextPreview preview_bin(std::string_view contents) {
  std::vector<Field> fields(4);
  const std::size_t rows = std::min<std::size_t>(contents.size() / (fields.size() * sizeof(float)), 256);
  read_binary_rows(contents, rows, allocate_columns(fields, rows), false, Progress());
  TextPreview preview = preview_of_array(cloud_from_fields(std::move(fields), rows).points);
  preview.has_free_width = true;
  return preview;
}

PointCloud read_npy(const Input& input) {
  Notes said_again;  // by parse_npy
  const NpyLayout layout = npy_layout(input.contents, input.contents.size(), most_points, said_again);
  if (layout.columns < 3 || layout.columns > most_fields || (layout.rows == 3 && layout.columns > 16)) {
    throw Error("the array has " + counted(layout.rows, "row") + " of " + counted(layout.columns, "value") +
                ", and a cloud needs a row for each point, with its x, y and z");
  }
  std::vector<std::string> names = input.options.columns;
  if (names.empty() && layout.columns == 3) names = {"x", "y", "z"};
  if (names.size() != layout.columns) {
    throw Error("the array has " + counted(layout.columns, "column") +
                "; name each of them, as with --columns x,y,z,intensity, and give _ for one to leave out");
  }
  require_point_count(layout.rows);
  Table table = parse_npy(input.contents, most_fields, input.progress, input.notes);
  std::vector<Field> fields;
  for (std::size_t index = 0; index < names.size(); ++index) {
    fields.push_back(*std::exchange(table.fields[index], nullptr));
    fields.back().name = field_of_entry(names[index]).name;
  }
  return cloud_of_columns(std::move(fields), table.rows);
}

PointCloud read_bin(const Input& input) {
  if (input.contents.starts_with("CCB"))
    throw Error("this is CloudCompare's own format; save it from there as LAZ, E57 or PLY");
  if (input.options.columns.empty()) {
    throw Error(
        "a .bin file does not say what it holds; name the floats of a point, as with --columns "
        "x,y,z,intensity for KITTI, or x,y,z,intensity,ring for nuScenes");
  }
  std::vector<Field> fields;
  std::size_t row_bytes = 0;
  for (const std::string& entry : input.options.columns)
    row_bytes += size_of(fields.emplace_back(field_of_entry(entry)).type);
  if (input.contents.size() % row_bytes != 0) {
    throw Error("the given columns make points of " + counted(row_bytes, "byte") + ", and the file's " +
                counted(input.contents.size(), "byte") + " are no whole number of those");
  }
  const std::size_t rows = input.contents.size() / row_bytes;
  require_point_count(rows);
  read_binary_rows(input.contents, rows, allocate_columns(fields, rows), false, input.progress);
  return cloud_of_columns(std::move(fields), rows);
}

}  // namespace urchin::cloud
