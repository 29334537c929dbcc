#include "core/print/lines/text_line.hpp"

#include <cmath>

#include "core/print/image/ink.hpp"

namespace urchin::print {
namespace {

/// Grows `seeds` through the ink that touches them.
std::vector<std::uint32_t> flood(const Strip& strip, std::vector<std::uint32_t> seeds) {
  const auto spread = [](std::uint32_t rows) { return rows | rows << 1U | rows >> 1U; };
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t column = 0; column < strip.size(); ++column) {
      const std::uint32_t beside =
          (column > 0 ? seeds[column - 1] : 0) | (column + 1 < strip.size() ? seeds[column + 1] : 0);
      const std::uint32_t reached = spread(seeds[column] | beside) & strip[column].black;
      grew = grew || reached != seeds[column];
      seeds[column] = reached;
    }
  }
  return seeds;
}

/// Ink that touches the top or the bottom, and never comes as near as an accent does, is another line's.
void obscure_neighbouring_lines(Strip& strip) {
  const auto top = static_cast<unsigned>(baseline_row - 1.4 * x_height_rows);
  const std::uint32_t body = (1U << (static_cast<unsigned>(baseline_row) + 1)) - (1U << top);
  std::vector<std::uint32_t> at_edge;
  std::vector<std::uint32_t> in_body;
  for (const Column& column : strip) {
    const std::uint32_t hidden = column.obscured();
    at_edge.push_back(column.black & (1U | 1U << (strip_rows - 1U) | hidden << 1U | hidden >> 1U));
    in_body.push_back(column.black & body);
  }
  at_edge = flood(strip, at_edge);
  in_body = flood(strip, in_body);
  for (std::size_t column = 0; column < strip.size(); ++column)
    strip[column].black &= ~at_edge[column] | in_body[column];
}

/// The mean length of the runs of ink across the middle of the small letters.
double stroke_width(const GreyImage& levels, double threshold) {
  double ink = 0;
  double runs = 0;
  for (int y = static_cast<int>(baseline_row - x_height_rows) + 3; y < baseline_row - 3; ++y) {
    for (int x = 0; x < levels.width; ++x) {
      ink += levels(x, y) > threshold ? 1 : 0;
      runs += levels(x, y) > threshold && (x == 0 || levels(x - 1, y) <= threshold) ? 1 : 0;
    }
  }
  return ink / std::max(runs, 1.0);
}

/// Well under Otsu's, or hairlines would not survive the scaling. Starved type, as in a 1-bit scan that
/// was set too light, is made bolder still, as far as the paper's grain allows.
double bold_threshold(const GreyImage& levels) {
  constexpr double usual_stroke = 2.4;
  const std::optional<double> even = ink_threshold(levels, 20);
  if (!even) return 255;
  std::vector<std::uint8_t> sorted = levels.pixels;
  const auto middle = sorted.begin() + std::ssize(sorted) / 2;
  std::ranges::nth_element(sorted, middle);
  const double lowest = std::max(0.1 * *even, 4.0 * *middle);
  double threshold = 0.7 * *even;
  while (0.85 * threshold > lowest && stroke_width(levels, threshold) < usual_stroke) threshold *= 0.85;
  return threshold;
}

/// Worn letters print fainter than their neighbours. Each is darkened to match those, by up to a factor of
/// two.
GreyImage evenly_inked(GreyImage levels) {
  constexpr int reach = 4;  // columns, which is about half a letter
  std::vector<double> darkest;
  for (int x = 0; x < levels.width; ++x) {
    darkest.push_back(1);
    for (int y = 0; y < strip_rows; ++y) darkest.back() = std::max<double>(darkest.back(), levels(x, y));
  }
  std::vector<double> sorted = darkest;
  const auto full_ink = sorted.begin() + std::ssize(sorted) * 9 / 10;
  std::ranges::nth_element(sorted, full_ink);
  for (int x = 0; x < levels.width; ++x) {
    const double own_ink = *std::max_element(darkest.begin() + std::max(x - reach, 0),
                                             darkest.begin() + std::min(x + reach + 1, levels.width));
    const double gain = *full_ink / std::max(own_ink, *full_ink / 2);
    for (int y = 0; y < strip_rows; ++y)
      levels(x, y) = static_cast<std::uint8_t>(std::min(gain * levels(x, y), 255.0));
  }
  return levels;
}

}  // namespace

double TextLine::length() const {
  const Point chord = baseline.back() - baseline.front();
  return std::hypot(chord.x, chord.y);
}

std::size_t TextLine::columns() const {
  return static_cast<std::size_t>(std::max(std::round(length() / x_height * x_height_rows), 1.0));
}

bool TextLine::is_usable_in(int width, int height) const {
  const Point chord = baseline.back() - baseline.front();
  return chord.x >= 1 && std::abs(chord.y) <= chord.x && x_height <= std::max(1.0 * height, least_x_height) &&
         std::ranges::all_of(baseline, [&](Point knot) {
           return std::abs(knot.x / width - 0.5) < 1 && std::abs(knot.y / height - 0.5) < 1;
         });
}

Point TextLine::at(double column, double row) const {
  const Point chord = baseline.back() - baseline.front();
  const double span = std::sqrt(chord.x * chord.x + chord.y * chord.y);
  const auto pieces = static_cast<double>(baseline.size() - 1);
  const double along = column / x_height_rows * x_height / span * pieces;
  const double piece = std::clamp(std::floor(along), 0.0, pieces - 1);
  const Point start = baseline[static_cast<std::size_t>(piece)];
  const Point end = baseline[static_cast<std::size_t>(piece) + 1];
  return start + (end - start) * (along - piece) +
         Point{-chord.y, chord.x} * ((row - baseline_row) / x_height_rows * x_height / span);
}

Point TextLine::in_strip(Point place) const {
  const Point forward = (baseline.back() - baseline.front()) * (1 / length() / x_height);
  const Point from_start = place - baseline.front();
  const double column = (from_start.x * forward.x + from_start.y * forward.y) * x_height_rows;
  const Point below = place - at(column, baseline_row);
  return {column, baseline_row + (below.y * forward.x - below.x * forward.y) * x_height_rows};
}

TextLine line_over(const GreyImage& image) {
  const double y = baseline_row / strip_rows * image.height;
  return {{{0, y}, {1.0 * image.width, y}}, x_height_rows / strip_rows * image.height};
}

GreyImage straightened(const GreyImage& image, const TextLine& line, double zoom) {
  GreyImage result(std::max(static_cast<int>(std::lround(static_cast<double>(line.columns()) * zoom)), 1),
                   static_cast<int>(std::lround(strip_rows * zoom)), 0);
  // Enough samples in each new pixel that none of the old is passed over.
  const int steps =
      std::clamp(static_cast<int>(std::ceil(line.x_height / x_height_rows / zoom - 0.01)), 1, 12);
  const Point down = (line.at(0, 1) - line.at(0, 0)) * (1 / zoom / steps);
  std::vector<double> sums(static_cast<std::size_t>(result.height));
  for (int x = 0; x < result.width; ++x) {
    std::ranges::fill(sums, 0);
    for (int across = 0; across < steps; ++across) {
      const Point top = line.at((x + (across + 0.5) / steps) / zoom, 0);
      for (int y = 0; y < result.height * steps; ++y)
        sums[static_cast<std::size_t>(y / steps)] += image.sample(top + down * (y + 0.5));
    }
    for (int y = 0; y < result.height; ++y)
      result(x, y) =
          static_cast<std::uint8_t>(std::lround(sums[static_cast<std::size_t>(y)] / (steps * steps)));
  }
  return result;
}

Strip thresholded(const GreyImage& levels, double threshold) {
  Strip strip;
  for (int x = 0; x < levels.width; ++x) {
    std::uint32_t ink = 0;
    for (int y = 0; y < strip_rows; ++y) ink |= levels(x, y) > threshold ? 1U << static_cast<unsigned>(y) : 0;
    strip.push_back({all_rows & ~ink, ink});
  }
  return strip;
}

Strip cut_strip(const GreyImage& darkness, const TextLine& line) {
  const GreyImage levels = evenly_inked(straightened(darkness, line, 1));
  Strip strip = thresholded(levels, bold_threshold(levels));
  for (std::size_t x = 0; x < strip.size(); ++x) {
    for (unsigned y = 0; y < strip_rows; ++y) {
      if (!darkness.holds(line.at(static_cast<double>(x) + 0.5, y + 0.5)))
        strip[x] = {strip[x].white & ~(1U << y), strip[x].black & ~(1U << y)};
    }
  }
  obscure_neighbouring_lines(strip);
  return strip;
}

}  // namespace urchin::print
