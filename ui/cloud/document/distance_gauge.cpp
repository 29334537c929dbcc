#include "ui/cloud/document/distance_gauge.hpp"

#include "core/project/distances.hpp"

namespace urchin::ui {

DistanceGauge::DistanceGauge(ProjectSession& session) : session_(session) {
  connect(&worker_, &JobRunner::failed, &session, &ProjectSession::failed);
  connect(&session, &ProjectSession::model_replaced, this, [this] { nearest_points_.reset(); });
  connect(&session, &ProjectSession::project_changed, this, &DistanceGauge::follow_project);
}

std::shared_ptr<const project::Item> DistanceGauge::reference() const {
  const auto& record = session_.item().distances;
  return record ? session_.project().find(record->reference) : nullptr;
}

void DistanceGauge::follow_project() {
  worker_.cancel_replaceable();
  if (record_ != session_.item().distances) statistics_ = {};
  if (record_ != session_.item().distances || reference_ != reference()) nearest_points_.reset();
  record_ = session_.item().distances;
  reference_ = reference();
  Q_EMIT changed();
  if (!record_) return;
  const bool is_placed_alike =
      record_->transform == session_.item().transform;  // else the links would mislead

  const auto work = [this, display = session_.display(), other = is_placed_alike ? reference_ : nullptr,
                     known = nearest_points_](const Progress& progress) {
    auto points = known;
    if (!points && other && display.item->distances->nearest_row)
      points = std::make_shared<const gpu::Buffer<Vec3>>(
          project::nearest_points_by_slot(display, *other, progress));
    return [this, points, found = project::distance_statistics(*display.item)] {
      statistics_ = found;
      nearest_points_ = points;
      Q_EMIT changed();
    };
  };
  worker_.start({}, JobRunner::Kind::replaceable, work);
}

}  // namespace urchin::ui
