// Geomview's OFF, as text.

#include "core/cloud/faces.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/text_columns.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

bool is_blank_or_comment(std::string_view line) { return is_blank_line(line.substr(0, line.find('#'))); }

/// Whether these three values of each of the first rows are a unit vector, or zero.
bool hold_normals(TextLines lines, std::size_t rows, std::size_t first) {
  for (std::size_t row = 0; row < std::min<std::size_t>(rows, 256); ++row) {
    const auto values = words(lines.next_content().value_or(""));
    double square = 0;
    for (std::size_t index = first; index < std::min(first + 3, values.size()); ++index)
      square += std::pow(parse_number(values[index]).value_or(0), 2);
    if (square > 0 && std::abs(square - 1) > 0.02) return false;
  }
  return true;
}

/// The letters before OFF say what follows a vertex's position. The format puts a normal before a colour
/// and writes CNOFF; MeshLab puts it after and writes NCOFF. Not every program keeps to either.
std::vector<Field> off_fields(std::string_view letters, const TextLines& lines, std::size_t rows) {
  const std::size_t values = words(TextLines(lines).next_content().value_or("")).size();
  const bool has_normals = letters.find('n') != std::string_view::npos;
  const bool textured = letters.starts_with("st");
  std::vector<std::string_view> names(position_names.begin(), position_names.end());
  if (letters.find('c') != std::string_view::npos) {
    names.insert(names.end(), colour_names.begin(), colour_names.end());
    if (values > names.size() + (has_normals ? 3 : 0) + (textured ? 2 : 0)) names.emplace_back("alpha");
  }
  if (has_normals) {
    const bool fits_first = hold_normals(lines, rows, 3);
    const bool fits_last = hold_normals(lines, rows, names.size());
    const bool is_last = fits_first == fits_last ? letters.ends_with("nc") : fits_last;
    names.insert(is_last ? names.end() : names.begin() + 3, normal_names.begin(), normal_names.end());
  }
  if (textured) names.insert(names.end(), {"s", "t"});
  return fields_named(names, ScalarType::float64);
}

void read_off_faces(TextLines& lines, std::size_t count, const Input& input, PointCloud& cloud) {
  FaceList faces;
  bool has_colours = false;
  for (std::size_t face = 0; face < count; ++face) {
    auto line = lines.next_content();
    if (!line) throw Error("the file is cut short: it ends before the last of its " + counted(count, "face"));
    report_lines(lines, input.progress);
    const auto corners = parse_count(take_word(*line));
    if (!corners) lines.fail("expected a face's number of corners");
    for (std::size_t corner = 0; corner < *corners; ++corner) {
      const auto row = parse_count(take_word(*line));
      if (!row || *row >= cloud.size())
        lines.fail("a face needs " + counted(*corners, "corner") + ", each a number below " +
                   grouped(cloud.size()));
      faces.add_corner(static_cast<std::uint32_t>(*row));
    }
    faces.end_face();
    has_colours = has_colours || !is_blank_line(*line);
  }
  faces.attach_to(cloud);
  if (has_colours) input.notes.emplace_back("The colours of the faces were not read.");
}

}  // namespace

PointCloud read_off(const Input& input) {
  TextLines lines(input.contents);
  std::string_view line = lines.next_content().value_or("");
  const std::size_t letter_count = lower_case(line).find("off");
  const std::string letters = lower_case(line.substr(0, letter_count));
  if (letter_count == std::string::npos || letters.find_first_not_of("stcn") != std::string::npos) {
    throw Error("this is not a 3D OFF file: it starts with " + excerpt(line));
  }
  line.remove_prefix(letter_count + 3);
  if (is_blank_line(line)) line = lines.next_content().value_or("");
  const auto points = parse_count(take_word(line));
  const auto faces = parse_count(take_word(line));
  if (!points || !faces) lines.fail("expected the numbers of vertices and faces, as text");

  std::vector<Field> fields = off_fields(letters, lines, *points);
  const TextRows rows(lines, *points, is_blank_or_comment, input.progress);
  if (rows.count() < *points) fail_promise(*points, rows.count());
  rows.require_values(fields.size());
  read_word_rows(rows, allocate_columns(fields, *points), input.progress);
  narrow_whole_fields(fields);
  PointCloud cloud = cloud_from_fields(std::move(fields), *points);
  read_off_faces(lines, *faces, input, cloud);
  return cloud;
}

}  // namespace urchin::cloud
