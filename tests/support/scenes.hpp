#pragma once

#include "tests/support/clouds.hpp"

// Generated surfaces whose sides are hard to tell.

namespace urchin::test {

/// The parallelogram from `corner`, facing along `across` x `along`.
[[nodiscard]] SampledSurface rectangle(std::size_t count, Vec3 corner, Vec3 across, Vec3 along,
                                       unsigned seed);
[[nodiscard]] SampledSurface cuboid(std::size_t count, const Box& box, unsigned seed);
[[nodiscard]] SampledSurface inside_out(SampledSurface surface);

/// What a scanner at `eye`, which turns about the vertical, sees of a room with boxes in it and a
/// wall missing.
[[nodiscard]] SampledSurface scanned_room(Vec3 eye);

/// The points for which `keep(position)` holds.
template <class Keep>
[[nodiscard]] SampledSurface part_of(const SampledSurface& surface, const Keep& keep) {
  SampledSurface part;
  for (std::size_t row = 0; row < surface.positions.size(); ++row) {
    if (!keep(surface.positions[row])) continue;
    part.positions.push_back(surface.positions[row]);
    part.normals.push_back(surface.normals[row]);
  }
  return part;
}

}  // namespace urchin::test
