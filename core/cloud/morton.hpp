#pragma once

#include <cstdint>

namespace urchin::cloud {

/// Moves bit i of 21 to bit 3i, which is one axis of a Morton key.
constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32U) & 0x001F00000000FFFFU;
  bits = (bits | bits << 16U) & 0x001F0000FF0000FFU;
  bits = (bits | bits << 8U) & 0x100F00F00F00F00FU;
  bits = (bits | bits << 4U) & 0x10C30C30C30C30C3U;
  return (bits | bits << 2U) & 0x1249249249249249U;
}

}  // namespace urchin::cloud
