#include "ui/cloud/tools/viewpoint_handles.hpp"

#include <QMouseEvent>

#include "gpu/project/command_text.hpp"
#include "ui/cloud/tools/tag.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

constexpr const char* station_option = "station";

}  // namespace

ViewpointHandles::ViewpointHandles(CloudDocument& document, CloudView& view, OptionForm& form,
                                   std::function<void()> compute)
    : document_(document), view_(view), form_(form), compute_(std::move(compute)) {
  view.installEventFilter(this);
  due_.setSingleShot(true);
  connect(&due_, &QTimer::timeout, this, [this] {
    if (held_) foresee();
  });
  connect(&view, &SceneView::camera_moved, this, &ViewpointHandles::draw);
  connect(&form, &OptionForm::changed, this, &ViewpointHandles::read_form);
  connect(&document.session.jobs(), &JobRunner::idle, this, [this] {
    if (!held_) document_.looks.foresee(std::nullopt);
  });
}

void ViewpointHandles::read_form() {
  if (held_) return;
  places_.clear();
  // Each has been through a computation, or was made here.
  document_.session.attempt([this] {
    for (const std::string& text : form_.listed(station_option))
      places_.push_back(cloud::parse_viewpoint(text));
  });
  draw();
}

void ViewpointHandles::foresee() {
  if (!document_.session.model().has_normals) return;
  document_.session.attempt([&] {
    std::vector<Vec3> viewpoints(places_.size());
    std::ranges::transform(places_, viewpoints.begin(),
                           [this](const project::Position& place) { return view_.local_of(place); });
    document_.looks.foresee(cloud::facing(document_.session.draft(), viewpoints));
  });
}

void ViewpointHandles::submit() {
  std::vector<std::string> texts(places_.size());
  std::ranges::transform(places_, texts.begin(),
                         [](const project::Position& place) { return project::text_of(place); });
  form_.list(station_option, texts);
  form_.show_argument({"orient", "auto"});
  compute_();
  if (!document_.session.busy()) document_.looks.foresee(std::nullopt);
}

void ViewpointHandles::place_at(QPointF place) {
  const auto position = view_.free_space_at(place);
  if (!position) {
    Q_EMIT document_.session.said(tr("Click a floor or a wall, on the side that was scanned"));
    return;
  }
  places_.push_back(*position);
  foresee();
  submit();
}

void ViewpointHandles::remove(std::size_t marker) {
  if (marker >= places_.size()) return;
  places_.erase(places_.begin() + static_cast<std::ptrdiff_t>(marker));
  submit();
}

std::optional<std::size_t> ViewpointHandles::marker_at(QPointF place) const {
  constexpr double reach = 13;
  for (std::size_t marker = places_.size(); marker-- > 0;) {
    const auto spot = view_.spot_of(places_[marker]);
    if (spot && QLineF(*spot, place).length() <= reach) return marker;
  }
  return std::nullopt;
}

void ViewpointHandles::draw() {
  QPolygonF spots;
  QStringList numbers;
  for (std::size_t marker = 0; marker < places_.size(); ++marker) {
    const auto spot = view_.spot_of(places_[marker]);
    if (!spot) continue;
    spots << *spot;
    numbers << QString::number(marker + 1);
  }
  view_.set_overlay("viewpoints",
                    overlay_around(spots, 24, view_.rect(), [spots, numbers](QPainter& painter) {
                      for (qsizetype index = 0; index < spots.size(); ++index) {
                        painter.setPen(QPen(cloud_colours::reference, 1.5));
                        painter.setBrush(QColor(0x10, 0x14, 0x1A, 110));
                        painter.drawEllipse(spots[index], 16, 16);
                        paint_tag(painter, spots[index], numbers[index], cloud_colours::reference);
                      }
                    }));
}

bool ViewpointHandles::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto* const mouse = dynamic_cast<QMouseEvent*>(event);
  if (mouse == nullptr) return false;
  if (event->type() == QEvent::MouseButtonPress && mouse->button() == Qt::LeftButton) {
    held_ = marker_at(last_ = mouse->position());
    has_moved_ = false;
  }
  if (!held_) return false;
  if (mouse->position() != last_) {
    project::Position& place = places_.at(*held_);
    place = view_.dragged(place, mouse->position() - last_);
    last_ = mouse->position();
    has_moved_ = true;
    draw();
    due_.start(0);
  }
  if (event->type() == QEvent::MouseButtonRelease) {
    held_.reset();
    if (has_moved_) submit();
  }
  return true;
}

}  // namespace urchin::ui
