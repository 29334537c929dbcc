#include "ui/view/gestures.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

namespace urchin::ui {

Gestures::Gestures(SceneView& view) : QObject(&view), view_(view) {
  view.setContextMenuPolicy(Qt::PreventContextMenu);
  view.installEventFilter(this);
}

void Gestures::set_drag(Drag drag) {
  left_drag_ = drag;
  view_.setCursor(drag == Drag::turn ? Qt::ArrowCursor : Qt::CrossCursor);
}

bool Gestures::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (const auto* wheel = dynamic_cast<QWheelEvent*>(event)) {
    if (button_ == Qt::NoButton || outline_.size() == 1)
      view_.move_camera([wheel](Camera& camera) {
        camera.zoom(std::exp2(wheel->angleDelta().y() / 400.0), wheel->position());
      });
    return true;
  }
  const auto* mouse = dynamic_cast<QMouseEvent*>(event);
  if (mouse == nullptr) return false;
  if (event->type() == QEvent::MouseButtonDblClick && mouse->button() == Qt::LeftButton) {
    button_ = Qt::NoButton;
    Q_EMIT double_clicked(mouse->position());
  } else if (event->type() == QEvent::MouseMove) {
    if (button_ != Qt::NoButton) drag_to(mouse->position());
  } else if (event->type() != QEvent::MouseButtonRelease) {
    press(*mouse);
  } else if (mouse->button() == button_) {
    let_go(*mouse);
  }
  return true;
}

/// A second button abandons what the first began.
void Gestures::press(const QMouseEvent& event) {
  view_.set_overlay("outline", {});
  button_ = event.button();
  dragging_ = false;
  start_ = last_ = event.position();
  outline_ = {start_};
  drag_ = button_ == Qt::LeftButton ? left_drag_ : Drag::turn;
  if (button_ == Qt::MiddleButton || event.modifiers() == Qt::ShiftModifier) drag_ = Drag::pan;
}

void Gestures::drag_to(QPointF place) {
  constexpr double tremor = 4;
  if (!dragging_ && (place - start_).manhattanLength() < tremor) return;
  dragging_ = true;
  const QPointF step = place - std::exchange(last_, place);
  if (drag_ == Drag::turn || drag_ == Drag::pan) {
    view_.move_camera(
        [this, step](Camera& camera) { drag_ == Drag::turn ? camera.turn(step) : camera.pan(step); });
    return;
  }
  if (drag_ == Drag::rectangle) {
    outline_ = QRectF(start_, place).normalized();
  } else if (drag_ == Drag::line) {
    outline_ = {start_, place};
  } else {
    outline_ << place;
  }
  show_outline();
}

void Gestures::let_go(const QMouseEvent& event) {
  drag_to(event.position());
  view_.set_overlay("outline", {});
  const Qt::MouseButton button = std::exchange(button_, Qt::NoButton);
  if (!dragging_ && button == Qt::LeftButton) Q_EMIT clicked(start_, event.modifiers());
  if (!dragging_ && button == Qt::RightButton) Q_EMIT right_clicked(start_);
  if (dragging_ && drag_ != Drag::turn && drag_ != Drag::pan) Q_EMIT outlined(outline_, event.modifiers());
}

void Gestures::show_outline() {
  const auto paint = [outline = outline_](QPainter& painter) {
    painter.setBrush(QColor(255, 255, 255, 36));
    painter.setPen(QPen(QColor(0, 0, 0, 150), 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolygon(outline, Qt::WindingFill);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(Qt::white, 1.4, Qt::DashLine));
    painter.drawPolygon(outline);
  };
  view_.set_overlay("outline", overlay_around(outline_, 3, view_.rect(), paint));
}

}  // namespace urchin::ui
