#pragma once

#include <QImage>
#include <QPainter>
#include <QRectF>
#include <optional>

#include "ui/print/print_document.hpp"

namespace urchin::ui {

/// Where things lie in the line view, and all that is painted around and over its heatmap.
struct LineChart {
  std::shared_ptr<const print::Reader> reader;
  std::shared_ptr<const print::ReadLine> line;  ///< Null when there is none to show.
  QImage picture;                               ///< Of the straightened line.
  float high = 1;
  QString remark;  ///< In place of the chart.
  std::optional<std::size_t> chosen_glyph;
  std::optional<print::PlacedGlyph> probe;

  QSizeF size;
  double zoom = 1;  ///< At 1, everything is in sight.
  QPointF first;    ///< The column and the row at the heatmap's top left.

  [[nodiscard]] QRectF ink_area() const;
  [[nodiscard]] QRectF heat_area() const;
  [[nodiscard]] QRectF cell(double column, double row) const;
  /// The column and the row at a place.
  [[nodiscard]] QPointF cell_at(QPointF place) const;

  /// Scrolls so that a column and a row are at that place, as far as the heatmap's edges allow.
  void put(QPointF cell, QPointF place);
  /// Over the heatmap, that cell's template; over the ink, the glyph that was read there.
  [[nodiscard]] std::optional<print::PlacedGlyph> probe_at(QPointF place) const;
  [[nodiscard]] QString probe_text() const;

  void paint(QPainter& painter) const;

 private:
  [[nodiscard]] QSizeF cells() const;
  [[nodiscard]] double column_width() const;
  [[nodiscard]] QRectF box_of(const print::PlacedGlyph& placed) const;
  void paint_ink(QPainter& painter) const;
  void paint_labels(QPainter& painter) const;
  void paint_path(QPainter& painter) const;
  void paint_footer(QPainter& painter) const;
};

}  // namespace urchin::ui
