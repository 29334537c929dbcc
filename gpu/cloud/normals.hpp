#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "core/cloud/guides.hpp"
#include "core/cloud/normals_options.hpp"
#include "core/cloud/point_cloud.hpp"
#include "core/progress.hpp"
#include "gpu/cloud/choices.hpp"
#include "gpu/cloud/types.hpp"
#include "gpu/crew.hpp"

namespace urchin::cloud {

struct Evidence;

/// How a cloud was cut into tiles, which the names here call parts.
struct Split {
  std::size_t parts = 0;
  std::size_t halo_points = 0;  ///< In all the halos together.
  bool budgets_host = false;    ///< The budget was for the CPU, which holds the result besides.
  std::size_t host_parts = 0;   ///< Those that the CPU solved, since no worker had room for them.
};

/// What the normals job leaves on its device. Rows without a usable position have no slot.
struct NormalsResult {
  std::shared_ptr<gpu::Device> device{};
  NormalsOptions options{};
  std::size_t rows = 0;
  std::size_t invalid_normals = 0;  ///< Rows without a position, and points without a plane.
  gpu::Buffer<Point> points{};
  gpu::Buffer<Duplicate> twins{};  ///< Only for an automatic k, and where no guide tells rows apart.
  Neighbours neighbours{};
  gpu::Buffer<Plane> planes{};
  std::optional<Sampling> sampling{};    ///< Present when the job measured it.
  std::optional<Reasoning> reasoning{};  ///< Present for `Orientation::automatic`.
  std::optional<Split> split{};          ///< Present if it ran in tiles. Then `device` is the host.

  // These are absent or empty for `Orientation::none`.
  std::optional<Forest> forest{};
  gpu::Buffer<float> confidence{};  ///< In each sign, by slot: from 0 to 1.
  gpu::Buffer<Edge> doubtful_links{};
  std::shared_ptr<Evidence>
      evidence{};             ///< What the signs were judged by, to judge them again after an edit.
  std::size_t unguided = 0;   ///< Points on which the viewpoint, the vertical or the file was silent.
  std::size_t idle_pins = 0;  ///< Pins on outliers, and on points that had no plane.

  [[nodiscard]] std::size_t placed_rows() const { return points.size() + twins.size(); }

  /// The k that was asked for, or the typical one that was chosen.
  [[nodiscard]] std::size_t typical_k() const {
    return options.k == automatic_k && sampling ? sampling->neighbours : static_cast<std::size_t>(options.k);
  }
};

/// The most device memory that `compute_normals` takes, its input included.
[[nodiscard]] std::size_t normals_memory(std::size_t points, const NormalsOptions& options);

/// Runs the job on the device that holds `positions`. They are local positions: within 2^56, or
/// not finite for a row to be passed over. Every run, on either back end, gives the same bytes.
[[nodiscard]] NormalsResult compute_normals(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options,
                                            Progress& progress, const Guides& guides = {});

/// The same from the host: checks that the job fits, uploads and computes.
[[nodiscard]] NormalsResult compute_normals(gpu::Device& device, std::span<const Vec3> positions,
                                            const NormalsOptions& options, Progress& progress,
                                            const Guides& guides = {});

/// Whether a result that was computed in tiles is to have the table of neighbours, and the evidence.
/// Graphs and models need them. Kept evidence, in tiles or not, has both answers for a doubtful side.
enum class Tables : std::uint8_t { drop, keep };

/// The most host memory that a job in tiles takes beside its input, and beside workers on the CPU.
[[nodiscard]] std::size_t host_memory_for_parts(std::size_t points, const NormalsOptions& options,
                                                Tables tables);

/// In one piece if the job fits the crew's first device; else in tiles. Throws OutOfMemory,
/// before any worker starts, if even that cannot be done.
[[nodiscard]] NormalsResult compute_normals(const gpu::Crew& crew, std::span<const Vec3> positions,
                                            const NormalsOptions& options, Tables tables, Progress& progress,
                                            const Guides& guides = {});

/// The same for positions that a device holds. They stay there if that is the crew's memory and the job fits.
[[nodiscard]] NormalsResult compute_resident_normals(const gpu::Crew& crew,
                                                     const gpu::Buffer<Vec3>& positions,
                                                     const NormalsOptions& options, Tables tables,
                                                     Progress& progress, const Guides& guides = {});

/// The fields nx, ny and nz, in input order; 0 0 0 where there is no normal.
[[nodiscard]] std::array<Field, 3> download_normals(const NormalsResult& result, const Progress& progress);

/// Fields in input order, each once. Without a normal, the component is -1 and the others are 0.
[[nodiscard]] std::vector<Field> download_extras(const NormalsResult& result,
                                                 const std::vector<Extra>& extras, const Progress& progress);

/// What the user should know of the result: missing or doubtful normals, and why.
/// `rounding` is that of the local positions; `left_out` rows were given no position on purpose.
[[nodiscard]] Notes notes_on(const NormalsResult& result, double rounding, std::size_t left_out = 0);

/// The geometric mean of the distance from a point to its farthest neighbour, where that is not zero.
[[nodiscard]] float typical_reach(const NormalsResult& result);

}  // namespace urchin::cloud
