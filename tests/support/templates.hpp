#pragma once

#include <cmath>
#include <functional>
#include <random>

#include "core/print/font/templates.hpp"

namespace urchin::test {

/// `count(width)` templates of each width, with logits spread evenly up to `contrast`.
inline print::Templates random_templates(const std::function<std::size_t(int)>& count, float contrast,
                                         unsigned seed) {
  std::minstd_rand random(seed);
  std::uniform_real_distribution<float> logits(-contrast, contrast);
  print::Templates templates;
  for (int width = 1; width <= print::widest_template; ++width) {
    print::TemplateGroup& group = templates.of(width);
    group.white.resize(count(width) * static_cast<std::size_t>(print::strip_rows * width));
    group.black.resize(group.white.size());
    for (std::size_t pixel = 0; pixel < group.white.size(); ++pixel) {
      const float logit = logits(random);
      group.white[pixel] = -std::log1p(std::exp(logit));
      group.black[pixel] = -std::log1p(std::exp(-logit));
    }
  }
  return templates;
}

inline print::Strip random_strip(std::size_t length, double ink, double obscured, unsigned seed) {
  std::minstd_rand random(seed);
  std::uniform_real_distribution<double> chance;
  print::Strip strip(length);
  for (print::Column& column : strip) {
    for (unsigned row = 0; row < print::strip_rows; ++row) {
      if (chance(random) >= obscured) (chance(random) < ink ? column.black : column.white) |= 1U << row;
    }
  }
  return strip;
}

/// The definition: a plain loop over both planes in double precision.
inline double plain_score(const print::Templates& templates, int width, std::size_t number,
                          const print::Strip& strip, std::size_t column) {
  const print::TemplateGroup& group = templates.of(width);
  const std::size_t pixels = print::strip_rows * static_cast<std::size_t>(width);
  double sum = 0;
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    const print::Column& seen = strip[column + pixel / print::strip_rows];
    const std::size_t row = pixel % print::strip_rows;
    sum += ((seen.white >> row) & 1U) * double{group.white[number * pixels + pixel]} +
           ((seen.black >> row) & 1U) * double{group.black[number * pixels + pixel]};
  }
  return sum;
}

}  // namespace urchin::test
