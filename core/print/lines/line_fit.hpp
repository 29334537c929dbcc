#pragma once

#include <optional>
#include <span>

#include "core/print/lines/text_line.hpp"

namespace urchin::print {

/// Lays a rough line on its ink: the baseline follows the letters, curved if they are, and the x-height is
/// measured. The rough one may be out by half an x-height, and its size by a factor of two.
[[nodiscard]] TextLine fitted_to_ink(const GreyImage& darkness, TextLine rough);

[[nodiscard]] double usual_x_height(std::span<const TextLine> lines);

/// Gives the page's usual x-height to the lines whose own, which is less certain, is near it.
void even_out_sizes(std::span<TextLine> lines);

}  // namespace urchin::print
