#pragma once

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/mesh/lattice.hpp"
#include "gpu/mesh/mesh.hpp"

// The stages of meshing. Each is defined for both back ends by one portable source.

namespace urchin::mesh {

using gpu::Backend;
using gpu::Buffer;
using gpu::Device;

/// A point's piece of the surface.
struct alignas(16) Sample {
  Vec3 position;  ///< With the noise across the surface taken out.
  float area;     ///< Zero for an outlier.
  Vec3 normal;
  float radius;  ///< Over which noise was averaged; zero where there was no need.
};

struct Samples {
  cloud::SpatialTree tree;  ///< Over the positions as they were given.
  Buffer<Sample> by_slot;
  // These pass over outliers.
  std::size_t count = 0;
  Box box;
  float typical_cell = 0;  ///< The finest that a typical point can fill.
  double area = 0;
  /// If the points surround something, the indicator far from them: 0.5, or -0.5 around a room. Else 0.
  float far_value = 0;
};

/// Has a count of 0 if there are too few points to measure.
template <Backend B>
Samples take_samples(const OrientedPoints& points, Progress& progress);

/// The finest level of a function that is negative behind the surface and positive before it.
struct Indicator {
  Lattice lattice;
  Buffer<Brick> bricks;
  Buffer<float> values;  ///< By node.
};

/// Solves the screened Poisson equation from the coarsest level to the finest.
template <Backend B>
Indicator solve_indicator(const Samples& samples, const Lattice& lattice, const MeshOptions& options,
                          const Progress& progress);

/// Marching cubes. The result has no support yet.
template <Backend B>
Mesh extract_surface(const Indicator& indicator);

/// Moves each vertex onto the surface that fits the points around it, and finds its support.
template <Backend B>
void fit_vertices(Mesh& mesh, const Samples& samples, const Buffer<std::uint32_t>& colours, float cell,
                  const Progress& progress);

template <Backend B>
Mesh trim_mesh(Mesh mesh, const MeshOptions& options, float cell, std::size_t points);

/// Collapses edges until there are no more than so many triangles, or none can be collapsed.
template <Backend B>
Mesh simplify_mesh(Mesh mesh, std::size_t most_triangles, const Progress& progress);

/// The means of their triangles' normals.
template <Backend B>
Buffer<Vec3> vertex_normals(const Mesh& mesh);

template <Backend B>
Measures measure_mesh(const Mesh& mesh);

}  // namespace urchin::mesh
