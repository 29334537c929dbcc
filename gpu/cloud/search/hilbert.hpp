#pragma once

#include <algorithm>
#include <cstdint>

#include "core/cloud/morton.hpp"
#include "core/geometry.hpp"

namespace urchin::cloud {

inline constexpr std::uint32_t hilbert_bits = 21;

/// A cell's place on the 3D Hilbert curve, by Skilling's method: from the coarsest level down,
/// reflect or swap the finer bits into the sub-cube's own frame, then decode the Gray code.
constexpr std::uint64_t hilbert_index(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  for (std::uint32_t level = hilbert_bits - 1; level > 0; --level) {
    const std::uint32_t finer = (1U << level) - 1;
    const auto reflect_or_swap = [&](std::uint32_t& axis) {
      const std::uint32_t reflected = finer * (axis >> level & 1U);
      const std::uint32_t swapped = (x ^ axis) & finer & ~reflected;
      axis ^= swapped;
      x ^= reflected | swapped;
    };
    reflect_or_swap(x);
    reflect_or_swap(y);
    reflect_or_swap(z);
  }
  std::uint64_t index = spread_bits(x) << 2U | spread_bits(y) << 1U | spread_bits(z);
  for (std::uint32_t shift = 1; shift < 64; shift *= 2) index ^= index >> shift;
  return index;
}

/// The index of `position` on the curve through the cube that starts at the low corner of `box`
/// and spans its longest side.
constexpr std::uint64_t hilbert_key(Vec3 position, const Box& box) {
  constexpr float cells = 1U << hilbert_bits;
  const float side = box.longest_side();
  if (side == 0) return 0;
  const auto cell = [side](float offset) {
    return static_cast<std::uint32_t>(std::min(offset / side * cells, cells - 1));
  };
  const Vec3 offset = position - box.low;
  return hilbert_index(cell(offset.x), cell(offset.y), cell(offset.z));
}

}  // namespace urchin::cloud
