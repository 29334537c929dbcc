#pragma once

#include <span>
#include <vector>

#include "core/print/decoding/emissions.hpp"
#include "core/print/decoding/ngram.hpp"

namespace urchin::print {

/// The glyphs, and the gaps between them, that best explain a line: semi-Markov Viterbi with a beam of
/// histories at each column.
[[nodiscard]] std::vector<PlacedGlyph> decode(const Emissions& emissions, const Font& font,
                                              const Ngram& ngram, const Progress& progress);

/// The best places for a known text, given as glyphs with spaces among them. Empty if the line is too short
/// for it.
[[nodiscard]] std::vector<PlacedGlyph> align(const Emissions& emissions, const Font& font,
                                             std::span<const std::size_t> text, const Progress& progress);

}  // namespace urchin::print
