#include "ui/view/camera.hpp"

#include <QtMath>
#include <algorithm>
#include <cmath>

namespace urchin::ui {
namespace {

/// Scenes are about a unit across, and floats resolve nothing much finer than this.
constexpr double nearest_pivot = 1e-5;
constexpr double farthest_pivot = 1e6;

Vec3 narrowed(const double* vector) {
  return {static_cast<float>(vector[0]), static_cast<float>(vector[1]), static_cast<float>(vector[2])};
}

}  // namespace

Camera::Camera() { look_from(home_direction); }

Camera& Camera::operator=(const Camera& other) {
  if (this == &other) return *this;
  camera_->DeepCopy(other.camera_);
  size_ = other.size_;
  slab_ = other.slab_;
  return *this;
}

double Camera::focal_length() const {
  return size_.height() / 2 / std::tan(qDegreesToRadians(camera_->GetViewAngle() / 2));
}

Sight Camera::sight() const {
  const Vec3 forward = narrowed(camera_->GetDirectionOfProjection());
  const Vec3 right = normalised(cross(forward, narrowed(camera_->GetViewUp())));
  const bool perspective = camera_->GetParallelProjection() == 0;
  return {.eye = narrowed(camera_->GetPosition()),
          .right = right,
          .up = cross(right, forward),
          .forward = forward,
          .perspective = perspective,
          .focal = static_cast<float>(focal_length() / (perspective ? 1 : camera_->GetDistance())),
          .width = static_cast<float>(size_.width()),
          .height = static_cast<float>(size_.height()),
          .slab = slab_};
}

void Camera::place(Vec3 pivot, double distance) {
  std::array<double, 3> forward{};
  camera_->GetDirectionOfProjection(forward.data());
  distance = std::clamp(distance, nearest_pivot, farthest_pivot);
  camera_->SetFocalPoint(pivot.x, pivot.y, pivot.z);
  camera_->SetPosition(pivot.x - distance * forward[0], pivot.y - distance * forward[1],
                       pivot.z - distance * forward[2]);
}

CameraPose Camera::pose() const {
  CameraPose now{.pivot = {}, .distance = camera_->GetDistance(), .forward = {}, .up = {}};
  camera_->GetFocalPoint(now.pivot.data());
  camera_->GetDirectionOfProjection(now.forward.data());
  camera_->GetViewUp(now.up.data());
  return now;
}

void Camera::set_pose(const CameraPose& pose) {
  const Vec3 pivot = narrowed(pose.pivot.data());
  if (!(pose.distance > 0) || !(length(pivot) < farthest_pivot) ||
      length(cross(unit_vector(pose.forward), unit_vector(pose.up))) < 0.5F)
    return;
  camera_->SetFocalPoint(0, 0, 0);
  camera_->SetPosition(-pose.forward[0], -pose.forward[1], -pose.forward[2]);
  camera_->SetViewUp(pose.up.data());
  place(pivot, pose.distance);
}

void Camera::shift(Vec3 step) { place(narrowed(camera_->GetFocalPoint()) + step, camera_->GetDistance()); }

void Camera::turn(QPointF drag) {
  const double degrees_per_pixel = 220 / size_.height();
  camera_->Azimuth(-drag.x() * degrees_per_pixel);
  camera_->Elevation(std::clamp(drag.y() * degrees_per_pixel, -80.0, 80.0));
  camera_->OrthogonalizeViewUp();
}

void Camera::pan(QPointF drag) {
  const Sight now = sight();
  const QPointF step = drag * camera_->GetDistance() / focal_length();
  shift(now.up * static_cast<float>(step.y()) - now.right * static_cast<float>(step.x()));
}

void Camera::zoom(double factor, QPointF place) {
  const double distance = std::clamp(camera_->GetDistance() / factor, nearest_pivot, farthest_pivot);
  pan((QPointF(size_.width(), size_.height()) / 2 - place) * (1 - distance / camera_->GetDistance()));
  camera_->Dolly(camera_->GetDistance() / distance);
}

void Camera::set_pivot(Vec3 point) {
  const Sight now = sight();
  place(point, now.perspective ? now.spot_of(point).depth : camera_->GetDistance());
}

void Camera::look_from(Vec3 direction) {
  const Vec3 pivot = narrowed(camera_->GetFocalPoint());
  const double distance = camera_->GetDistance();
  const bool vertical = direction.x == 0 && direction.y == 0;
  camera_->SetFocalPoint(0, 0, 0);
  camera_->SetPosition(direction.x, direction.y, direction.z);
  camera_->SetViewUp(0, vertical ? direction.z : 0, vertical ? 0 : 1);
  camera_->OrthogonalizeViewUp();
  place(pivot, distance);
}

void Camera::fit(std::span<const Vec3> points, float share) {
  if (points.empty()) return;
  const Sight now = sight();
  const auto in_view = [&now](Vec3 point) {
    return Vec3{dot(point, now.right), dot(point, now.up), dot(point, now.forward)};
  };
  Box box;
  for (const Vec3 point : points) box = box | Box::around(in_view(point));
  Vec3 centre = box.centre();

  // How far the sides of the view spread, for each unit of depth.
  const float spread_x = share * now.width / 2 / static_cast<float>(focal_length());
  const float spread_y = spread_x * now.height / now.width;
  // Slide each side in until it touches a point. The camera is where they meet.
  Box touched;
  for (const Vec3 point : points) {
    const Vec3 offset = in_view(point) - centre;
    const Vec3 slack = Vec3{spread_x, spread_y, 0} * (now.perspective ? offset.z : 0);
    touched = touched | Box{offset + slack, offset - slack};
  }
  centre = centre + Vec3{touched.centre().x, touched.centre().y, 0};
  float distance =
      std::max((touched.high.x - touched.low.x) / spread_x, (touched.high.y - touched.low.y) / spread_y) / 2;
  // A single point has no size, and a line seen end-on must not touch the camera.
  distance = std::max(distance, box.longest_side() > 0 ? 0.6F * box.longest_side() : 1);
  place(now.right * centre.x + now.up * centre.y + now.forward * centre.z, distance);
}

}  // namespace urchin::ui
