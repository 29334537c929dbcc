#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/notes.hpp"
#include "core/print/lines/text_line.hpp"

namespace urchin::print {

struct AltoLines {
  std::vector<TextLine> lines;  ///< Exact if Urchin wrote them, and otherwise rough.
  bool is_ours = false;
};

/// Whether this is ALTO or PAGE XML with someone's work in it: any but Urchin's own with its text unchanged.
[[nodiscard]] bool holds_transcription(std::string_view bytes);

/// What Urchin's files record of the CONTENT of their Strings, each followed by a space, to tell if it has
/// been corrected.
[[nodiscard]] std::string text_checksum(std::string_view text);

/// ALTO 2 to 4, for an image of that size. Nothing if the XML is of another kind.
[[nodiscard]] std::optional<AltoLines> parse_alto(std::string_view bytes, int width, int height,
                                                  Notes& notes);

}  // namespace urchin::print
