#pragma once

#include <span>

#include "core/print/font/font.hpp"
#include "core/print/page/transcribed_lines.hpp"
#include "gpu/device.hpp"

namespace urchin::print {

struct Learned {
  Font font;
  std::size_t lines = 0;  ///< Of the transcribed lines, those that it was learned from.
  double fit = 0;         ///< Their median heat for each pixel of ink.
};

/// Hard EM with forced alignment, from the glyphs of `start`. Those that the transcribed lines lack stay in
/// the font. It runs stages of its own.
[[nodiscard]] Learned learn_font(gpu::Device& device, std::span<const TranscribedLine> lines,
                                 const Font& start, Progress& progress, Notes& notes);

}  // namespace urchin::print
