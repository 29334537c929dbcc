#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/print/font/font.hpp"
#include "core/print/image/image.hpp"

// From a glyph's logits to its templates.

namespace urchin::print {

inline constexpr std::array<double, exposure_count> exposure_gains{1, 0.5, 0.25};
/// The chance of ink in a space. The first is also the background that heat is measured from.
inline constexpr std::array<double, exposure_count> space_ink{0.05, 0.02, 0.10};

/// a[i, k] at [i][k]: how much of logit column k goes into column i of a template of that width.
[[nodiscard]] const std::vector<std::array<double, widest_template>>& column_weights(int width);

struct WidthPrior {
  int width;
  double log_probability;
};

/// Ascending. If no whole number is within 2.5 deviations of the mean, the nearest.
[[nodiscard]] std::vector<WidthPrior> widths_of(const Form& form);

/// The chance of ink in each pixel of one template.
[[nodiscard]] Image<float> ink_probabilities(const Form& form, int width, int exposure, int offset);

/// Eleven templates that differ only in their offsets.
struct Run {
  std::uint32_t glyph;
  std::uint8_t width;
  std::uint8_t form;
  std::uint8_t exposure;
  float log_probability;  ///< Of that form and width.
};

/// In the order of the templates: by width, glyph, form and exposure.
[[nodiscard]] std::vector<Run> runs_of(const Font& font);
[[nodiscard]] Templates templates_of(const Font& font);

}  // namespace urchin::print
