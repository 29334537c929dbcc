#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/print/image/image.hpp"

namespace urchin::print {

/// One character's coverage, 255 inside, and where it sits.
struct GlyphBitmap {
  GreyImage coverage;
  double left = 0;     ///< From the pen to the first column.
  double top = 0;      ///< From the baseline up to the first row.
  double advance = 0;  ///< Of the pen.
};

/// An outline font, as FreeType reads it. One thread at a time may use it.
class Typeface {
 public:
  enum class BuiltIn : std::uint8_t { old_style, serif, sans };

  explicit Typeface(BuiltIn which);
  explicit Typeface(const std::filesystem::path& path, long index = 0);

  [[nodiscard]] std::string name() const;

  /// At a size where small letters are so many pixels high. Nothing if the face lacks the character.
  [[nodiscard]] std::optional<GlyphBitmap> draw(std::string_view character, double x_height) const;

 private:
  struct Face;

  std::shared_ptr<Face> face_;
};

struct InstalledFace {
  std::string family;
  std::filesystem::path path;
  long index = 0;
};

/// The most ordinary style of each installed family that has the letters a to z, in the order of their names.
[[nodiscard]] std::vector<InstalledFace> installed_faces();

/// By a family's name in any case, or by "serif", "sans-serif" or "monospace". Throws if it is not installed.
[[nodiscard]] InstalledFace installed_face(const std::string& family);

}  // namespace urchin::print
