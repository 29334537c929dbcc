#include "core/print/page/heat_export.hpp"

#include <cmath>
#include <format>

#include "core/error.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/npy.hpp"
#include "core/print/characters.hpp"
#include "core/print/font/typeface.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

constexpr int zoom = 2;
constexpr int row_height = 12;
constexpr int sheet_margin = 28;
constexpr int bar_width = 240;
constexpr std::uint32_t background_colour = 0x1B1F27;
constexpr std::uint32_t text_colour = 0xD9DEE7;

std::uint32_t mixed(std::uint32_t from, std::uint32_t to, double share) {
  std::uint32_t colour = 0;
  for (const unsigned shift : {0U, 8U, 16U})
    colour |= static_cast<std::uint32_t>(
                  std::lround(std::lerp((from >> shift) & 0xFFU, (to >> shift) & 0xFFU, share)))
              << shift;
  return colour;
}

class HeatSheet {
 public:
  HeatSheet(int width, int height) : picture_(width, height, background_colour) {}

  void fill(int left, int top, int width, int height, std::uint32_t colour) {
    for (int y = top; y < top + height; ++y) {
      for (int x = left; x < left + width; ++x) blend(x, y, colour, 1);
    }
  }

  /// False if the face lacks one of the characters.
  bool write(std::string_view text, int left, int baseline) {
    for (const std::string& character : characters_of(text)) {
      const std::optional<GlyphBitmap> letter = face_.draw(character, 6.5);
      if (!letter) return false;
      for (int y = 0; y < letter->coverage.height; ++y) {
        for (int x = 0; x < letter->coverage.width; ++x)
          blend(left + static_cast<int>(letter->left) + x, baseline - static_cast<int>(letter->top) + y,
                text_colour, letter->coverage(x, y) / 255.0);
      }
      left += static_cast<int>(std::lround(letter->advance));
    }
    return true;
  }

  /// By its character, or else by its own shape.
  void label(const Glyph& glyph, int left, int top) {
    if (write(glyph.is_space() ? "sp" : glyph.text, left, top + row_height - 3)) return;
    const Image<float> shape =
        ink_probabilities(glyph.forms.front(), widths_of(glyph.forms.front()).back().width, 0, 0);
    for (int y = 0; y < strip_rows / 2; ++y) {
      for (int x = 0; x < shape.width / 2; ++x)
        blend(left + x, top - 2 + y, text_colour, shape.sample({2.0 * x + 1, 2.0 * y + 1}));
    }
  }

  void add_line(const GreyImage& scan, const Font& font, const LineReading& reading, float high, int top) {
    const GreyImage ink = straightened(scan, reading.line, zoom);
    for (int y = 0; y < ink.height; ++y) {
      for (int x = 0; x < ink.width; ++x) blend(sheet_margin + x, top + y, ink(x, y) * 0x010101U, 1);
    }
    const auto place = [&](std::size_t glyph, std::size_t column) {
      return std::pair{sheet_margin + zoom * static_cast<int>(column),
                       top + ink.height + 2 + row_height * static_cast<int>(glyph)};
    };
    for (std::size_t glyph = 0; glyph < font.glyphs.size(); ++glyph) {
      label(font.glyphs[glyph], 8, place(glyph, 0).second);
      for (std::size_t column = 0; column < reading.strip.size(); ++column) {
        const auto [x, y] = place(glyph, column);
        fill(x, y, zoom, row_height, heat_colour(reading.fit(glyph, column).heat, high));
      }
    }
    for (const PlacedGlyph& placed : reading.glyphs) {
      const auto [x, y] = place(placed.glyph, placed.column);
      for (const int edge : {-1, row_height})
        fill(x - 1, y + edge, zoom * placed.fit.width + 2, 1, path_colour);
      for (const int edge : {-1, zoom * placed.fit.width}) fill(x + edge, y, 1, row_height, path_colour);
    }
  }

  [[nodiscard]] ColourImage finish() { return std::move(picture_); }

 private:
  void blend(int x, int y, std::uint32_t colour, double share) {
    if (picture_.holds(x, y)) picture_(x, y) = share == 1 ? colour : mixed(picture_(x, y), colour, share);
  }

  ColourImage picture_;
  Typeface face_{Typeface::BuiltIn::sans};
};

}  // namespace

std::uint32_t heat_colour(float heat, float high) {
  const double place = std::clamp(double{heat} / high, 0.0, 1.0) * (heat_colours.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), heat_colours.size() - 2);
  return mixed(heat_colours.at(stop), heat_colours.at(stop + 1), place - static_cast<double>(stop));
}

ColourImage heat_picture(const GreyImage& scan, const Font& font, const PageReading& reading,
                         const Progress& progress) {
  constexpr int heading = 40;
  std::size_t columns = bar_width;
  for (const auto& line : reading) columns = std::max(columns, line->strip.size());
  const std::size_t pitch = font.glyphs.size() * row_height + std::size_t{zoom} * strip_rows + sheet_margin;
  const std::size_t width = zoom * columns + sheet_margin + 8;
  const std::size_t height = heading + pitch * reading.size();
  if (width * height > most_pixels)
    throw Error(std::format("the heatmap would be {} by {} pixels, over {} in all; choose one line",
                            grouped(width), grouped(height), grouped(most_pixels)));

  HeatSheet sheet(static_cast<int>(width), static_cast<int>(height));
  const float high = high_heat(reading);
  sheet.write("0", sheet_margin, 24);
  for (int x = 0; x < bar_width; ++x)
    sheet.fill(sheet_margin + 14 + x, 14, 1, 11, heat_colour(static_cast<float>(x), bar_width - 1));
  sheet.write(std::format("{:.0f} nats above blank paper", high), sheet_margin + bar_width + 22, 24);
  for (std::size_t index = 0; index < reading.size(); ++index) {
    progress.advance(index, reading.size());
    sheet.add_line(scan, font, *reading[index], high, static_cast<int>(heading + pitch * index));
  }
  return sheet.finish();
}

void write_heat_npy(OutputFile& file, const Font& font, const PageReading& reading,
                    const Progress& progress) {
  std::size_t columns = 0;
  for (const auto& line : reading) columns += line->strip.size();
  file.write(npy_header(ScalarType::float32, {font.glyphs.size(), columns}));
  std::vector<float> row;
  for (std::size_t glyph = 0; glyph < font.glyphs.size(); ++glyph) {
    progress.advance(glyph, font.glyphs.size());
    row.clear();
    for (const auto& line : reading) {
      for (std::size_t column = 0; column < line->strip.size(); ++column)
        row.push_back(line->fit(glyph, column).heat);
    }
    file.write(bytes_of<float>(row));
  }
}

}  // namespace urchin::print
