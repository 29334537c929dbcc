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

}  // namespace urchin::test
