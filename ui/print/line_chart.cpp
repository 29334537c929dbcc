#include "ui/print/line_chart.hpp"

#include <QApplication>
#include <QPalette>
#include <cmath>

#include "core/print/page/heat_export.hpp"
#include "ui/print/print_pictures.hpp"

namespace urchin::ui {
namespace {

constexpr double chart_gutter = 44;
constexpr double chart_edge = 14;
constexpr double letters_height = 24;
constexpr double footer_height = 44;
constexpr double widest_column = 4;

QColor role_colour(QPalette::ColorRole role) { return QApplication::palette().color(role); }

void write_at(QPainter& painter, QPointF centre, const QString& text, const QColor& colour) {
  painter.setPen(colour);
  painter.drawText(QRectF(centre - QPointF(30, 15), QSizeF(60, 30)), Qt::AlignCenter, text);
}

}  // namespace

QSizeF LineChart::cells() const {
  return {static_cast<double>(line->strip.size()), static_cast<double>(reader->font().glyphs.size())};
}

double LineChart::column_width() const {
  return zoom * std::min((size.width() - chart_gutter - chart_edge) / cells().width(), widest_column);
}

QRectF LineChart::ink_area() const {
  return {
      chart_gutter, chart_edge,
      std::min(size.width() - chart_gutter - chart_edge, column_width() * cells().width()),
      std::round(std::clamp(print::strip_rows * column_width(), 16.0, std::max(size.height() / 3, 16.0)))};
}

QRectF LineChart::heat_area() const {
  const QRectF ink = ink_area();
  return {ink.left(), ink.bottom() + letters_height, ink.width(),
          std::max(size.height() - ink.bottom() - letters_height - footer_height, 1.0)};
}

QRectF LineChart::cell(double column, double row) const {
  const QRectF area = heat_area();
  const double fitting = area.height() / cells().height();
  const QSizeF step(column_width(), std::max(fitting, std::min(zoom * fitting, 22.0)));
  return {area.topLeft() + QPointF((column - first.x()) * step.width(), (row - first.y()) * step.height()),
          step};
}

QPointF LineChart::cell_at(QPointF place) const {
  const QRectF origin = cell(0, 0);
  return {(place.x() - origin.left()) / origin.width(), (place.y() - origin.top()) / origin.height()};
}

void LineChart::put(QPointF cell, QPointF place) {
  first += cell - cell_at(place);
  const QPointF in_sight = cell_at(heat_area().bottomRight()) - first;
  first = {std::clamp(first.x(), 0.0, std::max(cells().width() - in_sight.x(), 0.0)),
           std::clamp(first.y(), 0.0, std::max(cells().height() - in_sight.y(), 0.0))};
}

std::optional<print::PlacedGlyph> LineChart::probe_at(QPointF place) const {
  const QRectF area = heat_area();
  if (!(area | ink_area()).contains(place)) return std::nullopt;
  const QPointF at = cell_at(place);
  const auto column = static_cast<std::size_t>(std::clamp(at.x(), 0.0, cells().width() - 1));
  if (place.y() >= area.top()) {
    const auto glyph = static_cast<std::size_t>(std::clamp(at.y(), 0.0, cells().height() - 1));
    return print::PlacedGlyph{glyph, column, line->fit(glyph, column)};
  }
  const auto read = std::ranges::upper_bound(line->glyphs, column, {}, &print::PlacedGlyph::end);
  return read != line->glyphs.end() && read->column <= column ? std::optional(*read) : std::nullopt;
}

QString LineChart::probe_text() const {
  if (!probe) return {};
  const QString name = name_of(reader->font().glyphs[probe->glyph]);
  if (probe->fit.width == 0) return QApplication::tr("%1   would pass the end of the line").arg(name);
  return QApplication::tr("%1   score %2  ·  width %3  ·  column %4")
      .arg(name, QString::asprintf("%+.1f", double{probe->fit.heat}), QString::number(probe->fit.width),
           QString::number(probe->column));
}

QRectF LineChart::box_of(const print::PlacedGlyph& placed) const {
  const QRectF start = cell(static_cast<double>(placed.column), static_cast<double>(placed.glyph));
  return {start.topLeft(), QSizeF(start.width() * std::max<int>(placed.fit.width, 1), start.height())};
}

void LineChart::paint_ink(QPainter& painter) const {
  const QRectF area = ink_area();
  const double height = print::strip_rows * column_width();
  const QRectF whole(cell(0, 0).left(), area.center().y() - height / 2, cells().width() * column_width(),
                     height);
  painter.setClipRect(area);
  painter.drawImage(whole, picture);
  if (probe && probe->fit.width > 0) {
    const QRectF place(box_of(*probe).left(), whole.top(), box_of(*probe).width(), height);
    painter.fillRect(place, QColor(255, 255, 255, 70));
    painter.setOpacity(0.72);
    painter.drawImage(place, template_picture(reader->font().glyphs[probe->glyph], probe->fit,
                                              print_colours::laid_template));
    painter.setOpacity(1);
  }
  painter.setClipRect(QRectF(area.left() - 6, area.bottom(), area.width() + 12, letters_height));
  QFont letters = QApplication::font();
  letters.setPixelSize(qRound(std::clamp(1.1 * print::x_height_rows * column_width(), 7.0, 16.0)));
  painter.setFont(letters);
  for (const print::PlacedGlyph& placed : line->glyphs) {
    write_at(painter, {box_of(placed).center().x(), area.bottom() + letters_height / 2},
             name_of(reader->font().glyphs[placed.glyph]),
             role_colour(placed.glyph == chosen_glyph ? QPalette::Highlight : QPalette::Text));
  }
}

/// Where rows are lower than letters, the labels take turns in up to four columns.
void LineChart::paint_labels(QPainter& painter) const {
  const QRectF area = heat_area();
  const auto turns = static_cast<std::size_t>(std::ceil(12 / cell(0, 0).height()));
  QFont letters = QApplication::font();
  letters.setPixelSize(turns > 1 ? 10 : 12);
  painter.setFont(letters);
  painter.setClipRect(QRectF(0, area.top() - 5, area.left(), area.height() + 10));
  const std::vector<print::Glyph>& glyphs = reader->font().glyphs;
  for (std::size_t glyph = 0; glyph < glyphs.size(); ++glyph) {
    const double y = cell(0, static_cast<double>(glyph)).center().y();
    if (y < area.top() || y > area.bottom() || glyph % turns >= 4) continue;
    const bool marked = glyph == chosen_glyph || (probe && probe->glyph == glyph);
    const double step = turns > 3 ? 9.5 : 12;
    write_at(painter, {area.left() - 10 - step * static_cast<double>(glyph % turns), y},
             name_of(glyphs[glyph]), role_colour(marked ? QPalette::Highlight : QPalette::PlaceholderText));
  }
}

void LineChart::paint_path(QPainter& painter) const {
  const QRectF area = heat_area();
  painter.setClipRect(area);
  const auto across = [&](std::size_t glyph, int alpha) {
    const QRectF row = cell(0, static_cast<double>(glyph));
    painter.fillRect(QRectF(area.left(), row.top(), area.width(), row.height()),
                     QColor(255, 255, 255, alpha));
  };
  if (chosen_glyph) across(*chosen_glyph, 26);
  QColor link(print::path_colour);
  link.setAlpha(90);
  painter.setBrush(Qt::NoBrush);
  std::optional<QRectF> before;
  for (const print::PlacedGlyph& placed : line->glyphs) {
    const QRectF box = box_of(placed).adjusted(-1, -0.5, 0, 0.5);
    painter.setPen(link);
    if (before)
      painter.drawLine(QPointF(before->right(), before->center().y()), QPointF(box.left(), box.center().y()));
    painter.setPen(QPen(QColor(print::path_colour), 1.2));
    painter.drawRoundedRect(box, 1.5, 1.5);
    before = box;
  }
  if (!probe) return;
  const QRectF box = box_of(*probe);
  across(probe->glyph, 18);
  painter.fillRect(QRectF(box.left(), area.top(), box.width(), box.top() - area.top()),
                   QColor(255, 255, 255, 18));
  painter.setPen(QPen(Qt::white, 1.2));
  painter.drawRect(box);
}

void LineChart::paint_footer(QPainter& painter) const {
  painter.setClipping(false);
  painter.setFont(QApplication::font());
  const QRectF row(chart_gutter, size.height() - footer_height, size.width() - chart_gutter - chart_edge,
                   footer_height);
  const QString top = QApplication::tr("%1 nats").arg(qRound(high));
  const double words = painter.fontMetrics().horizontalAdvance(top) + 8;
  const double length = std::min(150.0, row.width() / 5);
  const QRectF bar(row.right() - words - length, row.center().y() - 4, length, 8);
  QLinearGradient ramp(bar.topLeft(), bar.topRight());
  for (std::size_t stop = 0; stop < print::heat_colours.size(); ++stop)
    ramp.setColorAt(static_cast<double>(stop) / (print::heat_colours.size() - 1),
                    QColor(print::heat_colours.at(stop)));
  painter.setPen(role_colour(QPalette::Mid));
  painter.setBrush(ramp);
  painter.drawRect(bar);
  write_at(painter, {bar.left() - 11, bar.center().y()}, "0", role_colour(QPalette::PlaceholderText));
  painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, top);
  painter.setPen(role_colour(probe ? QPalette::Text : QPalette::PlaceholderText));
  const QString text =
      probe ? probe_text() : QApplication::tr("Point at the heat or the ink. Scroll to zoom");
  painter.drawText(
      row, Qt::AlignVCenter,
      painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(bar.left() - row.left() - 28)));
}

void LineChart::paint(QPainter& painter) const {
  if (!line) {
    painter.setPen(role_colour(QPalette::PlaceholderText));
    painter.drawText(QRectF({0, 0}, size).adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     remark);
    return;
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  paint_ink(painter);
  paint_labels(painter);
  paint_path(painter);
  paint_footer(painter);
}

}  // namespace urchin::ui
