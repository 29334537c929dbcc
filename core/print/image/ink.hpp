#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/print/image/image.hpp"

namespace urchin::print {

/// How much darker each pixel is than the paper around it, from 0 to 255. Shadows, stains and wide dark
/// borders count as paper.
[[nodiscard]] GreyImage darkness_of(GreyImage scan);

/// The darkness above which a pixel is ink, by Otsu's rule; nothing if no split has that contrast.
[[nodiscard]] std::optional<double> ink_threshold(const GreyImage& darkness, double least_contrast);

/// The box of a connected piece of ink.
struct BoundingBox {
  double left, top, right, bottom;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  [[nodiscard]] BoundingBox with(const BoundingBox& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

/// A grainy or dithered image is smoothed first.
[[nodiscard]] std::vector<BoundingBox> connected_components(const GreyImage& darkness);

}  // namespace urchin::print
