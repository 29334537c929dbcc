#include "gpu/mesh/mesh.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "gpu/mesh/stages.hpp"
#include "gpu/mesh/thresholds.hpp"

namespace urchin::mesh {
namespace {

/// At the job's peak, for each square cell of the surface's area. The tests hold it to this.
constexpr double bytes_a_cell = 330;

float lattice_side(const Samples& samples) { return (1 + 2 * padding) * samples.box.longest_side(); }

/// By the levels that a lattice can have, and by the memory.
float finest_possible_cell(const Samples& samples, const Device& device) {
  constexpr float most_cells = 0.99F * brick_side * (1U << (most_levels - 1U));
  return std::max(
      lattice_side(samples) / most_cells,
      static_cast<float>(std::sqrt(samples.area * bytes_a_cell / static_cast<double>(device.room()))));
}

Lattice lattice_for(const Samples& samples, const MeshOptions& options, const Device& device) {
  const auto bounded =
      static_cast<float>(std::sqrt(samples.area / (most_cells_a_point * static_cast<double>(samples.count))));
  Lattice lattice{.cell = options.cell > 0 ? options.cell : std::max(samples.typical_cell, bounded)};
  if (const float finest = finest_possible_cell(samples, device); lattice.cell < finest)
    throw CellTooFine(1.1F * finest);
  const auto side = [&lattice] { return brick_side * lattice.cell_at(lattice.root); };
  while (side() < lattice_side(samples) + 8 * lattice.cell) ++lattice.root;
  // A little off centre, so that a plane of symmetry does not lie on the nodes.
  const float half = side() / 2 - 0.37F * lattice.cell;
  lattice.origin = samples.box.centre() - Vec3{half, half, half};
  return lattice;
}

template <Backend B>
MeshResult mesh_on(const OrientedPoints& points, const MeshOptions& options, Progress& progress) {
  Device& device = *points.positions.device();
  const auto stage = [&](std::string_view name, const auto& work) {
    cloud::run_stage(device, progress, name, work);
  };
  Samples samples;
  stage("samples", [&] { samples = take_samples<B>(points, progress); });
  require_enough_points(samples.by_slot.size());
  if (samples.count < least_points) throw Error("the points lie on a line, so they make no surface");
  const Lattice lattice = lattice_for(samples, options, device);
  MeshResult result{.cell = lattice.cell, .points = samples.count};
  Mesh& mesh = result.mesh;
  {
    Indicator indicator;
    stage("poisson", [&] { indicator = solve_indicator<B>(samples, lattice, options, progress); });
    stage("surface", [&] { mesh = extract_surface<B>(indicator); });
  }
  if (mesh.triangles.empty()) return result;
  stage("fit", [&] { fit_vertices<B>(mesh, samples, points.colours, lattice.cell, progress); });
  samples = {};
  stage("trim", [&] { mesh = trim_mesh<B>(std::move(mesh), options, lattice.cell, result.points); });
  if (options.triangles > 0)
    stage("simplify", [&] { mesh = simplify_mesh<B>(std::move(mesh), options.triangles, progress); });
  stage("measure", [&] {
    result.normals = vertex_normals<B>(mesh);
    result.measures = measure_mesh<B>(mesh);
  });
  return result;
}

}  // namespace

void require_enough_points(std::size_t points) {
  if (points < least_points)
    throw Error("a mesh needs at least " + counted(least_points, "distinct point") + " with normals");
}

MeshResult compute_mesh(const OrientedPoints& points, const MeshOptions& options, Progress& progress) {
  const std::size_t rows = points.positions.size();
  if (points.positions.device() == nullptr) throw Error("the points are on no device");
  if (points.normals.size() != rows || (!points.colours.empty() && points.colours.size() != rows))
    throw Error("each point needs a normal, and a colour if any has one");
  return URCHIN_DISPATCH(*points.positions.device(), mesh_on, points, options, progress);
}

}  // namespace urchin::mesh
