#pragma once

#include <QTransform>
#include <QWidget>
#include <cstdint>

#include "ui/print/print_document.hpp"

namespace urchin::ui {

/// The scan with its lines, which can be dragged, and the heat of the chosen glyph.
class PageView : public QWidget {
  Q_OBJECT

 public:
  explicit PageView(PrintDocument& document);

  [[nodiscard]] QSize sizeHint() const override { return {380, 530}; }
  void fit();
  /// While a job runs, lines can be chosen but not moved. One that was just dropped stays as it fell.
  void set_busy(bool busy);
  /// Whether a drag draws a new line.
  void set_drawing(bool drawing);

  [[nodiscard]] QPointF on_screen(print::Point place) const { return to_screen_.map(to_qt(place)); }

 Q_SIGNALS:
  void line_moved(std::size_t index, const print::TextLine& line);
  void line_drawn(print::Point from, print::Point to);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  enum class Grip : std::uint8_t { left_end, right_end, height, whole_line, page, new_line };

  struct Drag {
    Grip grip;
    QPointF from;  ///< On the screen.
    QPointF last;
    bool began = false;
  };

  [[nodiscard]] print::Point in_scan(QPointF place) const;
  [[nodiscard]] std::optional<std::size_t> line_at(QPointF place) const;
  [[nodiscard]] Grip grip_at(QPointF place) const;
  [[nodiscard]] print::TextLine dragged(print::TextLine line, Grip grip, print::Point step) const;
  void bring_into_sight(const QPolygonF& outline);
  void prepare_heat();
  void paint_heat(QPainter& painter) const;
  void paint_lines(QPainter& painter) const;

  PrintDocument& document_;
  QTransform to_screen_;
  bool fitted_ = true;
  bool busy_ = false;
  bool drawing_ = false;
  std::optional<Drag> drag_;
  std::optional<print::TextLine> moved_;  ///< In place of the chosen line.
  std::vector<QImage> heat_;              ///< A row of pixels for each line.
  QPolygonF pointed_out_;
};

}  // namespace urchin::ui
