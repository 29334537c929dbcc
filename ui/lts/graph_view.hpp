#pragma once

#include <QWidget>

#include "ui/lts/graph_drawing.hpp"

namespace urchin::ui {

/// The graph on the screen, and all that the mouse does to it.
class GraphView : public QWidget {
  Q_OBJECT

 public:
  explicit GraphView(LtsDocument& document);

  /// And keeps it so as the window changes size, until the user moves it.
  void fit();
  [[nodiscard]] GraphDrawing drawing() const;
  /// Empty for a graph that is drawn whole.
  [[nodiscard]] QString notice() const;

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  [[nodiscard]] QRect notice_box() const;
  void bring_choice_into_sight();
  /// Fits the graph if its labels can then be read, and else shows the chosen state from close enough for
  /// that.
  void show_legibly();
  void look(const GraphDrawing::Frame& frame);

  LtsDocument& document_;
  std::optional<GraphDrawing::Frame> own_view_;  ///< None while it is fitted.
  QPointF pointer_;
  bool dragging_ = false;
  bool untouched_ = true;  ///< The user has not moved this layout.
};

}  // namespace urchin::ui
