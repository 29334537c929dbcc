#pragma once

#include <cstdint>

#include "core/geometry.hpp"
#include "core/progress.hpp"
#include "gpu/buffer.hpp"

namespace urchin::clean {

struct OutlierOptions {
  /// How many times further apart than its neighbours a point may lie.
  float threshold = 2.5F;
  std::size_t cluster = 0;  ///< The most points that a detached cluster may have.
  /// By row, or null: not zero where the cloud goes on beyond these points, so that a cluster is not
  /// detached.
  const gpu::Buffer<std::uint8_t>* goes_on = nullptr;
};

/// For a cloud of so many points.
[[nodiscard]] constexpr std::size_t usual_cluster(std::size_t points) { return points / 100; }

enum class Verdict : std::uint8_t { unplaced, kept, outlier, detached };

/// Fewer distinct points than this are all kept.
inline constexpr std::size_t least_points_to_judge = 20;

/// The most device memory that `find_outliers` takes, its input included.
[[nodiscard]] constexpr std::size_t outlier_memory(std::size_t points) { return 130 * points; }

/// By row, for local positions.
template <gpu::Backend B>
[[nodiscard]] gpu::Buffer<Verdict> find_outliers(const gpu::Buffer<Vec3>& positions,
                                                 const OutlierOptions& options, const Progress& progress);

}  // namespace urchin::clean
