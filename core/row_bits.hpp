#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace urchin {

/// A bit for each row of a cloud: row r is bit r % 64 of word r / 64.
using RowBits = std::vector<std::uint64_t>;

[[nodiscard]] constexpr std::size_t words_for(std::size_t rows) { return (rows + 63) / 64; }

/// Null `bits` have no row.
[[nodiscard]] constexpr bool has_row(const std::uint64_t* bits, std::size_t row) {
  return bits != nullptr && ((bits[row / 64] >> (row % 64)) & 1U) != 0;
}

}  // namespace urchin
