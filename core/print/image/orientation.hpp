#pragma once

#include <cstdint>
#include <string_view>

#include "core/print/image/image.hpp"

// A camera stores its pixels as the sensor gives them, and a tag says how to turn them for viewing.

namespace urchin::print {

/// The tag's value in TIFF and Exif, from 1 to 8.
using Orientation = std::uint16_t;
inline constexpr Orientation as_stored = 1;

/// The tag in a block of Exif data, which may be empty. A note says if the block or the tag makes no sense.
[[nodiscard]] Orientation orientation_in_exif(std::string_view exif, Notes& notes);

/// The image as it is meant to be seen. A note says if that is not as it was stored.
[[nodiscard]] GreyImage upright(GreyImage stored, Orientation orientation, Notes& notes);

}  // namespace urchin::print
