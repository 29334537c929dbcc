// Lines are found among the boxes of the ink's connected pieces, with the page turned level and the usual
// letter's height as the unit of length, so that nothing depends on the resolution.

#include "core/print/lines/line_finder.hpp"

#include <cmath>
#include <numeric>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/print/image/ink.hpp"
#include "core/print/lines/false_lines.hpp"
#include "core/print/lines/letter_rows.hpp"
#include "core/print/lines/line_fit.hpp"
#include "core/print/weighted_median.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

/// Specks are many but narrow, and pictures large but few.
double letter_height(const std::vector<BoundingBox>& components) {
  std::vector<Weighted> heights;
  for (const BoundingBox& component : components) {
    if (component.height() >= 4 && component.width() < 10 * component.height() &&
        component.height() < 10 * component.width())
      heights.push_back({component.height(), std::min(component.width(), component.height())});
  }
  return weighted_median(heights);
}

bool is_letter(const BoundingBox& component) {
  return component.height() >= 0.6 && component.height() <= 3.2 && component.width() >= 0.1 &&
         component.width() <= 14;
}

/// What lies within a woodcut or an ornate initial is not text. A frame around the text is far larger.
void drop_ornaments(std::vector<BoundingBox>& components, double unit, double page_area,
                    const Progress& progress) {
  std::vector<BoundingBox> ornaments;
  std::ranges::copy_if(components, std::back_inserter(ornaments), [&](const BoundingBox& component) {
    const auto [least, most] = std::minmax({component.width(), component.height()});
    return least > 5 * unit && most < 1.6 * least && least * most < page_area / 6;
  });
  std::erase_if(components, [&](const BoundingBox& component) {
    progress.throw_if_cancelled();
    return std::ranges::any_of(ornaments, [&](const BoundingBox& box) {
      const double floor = box.bottom - 2 * unit;  // the line below may touch it, and so lie in its box
      return component.left >= box.left && component.right <= box.right && component.top >= box.top &&
             component.bottom <= floor;
    });
  });
}

Point rotated(Point place, double angle) {
  return {place.x * std::cos(angle) - place.y * std::sin(angle),
          place.x * std::sin(angle) + place.y * std::cos(angle)};
}

/// The angle, up to 0.26 rad, at which the feet and heads of the letters line up best.
double skew_of(const std::vector<BoundingBox>& letters, const Progress& progress) {
  constexpr double bins_in_unit = 5;
  if (letters.size() < 8) return 0;
  double extent = 0;
  for (const BoundingBox& letter : letters) extent = std::max(extent, letter.right + letter.bottom);
  std::vector<double> bins;
  double best = 0;
  double best_angle = 0;
  for (int trial = 0; trial <= 260; ++trial) {
    progress.throw_if_cancelled();
    const int step = trial % 2 == 0 ? trial / 2 : -(trial + 1) / 2;
    const double angle = 0.002 * step;
    const Point down = rotated({0, 1}, angle);
    double sharpness = 0;
    for (const auto edge : {&BoundingBox::top, &BoundingBox::bottom}) {
      bins.assign(static_cast<std::size_t>(2 * extent * bins_in_unit) + 3, 0);
      for (const BoundingBox& letter : letters) {
        const double place = (extent + letter.centre().x * down.x + letter.*edge * down.y) * bins_in_unit;
        const auto bin = static_cast<std::size_t>(place);
        bins[bin] += 1 - (place - std::floor(place));
        bins[bin + 1] += place - std::floor(place);
      }
      for (std::size_t bin = 1; bin < bins.size(); ++bin) sharpness += std::pow(bins[bin] + bins[bin - 1], 2);
    }
    // A few letters line up by chance at some angle, so a turn has to earn its place.
    sharpness *= 1 - std::abs(angle) * 8 / static_cast<double>(letters.size() + 8);
    if (sharpness > best) std::tie(best, best_angle) = std::pair{sharpness, angle};
  }
  return best_angle;
}

BoundingBox deskewed(const BoundingBox& component, double skew) {
  const Point step = rotated(component.centre(), -skew) - component.centre();
  return {component.left + step.x, component.top + step.y, component.right + step.x,
          component.bottom + step.y};
}

/// From the first of its ink to the last, with stops and hyphens, which are too small to count as letters.
TextLine rough_line(const LetterRow& row, const std::vector<BoundingBox>& marks) {
  const auto foot = [&row](std::size_t first, std::size_t end) {
    std::vector<Weighted> feet;
    for (std::size_t index = first; index < end; ++index) feet.push_back({row.letters[index].bottom});
    return Point{row.letters[(first + end) / 2].centre().x, weighted_median(feet)};
  };
  const std::size_t count = row.letters.size();
  const Point start = count < 16 ? foot(0, count) : foot(0, count / 2);
  const Point end = count < 16 ? start + Point{1, 0} : foot(count / 2, count);
  const auto foot_at = [&](double x) {
    return Point{x, start.y + (end.y - start.y) * (x - start.x) / std::max(end.x - start.x, 1.0)};
  };

  std::vector<Weighted> heights;
  heights.reserve(count);
  for (const BoundingBox& letter : row.letters)
    heights.push_back({letter.height(), 1 / std::pow(letter.height(), 2)});
  const double height = weighted_median(heights);
  double left = row.left();
  double right = row.right();
  for (const BoundingBox& mark : marks) {
    const double above = foot_at(mark.centre().x).y - mark.centre().y;
    if (above < -0.3 * height || above > 1.5 * height || mark.left < row.left_gutter ||
        mark.right > row.right_gutter)
      continue;
    if (mark.right > row.left() - height) left = std::min(left, mark.left);
    if (mark.left < row.right() + 1.2 * height) right = std::max(right, mark.right);
  }
  return {{foot_at(left - 0.3 * height), foot_at(right + 0.3 * height)}, height};
}

}  // namespace

std::vector<TextLine> find_lines(const GreyImage& darkness, bool only_one, const Progress& progress) {
  std::vector<BoundingBox> components = connected_components(darkness);
  const double unit = letter_height(components);
  if (unit == 0) return {};
  drop_ornaments(components, unit, static_cast<double>(darkness.pixels.size()), progress);
  std::vector<BoundingBox> letters;
  std::vector<BoundingBox> marks;
  for (const BoundingBox& component : components) {
    const BoundingBox scaled{component.left / unit, component.top / unit, component.right / unit,
                             component.bottom / unit};
    if (is_letter(scaled)) {
      letters.push_back(scaled);
    } else if (scaled.height() < 0.6 && scaled.width() < 3 && scaled.width() * scaled.height() > 0.025) {
      marks.push_back(scaled);
    }
  }
  progress.advance(1, 4);
  const double skew = skew_of(letters, progress);
  for (auto* group : {&letters, &marks}) {
    for (BoundingBox& component : *group) component = deskewed(component, skew);
  }
  progress.advance(2, 4);
  const std::vector<LetterRow> rows = only_one || darkness.height < 4 * unit
                                          ? fullest_row(letters)
                                          : rows_in_reading_order(letters, progress);
  if (rows.size() > most_lines) {
    throw Error("the image seems to have " + counted(rows.size(), "line") + ", and the limit is " +
                grouped(most_lines) + "; is it a page of print?");
  }
  progress.advance(3, 4);

  std::vector<TextLine> lines(rows.size());
  tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t index) {
    progress.throw_if_cancelled();
    TextLine line = rough_line(rows[index], marks);
    for (Point& knot : line.baseline) knot = rotated(knot, skew) * unit;
    line.x_height = std::max(line.x_height * unit, least_x_height);
    lines[index] = fitted_to_ink(darkness, line);
  });
  if (!only_one) drop_false_lines(lines, darkness);
  even_out_sizes(lines);
  return lines;
}

}  // namespace urchin::print
