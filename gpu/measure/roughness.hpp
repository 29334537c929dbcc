#pragma once

#include <cstdint>

#include "core/geometry.hpp"
#include "core/progress.hpp"
#include "gpu/buffer.hpp"

namespace urchin::measure {

inline constexpr std::uint32_t roughness_neighbours = 16;

/// By row, the standard deviation of a point and its nearest neighbours about their plane; NaN if they have
/// none. The positions are local.
template <gpu::Backend B>
[[nodiscard]] gpu::Buffer<float> measure_roughness(const gpu::Buffer<Vec3>& positions,
                                                   const Progress& progress);

}  // namespace urchin::measure
