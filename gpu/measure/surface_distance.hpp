#pragma once

#include <array>
#include <cstdint>

#include "core/progress.hpp"
#include "core/vec3d.hpp"
#include "gpu/buffer.hpp"

namespace urchin::measure {

/// Anticlockwise as seen from the front.
using Corners = std::array<std::uint32_t, 3>;

/// The most device memory that `distances_to_surface` takes, its input included.
[[nodiscard]] constexpr std::size_t surface_memory(std::size_t triangles, std::size_t queries) {
  return 260 * triangles + 72 * queries;
}

/// By query, the distance to the nearest place on any triangle: negative behind it, and NaN for a query that
/// is not finite. Triangles with such a corner are passed over, and if that leaves none, all are NaN.
template <gpu::Backend B>
[[nodiscard]] gpu::Buffer<double> distances_to_surface(const gpu::Buffer<Vec3d>& vertices,
                                                       const gpu::Buffer<Corners>& triangles,
                                                       const gpu::Buffer<Vec3d>& queries,
                                                       const Progress& progress);

}  // namespace urchin::measure
