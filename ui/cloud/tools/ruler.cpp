#include "ui/cloud/tools/ruler.hpp"

#include <QtMath>
#include <cmath>

#include "ui/cloud/tools/tag.hpp"

namespace urchin::ui {

Ruler::Ruler(CloudView& view, ProjectSession& session) : view_(view), session_(session) {
  connect(&view, &SceneView::camera_moved, this, &Ruler::draw);
  // Its points would no longer be on the cloud.
  connect(&session, &ProjectSession::model_changed, this,
          [this, measured = std::weak_ptr<const project::Geometry>()]() mutable {
            if (std::exchange(measured, session_.display().geometry).expired()) clear();
          });
}

void Ruler::add_point(QPointF place) {
  const auto position = view_.position_at(place);
  if (!position || (!places_.empty() && places_.back() == *position)) return;
  if (places_.size() == 3) places_.clear();
  places_.push_back(*position);
  draw();
  Q_EMIT session_.said(report());
}

void Ruler::clear() {
  places_.clear();
  view_.set_overlay("ruler", {});
}

std::array<double, 3> Ruler::leg(std::size_t from, std::size_t to) const {
  const auto start = session_.local().offset_of(places_.at(from));
  const auto end = session_.local().offset_of(places_.at(to));
  return {end[0] - start[0], end[1] - start[1], end[2] - start[2]};
}

QString Ruler::distance_text(std::size_t to) const {
  const auto [x, y, z] = leg(to - 1, to);
  return length_text(std::hypot(x, y, z), view_.scale_bar().unit);
}

QString Ruler::angle_text() const {
  const Vec3 back = unit_vector(leg(1, 0));
  const Vec3 onward = unit_vector(leg(1, 2));
  return QString::number(qRadiansToDegrees(std::atan2(length(cross(back, onward)), dot(back, onward))), 'f',
                         1) +
         "°";
}

QString Ruler::report() const {
  if (places_.size() == 1) return tr("Click a second point for the distance");
  if (places_.size() == 3)
    return tr("%1 between legs of %2 and %3").arg(angle_text(), distance_text(1), distance_text(2));
  const auto [x, y, z] = leg(0, 1);
  const QString unit = view_.scale_bar().unit;
  return tr("%1: %2 on the level, and %3 in height. Click a third point for an angle; Esc clears")
      .arg(distance_text(1), length_text(std::hypot(x, y), unit), length_text(z, unit));
}

void Ruler::draw() {
  if (places_.empty()) return;
  QPolygonF spots;
  QList<std::pair<QPointF, QString>> tags;
  for (const project::Position& place : places_) {
    const auto spot = view_.spot_of(place);
    if (!spot) break;
    if (!spots.empty())
      tags.append({(spots.back() + *spot) / 2, distance_text(static_cast<std::size_t>(spots.size()))});
    spots << *spot;
  }
  if (spots.size() == 3) {
    // Outside the corner, where the legs' own tags are not.
    QLineF outward(
        QLineF(QLineF(spots[1], spots[0]).unitVector().p2(), QLineF(spots[1], spots[2]).unitVector().p2())
            .center(),
        spots[1]);
    outward.translate(outward.dx(), outward.dy());
    outward.setLength(32);
    tags.append({outward.p2(), angle_text()});
  }
  view_.set_overlay("ruler", overlay_around(spots, 80, view_.rect(), [spots, tags](QPainter& painter) {
                      for (const QPen& pen : {QPen(QColor(0x10141A), 4), QPen(cloud_colours::tree, 2)}) {
                        painter.setPen(pen);
                        painter.setBrush(pen.color());
                        painter.drawPolyline(spots);
                        for (const QPointF spot : spots) painter.drawEllipse(spot, 3, 3);
                      }
                      for (const auto& [place, text] : tags)
                        paint_tag(painter, place, text, cloud_colours::tree);
                    }));
}

}  // namespace urchin::ui
