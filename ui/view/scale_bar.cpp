#include "ui/view/scale_bar.hpp"

#include <QApplication>
#include <algorithm>
#include <cmath>

namespace urchin::ui {
namespace {

constexpr int longest_bar = 150;

}  // namespace

double ScaleBar::length() const {
  const double longest = longest_bar * per_pixel;
  const double power = std::pow(10, std::floor(std::log10(longest)));
  for (const double factor : {5, 2}) {
    if (factor * power <= longest) return factor * power;
  }
  return power;
}

QString ScaleBar::label() const {
  const QString nameless = length() == 1 ? QObject::tr("unit") : QObject::tr("units");
  return length_text(length(), unit.isEmpty() ? nameless : unit, 7) +
         (is_at_pivot ? QObject::tr(" at the centre") : QString());
}

QString length_text(double length, const QString& unit, int digits) {
  return (QString::number(length, 'g', digits) + ' ' + unit).trimmed();
}

Overlay scale_overlay(const ScaleBar& bar, const std::optional<QPalette>& palette) {
  constexpr int padding = 10;
  constexpr int tick = 5;
  if (!(bar.per_pixel > 0) || !std::isfinite(bar.per_pixel)) return {};
  const QFontMetrics letters(QApplication::font());
  const QString system = letters.elidedText(bar.system, Qt::ElideMiddle, 2 * longest_bar);
  const double pixels = bar.length() / bar.per_pixel;
  const QSize size(
      std::max({longest_bar, letters.horizontalAdvance(system), letters.horizontalAdvance(bar.label())}) +
          2 * padding,
      (system.isEmpty() ? 1 : 2) * letters.height() + tick + 2 * padding - 2);
  const auto paint = [=](QPainter& painter) {
    const QPalette colours = palette.value_or(QApplication::palette());
    QColor card = colours.color(QPalette::Window);
    card.setAlpha(200);
    painter.setPen(Qt::NoPen);
    painter.setBrush(card);
    painter.drawRoundedRect(QRect({0, 0}, size), 8, 8);
    const QRectF line(0, padding / 2.0, size.width(), letters.height());
    const double left = (size.width() - pixels) / 2;
    const double base = line.bottom() + tick;
    painter.setPen(QPen(colours.color(QPalette::Text), 1.5, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
    painter.drawText(line, Qt::AlignCenter, bar.label());
    painter.drawPolyline(
        QPolygonF{{left, base - tick}, {left, base}, {left + pixels, base}, {left + pixels, base - tick}});
    painter.setPen(colours.color(QPalette::PlaceholderText));
    painter.drawText(line.translated(0, line.height() + tick + 4), Qt::AlignCenter, system);
  };
  return {size, Qt::AlignRight | Qt::AlignTop, {12, 12}, paint};
}

}  // namespace urchin::ui
