#include "core/print/decoding/words.hpp"

#include <algorithm>
#include <cmath>

#include "core/print/characters.hpp"

namespace urchin::print {
namespace {

float sureness_of(const LineReading& line, const PlacedGlyph& placed, std::size_t glyphs) {
  constexpr float lead_weight = 0.06F;
  constexpr float fit_weight = 3;
  constexpr float even_fit = 2.35F;
  float rival = 0;
  for (std::size_t glyph = 1; glyph < glyphs; ++glyph) {
    for (std::size_t column = std::max<std::size_t>(placed.column, 2) - 2;
         column < std::min(placed.column + 3, line.strip.size()); ++column) {
      const Fit& fit = line.fit(glyph, column);
      if (glyph != placed.glyph && column + fit.width <= placed.end() + 2) rival = std::max(rival, fit.heat);
    }
  }
  const Strip own(line.strip.begin() + static_cast<std::ptrdiff_t>(placed.column),
                  line.strip.begin() + static_cast<std::ptrdiff_t>(placed.end()));
  const auto fit = static_cast<float>(heat_per_ink(own, {placed}));
  return 1 / (1 + std::exp(-lead_weight * (placed.fit.heat - rival) - fit_weight * (fit - even_fit)));
}

}  // namespace

std::vector<Word> words_of(const Font& font, const LineReading& line) {
  std::vector<Word> words;
  for (const PlacedGlyph& placed : line.glyphs) {
    if (words.empty() || placed.after_space) words.push_back({{}, placed.column, placed.column, 1});
    Word& word = words.back();
    word.text += font.glyphs[placed.glyph].text;
    word.end_column = placed.end();
    word.sureness = std::min(word.sureness, sureness_of(line, placed, font.glyphs.size()));
  }
  return words;
}

std::vector<Word> corrected_words(const std::string& text, std::span<const Word> read, std::size_t columns) {
  const std::vector<std::string> characters = characters_of(text);
  std::vector<Word> words;
  for (std::size_t index = 0; index < characters.size(); ++index) {
    if (characters[index] == " ") continue;
    if (index == 0 || characters[index - 1] == " ")
      words.push_back({{}, index * columns / characters.size(), 0, 1});
    words.back().text += characters[index];
    words.back().end_column = (index + 1) * columns / characters.size();
  }
  for (std::size_t index = 0; index < words.size() && words.size() == read.size(); ++index)
    words[index] = {words[index].text, read[index].first_column, read[index].end_column, 1};
  return words;
}

std::string text_of(std::span<const Word> words) {
  std::string text;
  for (const Word& word : words) text.append(text.empty() ? "" : " ").append(word.text);
  return text;
}

}  // namespace urchin::print
