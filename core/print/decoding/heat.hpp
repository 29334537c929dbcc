#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/print/decoding/run_key.hpp"
#include "core/print/font/glyph_model.hpp"

namespace urchin::print {

/// A glyph's best template at one column.
struct Fit {
  /// Its score less the background's on the same columns, in nats. Minus infinity where no width fits.
  float heat = -std::numeric_limits<float>::infinity();
  std::uint8_t width = 0;
  std::uint8_t form = 0;
  std::uint8_t exposure = 0;
  std::int8_t offset = 0;
};

/// The background's score of all columns before each, and of the whole strip at the end.
[[nodiscard]] std::vector<double> background_sums(const Strip& strip);

[[nodiscard]] constexpr Fit fit_of(RunKey key, const Run& run, const double* background, std::size_t column) {
  if (key.bits == RunKey::masked) return {};
  return {key.score() - static_cast<float>(background[column + run.width] - background[column]), run.width,
          run.form, run.exposure, static_cast<std::int8_t>(run.glyph == Font::space ? 0 : key.offset())};
}

}  // namespace urchin::print
