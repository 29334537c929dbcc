#pragma once

#include <cstdint>

#include "core/progress.hpp"
#include "core/vec3d.hpp"
#include "gpu/buffer.hpp"

namespace urchin::clean {

struct Thinned {
  gpu::Buffer<std::uint32_t> rows{};  ///< Those that are kept, ascending.
  double spacing = 0;
};

/// The most device memory that thinning takes, its input included.
[[nodiscard]] constexpr std::size_t thinning_memory(std::size_t points) { return 90 * points; }

/// No two points that are kept are closer than `spacing`, and every other finite one is closer than that to
/// one of them.
template <gpu::Backend B>
[[nodiscard]] Thinned thin_to_spacing(const gpu::Buffer<Vec3d>& positions, double spacing,
                                      const Progress& progress);

/// At a spacing that keeps `count` points, and at most a share `excess` more where there is one. It keeps
/// fewer only if there are no more distinct ones. The positions are local: their bulk is about a unit wide.
template <gpu::Backend B>
[[nodiscard]] Thinned thin_to_count(const gpu::Buffer<Vec3d>& positions, std::size_t count, double excess,
                                    const Progress& progress);

}  // namespace urchin::clean
