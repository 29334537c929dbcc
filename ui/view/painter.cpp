#include "ui/view/painter.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/progress.hpp"
#include "ui/view/graphics.hpp"

namespace urchin::ui {
namespace {

/// Returns the milliseconds that `draw` keeps OpenGL busy.
template <class Draw>
double timed(const Canvas& canvas, const Draw& draw) {
  canvas.gl->glFinish();
  const auto start = std::chrono::steady_clock::now();
  draw();
  canvas.gl->glFinish();
  return milliseconds_since(start);
}

}  // namespace

void Pace::learn(std::size_t drawn, double milliseconds) {
  // A frame with points to spare says nothing of the limit, and one near it should not flicker.
  const double load = milliseconds / allowed_;
  if (load < 1.1 && (load > 0.75 || 2 * drawn < points_)) return;
  const double factor = std::clamp(0.9 / std::max(load, 1e-3), 0.4, 2.0);
  points_ = std::max(least_, static_cast<std::size_t>(static_cast<double>(points_) * factor));
}

Painter::Painter()
    : sketch_pace_(graphics().software ? Pace(32, 20'000) : Pace(8, 200'000)),
      step_pace_(graphics().software ? Pace(25, 4'000) : Pace(10, 200'000)) {}

void Painter::paint_at_once(Scene& scene, Canvas canvas, const Finish& finish) {
  refining_milliseconds_ = timed(canvas, [&] {
    full_.start(canvas);
    sketched_ = refined_ = scene.sketch(canvas, 0);
    full_.finish(canvas, finish);
    scene.draw_lines(canvas);
  });
  latest_ = &full_;
}

void Painter::sketch(Scene& scene, Canvas canvas, const Finish& finish) {
  if (scene.draws_all_at_once()) {
    paint_at_once(scene, canvas, finish);
    return;
  }
  constexpr float most_software_pixels = 350'000;
  if (graphics().software)
    canvas.pixel_ratio =
        std::min(std::sqrt(most_software_pixels / (canvas.sight.width * canvas.sight.height)), 1.0F);
  sketch_.start(canvas);
  const double milliseconds = timed(canvas, [&] { sketched_ = scene.sketch(canvas, sketch_pace_.points()); });
  sketch_pace_.learn(sketched_, milliseconds);
  sketch_.finish(canvas, finish);
  scene.draw_lines(canvas);
  latest_ = &sketch_;
}

bool Painter::refine(Scene& scene, Canvas canvas, const Finish& finish) {
  if (scene.draws_all_at_once()) {
    paint_at_once(scene, canvas, finish);
    return true;
  }
  // Twice the size smooths the edges, where the screen's own pixels are large enough to show them.
  if (!graphics().software && canvas.pixel_ratio < 1.5F) canvas.pixel_ratio *= 2;
  if (!cursor_) {
    if (latest_ == &full_ && !full_.has_size_of(canvas)) latest_ = nullptr;
    full_.start(canvas);
    cursor_ = 0;
    refined_ = 0;
    refining_milliseconds_ = 0;
  }
  full_.resume(canvas);
  std::size_t drawn = 0;
  const double milliseconds =
      timed(canvas, [&] { drawn = scene.draw_more(canvas, *cursor_, step_pace_.points()); });
  refining_milliseconds_ += milliseconds;
  refined_ += drawn;
  if (drawn > 0) {
    step_pace_.learn(drawn, milliseconds);
    return false;
  }
  full_.finish(canvas, finish);
  scene.draw_lines(canvas);
  canvas.gl->glFinish();
  latest_ = &full_;
  return true;
}

bool Painter::refines_soon() const {
  return latest_ == &full_ && refining_milliseconds_ < (graphics().software ? 250 : 12);
}

bool Painter::show(QOpenGLFunctions_3_3_Core& gl, GLuint framebuffer, QSize size) const {
  if (latest_ != nullptr) latest_->show(gl, framebuffer, size);
  return latest_ != nullptr;
}

void Painter::release() {
  sketch_.release();
  full_.release();
  latest_ = nullptr;
  cursor_.reset();
}

}  // namespace urchin::ui
