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
  perspective_ = other.perspective_;
  hides_backs_ = other.hides_backs_;
  on_foot_ = other.on_foot_;
  return *this;
}

double Camera::focal_length() const {
  return size_.height() / 2 / std::tan(qDegreesToRadians(camera_->GetViewAngle() / 2));
}

Sight Camera::sight() const {
  const Vec3 forward = narrowed(camera_->GetDirectionOfProjection());
  const Vec3 right = normalised(cross(forward, narrowed(camera_->GetViewUp())));
  const bool perspective = perspective_ || on_foot_;
  return {.eye = narrowed(camera_->GetPosition()),
          .right = right,
          .up = cross(right, forward),
          .forward = forward,
          .perspective = perspective,
          .focal = static_cast<float>(focal_length() / (perspective ? 1 : camera_->GetDistance())),
          .width = static_cast<float>(size_.width()),
          .height = static_cast<float>(size_.height()),
          .slab = slab_,
          .hides_backs = hides_backs_};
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

void Camera::set_on_foot(bool on_foot) {
  on_foot_ = on_foot;
  camera_->SetViewAngle(on_foot ? 65 : 30);
}

void Camera::stand_at(Vec3 eye, float pace) {
  const Vec3 right = sight().right;
  const Vec3 ahead = std::abs(right.z) < 0.99F ? normalised({-right.y, right.x, 0}) : Vec3{0, 1, 0};
  look_from(ahead * -1);
  place(eye + ahead * pace, pace);
}

void Camera::walk(Vec3 steps) {
  constexpr float step_in_paces = 0.1F;
  const Vec3 right = sight().right;
  shift((right * steps.x + Vec3{-right.y, right.x, 0} * steps.y + Vec3{0, 0, steps.z}) *
        (step_in_paces * pivot_depth()));
}

void Camera::turn(QPointF drag) {
  if (on_foot_) {
    constexpr double steepest = 1.45;  // in radians; straight up has no heading
    const Sight now = sight();
    const double heading = std::atan2(now.right.x, -now.right.y) + drag.x() / focal_length();
    const double pitch = std::clamp(
        std::asin(std::clamp<double>(now.forward.z, -1, 1)) + drag.y() / focal_length(), -steepest, steepest);
    const Vec3 ahead = unit_vector(
        {std::cos(heading) * std::cos(pitch), std::sin(heading) * std::cos(pitch), std::sin(pitch)});
    look_from(ahead * -1);
    place(now.eye + ahead * pivot_depth(), camera_->GetDistance());
    return;
  }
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
  if (on_foot_) {
    walk({0, 8 * static_cast<float>(std::log2(factor)), 0});
    return;
  }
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
