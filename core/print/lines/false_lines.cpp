#include "core/print/lines/false_lines.hpp"

#include <cmath>

#include "core/print/image/ink.hpp"
#include "core/print/lines/line_fit.hpp"

namespace urchin::print {
namespace {

/// Print is upright strokes in a band, with little ink just below it or just above. Grain fills all three,
/// the edge of a leaf is one long stroke, and a line that the image's edge halves cannot be read.
bool looks_like_print(const GreyImage& darkness, const TextLine& line) {
  constexpr double least_legible = 5.5;
  const double middle = static_cast<double>(line.columns()) / 2;
  if (!darkness.holds(line.at(middle, baseline_row - 0.2 * x_height_rows)) ||
      !darkness.holds(line.at(middle, baseline_row - 0.8 * x_height_rows)))
    return false;
  const GreyImage levels = straightened(darkness, line, 1);
  const double threshold = ink_threshold(levels, 20).value_or(255);
  struct Band {
    double pixels = 0;
    double darkness = 0;
    double ink = 0;
    double strokes = 0;
  };
  const auto band = [&](double first_row, int rows) {
    Band sums;
    for (int y = static_cast<int>(first_row); y < first_row + rows; ++y) {
      for (int x = 0; x < levels.width; ++x) {
        if (!darkness.holds(line.at(x + 0.5, y + 0.5))) continue;
        ++sums.pixels;
        sums.darkness += levels(x, y);
        sums.ink += levels(x, y) > threshold ? 1 : 0;
        sums.strokes += levels(x, y) > threshold && (x == 0 || levels(x - 1, y) <= threshold) ? 1 : 0;
      }
    }
    return sums;
  };
  const double top = baseline_row - x_height_rows;
  const Band body = band(top + 2, 8);
  const std::array sides{band(top - 5, 4), band(baseline_row + 1, 4)};
  const auto is_unseen = [&body](const Band& side) { return side.pixels < body.pixels / 8; };
  const auto is_clear = [&](const Band& side) {
    const double share = side.pixels / body.pixels;
    return !is_unseen(side) && side.ink < 0.55 * share * body.ink &&
           side.darkness < 0.65 * share * body.darkness;
  };
  return line.x_height >= least_legible && body.ink < 1.5 * x_height_rows * body.strokes &&
         (std::ranges::any_of(sides, is_clear) || std::ranges::all_of(sides, is_unseen));
}

/// Short lines that run off the image's side, clear of the text, are of the facing page. Low ones
/// along its top or bottom are the ends of letters that were cut off.
void drop_slivers(std::vector<TextLine>& lines, int width, int height) {
  if (lines.empty()) return;
  const TextLine longest =
      std::ranges::max(lines, {}, [](const TextLine& line) { return line.length() * line.x_height; });
  std::erase_if(lines, [&](const TextLine& line) {
    const double left = line.baseline.front().x;
    const double right = line.baseline.back().x;
    const Point foot = line.baseline[line.baseline.size() / 2];
    if (line.x_height < 0.8 * longest.x_height && (foot.y < line.x_height + 3 || foot.y > height - 3))
      return true;
    return line.length() < longest.length() / 4 &&
           ((left < line.x_height && right < longest.baseline.front().x) ||
            (right > width - line.x_height && left > longest.baseline.back().x));
  });
}

}  // namespace

void drop_false_lines(std::vector<TextLine>& lines, const GreyImage& darkness) {
  std::vector<TextLine> sure;
  std::ranges::copy_if(lines, std::back_inserter(sure),
                       [&](const TextLine& line) { return looks_like_print(darkness, line); });
  // On a page of print, a long line of the usual size is one, however blurred or crowded it is.
  const bool is_print = 2 * sure.size() > lines.size();
  // In grain, a few short rows pass by chance.
  if (2 * sure.size() < lines.size() &&
      std::ranges::all_of(sure, [](const TextLine& line) { return line.length() < 8 * line.x_height; }))
    sure.clear();
  const double usual = usual_x_height(sure);
  std::erase_if(lines, [&](const TextLine& line) {
    const bool is_usual =
        is_print && line.length() > 15 * usual && std::abs(std::log(line.x_height / usual)) < 0.35;
    return !is_usual && std::ranges::find(sure, line) == sure.end();
  });
  drop_slivers(lines, darkness.width, darkness.height);
}

}  // namespace urchin::print
