#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/print/image/image.hpp"

namespace urchin::print {

/// The coverage of each image's ink, cut to its box, by the character that its name or its folder's gives.
/// Notes name those that are left out; throws if that is all.
[[nodiscard]] std::multimap<std::string, GreyImage> glyph_images_in(const std::filesystem::path& folder,
                                                                    const Progress& progress, Notes& notes);

}  // namespace urchin::print
