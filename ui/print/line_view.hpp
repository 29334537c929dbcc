#pragma once

#include <QTimer>

#include "ui/print/heat_layer.hpp"
#include "ui/print/line_chart.hpp"
#include "ui/view/gl_view.hpp"
#include "ui/view/overlays.hpp"

namespace urchin::ui {

/// The chosen line above its heatmap.
class LineView : public GlView {
  Q_OBJECT

 public:
  LineView(PrintDocument& document, bool interop_allowed);
  ~LineView() override;

  void fit();
  void set_busy(bool busy);

  [[nodiscard]] bool complete() const { return !stale_; }
  [[nodiscard]] const LineChart& chart() const { return chart_; }

 protected:
  bool event(QEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void compose(GLuint framebuffer, bool with_overlays) override;

 private:
  void show_line();
  void redraw();
  void present();

  PrintDocument& document_;
  LineChart chart_;
  HeatLayer heat_;
  Overlays overlays_;
  QTimer next_frame_;
  QPointF pressed_at_;
  QPointF held_cell_;
  bool dragged_ = false;
  bool busy_ = false;
  bool stale_ = true;
  bool broken_ = false;
};

}  // namespace urchin::ui
