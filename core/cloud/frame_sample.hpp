#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/cloud/local_positions.hpp"
#include "core/vec3d.hpp"

// The rules by which a cloud gets its local frame, which the host and the devices share.

namespace urchin::cloud {

/// From the origin of a local frame, a row beyond this is no point.
inline constexpr double usable_units = 0x1p56;
/// And one beyond this is a far outlier.
inline constexpr double bulk_units = 16;

[[nodiscard]] constexpr Vec3d origin_of(const LocalFrame& frame) {
  return {frame.origin[0], frame.origin[1], frame.origin[2]};
}

/// False for a NaN.
[[nodiscard]] constexpr bool is_within(Vec3d position, double limit) {
  return position.x >= -limit && position.x <= limit && position.y >= -limit && position.y <= limit &&
         position.z >= -limit && position.z <= limit;
}

[[nodiscard]] constexpr bool suits_frame_sample(Vec3d position) {
  return is_within(position, std::numeric_limits<double>::max() / 4);
}

[[nodiscard]] constexpr std::size_t frame_sample_stride(std::size_t rows) { return rows / 4096 + 1; }

/// A few thousand of the rows for which `is_suited` holds, from all over the cloud.
template <class Test>
[[nodiscard]] std::vector<std::uint32_t> frame_sample_rows(std::size_t rows, const Test& is_suited) {
  std::vector<std::uint32_t> sampled;
  for (std::size_t row = 0; row < rows;) {
    const bool is_taken = is_suited(row);
    if (is_taken) sampled.push_back(static_cast<std::uint32_t>(row));
    row += is_taken ? frame_sample_stride(rows) : 1;
  }
  return sampled;
}

/// It stretches nothing.
[[nodiscard]] LocalFrame frame_of_sample(std::span<const Vec3d> sample);

}  // namespace urchin::cloud
