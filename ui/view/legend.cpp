#include "ui/view/legend.hpp"

#include <QApplication>
#include <QPalette>
#include <algorithm>
#include <cmath>

namespace urchin::ui {
namespace {

constexpr int card_padding = 12;
constexpr int scale_width = 216;
constexpr int histogram_height = 40;
constexpr int bar_height = 8;
constexpr int swatch_width = 16;
constexpr int swatch_gap = 14;

/// The bars' heights are logarithmic, or a few wrong points would not show beside a million right ones.
void paint_scale(QPainter& painter, const QRectF& area, const Legend::Scale& scale) {
  QLinearGradient gradient(area.topLeft(), area.topRight());
  for (std::size_t stop = 0; stop < scale.ramp.size(); ++stop)
    gradient.setColorAt(static_cast<double>(stop) / static_cast<double>(scale.ramp.size() - 1),
                        scale.ramp.at(stop));
  painter.fillRect(QRectF(area.left(), area.bottom() - bar_height, area.width(), bar_height), gradient);
  const double tallest = std::log1p(std::max(std::ranges::max(scale.histogram), 1));
  const double step = area.width() / static_cast<double>(scale.histogram.size());
  double left = area.left();
  for (const int count : scale.histogram) {
    const double height = (histogram_height - 2) * std::log1p(count) / tallest;
    painter.fillRect(QRectF(left, area.top() + histogram_height - 2 - height, step - 1, height), gradient);
    left += step;
  }
}

QSize card_size(const Legend& legend) {
  const QFontMetrics letters(QApplication::font());
  const int line = letters.height() + 4;
  int swatches = -swatch_gap;
  for (const Legend::Swatch& swatch : legend.swatches) {
    const int own = swatch_width + letters.horizontalAdvance(swatch.name);
    swatches = legend.is_list ? std::max(swatches, own) : swatches + own + swatch_gap;
  }
  const auto swatch_lines = static_cast<int>(
      legend.is_list ? legend.swatches.size() : std::min<std::size_t>(legend.swatches.size(), 1));
  const int width =
      std::max({swatches, legend.scale ? scale_width : 0, letters.horizontalAdvance(legend.remark),
                std::min(letters.horizontalAdvance(legend.title) + 2, 2 * scale_width)});
  const int height = line + swatch_lines * line + (legend.remark.isEmpty() ? 0 : line) +
                     (legend.scale ? histogram_height + bar_height + line + 2 : 0);
  return {width + 2 * card_padding, height + card_padding};
}

void paint_card(QPainter& painter, QSize size, const Legend& legend, const QPalette& palette) {
  const QFontMetrics letters(QApplication::font());
  QColor card = palette.color(QPalette::Window);
  card.setAlpha(235);
  painter.setPen(palette.color(QPalette::Mid));
  painter.setBrush(card);
  painter.drawRoundedRect(QRectF({0, 0}, size).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);

  QRect row(card_padding, card_padding / 2, size.width() - 2 * card_padding, letters.height() + 4);
  const auto write = [&](const QRect& place, const QString& text, Qt::Alignment side,
                         QPalette::ColorRole role) {
    painter.setPen(palette.color(role));
    painter.drawText(place, static_cast<int>(side | Qt::AlignVCenter), text);
  };
  write(row, letters.elidedText(legend.title, Qt::ElideMiddle, row.width()), Qt::AlignLeft, QPalette::Text);
  if (legend.scale) {
    const QRect area(row.left(), row.bottom() + 2, row.width(), histogram_height + bar_height);
    paint_scale(painter, area, *legend.scale);
    row.moveTop(area.bottom() + 2);
    write(row, legend.scale->low, Qt::AlignLeft, QPalette::PlaceholderText);
    write(row, legend.scale->high, Qt::AlignRight, QPalette::PlaceholderText);
  }
  if (!legend.swatches.empty()) row.translate(0, row.height());
  QRect rest = row;
  for (const Legend::Swatch& swatch : legend.swatches) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(swatch.colour);
    painter.drawEllipse(QPointF(rest.left() + 5, QRectF(rest).center().y()), 5, 5);
    rest.adjust(swatch_width, 0, 0, 0);
    write(rest, swatch.name, Qt::AlignLeft, QPalette::PlaceholderText);
    rest.adjust(letters.horizontalAdvance(swatch.name) + swatch_gap, 0, 0, 0);
    if (legend.is_list && &swatch != &legend.swatches.back()) rest = row = row.translated(0, row.height());
  }
  write(row.translated(0, row.height()), legend.remark, Qt::AlignLeft, QPalette::PlaceholderText);
}

}  // namespace

std::vector<int> histogram_of(std::span<const float> values, float low, float high) {
  constexpr std::size_t bins = 36;
  std::vector<int> counts(bins);
  const double scale = high > low ? bins / (double{high} - low) : 0;
  for (const float value : values)
    ++counts[static_cast<std::size_t>(std::clamp((double{value} - low) * scale, 0.0, bins - 1.0))];
  return counts;
}

Overlay legend_overlay(const Legend& legend, const std::optional<QPalette>& palette) {
  const QSize size = card_size(legend);
  return {size, Qt::AlignLeft | Qt::AlignBottom, {12, 12}, [size, legend, palette](QPainter& painter) {
            paint_card(painter, size, legend, palette.value_or(QApplication::palette()));
          }};
}

}  // namespace urchin::ui
