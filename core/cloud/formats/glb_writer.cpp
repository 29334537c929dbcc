// Binary glTF 2.0: a chunk of JSON that describes one mesh, and a chunk with its arrays.

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "core/cloud/colours.hpp"
#include "core/cloud/faces.hpp"
#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/guides.hpp"
#include "core/io/binary_rows.hpp"

namespace urchin::cloud {
namespace {

/// The numbers that glTF takes from OpenGL.
namespace gl {
constexpr int points = 0;
constexpr int triangles = 4;
constexpr int unsigned_short = 5123;
constexpr int unsigned_int = 5125;
constexpr int real = 5126;
constexpr int vertex_array = 34962;
constexpr int index_array = 34963;
}  // namespace gl

/// The arrays of a file, and what its JSON says of them.
struct GlbArrays {
  std::vector<std::string_view> pieces;
  std::size_t bytes = 0;
  nlohmann::json views;
  nlohmann::json accessors;

  /// Returns the accessor's number. `values` must outlive this.
  template <class T>
  std::size_t add(std::span<const T> values, nlohmann::json accessor, int target) {
    pieces.emplace_back(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    accessor["bufferView"] = views.size();
    views.push_back(
        {{"buffer", 0}, {"byteOffset", bytes}, {"byteLength", values.size_bytes()}, {"target", target}});
    accessors.push_back(std::move(accessor));
    bytes += values.size_bytes();
    return accessors.size() - 1;
  }
};

using LinearColour = std::array<std::uint16_t, 4>;

/// glTF's colours are linear in light, and a scan's are sRGB.
RawVector<LinearColour> linear_colours(const Colours& colours, std::size_t rows) {
  RawVector<LinearColour> all(rows, LinearColour{0, 0, 0, 65535});
  for (std::size_t channel = 0; channel < colours.channels.size(); ++channel) {
    for (std::size_t row = 0; row < rows; ++row) {
      const double level = colours.channels.at(channel)->at(row) / colours.white;
      const double light = level > 0.04045 ? std::pow((level + 0.055) / 1.055, 2.4) : level / 12.92;
      all[row].at(channel) = static_cast<std::uint16_t>(light > 0 ? std::lround(65535 * light) : 0);
    }
  }
  return all;
}

}  // namespace

void write_glb(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& notes) {
  const FiniteBounds bounds = finite_bounds(cloud);
  if (bounds.count < cloud.size())
    throw Error("GLB cannot hold " + counted(cloud.size() - bounds.count, "row") +
                " without a finite position");
  // Positions are floats, so those that are far from the origin are kept from their middle, where the node
  // stands.
  std::array<double, 3> middle{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double centre = bounds.low.at(axis) / 2 + bounds.high.at(axis) / 2;
    const double size = std::max(
        {bounds.high[0] - bounds.low[0], bounds.high[1] - bounds.low[1], bounds.high[2] - bounds.low[2]});
    if (std::abs(centre) > 10 * size) middle.at(axis) = std::round(centre);
  }
  const auto local = [&middle](const std::array<double, 3>& world) {
    return std::array{static_cast<float>(world[0] - middle[0]), static_cast<float>(world[1] - middle[1]),
                      static_cast<float>(world[2] - middle[2])};
  };
  const auto [x, y, z] = cloud.coordinates();
  RawVector<std::array<float, 3>> positions(cloud.size());
  for (std::size_t row = 0; row < cloud.size(); ++row)
    positions[row] = local({x->at(row), y->at(row), z->at(row)});

  GlbArrays arrays;
  const auto accessor = [&cloud](int component, const char* type) {
    return nlohmann::json{{"componentType", component}, {"type", type}, {"count", cloud.size()}};
  };
  nlohmann::json placed = accessor(gl::real, "VEC3");
  placed.update({{"min", local(bounds.low)}, {"max", local(bounds.high)}});
  nlohmann::json primitive{{"mode", gl::points}, {"material", 0}};
  primitive["attributes"]["POSITION"] = arrays.add<std::array<float, 3>>(positions, placed, gl::vertex_array);
  std::vector<const Field*> kept{x, y, z};

  RawVector<Vec3> normals = cloud.has_normals() ? unit_normals(cloud) : RawVector<Vec3>();
  if (!normals.empty()) {
    if (const auto lacking = static_cast<std::size_t>(std::ranges::count(normals, Vec3{0, 0, 0}));
        lacking > 0)
      notes.push_back("GLB needs a normal everywhere, so it is 0 0 1 for the " + counted(lacking, "point") +
                      " that had none.");
    std::ranges::replace(normals, Vec3{0, 0, 0}, Vec3{0, 0, 1});
    primitive["attributes"]["NORMAL"] =
        arrays.add<Vec3>(normals, accessor(gl::real, "VEC3"), gl::vertex_array);
    for (const std::string_view name : normal_names) kept.push_back(cloud.points.find(name));
  }
  RawVector<LinearColour> colours;
  if (const std::optional<Colours> own = colours_of(cloud.points)) {
    colours = linear_colours(*own, cloud.size());
    nlohmann::json coloured = accessor(gl::unsigned_short, "VEC4");
    coloured["normalized"] = true;
    primitive["attributes"]["COLOR_0"] = arrays.add<LinearColour>(colours, coloured, gl::vertex_array);
    kept.insert(kept.end(), own->channels.begin(), own->channels.end());
  }
  note_other_fields("GLB", cloud, {kept}, notes);
  const std::vector<Triangle> triangles = triangles_of(cloud);
  if (!triangles.empty()) {
    primitive["mode"] = gl::triangles;
    primitive["indices"] = arrays.add<Triangle>(
        triangles, {{"componentType", gl::unsigned_int}, {"type", "SCALAR"}, {"count", 3 * triangles.size()}},
        gl::index_array);
  }

  nlohmann::json document{{"asset", {{"version", "2.0"}, {"generator", "Urchin"}}},
                          {"scene", 0},
                          {"bufferViews", arrays.views},
                          {"accessors", arrays.accessors}};
  document["scenes"][0]["nodes"][0] = 0;
  document["nodes"][0] = {{"mesh", 0}, {"translation", middle}};
  document["meshes"][0]["primitives"][0] = primitive;
  document["materials"][0] = {{"doubleSided", true}, {"pbrMetallicRoughness", {{"metallicFactor", 0}}}};
  document["buffers"][0]["byteLength"] = arrays.bytes;
  std::string json = document.dump();
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::size_t size = 28 + json.size() + arrays.bytes;
  if (!std::in_range<std::uint32_t>(size))
    throw Error("a GLB file holds 4 GiB at most, and this would take " + byte_size(size));
  const auto word = [](std::size_t number) { return packed_bytes(static_cast<std::uint32_t>(number)); };
  file.write("glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json + word(arrays.bytes) + "BIN" +
             '\0');
  for (const std::string_view piece : arrays.pieces) {
    progress.throw_if_cancelled();
    file.write(piece);
  }
}

}  // namespace urchin::cloud
