#pragma once

#include <cstdint>

#include "core/progress.hpp"
#include "core/vec3d.hpp"
#include "gpu/buffer.hpp"

// M3C2, after Lague, Brodu and Leroux (2013). Lengths are in the units of the local positions.

namespace urchin::measure {

struct ChangeOptions {
  double radius = 0;  ///< Of the cylinder; 0 takes it from the spacing of the sparser cloud.
  double depth = 0;   ///< How far it reaches each way; 0 takes it from the distances between the clouds.
  double normal_radius = 0;  ///< If not 0, each normal is fitted afresh within this, and keeps its side.
  double registration_error = 0;
};

struct Change {
  /// Along the normal, from the earlier cloud to the later; NaN if the cylinder holds no earlier point.
  double distance;
  /// The level of detection at 95%; NaN unless it holds two points of each.
  double uncertainty;
};

struct Changes {
  gpu::Buffer<Change> by_row;
  double radius;
  double depth;
};

/// The most device memory that `measure_change` takes for the points of both, its input included.
[[nodiscard]] constexpr std::size_t change_memory(std::size_t points) { return 200 * points; }

/// At each point of `after`, along its normal. That is of unit length, or zero for a point to be passed over.
template <gpu::Backend B>
[[nodiscard]] Changes measure_change(const gpu::Buffer<Vec3d>& before, const gpu::Buffer<Vec3d>& after,
                                     const gpu::Buffer<Vec3>& normals, const ChangeOptions& options,
                                     const Progress& progress);

}  // namespace urchin::measure
