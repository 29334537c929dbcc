#include "core/print/decoding/reading.hpp"

#include <algorithm>
#include <bit>

#include "core/print/weighted_median.hpp"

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

void note_poor_fit(const PageReading& reading, Notes& notes) {
  std::vector<Weighted> fits;
  for (const auto& line : reading)
    fits.push_back({heat_per_ink(line->strip, line->glyphs), line->line.length()});
  if (!fits.empty() && weighted_median(fits) < poor_heat_per_ink)
    notes.emplace_back(
        "the font fits this print poorly: check that the page is upright, or learn a font from the book");
}

std::vector<float> relative_heat(const LineReading& line, std::size_t glyph) {
  constexpr float least_heat = 20;
  std::vector<float> shares(line.strip.size());
  for (std::size_t column = 0; column < shares.size(); ++column) {
    const PlacedGlyph laid{glyph, column, line.fit(glyph, column)};
    if (laid.fit.heat <= 0) continue;
    float read = 0;
    for (auto under = std::ranges::upper_bound(line.glyphs, column, {}, &PlacedGlyph::end);
         under != line.glyphs.end() && under->column < laid.end(); ++under) {
      const auto shared =
          static_cast<float>(std::min(under->end(), laid.end()) - std::max(under->column, column));
      read += under->fit.heat * std::min(3 * shared / static_cast<float>(under->fit.width), 1.0F);
    }
    for (float& share : std::span(shares).subspan(column, laid.fit.width))
      share = std::max(share, laid.fit.heat / std::max(read, least_heat));
  }
  return shares;
}

float high_heat(const PageReading& reading) {
  std::vector<float> heats{1};
  for (const auto& line : reading) {
    for (const PlacedGlyph& placed : line->glyphs) heats.push_back(placed.fit.heat);
  }
  const auto high = heats.begin() + std::ssize(heats) * 9 / 10;
  std::ranges::nth_element(heats, high);
  return std::max(*high, 1.0F);
}

}  // namespace urchin::print
