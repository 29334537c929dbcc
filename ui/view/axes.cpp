#include "ui/view/axes.hpp"

#include <QPainter>
#include <algorithm>
#include <array>

namespace urchin::ui {

namespace {

constexpr int axes_side = 76;

void paint_axes(QPainter& painter, const Sight& sight, const AxisNames& names) {
  struct Axis {
    Vec3 direction;
    const char* name;
    QColor colour;
  };
  std::array axes{Axis{{1, 0, 0}, names[0], QColor(0xEE7B72)}, Axis{{0, 1, 0}, names[1], QColor(0x86C96F)},
                  Axis{{0, 0, 1}, names[2], QColor(0x7DA2F2)}};
  std::ranges::sort(axes, {}, [&sight](const Axis& axis) { return -dot(axis.direction, sight.forward); });

  painter.translate(axes_side / 2.0, axes_side / 2.0);
  QFont letters;
  letters.setPixelSize(10);
  letters.setBold(true);
  painter.setFont(letters);
  for (const Axis& axis : axes) {
    const QPointF tip = QPointF(dot(axis.direction, sight.right), -dot(axis.direction, sight.up)) * 28;
    painter.setPen(QPen(axis.colour, 2, Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(axis.colour);
    painter.drawLine(QPointF(), tip);
    painter.drawEllipse(tip, 7, 7);
    painter.setPen(QColor(0x10141A));
    painter.drawText(QRectF(tip - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter, axis.name);
  }
}

}  // namespace

Overlay axes_overlay(const Sight& sight, const AxisNames& names) {
  return {
      {axes_side, axes_side}, Qt::AlignRight | Qt::AlignBottom, {8, 10}, [sight, names](QPainter& painter) {
        paint_axes(painter, sight, names);
      }};
}

}  // namespace urchin::ui
