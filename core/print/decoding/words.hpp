#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/print/decoding/reading.hpp"

namespace urchin::print {

struct Word {
  std::string text;
  std::size_t first_column;  ///< Of its line's strip.
  std::size_t end_column;
  float sureness;  ///< From 0 to 1. It ranks words, and is no probability.
};

/// Below this, a word is worth a look.
inline constexpr float least_sure = 0.5F;

/// A word is as sure as its least sure glyph: one that little else fits as well, and that explains its ink.
[[nodiscard]] std::vector<Word> words_of(const Font& font, const LineReading& line);

/// The words of a person's `text` for a line of so many columns. They have the places of those that were
/// `read` if there are as many, and else share the line by their lengths.
[[nodiscard]] std::vector<Word> corrected_words(const std::string& text, std::span<const Word> read,
                                                std::size_t columns);

[[nodiscard]] std::string text_of(std::span<const Word> words);

}  // namespace urchin::print
