#include "ui/cloud/tools/walker.hpp"

#include <QGuiApplication>
#include <QKeyEvent>
#include <algorithm>

namespace urchin::ui {
namespace {

/// To the right, ahead and up; zero for a key that does not walk.
Vec3 way_of(int key) {
  const auto along = [key](std::array<int, 2> onward, std::array<int, 2> back) {
    return static_cast<float>(std::ranges::count(onward, key) - std::ranges::count(back, key));
  };
  return {along({Qt::Key_D, Qt::Key_Right}, {Qt::Key_A, Qt::Key_Left}),
          along({Qt::Key_W, Qt::Key_Up}, {Qt::Key_S, Qt::Key_Down}),
          along({Qt::Key_E, Qt::Key_PageUp}, {Qt::Key_Q, Qt::Key_PageDown})};
}

}  // namespace

Walker::Walker(CloudView& view) : view_(view) {
  constexpr float steps_a_second = 8;
  view.installEventFilter(this);
  stride_.setInterval(16);
  connect(&stride_, &QTimer::timeout, this, [this] {
    advance(steps_a_second * std::min(static_cast<float>(since_stride_.restart()) / 1000, 0.2F));
  });
}

void Walker::advance(float steps) {
  if (held_.empty() || !view_.is_walking()) {
    held_.clear();
    stride_.stop();
    return;
  }
  Vec3 way{0, 0, 0};
  for (const int key : held_) way = way + way_of(key);
  const float haste = QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? 3 : 1;
  view_.move_camera([stride = way * (steps * haste)](Camera& camera) { camera.walk(stride); });
}

bool Walker::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::FocusOut) held_.clear();
  const auto* const key = dynamic_cast<QKeyEvent*>(event);
  if (key == nullptr) return false;
  if (event->type() == QEvent::KeyRelease && !key->isAutoRepeat()) held_.erase(key->key());
  if (!view_.is_walking() || way_of(key->key()) == Vec3{0, 0, 0} ||
      key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier))
    return false;
  if (event->type() == QEvent::KeyPress && held_.insert(key->key()).second) {
    since_stride_.start();
    stride_.start();
    advance(0.25F);  // so that a tap moves
  }
  event->accept();
  return true;
}

}  // namespace urchin::ui
