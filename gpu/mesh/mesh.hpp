#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/progress.hpp"
#include "gpu/buffer.hpp"

// From oriented points to a triangle mesh. Lengths are in the units of the local positions.

namespace urchin::mesh {

enum class Trim : std::uint8_t { automatic, none, distance };

struct MeshOptions {
  float cell = 0;  ///< Of the finest level; 0 takes it from the spacing and the noise.
  Trim trim = Trim::automatic;
  float trim_distance = 0;    ///< For `Trim::distance`: how far from a point a vertex may be.
  std::size_t triangles = 0;  ///< The most to keep; 0 keeps all.
};

/// By row. A row is passed over if its position is not finite or its normal is zero.
struct OrientedPoints {
  gpu::Buffer<Vec3> positions;
  gpu::Buffer<Vec3> normals;
  gpu::Buffer<std::uint32_t> colours;  ///< Red in the lowest byte; empty if there are none.
};

/// Vertices, anticlockwise as seen from the side that the normals face.
struct Triangle {
  std::uint32_t a;
  std::uint32_t b;
  std::uint32_t c;

  friend constexpr bool operator==(Triangle, Triangle) = default;
};

/// What the points around a vertex say of it.
struct alignas(16) Support {
  float gap;      ///< The distance to the nearest point.
  float spacing;  ///< That point's.
  float density;  ///< Points to a unit of area; 0 where the surface is made up.
  std::uint32_t colour;

  friend constexpr bool operator==(Support, Support) = default;
};

/// No edge has more than two triangles, and two that share one pass along it in opposite directions.
struct Mesh {
  gpu::Buffer<Vec3> positions;
  gpu::Buffer<Support> support;
  gpu::Buffer<Triangle> triangles;
};

struct Measures {
  double area = 0;
  /// Present if the mesh is closed. Negative where the normals face inward, as in a room.
  std::optional<double> volume{};
};

struct MeshResult {
  Mesh mesh{};
  gpu::Buffer<Vec3> normals{};
  Measures measures{};
  float cell = 0;
  std::size_t points = 0;  ///< Those that were used: distinct, with a normal, and no outliers.
};

/// The cell that was asked for is too fine for the memory, or for the size of the cloud.
class CellTooFine : public OutOfMemory {
 public:
  explicit CellTooFine(float finest) : OutOfMemory("the cell is too fine"), finest_cell(finest) {}

  float finest_cell;  ///< One that should do.
};

/// Throws an Error for a cloud that is too small to mesh.
void require_enough_points(std::size_t points);

/// What a job takes on its device however coarse its cell is, its input included.
[[nodiscard]] constexpr std::size_t least_mesh_memory(std::size_t points) { return 260 * points; }

/// Runs on the device that holds the points. Every run, on either back end, gives the same bytes. Throws an
/// Error if the points make no surface.
[[nodiscard]] MeshResult compute_mesh(const OrientedPoints& points, const MeshOptions& options,
                                      Progress& progress);

}  // namespace urchin::mesh
