#pragma once

#include <string>
#include <vector>

#include "core/print/image/image.hpp"
#include "core/print/strip.hpp"

namespace urchin::print {

/// How a line lies in its strip's 30 rows, which leaves room for accents.
inline constexpr double baseline_row = 22;
inline constexpr double x_height_rows = 12;

inline constexpr double least_x_height = 3;

/// Where a line of print is in a scan.
struct TextLine {
  std::vector<Point> baseline;  ///< Two or more points, evenly spaced from left to right.
  double x_height = 0;          ///< In pixels: the height of a, c, e, n, o.
  std::string transcription{};

  [[nodiscard]] double length() const;
  [[nodiscard]] std::size_t columns() const;
  /// Whether it runs more across than up or down, and is on or near an image of that size.
  [[nodiscard]] bool is_usable_in(int width, int height) const;
  /// Where a place in the strip lies in the scan.
  [[nodiscard]] Point at(double column, double row) const;
  /// The other way: x is the column and y the row.
  [[nodiscard]] Point in_strip(Point place) const;

  friend bool operator==(const TextLine&, const TextLine&) = default;
};

/// The line whose 30 rows are all of an image.
[[nodiscard]] TextLine line_over(const GreyImage& image);

/// The line straightened, with `zoom` pixels to each of the strip's.
[[nodiscard]] GreyImage straightened(const GreyImage& image, const TextLine& line, double zoom);

/// Of an image of 30 rows, in which ink has the higher levels.
[[nodiscard]] Strip thresholded(const GreyImage& levels, double threshold);

/// Thresholds the line by its own ink. What lies outside the image is obscured, and so is ink that reaches
/// in from the lines above and below.
[[nodiscard]] Strip cut_strip(const GreyImage& darkness, const TextLine& line);

}  // namespace urchin::print
