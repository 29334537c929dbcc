#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/io/output_file.hpp"
#include "core/print/decoding/reading.hpp"

namespace urchin::print {

/// Evenly spaced, from no heat to the top of the scale. Their lightness rises steadily, and late, since most
/// templates fit any ink a little.
inline constexpr std::array<std::uint32_t, 6> heat_colours{0x0E1118, 0x181B33, 0x33256B,
                                                           0x8E3283, 0xF0784A, 0xFDF3B0};
inline constexpr std::uint32_t path_colour = 0x6FE3D2;

[[nodiscard]] std::uint32_t heat_colour(float heat, float high);

/// Each line above its heat, a row for each glyph, with the decoded path and a colour bar.
[[nodiscard]] ColourImage heat_picture(const GreyImage& scan, const Font& font, const PageReading& reading,
                                       const Progress& progress);

/// A float32 array of glyphs by columns, with the lines end to end.
void write_heat_npy(OutputFile& file, const Font& font, const PageReading& reading, const Progress& progress);

}  // namespace urchin::print
