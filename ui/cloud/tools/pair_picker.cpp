#include "ui/cloud/tools/pair_picker.hpp"

namespace urchin::ui {

PairPicker::PairPicker(CloudView& view, project::ItemId moving, project::ItemId fixed) : view_(&view) {
  view.divert_clicks([this, moving, fixed](QPointF place) {
    const auto position = view_->position_at(place, places_.size() % 2 == 0 ? moving : fixed);
    if (!position) return;
    places_.push_back(*position);
    draw();
    Q_EMIT picked();
  });
  connect(&view, &SceneView::camera_moved, this, &PairPicker::draw);
}

PairPicker::~PairPicker() {
  if (!view_) return;
  view_->divert_clicks({});
  view_->set_overlay("pairs", {});
}

void PairPicker::draw() {
  std::vector<std::optional<QPointF>> spots(places_.size());
  std::ranges::transform(places_, spots.begin(),
                         [this](const project::Position& place) { return view_->spot_of(place); });
  const auto paint = [spots](QPainter& painter) {
    constexpr double radius = 9;
    painter.setPen(QPen(Qt::white, 1.2, Qt::DashLine));
    for (std::size_t index = 1; index < spots.size(); index += 2) {
      const auto& from = spots[index - 1];
      const auto& to = spots[index];
      if (from && to) painter.drawLine(*from, *to);
    }
    painter.setPen(Qt::black);
    for (std::size_t index = 0; index < spots.size(); ++index) {
      const auto& spot = spots[index];
      if (!spot) continue;
      const QRectF disc(*spot - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
      painter.setBrush(index % 2 == 0 ? cloud_colours::tree : cloud_colours::normal);
      painter.drawEllipse(disc);
      painter.drawText(disc, Qt::AlignCenter, QString::number(index / 2 + 1));
    }
  };
  view_->set_overlay("pairs", {.size = view_->size(), .paint = paint});
}

}  // namespace urchin::ui
