#pragma once

#include <QPointF>
#include <QSizeF>
#include <span>

#include <vtkCamera.h>
#include <vtkNew.h>

#include "core/sight.hpp"

namespace urchin::ui {

/// From the scene towards the camera, when a scene is first shown.
inline constexpr Vec3 home_direction{0.45F, -1, 0.55F};

struct CameraPose {
  std::array<double, 3> pivot;
  double distance;
  std::array<double, 3> forward;
  std::array<double, 3> up;
};

/// A trackball around a pivot, or a person on foot. Places and distances on the screen are in the window's
/// pixels.
class Camera {
 public:
  Camera();
  Camera(const Camera& other) : Camera() { *this = other; }
  Camera& operator=(const Camera& other);
  ~Camera() = default;

  void resize(QSizeF size) { size_ = size.expandedTo({1, 1}); }
  void set_perspective(bool perspective) { perspective_ = perspective; }
  void set_slab(const Slab& slab) { slab_ = slab; }
  void set_hides_backs(bool hides) { hides_backs_ = hides; }
  /// On foot, the view is wide and in perspective, turning turns the head, and zooming takes steps.
  void set_on_foot(bool on_foot);
  /// Level, with z up, and facing as it did. Each step is in proportion to `pace`.
  void stand_at(Vec3 eye, float pace);
  /// By so many steps: to the right, ahead on the level, and up.
  void walk(Vec3 steps);

  void turn(QPointF drag);
  void pan(QPointF drag);
  /// What lies under `place`, at the pivot's depth, stays there.
  void zoom(double factor, QPointF place);
  /// Brings `point` to the middle of the picture, at the size that it has.
  void set_pivot(Vec3 point);
  /// From a side of the pivot, with z up; from above or below, with y up or down.
  void look_from(Vec3 direction);
  /// Keeps the direction of view. The points take up `share` of the picture's width or height.
  void fit(std::span<const Vec3> points, float share);

  [[nodiscard]] CameraPose pose() const;
  /// Passes over one that is no pose, as with no direction.
  void set_pose(const CameraPose& pose);

  [[nodiscard]] Sight sight() const;
  [[nodiscard]] float pivot_depth() const { return static_cast<float>(camera_->GetDistance()); }

 private:
  void place(Vec3 pivot, double distance);
  void shift(Vec3 step);
  /// Pixels to a unit of length, a unit from the camera.
  [[nodiscard]] double focal_length() const;

  vtkNew<vtkCamera> camera_;
  QSizeF size_{1, 1};
  Slab slab_;
  bool perspective_ = true;
  bool hides_backs_ = false;
  bool on_foot_ = false;
};

}  // namespace urchin::ui
