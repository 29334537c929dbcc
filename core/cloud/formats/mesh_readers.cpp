// The vertices of OBJ, OFF and STL meshes.

#include <array>
#include <bit>
#include <unordered_set>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/text_columns.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

void note_faces(std::size_t faces, Notes& notes) {
  if (faces > 0)
    notes.push_back("Only the mesh's vertices are read, not its " + counted(faces, "face") + ".");
}

void report_lines(const TextLines& lines, const Progress& progress) {
  if (lines.number() % 16384 == 0) progress.advance(lines.position(), lines.size());
}

void append_words(const TextLines& at, std::string_view line, std::span<Field> fields) {
  for (Field& field : fields) {
    double value = 0;
    take_value(at, line, ScalarType::float64, field.name, &value);
    field.push_back(value);
  }
  if (!is_blank_line(line))
    at.fail("more than the " + counted(fields.size(), "value") +
            " of the lines above: " + excerpt(trimmed(line)));
}

std::vector<Field> obj_vertex_fields(std::string_view line, const TextLines& at) {
  constexpr std::array<std::string_view, 7> coloured{"x", "y", "z", "red", "green", "blue", "alpha"};
  constexpr std::array<std::string_view, 4> weighted{"x", "y", "z", "w"};
  const std::size_t count = words(line).size();
  if (count != 3 && count != 4 && count != 6 && count != 7)
    at.fail("a vertex has 3, 4, 6 or 7 values, not " + grouped(count));
  return fields_named(
      count == 4 ? std::span<const std::string_view>(weighted) : std::span(coloured).first(count),
      ScalarType::float64);
}

/// Whether each corner of a face, written v/vt/vn, takes the normal of its own number.
bool uses_own_normals(std::string_view face) {
  return std::ranges::all_of(words(face), [](std::string_view corner) {
    return std::ranges::count(corner, '/') < 2 ||
           corner.substr(0, corner.find('/')) == corner.substr(corner.rfind('/') + 1);
  });
}

bool is_blank_or_comment(std::string_view line) { return is_blank_line(line.substr(0, line.find('#'))); }

/// The letters before OFF say what follows a vertex's position: [ST][C][N]OFF.
std::vector<Field> off_fields(std::string_view letters, std::size_t values) {
  std::vector<std::string_view> names(position_names.begin(), position_names.end());
  const bool textured = letters.starts_with("st");
  if (letters.ends_with('n')) names.insert(names.end(), normal_names.begin(), normal_names.end());
  if (letters.find('c') != std::string_view::npos) {
    names.insert(names.end(), colour_names.begin(), colour_names.end());
    if (values > names.size() + (textured ? 2 : 0)) names.emplace_back("alpha");
  }
  if (textured) names.insert(names.end(), {"s", "t"});
  return fields_named(names, ScalarType::float64);
}

/// STL repeats a vertex for every triangle that has it.
class DistinctVertices {
 public:
  using Vertex = std::array<double, 3>;

  explicit DistinctVertices(ScalarType type) : fields_(fields_named(position_names, type)) {}

  void add(const Vertex& vertex) {
    Bits bits{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      bits[axis] = std::bit_cast<std::uint64_t>(vertex[axis] + 0.0);
    if (!seen_.insert(bits).second) return;
    for (std::size_t axis = 0; axis < 3; ++axis) fields_[axis].push_back(vertex[axis]);
  }

  PointCloud finish() { return cloud_from_fields(std::move(fields_), seen_.size()); }

 private:
  using Bits = std::array<std::uint64_t, 3>;

  struct Hash {
    std::size_t operator()(const Bits& bits) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(bits.data()), sizeof(bits)});
    }
  };

  std::vector<Field> fields_;
  std::unordered_set<Bits, Hash> seen_;
};

constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_triangle_bytes = 50;

PointCloud read_binary_stl(const Input& input) {
  const std::size_t triangles = value_in<std::uint32_t>(input.contents, 80);
  const std::size_t room = (input.contents.size() - stl_header_bytes) / stl_triangle_bytes;
  if (triangles > room)
    throw Error("the file is cut short: it promises " + counted(triangles, "triangle") + ", but holds " +
                grouped(room));
  if (triangles < room) input.notes.push_back(surplus_note((room - triangles) * stl_triangle_bytes));
  DistinctVertices vertices(ScalarType::float32);
  for (std::size_t triangle = 0; triangle < triangles; ++triangle) {
    if (triangle % 16384 == 0) input.progress.advance(triangle, triangles);
    for (const Vec3 corner : value_in<std::array<Vec3, 3>>(
             input.contents, stl_header_bytes + triangle * stl_triangle_bytes + sizeof(Vec3))) {
      vertices.add({corner.x, corner.y, corner.z});
    }
  }
  note_faces(triangles, input.notes);
  return vertices.finish();
}

PointCloud read_text_stl(const Input& input) {
  TextLines lines(input.contents);
  DistinctVertices vertices(ScalarType::float64);
  std::size_t triangles = 0;
  std::string keyword;
  while (auto line = lines.next_content()) {
    report_lines(lines, input.progress);
    keyword = lower_case(take_word(*line));
    if (keyword == "facet") ++triangles;
    if (keyword != "vertex") continue;
    DistinctVertices::Vertex vertex{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      take_value(lines, *line, ScalarType::float64, position_names[axis], &vertex[axis]);
    vertices.add(vertex);
  }
  if (!keyword.starts_with("endsolid") && keyword != "end")
    throw Error("the file is cut short: it does not end with endsolid");
  note_faces(triangles, input.notes);
  return vertices.finish();
}

}  // namespace

PointCloud read_obj(const Input& input) {
  TextLines lines(input.contents);
  std::vector<Field> fields;
  std::vector<Field> normals = fields_named(normal_names, ScalarType::float64);
  std::size_t faces = 0;
  bool normals_follow_vertices = true;
  while (auto line = lines.next_content()) {
    report_lines(lines, input.progress);
    const std::string keyword = lower_case(take_word(*line));
    if (keyword == "v") {
      if (fields.empty()) fields = obj_vertex_fields(*line, lines);
      append_words(lines, *line, fields);
    } else if (keyword == "vn") {
      append_words(lines, *line, normals);
    } else if (keyword == "f") {
      ++faces;
      normals_follow_vertices =
          normals_follow_vertices && (normals[0].bytes.empty() || uses_own_normals(*line));
    }
  }
  const std::size_t rows = fields.empty() ? 0 : fields[0].value_count();
  if (normals_follow_vertices && normals[0].value_count() == rows) {
    std::ranges::move(normals, std::back_inserter(fields));
  } else if (!normals[0].bytes.empty()) {
    input.notes.emplace_back(
        "The mesh's normals belong to its faces, not one to each vertex, so they were not read.");
  }
  note_faces(faces, input.notes);
  return cloud_from_fields(std::move(fields), rows);
}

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

  std::vector<Field> fields = off_fields(letters, words(TextLines(lines).next_content().value_or("")).size());
  const TextRows rows(lines, *points, is_blank_or_comment, input.progress);
  if (rows.count() < *points) fail_promise(*points, rows.count());
  rows.require_values(fields.size());
  read_word_rows(rows, allocate_columns(fields, *points), input.progress);
  if (TextRows(lines, *faces, is_blank_or_comment, input.progress).count() < *faces) {
    throw Error("the file is cut short: it ends before the last of its " + counted(*faces, "face"));
  }
  for (Field& field : fields) narrow_if_whole(field);
  note_faces(*faces, input.notes);
  return cloud_from_fields(std::move(fields), *points);
}

bool is_binary_stl(std::string_view contents) {
  return contents.size() >= stl_header_bytes &&
         contents.size() == stl_header_bytes + stl_triangle_bytes * value_in<std::uint32_t>(contents, 80);
}

PointCloud read_stl(const Input& input) {
  // Binary files may start with "solid" too, but they hold zeros, in their count if nowhere else.
  const bool has_zeros = input.contents.substr(0, 2 * stl_header_bytes).find('\0') != std::string_view::npos;
  return has_zeros || is_binary_stl(input.contents) ? read_binary_stl(input) : read_text_stl(input);
}

}  // namespace urchin::cloud
