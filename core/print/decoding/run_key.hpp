#pragma once

#include <bit>
#include <cstdint>

#include "core/print/font/templates.hpp"

namespace urchin::print {

/// The best score of a run, which is the eleven offsets of one glyph, width and exposure, and which offset
/// that was. No score is positive, so the bits of its magnitude order it; the lowest four give way to the
/// offset.
struct RunKey {
  static constexpr std::uint32_t masked = 0xFFFFFFFF;

  std::uint32_t bits;  ///< Less is better.

  [[nodiscard]] static constexpr RunKey of(float score, std::uint32_t place_in_run) {
    return {(std::bit_cast<std::uint32_t>(score) & 0x7FFFFFF0U) | place_in_run};
  }
  [[nodiscard]] constexpr float score() const { return -std::bit_cast<float>(bits & ~0xFU); }
  [[nodiscard]] constexpr int offset() const { return static_cast<int>(bits & 0xFU) - largest_offset; }
};

}  // namespace urchin::print
