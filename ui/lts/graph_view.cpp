#include "ui/lts/graph_view.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <cmath>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

GraphView::GraphView(LtsDocument& document) : document_(document) {
  setMinimumSize(240, 200);
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName(tr("The graph"));
  connect(&document, &LtsDocument::layout_changed, this, &GraphView::show_legibly);
  connect(&document, &LtsDocument::changed, this, &GraphView::bring_choice_into_sight);
}

void GraphView::show_legibly() {
  constexpr QPointF legible(58, 50);
  fit();
  untouched_ = true;
  const LtsScene& scene = document_.scene();
  if (!scene.layout || drawing().scale() >= GraphDrawing::least_scale_for_text) return;
  const std::vector<lts::Layout::Node>& nodes = scene.layout->nodes;
  const auto chosen = std::ranges::find(nodes, scene.chosen, &lts::Layout::Node::state);
  if (chosen == nodes.end()) return;
  // The further on the state is, the more room what leads to it gets.
  const auto [first, last] = std::ranges::minmax(nodes, {}, &lts::Layout::Node::x);
  const double before = std::min((chosen->x - first.x) * legible.x() + 50,
                                 std::max(0.6 * width(), width() - 50 - (last.x - chosen->x) * legible.x()));
  own_view_ = {QPointF(before - chosen->x * legible.x(), height() / 2.0 - chosen->y * legible.y()), legible};
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
  if (untouched_) show_legibly();
}

void GraphView::fit() {
  untouched_ = false;
  own_view_.reset();
  update();
}

void GraphView::look(const GraphDrawing::Frame& frame) {
  own_view_ = frame;
  untouched_ = false;
  update();
}

GraphDrawing GraphView::drawing() const {
  if (own_view_) return {document_.scene(), *own_view_};
  return {document_.scene(), QRectF(rect()).adjusted(16, 16 + std::max(notice_box().bottom(), 0), -16, -16)};
}

void GraphView::bring_choice_into_sight() {
  const GraphDrawing now = drawing();
  for (const lts::Layout::Node& node : document_.scene().layout->nodes) {
    if (node.state == document_.scene().chosen && !QRectF(rect()).contains(now.place_of(node)) && own_view_)
      look({now.frame().origin + rect().center() - now.place_of(node), now.frame().scales});
  }
  update();
}

QString GraphView::notice() const {
  const LtsScene& scene = document_.scene();
  if (scene.layout->nodes.empty()) return tr("This system has no states.");
  if (scene.layout->is_whole) return {};
  return tr("Too large to draw whole: this is state %1 with what surrounds it, %2 of %3.\nClick a state to "
            "move there; + means that it has more.")
      .arg(QString::number(scene.layout->nodes.front().state), to_qt(grouped(scene.layout->nodes.size())),
           to_qt(counted(scene.graph().system.states, "state")));
}

QRect GraphView::notice_box() const {
  if (notice().isEmpty()) return {};
  return fontMetrics()
      .boundingRect(rect().adjusted(26, 20, -26, 0), Qt::AlignHCenter | Qt::TextWordWrap, notice())
      .adjusted(-12, -7, 12, 7);
}

void GraphView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  if (!document_.scene().layout) return;
  drawing().paint(painter, rect(), palette());
  if (notice().isEmpty()) return;
  painter.setPen(palette().color(QPalette::Mid));
  painter.setBrush(palette().window());
  painter.drawRoundedRect(QRectF(notice_box()).translated(0.5, 0.5), 8, 8);
  painter.setPen(palette().color(QPalette::Text));
  painter.drawText(notice_box().adjusted(11, 0, -11, 0), Qt::AlignCenter | Qt::TextWordWrap, notice());
}

void GraphView::mousePressEvent(QMouseEvent* event) {
  pointer_ = event->position();
  dragging_ = false;
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
  const GraphDrawing now = drawing();
  if (event->buttons() == Qt::NoButton) {
    setCursor(now.state_at(event->position()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    return;
  }
  dragging_ =
      dragging_ || (event->position() - pointer_).manhattanLength() >= QApplication::startDragDistance();
  if (dragging_)
    look({now.frame().origin + event->position() - std::exchange(pointer_, event->position()),
          now.frame().scales});
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
  if (!dragging_ && event->button() == Qt::LeftButton)
    document_.choose(drawing().state_at(event->position()));
}

void GraphView::wheelEvent(QWheelEvent* event) {
  const GraphDrawing now = drawing();
  const double scale = std::clamp(now.scale() * std::pow(1.25, event->angleDelta().y() / 120.0),
                                  std::min(now.scale(), 0.1), 240.0);
  const double zoom = scale / now.scale();
  look({event->position() + (now.frame().origin - event->position()) * zoom, now.frame().scales * zoom});
}

}  // namespace urchin::ui
