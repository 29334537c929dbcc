#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/print/font/font.hpp"
#include "core/print/font/typeface.hpp"

// Fonts that are drawn, not learned.

namespace urchin::print {

/// The letters, figures and signs of western European print.
[[nodiscard]] std::vector<std::string> usual_characters();

/// Each glyph is fitted to all the faces that have it. A note names the characters that none has.
[[nodiscard]] Font font_from_faces(std::span<const Typeface> faces,
                                   const std::vector<std::string>& characters, const Progress& progress,
                                   Notes& notes);

/// Of those installed families, or with none named, of all that have the Latin letters.
[[nodiscard]] Font font_from_families(const std::vector<std::string>& families,
                                      const std::vector<std::string>& characters, const Progress& progress,
                                      Notes& notes);

/// From the built-in faces, so it is the same on every computer.
[[nodiscard]] const Font& starter_font();

/// From images that are named for their characters, as `a.png`, `a_2.png`, `U+017F.png`, or `a/any.png`.
/// They are of one scale, and each is set at the height that its character has in roman type.
[[nodiscard]] Font font_from_images(const std::filesystem::path& folder, const Progress& progress,
                                    Notes& notes);

/// A folder of images, or a typeface's file.
[[nodiscard]] Font font_from_path(const std::filesystem::path& path,
                                  const std::vector<std::string>& characters, const Progress& progress,
                                  Notes& notes);

/// A first guess at any character: as the built-in faces draw it or its base letter, or else a grey blur.
[[nodiscard]] Glyph guess_glyph(const std::string& character);

}  // namespace urchin::print
