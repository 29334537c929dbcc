#include "core/print/page/sample_page.hpp"

#include <cmath>
#include <random>

#include "core/print/characters.hpp"
#include "core/print/lines/line_finder.hpp"

namespace urchin::print {
namespace {

/// From -1 to 1. The standard's distributions differ between libraries, and its generators do not.
double jitter(std::minstd_rand& random) {
  return 2.0 * static_cast<double>(random()) / std::minstd_rand::max() - 1;
}

Image<float> noise(int width, int height, std::minstd_rand& random) {
  Image<float> field(width, height, 0);
  for (float& value : field.pixels) value = static_cast<float>(jitter(random));
  return field;
}

GreyImage set_type(const Typeface& face, std::span<const std::string> lines, const PageStyle& style,
                   std::minstd_rand& random) {
  const double size = style.x_height;
  const double margin = lines.size() > 1 ? 3 * size : size / 2;
  struct PlacedBitmap {
    GlyphBitmap bitmap;
    Point corner;
    double inking;
  };
  std::vector<PlacedBitmap> letters;
  Point pen{0, margin + 2 * size};
  double widest = 0;
  for (const std::string& line : lines) {
    pen.x = margin;
    for (const std::string& character : characters_of(line)) {
      const std::optional<GlyphBitmap> bitmap = face.draw(character, size);
      if (!bitmap) continue;
      const double lift = bitmap->top + 0.04 * size * style.wear * jitter(random);
      letters.push_back(
          {*bitmap, pen + Point{bitmap->left, -lift}, 1 - 0.14 * style.wear * (1 + jitter(random))});
      pen.x += bitmap->advance + size * (character == " " ? 0.15 : 0.05 + 0.03 * style.wear * jitter(random));
    }
    widest = std::max(widest, pen.x);
    pen.y += 2.9 * size;
  }
  GreyImage ink(static_cast<int>(widest + margin), static_cast<int>(pen.y - 2 * size + margin), 0);
  for (const PlacedBitmap& letter : letters) {
    const GreyImage& coverage = letter.bitmap.coverage;
    for (int y = 0; y < coverage.height; ++y) {
      for (int x = 0; x < coverage.width; ++x) {
        const auto across = static_cast<int>(std::lround(letter.corner.x)) + x;
        const auto down = static_cast<int>(std::lround(letter.corner.y)) + y;
        if (ink.holds(across, down))
          ink(across, down) =
              std::max(ink(across, down), static_cast<std::uint8_t>(coverage(x, y) * letter.inking));
      }
    }
  }
  return ink;
}

}  // namespace

GreyImage print_page(const Typeface& face, std::span<const std::string> lines, const PageStyle& style) {
  std::minstd_rand random(style.seed);
  const GreyImage ink = set_type(face, lines, style, random);
  const double sine = std::sin(style.skew);
  const double cosine = std::cos(style.skew);
  GreyImage page(static_cast<int>(ink.width * cosine + ink.height * std::abs(sine)),
                 static_cast<int>(ink.height * cosine + ink.width * std::abs(sine)), 0);
  const double fibre = style.x_height / 9;
  const Image<float> fibres =
      noise(static_cast<int>(page.width / fibre) + 1, static_cast<int>(page.height / fibre) + 1, random);
  const Image<float> stains = noise(6, 8, random);
  for (int y = 0; y < page.height; ++y) {
    for (int x = 0; x < page.width; ++x) {
      const Point centred{x + 0.5 - page.width / 2.0, y + 0.5 - page.height / 2.0};
      const Point source{centred.x * cosine + centred.y * sine + ink.width / 2.0,
                         centred.y * cosine - centred.x * sine + ink.height / 2.0};
      // Ink spreads into the paper, and unevenly.
      double spread = 0;
      for (const Point step : {Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}})
        spread += ink.sample(source + step * (0.04 * style.x_height * style.wear)) / (4 * 255);
      const double grain = style.wear * fibres.sample({x / fibre, y / fibre});
      const double cover = std::min(spread * (1 + 0.6 * style.wear + 0.4 * grain), 1.0);
      const double paper =
          238 + style.wear * (10 * stains.sample({6.0 * x / page.width, 8.0 * y / page.height}) - 8) +
          4 * grain;
      page(x, y) = static_cast<std::uint8_t>(std::lerp(paper, 38.0, cover));
    }
  }
  return page;
}

std::vector<std::string> sample_text() {
  return {"Of the Sea Vrchin.",
          "The Vrchin liueth among the rocks,",
          "and is round as an apple, & ſet all",
          "ouer with ſharp quills, whereof euery",
          "one ſtandeth outward from the ſhell.",
          "Fiſhermen ſay, that before a tempeſt",
          "he gathereth ſmall ſtones about him,",
          "leſt the waues ſhould turne him ouer;",
          "and when they ſee this, they make",
          "faſt their boats, and goe not forth.",
          "He hath fiue teeth, and neither eyes",
          "nor face, yet findeth his way by night.",
          "Whoſo would draw his true figure,",
          "muſt firſt marke where each point",
          "lieth, and next, which way it looketh:",
          "for the one is quickly done, but the",
          "other aſketh iudgement & patience."};
}

Page sample_page(const Progress& progress) {
  const auto scan = std::make_shared<const Scan>(print_page(
      Typeface(Typeface::BuiltIn::old_style), sample_text(), {.x_height = 28, .skew = 0.012, .wear = 1}));
  return {"sample.png", scan, find_lines(scan->darkness, false, progress)};
}

}  // namespace urchin::print
