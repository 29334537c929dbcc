#pragma once

#include <limits>
#include <vector>

#include "core/print/image/ink.hpp"
#include "core/progress.hpp"

// Groups the boxes of letters on a level page, whose usual height is 1.

namespace urchin::print {

struct LetterRow {
  std::vector<BoundingBox> letters;  ///< From left to right, and at least one.
  /// The gutters on either side.
  double left_gutter = -std::numeric_limits<double>::infinity();
  double right_gutter = std::numeric_limits<double>::infinity();

  [[nodiscard]] double left() const { return letters.front().left; }
  [[nodiscard]] double right() const { return std::ranges::max(letters, {}, &BoundingBox::right).right; }
};

/// Leaves out stray marks.
[[nodiscard]] std::vector<LetterRow> rows_in_reading_order(const std::vector<BoundingBox>& letters,
                                                           const Progress& progress);

/// For an image of one line, which may show parts of its neighbours. Empty only if `letters` is.
[[nodiscard]] std::vector<LetterRow> fullest_row(const std::vector<BoundingBox>& letters);

}  // namespace urchin::print
