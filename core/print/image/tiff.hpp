#pragma once

#include <string_view>

#include "core/print/image/image.hpp"

namespace urchin::print {

/// The first page. Leptonica reads no tiled files, in which libraries often keep their masters.
[[nodiscard]] GreyImage decode_tiff(std::string_view bytes, Notes& notes);

}  // namespace urchin::print
