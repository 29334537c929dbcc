#pragma once

#include <cstdint>
#include <vector>

namespace urchin::print {

inline constexpr int strip_rows = 30;
inline constexpr std::uint32_t all_rows = (1U << unsigned{strip_rows}) - 1;

/// One column of the two observation planes, with bit y for row y from the top.
/// A pixel in neither plane is obscured, and adds nothing to any score. None may be in both.
struct Column {
  std::uint32_t white = 0;
  std::uint32_t black = 0;

  [[nodiscard]] constexpr std::uint32_t obscured() const { return all_rows & ~(white | black); }
  friend bool operator==(const Column&, const Column&) = default;
};

/// A line of print, as the templates see it.
using Strip = std::vector<Column>;

}  // namespace urchin::print
