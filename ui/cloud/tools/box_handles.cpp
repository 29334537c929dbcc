#include "ui/cloud/tools/box_handles.hpp"

#include <QMouseEvent>
#include <algorithm>

namespace urchin::ui {
namespace {

constexpr std::size_t faces = 6;

project::Position middle_of(const BoxHandles::Corners& corners, std::size_t face) {
  project::Position middle{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    middle[axis] = axis == face % 3 ? corners[face / 3][axis] : (corners[0][axis] + corners[1][axis]) / 2;
  return middle;
}

}  // namespace

BoxHandles::BoxHandles(CloudView& view, QObject* parent) : QObject(parent), view_(&view) {
  view.installEventFilter(this);
  connect(&view, &SceneView::camera_moved, this, &BoxHandles::draw);
}

BoxHandles::~BoxHandles() {
  if (view_) view_->set_overlay("box", {});
}

void BoxHandles::show(const std::optional<Corners>& corners) {
  corners_ = corners;
  draw();
}

std::optional<QPointF> BoxHandles::handle_of(std::size_t face) const {
  return corners_ ? view_->spot_of(middle_of(*corners_, face)) : std::nullopt;
}

void BoxHandles::draw() {
  if (!corners_) {
    view_->set_overlay("box", {});
    return;
  }
  const auto corner = [this, box = *corners_](unsigned bits) {
    return view_->spot_of({box[bits & 1U][0], box[bits >> 1U & 1U][1], box[bits >> 2U & 1U][2]});
  };
  QList<QLineF> edges;
  for (unsigned bits = 0; bits < 8; ++bits) {
    for (const unsigned along : {1U, 2U, 4U}) {
      const auto from = corner(bits);
      const auto to = corner(bits | along);
      if ((bits & along) == 0 && from && to) edges.append({*from, *to});
    }
  }
  std::array<std::optional<QPointF>, faces> handles;
  for (std::size_t face = 0; face < faces; ++face) handles[face] = handle_of(face);
  const auto paint = [edges, handles, held = held_](QPainter& painter) {
    constexpr std::array axis_colours{QColor(0xF2, 0x72, 0x6F), QColor(0x7B, 0xD8, 0x8F),
                                      QColor(0x6F, 0xA8, 0xF7)};
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), 3), QPen(Qt::white, 1.2)}) {
      painter.setPen(pen);
      painter.drawLines(edges);
    }
    for (std::size_t face = 0; face < faces; ++face) {
      const double radius = held == face ? 9 : 7;
      painter.setBrush(axis_colours.at(face % 3));
      if (const auto& handle = handles[face]) painter.drawEllipse(*handle, radius, radius);
    }
  };
  view_->set_overlay("box", {.size = view_->size(), .paint = paint});
}

/// By as much as the pointer has moved along the axis, as that looks on the screen.
void BoxHandles::drag_to(QPointF place) {
  if (!corners_ || !held_) return;
  Corners& box = *corners_;
  const std::size_t axis = *held_ % 3;
  const std::size_t side = *held_ / 3;
  double step = 0;
  for (std::size_t other = 0; other < 3; ++other)
    step = std::max(step, (box[1][other] - box[0][other]) / 100);
  project::Position ahead = middle_of(box, *held_);
  const auto from = view_->spot_of(ahead);
  ahead[axis] += step;
  const auto to = view_->spot_of(ahead);
  const QPointF moved = place - std::exchange(last_, place);
  if (!from || !to || (*to - *from).manhattanLength() < 0.02) return;
  const QPointF along = *to - *from;
  const double wanted =
      box[side][axis] + step * QPointF::dotProduct(moved, along) / QPointF::dotProduct(along, along);
  box[side][axis] = side == 0 ? std::min(wanted, box[1][axis]) : std::max(wanted, box[0][axis]);
  draw();
  Q_EMIT dragged(Corners(box));
}

bool BoxHandles::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto* const mouse = dynamic_cast<QMouseEvent*>(event);
  if (mouse == nullptr) return false;
  if (event->type() == QEvent::MouseButtonPress && mouse->button() == Qt::LeftButton) {
    double nearest = 14;
    for (std::size_t face = 0; face < faces; ++face) {
      const auto handle = handle_of(face);
      if (!handle || QLineF(*handle, mouse->position()).length() >= nearest) continue;
      nearest = QLineF(*handle, mouse->position()).length();
      held_ = face;
    }
    last_ = mouse->position();
  }
  if (!held_) return false;
  drag_to(mouse->position());
  if (event->type() == QEvent::MouseButtonRelease) held_.reset();
  draw();
  return true;
}

}  // namespace urchin::ui
