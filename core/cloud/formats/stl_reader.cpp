// STL, binary and text.

#include <bit>
#include <unordered_map>

#include "core/cloud/faces.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

/// STL repeats a vertex for every triangle that has it. This gives each once.
class WeldedMesh {
 public:
  using Vertex = std::array<double, 3>;

  explicit WeldedMesh(ScalarType type) : fields_(fields_named(position_names, type)) {}

  void add_corner(const Vertex& vertex) {
    Bits bits{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      bits[axis] = std::bit_cast<std::uint64_t>(vertex[axis] + 0.0);
    const auto [place, is_new] = rows_.try_emplace(bits, static_cast<std::uint32_t>(rows_.size()));
    faces_.add_corner(place->second);
    for (std::size_t axis = 0; is_new && axis < 3; ++axis) fields_[axis].push_back(vertex[axis]);
  }

  void end_face() { faces_.end_face(); }

  PointCloud finish() {
    PointCloud cloud = cloud_from_fields(std::move(fields_), rows_.size());
    faces_.attach_to(cloud);
    return cloud;
  }

 private:
  using Bits = std::array<std::uint64_t, 3>;

  struct Hash {
    std::size_t operator()(const Bits& bits) const {
      return std::hash<std::string_view>()({reinterpret_cast<const char*>(bits.data()), sizeof(bits)});
    }
  };

  std::vector<Field> fields_;
  std::unordered_map<Bits, std::uint32_t, Hash> rows_;
  FaceList faces_;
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
  WeldedMesh mesh(ScalarType::float32);
  for (std::size_t triangle = 0; triangle < triangles; ++triangle) {
    if (triangle % 16384 == 0) input.progress.advance(triangle, triangles);
    for (const Vec3 corner : value_in<std::array<Vec3, 3>>(
             input.contents, stl_header_bytes + triangle * stl_triangle_bytes + sizeof(Vec3))) {
      mesh.add_corner({corner.x, corner.y, corner.z});
    }
    mesh.end_face();
  }
  return mesh.finish();
}

PointCloud read_text_stl(const Input& input) {
  TextLines lines(input.contents);
  WeldedMesh mesh(ScalarType::float64);
  std::string keyword;
  bool is_in_face = false;
  while (auto line = lines.next_content()) {
    report_lines(lines, input.progress);
    keyword = lower_case(take_word(*line));
    if (std::exchange(is_in_face, keyword == "vertex") && !is_in_face) mesh.end_face();
    if (!is_in_face) continue;
    WeldedMesh::Vertex vertex{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      take_value(lines, *line, ScalarType::float64, position_names[axis], &vertex[axis]);
    mesh.add_corner(vertex);
  }
  if (!keyword.starts_with("endsolid") && keyword != "end")
    throw Error("the file is cut short: it does not end with endsolid");
  return mesh.finish();
}

}  // namespace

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
