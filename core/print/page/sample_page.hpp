#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/print/font/typeface.hpp"
#include "core/print/page/page.hpp"

namespace urchin::print {

/// How a generated page is set and worn.
struct PageStyle {
  double x_height = 26;  ///< In pixels.
  double skew = 0;       ///< In radians; lines descend to the right.
  double wear = 0;       ///< From 0 to 1: uneven letters and inking, grain and stains.
  unsigned seed = 1;
};

/// Characters that the face lacks are left out.
[[nodiscard]] GreyImage print_page(const Typeface& face, std::span<const std::string> lines,
                                   const PageStyle& style);

[[nodiscard]] std::vector<std::string> sample_text();
/// That text in the built-in old-style face, as if from a worn book.
[[nodiscard]] Page sample_page(const Progress& progress);

}  // namespace urchin::print
