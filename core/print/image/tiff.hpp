#pragma once

#include <string_view>

#include "core/print/image/image.hpp"

namespace urchin::print {

/// The first page. Leptonica reads no tiled files, in which libraries often keep their masters.
[[nodiscard]] GreyImage decode_tiff(std::string_view bytes, Notes& notes);

/// The numbers of a file's images, from 0, without thumbnails. None if it is no TIFF file.
[[nodiscard]] std::vector<std::uint32_t> tiff_frames(const std::filesystem::path& path);
[[nodiscard]] GreyImage read_tiff_frame(const std::filesystem::path& path, std::uint32_t frame, Notes& notes);

}  // namespace urchin::print
