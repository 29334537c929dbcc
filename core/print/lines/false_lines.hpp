#pragma once

#include <vector>

#include "core/print/lines/text_line.hpp"

namespace urchin::print {

/// Removes grain, the edges of leaves, and what the image's edges cut off of other lines and pages.
void drop_false_lines(std::vector<TextLine>& lines, const GreyImage& darkness);

}  // namespace urchin::print
