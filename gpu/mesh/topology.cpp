// Borders, normals and measures of a mesh, and dropping what it no longer uses.

#include "gpu/mesh/portable.hpp"

namespace urchin::mesh {
inline namespace URCHIN_BACKEND_NAMESPACE {

// Around an inner vertex, each neighbour comes once after it and once before it, so the sum is zero.
Buffer<uint32_t> find_borders(const Mesh& mesh) {
  Device& device = *mesh.positions.device();
  Buffer<uint32_t> buffer = gpu::filled(device, mesh.positions.size(), 0U);
  uint32_t* sums = buffer.data();
  const Triangle* triangles = mesh.triangles.data();
  gpu::for_each_index(device, mesh.triangles.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Triangle triangle = triangles[index];
    gpu::add_to(sums[triangle.a], scrambled(triangle.b) - scrambled(triangle.c));
    gpu::add_to(sums[triangle.b], scrambled(triangle.c) - scrambled(triangle.a));
    gpu::add_to(sums[triangle.c], scrambled(triangle.a) - scrambled(triangle.b));
  });
  return buffer;
}

Mesh without_struck_triangles(const Mesh& mesh) {
  Device& device = *mesh.positions.device();
  const Triangle* triangles = mesh.triangles.data();
  const Buffer<uint32_t> kept_buffer =
      gpu::indices_where(device, mesh.triangles.size(),
                         [=] URCHIN_PORTABLE(uint32_t index) { return triangles[index].a != absent; });
  const uint32_t* kept = kept_buffer.data();
  Buffer<uint32_t> number_buffer = gpu::filled(device, mesh.positions.size() + 1, 0U);
  uint32_t* numbers = number_buffer.data();
  gpu::for_each_index(device, kept_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Triangle triangle = triangles[kept[index]];
    gpu::store_shared(numbers[triangle.a], 1);
    gpu::store_shared(numbers[triangle.b], 1);
    gpu::store_shared(numbers[triangle.c], 1);
  });
  const uint32_t vertices = counts_to_starts(number_buffer);

  Mesh result{{device, vertices}, {device, mesh.support.empty() ? 0 : vertices}, {}};
  const Vec3* old_positions = mesh.positions.data();
  const Support* old_support = mesh.support.empty() ? nullptr : mesh.support.data();
  Vec3* positions = result.positions.data();
  Support* support = result.support.data();
  gpu::for_each_index(device, mesh.positions.size(), [=] URCHIN_PORTABLE(uint32_t vertex) {
    if (numbers[vertex] == numbers[vertex + 1]) return;
    positions[numbers[vertex]] = old_positions[vertex];
    if (old_support != nullptr) support[numbers[vertex]] = old_support[vertex];
  });
  result.triangles = gpu::tabulate<Triangle>(device, kept_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Triangle triangle = triangles[kept[index]];
    return Triangle{numbers[triangle.a], numbers[triangle.b], numbers[triangle.c]};
  });
  return result;
}

}  // namespace URCHIN_BACKEND_NAMESPACE

namespace {

/// A triangle counts for a corner as the sine of its angle there, so that slivers count for little.
struct AddCornerNormals {
  const Vec3* positions;
  const Triangle* triangles;
  uint32_t* sums;

  URCHIN_PORTABLE void add(uint32_t vertex, uint32_t next, uint32_t last) const {
    const Vec3 normal = cross(direction_of(positions[next] - positions[vertex]),
                              direction_of(positions[last] - positions[vertex]));
    uint32_t* const sum = sums + std::size_t{3} * vertex;
    gpu::add_to(sum[0], static_cast<uint32_t>(fixed_point(normal.x, 0x1p22F)));
    gpu::add_to(sum[1], static_cast<uint32_t>(fixed_point(normal.y, 0x1p22F)));
    gpu::add_to(sum[2], static_cast<uint32_t>(fixed_point(normal.z, 0x1p22F)));
  }

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const Triangle triangle = triangles[index];
    add(triangle.a, triangle.b, triangle.c);
    add(triangle.b, triangle.c, triangle.a);
    add(triangle.c, triangle.a, triangle.b);
  }
};

Buffer<Vec3> normals_of(const Mesh& mesh) {
  Device& device = *mesh.positions.device();
  Buffer<uint32_t> sum_buffer = gpu::filled(device, 3 * mesh.positions.size(), 0U);
  uint32_t* sums = sum_buffer.data();
  gpu::for_each_index(device, mesh.triangles.size(),
                      AddCornerNormals{mesh.positions.data(), mesh.triangles.data(), sums});
  return gpu::tabulate<Vec3>(device, mesh.positions.size(), [=] URCHIN_PORTABLE(uint32_t vertex) {
    const uint32_t* const sum = sums + std::size_t{3} * vertex;
    return direction_of(
        Index3{static_cast<int>(sum[0]), static_cast<int>(sum[1]), static_cast<int>(sum[2])}.as_vector());
  });
}

Measures measures_of(const Mesh& mesh) {
  Device& device = *mesh.positions.device();
  const Vec3* positions = mesh.positions.data();
  const Triangle* triangles = mesh.triangles.data();
  Measures measures{ordered_sum(device, mesh.triangles.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Vec3 twice = area_vector(positions, triangles[index]);
    return std::sqrt(double{dot(twice, twice)}) / 2;
  })};
  const Buffer<uint32_t> border_buffer = find_borders(mesh);
  const uint32_t* borders = border_buffer.data();
  if (gpu::count_where(device, border_buffer.size(),
                       [=] URCHIN_PORTABLE(uint32_t vertex) { return borders[vertex] != 0; }) == 0) {
    measures.volume = ordered_sum(device, mesh.triangles.size(), [=] URCHIN_PORTABLE(uint32_t index) {
      return double{dot(positions[triangles[index].a] - positions[0],
                        area_vector(positions, triangles[index]))} /
             6;
    });
  }
  return measures;
}

}  // namespace

template <>
Buffer<Vec3> vertex_normals<gpu::this_backend>(const Mesh& mesh) {
  return normals_of(mesh);
}

template <>
Measures measure_mesh<gpu::this_backend>(const Mesh& mesh) {
  return measures_of(mesh);
}

}  // namespace urchin::mesh
