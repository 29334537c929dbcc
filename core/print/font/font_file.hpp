#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/print/font/font.hpp"
#include "core/progress.hpp"

namespace urchin::print {

inline constexpr int font_version = 1;
inline constexpr std::size_t largest_font_file = std::size_t{64} << 20U;
inline constexpr std::string_view font_extension = ".urchinfont";

[[nodiscard]] Font parse_font(std::string_view bytes);
[[nodiscard]] Font read_font(const std::filesystem::path& path, const Progress& progress);
/// Throws rather than write what could not be read back.
[[nodiscard]] std::string font_text(const Font& font);

}  // namespace urchin::print
