#pragma once

#include <array>
#include <optional>

#include "core/table.hpp"

namespace urchin::cloud {

/// A cloud's red, green and blue, which are on one scale.
struct Colours {
  std::array<const Field*, 3> channels{};
  double white = 255;  ///< 1, 255 or 65535: the least that holds them all, and 1 only for real numbers.
};

/// Also under other programs' names, such as `diffuse_red`. Nothing if a value is below 0 or above 65535.
[[nodiscard]] std::optional<Colours> colours_of(const Table& points);

/// With those and `alpha` as bytes, under their usual names. NaN becomes 0.
[[nodiscard]] Table with_byte_colours(Table points);

}  // namespace urchin::cloud
