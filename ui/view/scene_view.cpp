#include "ui/view/scene_view.hpp"

#include <QEvent>
#include <QOpenGLFramebufferObject>
#include <QScopeGuard>
#include <exception>
#include <utility>

#include "core/error.hpp"
#include "ui/theme.hpp"

namespace urchin::ui {

SceneView::SceneView(std::unique_ptr<Scene> scene, bool interop_allowed)
    : GlView(interop_allowed), scene_(std::move(scene)) {
  next_step_.setSingleShot(true);
  connect(&next_step_, &QTimer::timeout, this, &SceneView::step);
  connect(surface_, &GlSurface::exposed, this, [this] {
    stale_ = true;
    next_step_.start(0);
  });
}

SceneView::~SceneView() {
  if (!prepare_to_release()) return;
  painter_.release();
  overlays_.release();
  scene_->release();
}

bool SceneView::event(QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::DevicePixelRatioChange) {
    move_camera([this](Camera& camera) { camera.resize(size()); });
  } else if (event->type() == QEvent::PaletteChange) {
    overlays_.repaint();
    redraw();
  }
  return GlView::event(event);
}

void SceneView::move_camera(const std::function<void(Camera&)>& move) {
  move(camera_);
  moved_ = true;
  stage_ = Stage::sketch;
  const bool was_broken = broken_;  // a move mends nothing, and must not repeat the message
  redraw();
  broken_ = was_broken;
  Q_EMIT camera_moved();
}

void SceneView::set_eye_dome(bool on) {
  eye_dome_ = on;
  redraw();
}

void SceneView::set_overlay(const QString& name, Overlay overlay) {
  overlays_.set(name, std::move(overlay));
  stale_ = true;
  next_step_.start(0);
}

void SceneView::start_afresh() {
  route_ = {.interop_allowed = route_.interop_allowed};
  stage_ = Stage::sketch;
  redraw();
}

void SceneView::redraw() {
  broken_ = false;
  painter_.start_again();
  stage_ = stage_ != Stage::sketch && painter_.refines_soon() ? Stage::refinement : Stage::sketch;
  next_step_.start(0);
}

Canvas SceneView::canvas() {
  return {&surface_->gl(),
          surface_->shaders(),
          camera_.sight(),
          camera_.pivot_depth(),
          static_cast<float>(devicePixelRatio()),
          shades().ground,
          &route_};
}

bool SceneView::transfer() {
  const QDeadlineTimer patience(15);
  if (!scene_->prepare(camera_.sight(), moved_ || !rest_.hasExpired())) return false;
  std::size_t moved = 0;
  for (GlBuffer* const buffer : scene_->buffers()) {
    if (moved < gpu::transfer_piece_bytes || buffer->bytes() < gpu::transfer_piece_bytes / 32)
      moved += buffer->fill(route_);
    if (!buffer->filled()) return false;
  }
  return !patience.hasExpired();  // after slow work, drawing is a step of its own
}

bool SceneView::advance() {
  constexpr int milliseconds_to_rest = 90;
  if (stage_ == Stage::done || (stage_ == Stage::refinement && !rest_.hasExpired()) || !transfer())
    return false;
  const Finish finish{shades().sky, shades().ground, eye_dome_};
  if (stage_ == Stage::sketch) {
    painter_.sketch(*scene_, canvas(), finish);
    stage_ = Stage::refinement;
    if (std::exchange(moved_, false)) rest_.setRemainingTime(milliseconds_to_rest);
    return true;
  }
  if (painter_.refine(*scene_, canvas(), finish)) stage_ = Stage::done;
  return stage_ == Stage::done;
}

void SceneView::compose(GLuint framebuffer, bool with_overlays) {
  if (broken_ && framebuffer != surface_->framebuffer())
    throw Error("the view could not be drawn, so it has no picture");
  const Canvas now = canvas();
  now.gl->glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  const QColor ground = shades().ground;
  now.gl->glClearColor(ground.redF(), ground.greenF(), ground.blueF(), 1);
  if (!painter_.show(*now.gl, framebuffer, now.target_size())) now.gl->glClear(GL_COLOR_BUFFER_BIT);
  if (with_overlays) overlays_.draw(now);
}

void SceneView::step() {
  if (!surface_->isExposed()) return;
  bool advanced = false;
  try {
    surface_->make_current();
    if (broken_) stage_ = Stage::done;
    const QDeadlineTimer patience(55);
    // A window's first frame is slow by itself.
    advanced = std::exchange(unshown_, false) || (std::exchange(has_shown_, true) && advance());
    // After a slow picture the event loop has a turn first.
    unshown_ = advanced && patience.hasExpired();
    if (unshown_) {
      next_step_.start(0);
      return;
    }
    if (std::exchange(stale_, false) || advanced) {
      compose(surface_->framebuffer(), true);
      surface_->swap();
    }
  } catch (const std::exception& error) {
    stage_ = Stage::done;
    stale_ = false;
    if (!std::exchange(broken_, true)) Q_EMIT failed(tr("This cannot be drawn: %1.").arg(error.what()));
  }
  if (stage_ != Stage::done)
    next_step_.start(stage_ == Stage::refinement ? static_cast<int>(rest_.remainingTime()) : 0);
  if (advanced) Q_EMIT presented();
  if (advanced && stage_ == Stage::done) Q_EMIT completed();
}

QImage SceneView::image_at(int pixels_across, const std::optional<QColor>& ground) {
  surface_->make_current();
  while (!transfer()) {
  }
  const Finish finish{ground.value_or(shades().sky), ground.value_or(shades().ground), eye_dome_};
  Canvas large = canvas();
  large.pixel_ratio = static_cast<float>(pixels_across) / large.sight.width;
  large.ground = finish.bottom;
  Painter painter;
  const auto tidy = qScopeGuard([&painter] { painter.release(); });
  while (!painter.refine(*scene_, large, finish)) {
  }
  const QOpenGLFramebufferObject target(large.target_size());
  if (!target.isValid()) throw Error("the graphics driver has no room for a picture of this size");
  painter.show(*large.gl, target.handle(), target.size());
  return target.toImage().convertToFormat(QImage::Format_RGB32);
}

void SceneView::rehearse(Scene& scene) {
  surface_->make_current();
  Camera afar;
  afar.resize({64, 64});
  afar.zoom(0.1, {32, 32});
  TransferRoute route;
  const Canvas small{&surface_->gl(), surface_->shaders(), afar.sight(), afar.pivot_depth(), 1, {}, &route};
  while (!scene.prepare(small.sight, false)) {
  }
  for (GlBuffer* const buffer : scene.buffers()) buffer->fill(route);
  Painter painter;
  painter.sketch(scene, small, {});
  const QOpenGLFramebufferObject target(96, 96);
  painter.show(*small.gl, target.handle(), target.size());
  overlays_.draw(small);
  small.gl->glFinish();
  painter.release();
  scene.release();
}

}  // namespace urchin::ui
