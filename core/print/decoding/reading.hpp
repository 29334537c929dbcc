#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/print/decoding/emissions.hpp"
#include "core/print/lines/text_line.hpp"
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

/// Below this, the glyphs are little better than any others would be. A perfect fit has 3.
inline constexpr double poor_heat_per_ink = 2.05;

/// Adds a note if most of the page fits that poorly.
void note_poor_fit(const PageReading& reading, Notes& notes);

/// For each column, the best heat of the glyph's templates that cover it, as a share of the heat of what was
/// read under them. Heat alone would mark every heavy stroke.
[[nodiscard]] std::vector<float> relative_heat(const LineReading& line, std::size_t glyph);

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

/// The heat that few of the glyphs that were read exceed, as the top of a colour scale.
[[nodiscard]] float high_heat(const PageReading& reading);

}  // namespace urchin::print
