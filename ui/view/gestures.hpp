#pragma once

#include <QPolygonF>
#include <cstdint>

#include "ui/view/scene_view.hpp"

namespace urchin::ui {

/// Turns the mouse's work in a view into camera moves, clicks and outlines.
class Gestures : public QObject {
  Q_OBJECT

 public:
  /// What dragging does.
  enum class Drag : std::uint8_t { turn, pan, rectangle, lasso, line };

  explicit Gestures(SceneView& view);

  /// For the left button. The right always turns, and the middle pans.
  void set_drag(Drag drag);

 Q_SIGNALS:
  void clicked(QPointF place, Qt::KeyboardModifiers keys);
  void right_clicked(QPointF place);
  void double_clicked(QPointF place);
  void outlined(const QPolygonF& outline, Qt::KeyboardModifiers keys);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void press(const QMouseEvent& event);
  void drag_to(QPointF place);
  void show_outline();
  void let_go(const QMouseEvent& event);

  SceneView& view_;
  Drag left_drag_ = Drag::turn;
  Drag drag_ = Drag::turn;
  Qt::MouseButton button_ = Qt::NoButton;
  bool dragging_ = false;
  QPointF start_;
  QPointF last_;
  QPolygonF outline_;
};

}  // namespace urchin::ui
