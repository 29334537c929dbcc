#pragma once

#include "core/print/decoding/heat.hpp"
#include "gpu/device.hpp"

namespace urchin::print {

/// Reduces a line's runs to a fit for each glyph and column, on either back end.
struct BestFit {
  const Run* runs;
  const std::uint32_t* by_glyph;
  const std::uint32_t* glyph_starts;
  const RunKey* keys;
  const double* background;
  std::size_t length;
  Fit* fits;

  constexpr void operator()(std::size_t index) const {
    const std::size_t glyph = index / length;
    const std::size_t column = index % length;
    Fit best;
    for (std::uint32_t place = glyph_starts[glyph]; place < glyph_starts[glyph + 1]; ++place) {
      const Fit fit =
          fit_of(keys[by_glyph[place] * length + column], runs[by_glyph[place]], background, column);
      if (fit.heat > best.heat) best = fit;
    }
    fits[index] = best;
  }
};

void run_on_cuda(gpu::Device& device, const BestFit& work, std::size_t count);

}  // namespace urchin::print
