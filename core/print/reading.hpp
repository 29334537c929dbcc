#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/print/emissions.hpp"
#include "core/print/text_line.hpp"
#include "core/raw_vector.hpp"

namespace urchin::print {

/// All that is known of one line.
struct LineReading {
  TextLine line;
  Strip strip;
  RawVector<Fit> fits;  ///< At glyph × columns + column.
  std::vector<PlacedGlyph> glyphs;
  std::string text;

  [[nodiscard]] const Fit& fit(std::size_t glyph, std::size_t column) const {
    return fits[glyph * strip.size() + column];
  }
};

using PageReading = std::vector<std::shared_ptr<const LineReading>>;

[[nodiscard]] std::string text_of(const Font& font, const std::vector<PlacedGlyph>& glyphs);
/// A line for each line.
[[nodiscard]] std::string text_of(const PageReading& reading);

/// The heat of a path for each pixel of ink, which compares lines of any length and scale.
[[nodiscard]] double heat_per_ink(const Strip& strip, const std::vector<PlacedGlyph>& glyphs);

/// A place where a glyph's heat peaks.
struct Occurrence {
  std::size_t line;
  PlacedGlyph placed;
  bool was_read;  ///< The decoder too has that glyph there.
};

/// Those that were read, hottest first, and then the other peaks: a stem alone fits many letters well.
/// No two overlap by half.
[[nodiscard]] std::vector<Occurrence> occurrences_of(const PageReading& reading, std::size_t glyph,
                                                     std::size_t most);

/// The heat that few fits exceed, as the top of a colour scale. Of one glyph, or of all.
[[nodiscard]] float high_heat(const PageReading& reading, std::optional<std::size_t> glyph = std::nullopt);

}  // namespace urchin::print
