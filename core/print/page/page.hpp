#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "core/parameter.hpp"
#include "core/print/lines/text_line.hpp"

namespace urchin::print {

struct Scan {
  explicit Scan(GreyImage image);

  GreyImage grey;
  GreyImage darkness;
};

/// Where a page's lines come from.
enum class LineSource : std::uint8_t {
  automatic,  ///< An ALTO file beside the image, or else the ink.
  ink,
  one,   ///< The image is one line, to be found in the ink.
  whole  ///< The image is one line, and its height is the 30 rows.
};

[[nodiscard]] Parameter lines_parameter(LineSource& source);

struct Page {
  std::filesystem::path path;
  std::shared_ptr<const Scan> scan;
  std::vector<TextLine> lines{};  ///< None on a blank page.
  std::filesystem::path alto{};   ///< The file that gave the lines; empty if none did.
  bool sizes_are_given = false;   ///< By the user, so that a reader tries no others.

  /// How far the lines descend to the right, in degrees.
  [[nodiscard]] double skew() const;

  /// Adds the line whose baseline is roughly this, after the one above it, and returns its place.
  std::size_t add_line(Point from, Point to);
};

/// Those of NAME.urchin.xml, NAME.alto.xml and NAME.xml that exist, in that order. An ending may be in any
/// case.
[[nodiscard]] std::vector<std::filesystem::path> altos_beside(const std::filesystem::path& image);
[[nodiscard]] bool is_transcription(const std::filesystem::path& path);

/// Throws if writing `output` would destroy the image, or a transcription in XML.
void require_safe_output(const std::filesystem::path& output, const std::filesystem::path& image);

/// `alto` is in place of the first one beside the image.
[[nodiscard]] Page read_page(const std::filesystem::path& path, LineSource source, const Progress& progress,
                             Notes& notes, std::filesystem::path alto = {});

}  // namespace urchin::print
