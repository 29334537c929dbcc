#pragma once

#include <QDeadlineTimer>
#include <QTimer>
#include <cstdint>
#include <functional>
#include <memory>

#include "ui/view/camera.hpp"
#include "ui/view/gl_view.hpp"
#include "ui/view/overlays.hpp"
#include "ui/view/painter.hpp"

namespace urchin::ui {

/// A view of one scene. It sketches while the camera moves, and draws everything once that rests,
/// in steps between which the window keeps responding.
class SceneView : public GlView {
  Q_OBJECT

 public:
  SceneView(std::unique_ptr<Scene> scene, bool interop_allowed);
  ~SceneView() override;

  [[nodiscard]] const Camera& camera() const { return camera_; }
  void move_camera(const std::function<void(Camera&)>& move);

  void set_eye_dome(bool on);
  /// In place of any of that name.
  void set_overlay(const QString& name, Overlay overlay);
  /// The scene has changed.
  void redraw();
  /// The scene has new data: forgets how the old arrived, and any failure to draw it.
  void start_afresh();

  /// What the view shows, without its overlays, at another width and on a plain `ground` if that is given.
  [[nodiscard]] QImage image_at(int pixels_across, const std::optional<QColor>& ground);
  /// Empty if there is none of that name.
  [[nodiscard]] Overlay overlay(const QString& name) const { return overlays_.named(name); }

  /// Whether the screen shows the whole of the scene as it is now.
  [[nodiscard]] bool complete() const { return stage_ == Stage::done && !stale_ && !unshown_; }
  [[nodiscard]] const Painter& painter() const { return painter_; }

 Q_SIGNALS:
  void camera_moved();
  /// A frame shows the scene as it is now, as a sketch or in full.
  void presented();

 protected:
  bool event(QEvent* event) override;

  /// Draws another scene out of sight. A driver compiles shaders when they first draw, and a software
  /// one takes long enough to be felt if that happens while a file opens.
  void rehearse(Scene& scene);

 private:
  enum class Stage : std::uint8_t { sketch, refinement, done };

  void step();
  /// Says whether there is a new picture.
  [[nodiscard]] bool advance();
  [[nodiscard]] bool transfer();
  void compose(GLuint framebuffer, bool with_overlays) override;
  [[nodiscard]] Canvas canvas();

  std::unique_ptr<Scene> scene_;
  Painter painter_;
  Overlays overlays_;
  Camera camera_;
  QTimer next_step_;
  QDeadlineTimer rest_;  ///< Runs out when the camera has been still for a moment.
  Stage stage_ = Stage::sketch;
  bool moved_ = false;    ///< Since the last sketch.
  bool stale_ = true;     ///< The screen lacks the latest picture or overlay.
  bool unshown_ = false;  ///< The next step only shows the new picture.
  bool has_shown_ = false;
  bool eye_dome_ = true;
  bool broken_ = false;
};

}  // namespace urchin::ui
