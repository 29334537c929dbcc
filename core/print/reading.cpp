#include "core/print/reading.hpp"

#include <algorithm>
#include <bit>

namespace urchin::print {
namespace {

bool overlap_by_half(const PlacedGlyph& a, const PlacedGlyph& b) {
  const std::size_t first = std::max(a.column, b.column);
  const std::size_t end = std::min(a.end(), b.end());
  return end > first && 2 * (end - first) >= std::min(a.fit.width, b.fit.width);
}

}  // namespace

std::string text_of(const Font& font, const std::vector<PlacedGlyph>& glyphs) {
  std::string text;
  for (const PlacedGlyph& placed : glyphs)
    text += (placed.after_space ? " " : "") + font.glyphs[placed.glyph].text;
  return text;
}

std::string text_of(const PageReading& reading) {
  std::string text;
  for (const auto& line : reading) text += line->text + '\n';
  return text;
}

double heat_per_ink(const Strip& strip, const std::vector<PlacedGlyph>& glyphs) {
  double heat = 0;
  for (const PlacedGlyph& placed : glyphs) heat += placed.fit.heat;
  double ink = 0;
  for (const Column& column : strip) ink += std::popcount(column.black);
  return heat / std::max(ink, 1.0);
}

std::vector<Occurrence> occurrences_of(const PageReading& reading, std::size_t glyph, std::size_t most) {
  const auto heat = [](const Occurrence& found) { return found.placed.fit.heat; };
  std::vector<Occurrence> all;
  for (std::size_t index = 0; index < reading.size(); ++index) {
    const LineReading& line = *reading[index];
    std::vector<Occurrence> warm;
    for (std::size_t column = 0; column < line.strip.size(); ++column) {
      if (line.fit(glyph, column).heat > 0)
        warm.push_back({index, {glyph, column, line.fit(glyph, column)}, false});
    }
    std::ranges::stable_sort(warm, std::greater(), heat);
    const auto first = std::ssize(all);
    for (const PlacedGlyph& read : line.glyphs) {
      if (read.glyph == glyph) all.push_back({index, read, true});
    }
    for (const Occurrence& next : warm) {
      if (std::any_of(all.begin() + first, all.end(),
                      [&](const Occurrence& kept) { return overlap_by_half(kept.placed, next.placed); }))
        continue;
      all.push_back(next);
    }
  }
  std::ranges::stable_sort(all, std::greater(), [](const Occurrence& found) {
    return std::pair{found.was_read, found.placed.fit.heat};
  });
  if (all.size() > most) all.erase(all.begin() + static_cast<std::ptrdiff_t>(most), all.end());
  return all;
}

float high_heat(const PageReading& reading, std::optional<std::size_t> glyph) {
  std::vector<float> heats{1};
  for (const auto& line : reading) {
    for (const PlacedGlyph& placed : line->glyphs) {
      if (!glyph) heats.push_back(placed.fit.heat);
    }
    for (std::size_t column = 0; glyph && column < line->strip.size(); ++column)
      heats[0] = std::max(heats[0], line->fit(*glyph, column).heat);
  }
  const auto high = heats.begin() + std::ssize(heats) * 9 / 10;
  std::ranges::nth_element(heats, high);
  return std::max(*high, 1.0F);
}

}  // namespace urchin::print
