#pragma once

#include <QColor>
#include <QImage>

namespace urchin::test {

/// How many pixels show `colour`'s hue, under any light.
inline int count_hue(const QImage& image, const QColor& colour) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const QColor pixel = image.pixelColor(x, y);
      if (pixel.value() > 70 && pixel.saturation() > 70 && std::abs(pixel.hue() - colour.hue()) < 8) ++count;
    }
  }
  return count;
}

/// The share of pixels that differ plainly between two pictures of one size, in per cent.
inline double percent_unlike(const QImage& first, const QImage& second) {
  int count = 0;
  for (int y = 0; y < first.height(); ++y) {
    for (int x = 0; x < first.width(); ++x)
      count += std::abs(qGray(first.pixel(x, y)) - qGray(second.pixel(x, y))) > 40 ? 1 : 0;
  }
  return 100.0 * count / (first.width() * first.height());
}

}  // namespace urchin::test
