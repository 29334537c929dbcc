// OBJ, OFF and STL.

#include <algorithm>
#include <format>
#include <ranges>

#include <Eigen/Geometry>

#include "core/cloud/colours.hpp"
#include "core/cloud/faces.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/portable.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/numbers.hpp"
#include "core/io/write_in_pieces.hpp"

namespace urchin::cloud {
namespace {

using FieldList = std::vector<const Field*>;
constexpr std::size_t rows_a_piece = 16384;

FieldList fields_called(const Table& points, std::span<const std::string_view> names) {
  FieldList fields;
  for (const std::string_view name : names) fields.push_back(points.find(name));
  return std::ranges::count(fields, nullptr) > 0 ? FieldList() : fields;
}

void append_values(std::string& text, const FieldList& fields, std::size_t row) {
  for (const Field* const field : fields) {
    if (!text.empty() && text.back() != '\n') text += ' ';
    append_value(text, field->type, &field->bytes[row * size_of(field->type)]);
  }
}

/// `append(text, index)` adds one line, without its end.
template <class Append>
void write_lines(OutputFile& file, std::size_t count, const Progress& progress, const Append& append) {
  write_in_pieces(file, count, rows_a_piece, progress,
                  [&](std::string& text, std::size_t begin, std::size_t end) {
                    for (std::size_t index = begin; index < end; ++index) {
                      append(text, index);
                      text += '\n';
                    }
                  });
}

/// `append(text, rows)` adds the line of a face with those corners.
template <class Append>
void write_faces(OutputFile& file, const Field* corners, const Progress& progress, const Append& append) {
  if (corners == nullptr || !corners->list) return;
  const std::vector<std::size_t>& starts = corners->list->starts;
  const auto row_at = [corners](std::size_t index) { return static_cast<std::size_t>(corners->at(index)); };
  write_lines(file, starts.size() - 1, progress, [&](std::string& text, std::size_t face) {
    append(text, std::views::iota(starts[face], starts[face + 1]) | std::views::transform(row_at));
  });
}

void append_facet(std::string& bytes, const std::array<const Field*, 3>& axes, const Triangle& triangle,
                  Encoding encoding) {
  std::array<Eigen::Vector3d, 4> vectors;  // the normal, and the corners
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const std::uint32_t row = triangle.at(corner);
    vectors.at(corner + 1) = {axes[0]->at(row), axes[1]->at(row), axes[2]->at(row)};
  }
  vectors[0] = (vectors[2] - vectors[1]).cross(vectors[3] - vectors[1]).normalized();
  if (encoding == Encoding::binary) {
    for (const Eigen::Vector3d& vector : vectors)
      bytes += packed_bytes(static_cast<float>(vector.x()), static_cast<float>(vector.y()),
                            static_cast<float>(vector.z()));
    bytes.append(2, '\0');
    return;
  }
  const auto text = [&vectors](std::size_t index) {
    return std::format("{} {} {}\n", vectors.at(index).x(), vectors.at(index).y(), vectors.at(index).z());
  };
  bytes += "facet normal " + text(0) + " outer loop\n  vertex " + text(1) + "  vertex " + text(2) +
           "  vertex " + text(3) + " endloop\nendfacet\n";
}

}  // namespace

void note_other_fields(const std::string& format, const PointCloud& cloud,
                       std::initializer_list<std::vector<const Field*>> kept, Notes& notes) {
  std::string names;
  for (const auto& field : cloud.points.fields) {
    if (std::ranges::none_of(
            kept, [&](const FieldList& list) { return std::ranges::count(list, field.get()) > 0; }))
      names += (names.empty() ? "" : ", ") + printable(field->name);
  }
  if (!names.empty())
    notes.push_back(format + " has no place for these fields, which are left out: " + names + ".");
  if (!cloud.attachments.empty() && cloud.attachments.front().fields.size() > 1)
    notes.push_back(format + " keeps only the corners of the faces, and their other fields are left out.");
}

void write_obj(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& notes) {
  const Field* const corners = checked_corners_of(cloud);
  const FieldList position = fields_called(cloud.points, position_names);
  const FieldList normal = fields_called(cloud.points, normal_names);
  const std::optional<Colours> colours = colours_of(cloud.points);
  const FieldList channels =
      colours ? FieldList(colours->channels.begin(), colours->channels.end()) : FieldList();
  const double white = colours ? colours->white : 1;
  note_other_fields("OBJ", cloud, {position, normal, channels}, notes);
  write_lines(file, cloud.size(), progress, [&](std::string& text, std::size_t row) {
    append_values(text += 'v', position, row);
    for (const Field* const channel : channels) {
      const auto share = static_cast<float>(channel->at(row) / white);
      append_value(text += ' ', ScalarType::float32, &share);
    }
  });
  write_lines(file, normal.empty() ? 0 : cloud.size(), progress,
              [&](std::string& text, std::size_t row) { append_values(text += "vn", normal, row); });
  write_faces(file, corners, progress, [&](std::string& text, const auto& rows) {
    text += 'f';
    for (const std::size_t row : rows) {
      const std::string number = std::to_string(row + 1);
      text.append(" ").append(number);
      if (!normal.empty()) text.append("//").append(number);
    }
  });
}

void write_off(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& notes) {
  const Field* const corners = checked_corners_of(cloud);
  const std::optional<Colours> colours = colours_of(cloud.points);
  if (colours && colours->white != 255) notes.emplace_back("Colours are rounded to bytes.");
  PointCloud mesh = cloud;
  mesh.points = with_byte_colours(cloud.points);
  const FieldList position = fields_called(mesh.points, position_names);
  const FieldList normal = fields_called(mesh.points, normal_names);
  FieldList colour = colours ? fields_called(mesh.points, colour_names) : FieldList();
  if (!colour.empty() && mesh.points.find("alpha") != nullptr) colour.push_back(mesh.points.find("alpha"));
  note_other_fields("OFF", mesh, {position, normal, colour}, notes);
  file.write(std::format("{}{}OFF\n{} {} 0\n", colour.empty() ? "" : "C", normal.empty() ? "" : "N",
                         cloud.size(), corners == nullptr ? 0 : cloud.attachments.front().rows));
  write_lines(file, cloud.size(), progress, [&](std::string& text, std::size_t row) {
    for (const FieldList* const fields : {&position, &normal, &std::as_const(colour)})
      append_values(text, *fields, row);
    if (colour.size() == 3) text += " 255";
  });
  write_faces(file, corners, progress, [](std::string& text, const auto& rows) {
    text += std::to_string(rows.size());
    for (const std::size_t row : rows) text.append(" ").append(std::to_string(row));
  });
}

void write_stl(OutputFile& file, const PointCloud& cloud, Encoding encoding, const Progress& progress,
               Notes& notes) {
  const std::vector<Triangle> triangles = triangles_of(cloud);
  if (triangles.empty()) throw Error("STL holds only triangles, and this cloud has no faces");
  if (!std::in_range<std::uint32_t>(triangles.size()))
    throw Error("STL cannot hold " + counted(triangles.size(), "triangle"));
  note_other_fields("STL", cloud, {fields_called(cloud.points, position_names)}, notes);
  std::vector<bool> is_corner(cloud.size());
  for (const std::uint32_t row : std::views::join(triangles)) is_corner[row] = true;
  if (const auto lone = static_cast<std::size_t>(std::ranges::count(is_corner, false)); lone > 0)
    notes.push_back("STL cannot hold " + counted(lone, "point") + " outside any face, so that is left out.");

  if (encoding == Encoding::binary) {
    note_single_precision(cloud, notes);
    file.write(std::format("{:<80}", "Urchin") + packed_bytes(static_cast<std::uint32_t>(triangles.size())));
  } else {
    file.write("solid urchin\n");
  }
  const auto axes = cloud.coordinates();
  write_in_pieces(file, triangles.size(), rows_a_piece, progress,
                  [&](std::string& bytes, std::size_t begin, std::size_t end) {
                    for (std::size_t index = begin; index < end; ++index)
                      append_facet(bytes, axes, triangles[index], encoding);
                  });
  if (encoding == Encoding::text) file.write("endsolid urchin\n");
}

}  // namespace urchin::cloud
