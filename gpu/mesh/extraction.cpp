// Marching cubes. A cell has the vertices on the three edges from its lowest corner.

#include <cuda/std/bit>

#include "gpu/mesh/bands.hpp"
#include "gpu/mesh/cube_cases.hpp"

namespace urchin::mesh {
namespace {

/// A bit for each axis along which the cell's own edge is cut.
constexpr uint32_t own_cuts(uint32_t inside) {
  const uint32_t others = (inside >> 1U & 3U) | (inside >> 2U & 4U);
  return (inside & 1U) != 0 ? others ^ 7U : others;
}

struct Marcher {
  Lattice lattice;
  const Brick* bricks;
  const float* values;
  const uint32_t* cells;
  const CubeCase* cases;
  uint32_t* first_vertices;   ///< By cut cell; a count at first.
  uint32_t* first_triangles;  ///< The same.
  uint32_t* by_node;          ///< Its cell's first vertex, above its three bits of `own_cuts`.

  URCHIN_PORTABLE void count(uint32_t index) const {
    const uint32_t inside = Cube::at(cells[index], bricks, values).inside;
    first_vertices[index] = static_cast<uint32_t>(cuda::std::popcount(own_cuts(inside)));
    first_triangles[index] = cases[inside].triangles;
  }

  URCHIN_PORTABLE void place_vertices(uint32_t index, Vec3* positions) const {
    constexpr float margin = 0.03F;  // so that no triangle is without area
    const uint32_t node = cells[index];
    const Cube cube = Cube::at(node, bricks, values);
    const uint32_t cuts = own_cuts(cube.inside);
    uint32_t vertex = first_vertices[index];
    by_node[node] = vertex << 3U | cuts;
    const Vec3 corner = (bricks[node / brick_nodes].place * brick_side + place_of(node)).as_vector();
    for (uint32_t along = 1; along < 8; along *= 2) {
      if ((cuts & along) == 0) continue;
      const float share =
          std::clamp(values[node] / (values[node] - values[cube.nodes[along]]), +margin, 1 - margin);
      positions[vertex++] = lattice.origin + (corner + corner_of(along).as_vector() * share) * lattice.cell;
    }
  }

  /// At the end of the bricks, a triangle may lack a vertex, and is struck.
  URCHIN_PORTABLE void join_vertices(uint32_t index, Triangle* triangles) const {
    const Cube cube = Cube::at(cells[index], bricks, values);
    const CubeCase& own = cases[cube.inside];
    const auto vertex_on = [&](uint32_t edge) {
      const uint32_t entry = by_node[cube.nodes[edge / 4]];
      const uint32_t along = 1U << edge % 4;
      return (entry & along) == 0
                 ? absent
                 : (entry >> 3U) + static_cast<uint32_t>(cuda::std::popcount(entry & (along - 1)));
    };
    for (std::size_t place = 0; place < own.triangles; ++place) {
      const Triangle triangle{vertex_on(own.edges[3 * place]), vertex_on(own.edges[3 * place + 1]),
                              vertex_on(own.edges[3 * place + 2])};
      triangles[first_triangles[index] + place] =
          triangle.b == absent || triangle.c == absent ? Triangle{absent, 0, 0} : triangle;
    }
  }
};

Mesh march(const Indicator& indicator) {
  constexpr std::size_t most_cells = std::size_t{1}
                                     << 27U;  // so that a vertex's number leaves three bits free
  Device& device = *indicator.values.device();
  const Buffer<uint32_t> cells = gpu::indices_where(
      device, indicator.values.size(), CutCells{indicator.bricks.data(), indicator.values.data()});
  if (cells.size() > most_cells)
    throw CellTooFine(1.1F * indicator.lattice.cell *
                      std::sqrt(static_cast<float>(cells.size()) / static_cast<float>(most_cells)));
  const Buffer<CubeCase> cases = Buffer<CubeCase>::to_read(device, cube_cases());
  Buffer<uint32_t> first_vertices(device, cells.size());
  Buffer<uint32_t> first_triangles(device, cells.size());
  Buffer<uint32_t> by_node = gpu::filled(device, indicator.values.size(), 0U);
  const Marcher marcher{indicator.lattice, indicator.bricks.data(), indicator.values.data(), cells.data(),
                        cases.data(),      first_vertices.data(),   first_triangles.data(),  by_node.data()};
  gpu::for_each_index(device, cells.size(), [=] URCHIN_PORTABLE(uint32_t index) { marcher.count(index); });
  Mesh mesh{{device, counts_to_starts(first_vertices)}, {}, {device, counts_to_starts(first_triangles)}};
  Vec3* positions = mesh.positions.data();
  Triangle* triangles = mesh.triangles.data();
  gpu::for_each_index(device, cells.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { marcher.place_vertices(index, positions); });
  gpu::for_each_index(device, cells.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { marcher.join_vertices(index, triangles); });
  return mesh;
}

}  // namespace

template <>
Mesh extract_surface<gpu::this_backend>(const Indicator& indicator) {
  return without_struck_triangles(march(indicator));
}

}  // namespace urchin::mesh
