#pragma once

#include <vector>

#include "core/print/lines/text_line.hpp"

namespace urchin::print {

inline constexpr std::size_t most_lines = 2000;

/// The lines of print, column by column and from the top down; none on a blank page.
/// With `only_one`, or if the image is too low to hold two, just the fullest.
[[nodiscard]] std::vector<TextLine> find_lines(const GreyImage& darkness, bool only_one,
                                               const Progress& progress);

}  // namespace urchin::print
