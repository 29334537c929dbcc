#pragma once

#include <cstddef>
#include <optional>

#include "ui/view/picture.hpp"
#include "ui/view/scene.hpp"

namespace urchin::ui {

/// The number of points that can be drawn in a given time, learned from the frames so far.
class Pace {
 public:
  Pace(double milliseconds, std::size_t least) : allowed_(milliseconds), least_(least), points_(least) {}

  [[nodiscard]] std::size_t points() const { return points_; }
  void learn(std::size_t drawn, double milliseconds);

 private:
  double allowed_;
  std::size_t least_;
  std::size_t points_;
};

/// Paints a scene twice over: a sketch that fits in one frame, and the full picture in short steps. A scene
/// that can be drawn whole in one frame has the same picture both times. The view's context is current in
/// every call.
class Painter {
 public:
  Painter();

  void sketch(Scene& scene, Canvas canvas, const Finish& finish);

  /// The full picture's next step will be its first.
  void start_again() { cursor_.reset(); }
  /// Takes a step, and says whether the full picture is done, and so on show.
  bool refine(Scene& scene, Canvas canvas, const Finish& finish);

  /// Whether a sketch would only flash before the full picture.
  [[nodiscard]] bool refines_soon() const;

  /// Copies the latest picture over a framebuffer, and says whether there is one.
  bool show(QOpenGLFunctions_3_3_Core& gl, GLuint framebuffer, QSize size) const;
  void release();

  [[nodiscard]] std::size_t sketched_points() const { return sketched_; }
  [[nodiscard]] std::size_t refined_points() const { return refined_; }
  /// What the last full picture kept the graphics busy for.
  [[nodiscard]] double refining_milliseconds() const { return refining_milliseconds_; }

 private:
  void paint_at_once(Scene& scene, Canvas canvas, const Finish& finish);

  Picture sketch_;
  Picture full_;
  const Picture* latest_ = nullptr;
  Pace sketch_pace_;
  Pace step_pace_;
  std::optional<std::size_t> cursor_;
  std::size_t sketched_ = 0;
  std::size_t refined_ = 0;
  double refining_milliseconds_ = 0;
};

}  // namespace urchin::ui
