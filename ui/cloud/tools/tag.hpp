#pragma once

#include <QPainter>
#include <QString>

namespace urchin::ui {

/// Dark text on a rounded tag of that colour, centred on `place`.
inline void paint_tag(QPainter& painter, QPointF place, const QString& text, const QColor& colour) {
  const double height = painter.fontMetrics().height() + 4;
  QRectF tag(0, 0, std::max(painter.fontMetrics().horizontalAdvance(text) + 12.0, height), height);
  tag.moveCenter(place);
  painter.setPen(QPen(QColor(0x10141A), 1.2));
  painter.setBrush(colour);
  painter.drawRoundedRect(tag, height / 2, height / 2);
  painter.drawText(tag, Qt::AlignCenter, text);
}

}  // namespace urchin::ui
