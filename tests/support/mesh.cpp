#include "tests/support/mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/io/text_lines.hpp"
#include "core/text.hpp"

namespace urchin::test {
namespace {

using Triangle = std::array<Vec3, 3>;
using Line = std::span<const std::string_view>;

struct Mesh {
  Positions vertices;
  std::vector<Triangle> triangles;

  void add_vertex(Line line) {
    if (line.size() < 3) throw Error("a vertex has fewer than three coordinates");
    const auto number = [&line](std::size_t index) { return std::stof(std::string(line[index])); };
    vertices.push_back({number(0), number(1), number(2)});
  }

  void add_face(Line corners, std::size_t first_index) {
    const auto corner = [&](std::size_t index) {
      return vertices.at(std::stoul(std::string(corners[index])) - first_index);
    };
    for (std::size_t index = 2; index < corners.size(); ++index)
      triangles.push_back({corner(0), corner(index - 1), corner(index)});
  }
};

std::vector<Triangle> read_triangles(const std::filesystem::path& path) {
  const RawVector<char> bytes = read_file(path, Progress());
  TextLines lines({bytes.data(), bytes.size()});
  Mesh mesh;
  std::size_t off_vertices = 0;
  while (const auto text = lines.next()) {
    const std::vector<std::string_view> all = words(text->substr(0, text->find('#')));
    const Line line(all);
    if (line.empty() || line[0] == "OFF") continue;
    if (path.extension() == ".obj") {
      if (line[0] == "v") mesh.add_vertex(line.subspan(1));
      if (line[0] == "f") mesh.add_face(line.subspan(1), 1);
    } else if (off_vertices == 0) {
      off_vertices = std::stoul(std::string(line[0]));
    } else if (mesh.vertices.size() < off_vertices) {
      mesh.add_vertex(line);
    } else {
      mesh.add_face(line.subspan(1, std::min(std::stoul(std::string(line[0])), line.size() - 1)), 0);
    }
  }
  if (mesh.triangles.empty()) throw FileError(path, "holds no faces");
  return mesh.triangles;
}

}  // namespace

SampledSurface sample_mesh(const std::filesystem::path& path, std::size_t count, unsigned seed) {
  const std::vector<Triangle> triangles = read_triangles(path);
  Positions normals;
  std::vector<double> areas;
  for (const auto& [a, b, c] : triangles) {
    const Vec3 normal = cross(b - a, c - a);
    normals.push_back(normalised(normal));
    areas.push_back(length(normal));
  }

  std::mt19937 engine(seed);
  std::discrete_distribution<std::size_t> pick(areas.begin(), areas.end());
  Random random(seed + 1);
  SampledSurface surface;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t face = pick(engine);
    const auto& [a, b, c] = triangles[face];
    const float across = random.uniform();
    surface.positions.push_back(a + (b - a + (c - b) * across) * std::sqrt(random.uniform()));
    surface.normals.push_back(normals[face]);
  }
  return surface;
}

}  // namespace urchin::test
