#include "ui/lts/graph_drawing.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "core/lts/writers.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QPointF unit_along(QPointF step) { return step / std::max(std::hypot(step.x(), step.y()), 1e-9); }

QString labels_text(const lts::System& system, const std::vector<std::uint32_t>& labels,
                    const QFontMetrics& letters) {
  constexpr std::size_t most = 3;
  QStringList lines;
  for (const std::uint32_t label : std::span(labels).first(labels.size() > most ? most - 1 : labels.size()))
    lines << letters.elidedText(label_text(system.labels[label]), Qt::ElideRight, 10 * letters.height());
  if (labels.size() > most) lines << QObject::tr("and %1 more").arg(labels.size() - most + 1);
  return lines.join('\n');
}

}  // namespace

QColor class_colour(std::uint32_t number) {
  const auto hue = static_cast<float>(std::fmod(0.57 + 0.381966 * number, 1.0));
  return QColor::fromHslF(hue, number % 3 == 2 ? 0.55F : 0.75F, number % 2 == 0 ? 0.68F : 0.74F);
}

QString label_text(const std::string& label) {
  return label.empty() ? "“”" : to_qt(lts::spelt_out(label.substr(0, 400), true));
}

GraphDrawing::GraphDrawing(const LtsScene& scene, const Frame& frame) : scene_(scene), frame_(frame) {}

GraphDrawing::GraphDrawing(const LtsScene& scene, const QRectF& area)
    : GraphDrawing(scene, Frame{area.center(), {1, 1}}) {
  QRectF bounds;
  for (const lts::Layout::Node& node : scene.layout->nodes)
    bounds |= QRectF(node.x - 0.8, node.y - 0.8, 1.6, 1.6);
  if (bounds.isEmpty()) return;
  const double across = std::clamp(area.width() / bounds.width(), 1e-3, 110.0);
  const double down = std::clamp(area.height() / bounds.height(), 1e-3, 90.0);
  frame_.scales = {std::min(across, 3 * down), std::min(down, 3 * across)};
  frame_.origin -= QPointF(bounds.center().x() * frame_.scales.x(), bounds.center().y() * frame_.scales.y());
}

double GraphDrawing::radius() const { return std::clamp(0.34 * scale(), 2.0, 22.0); }

std::optional<std::uint32_t> GraphDrawing::state_at(QPointF place) const {
  const auto gap = [&](const lts::Layout::Node& node) { return QLineF(place, place_of(node)).length(); };
  const auto nearest = std::ranges::min_element(scene_.layout->nodes, {}, gap);
  if (nearest == scene_.layout->nodes.end() || gap(*nearest) > radius() + 5) return std::nullopt;
  return nearest->state;
}

/// A step to the next column is straight. Any other bows, and so clears the nodes between: to its left within
/// a column, and else away from the middle.
QPainterPath GraphDrawing::path_of(const lts::Layout::Link& link) const {
  const lts::Layout::Node& source = scene_.layout->nodes[link.from];
  const lts::Layout::Node& target = scene_.layout->nodes[link.to];
  const QPointF from = place_of(source);
  const QPointF to = place_of(target);
  const double gap = radius() + 2;
  if (link.from == link.to) {
    QPainterPath loop(from + QPointF(-0.5, -0.86) * gap);
    loop.cubicTo(from + QPointF(-1.7, -2.9) * gap, from + QPointF(1.7, -2.9) * gap,
                 from + QPointF(0.5, -0.86) * gap);
    return loop;
  }
  const QPointF along = unit_along(to - from);
  const double bow = target.depth == source.depth + 1 ? 0 : 0.16 * QLineF(from, to).length() + 0.3 * scale();
  const bool to_the_right = target.depth != source.depth && (source.y + target.y) * along.x() > 0;
  const QPointF bend = (from + to) / 2 + QPointF(along.y(), -along.x()) * (to_the_right ? -bow : bow);
  QPainterPath path(from + unit_along(bend - from) * gap);
  const QPointF end = to + unit_along(bend - to) * gap;
  bow == 0 ? path.lineTo(end) : path.quadTo(bend, end);
  return path;
}

std::vector<GraphDrawing::Arrow> GraphDrawing::arrows_in(const QRectF& area) const {
  const std::vector<std::uint32_t> path = scene_.path();
  std::set<std::pair<std::uint32_t, std::uint32_t>> traced;
  for (std::size_t step = 1; step < path.size(); ++step) traced.emplace(path[step - 1], path[step]);
  const auto is_wanted = [this](std::uint32_t label) {
    return is_sought(scene_.graph().system.labels[label], scene_.sought);
  };
  std::vector<Arrow> arrows;
  for (const lts::Layout::Link& link : scene_.layout->links) {
    Arrow arrow{path_of(link), &link, Role::other};
    if (scene_.layout->nodes[link.to].state == scene_.chosen) arrow.role = Role::arriving;
    if (scene_.layout->nodes[link.from].state == scene_.chosen) arrow.role = Role::leaving;
    if (std::ranges::any_of(link.labels, is_wanted)) arrow.role = Role::sought;
    if (traced.contains({scene_.layout->nodes[link.from].state, scene_.layout->nodes[link.to].state}))
      arrow.role = Role::traced;
    if (arrow.path.controlPointRect().adjusted(-1, -1, 1, 1).intersects(area))
      arrows.push_back(std::move(arrow));
  }
  std::ranges::stable_sort(arrows, {}, &Arrow::role);
  return arrows;
}

QColor GraphDrawing::colour_of(Role role, const QPalette& palette) {
  const bool is_dark = palette.color(QPalette::Base).lightness() < 128;
  if (role == Role::traced) return is_dark ? QColor(0xF59F4B) : QColor(0xC25E00);
  if (role == Role::sought) return is_dark ? QColor(0x5FD6A4) : QColor(0x0B8A57);
  constexpr std::array roles{QPalette::PlaceholderText, QPalette::Text, QPalette::Highlight};
  return palette.color(roles.at(static_cast<std::size_t>(role)));
}

void GraphDrawing::paint_arrow(QPainter& painter, const Arrow& arrow, const QColor& colour) const {
  constexpr std::array widths{1.0, 1.7, 1.7, 1.7, 3.0};
  painter.strokePath(arrow.path, QPen(colour, widths.at(static_cast<std::size_t>(arrow.role))));
  const double size = std::min(0.2 * scale(), 9.0) + (arrow.role == Role::other ? 0 : 2);
  if (size < 3) return;
  const QPointF tip = arrow.path.currentPosition();
  const QPointF back = unit_along(arrow.path.elementAt(arrow.path.elementCount() - 2) - tip) * size;
  const QPointF side = QPointF(-back.y(), back.x()) * 0.36;
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPolygon(QPolygonF{tip - back * 0.1, tip + back + side, tip + back - side});
}

void GraphDrawing::paint_node(QPainter& painter, const lts::Layout::Node& node,
                              const QPalette& palette) const {
  const QPointF centre = place_of(node);
  const QColor ink(0x10141A);
  const bool in_chosen_class =
      scene_.chosen && scene_.class_of(*scene_.chosen) == scene_.class_of(node.state);
  const auto ring = [&](const QPen& pen, double size) {
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(centre, size, size);
  };
  painter.setPen(Qt::NoPen);
  painter.setBrush(class_colour(scene_.class_of(node.state)));
  painter.drawEllipse(centre, radius(), radius());
  if (node.state == scene_.graph().system.initial) ring({ink, 1.2}, 0.8 * radius());
  if (node.state == scene_.chosen) {
    ring({palette.highlight(), 2.5}, radius() + 3.5);
  } else if (in_chosen_class) {
    ring({palette.text(), std::min(radius() / 4, 1.5)}, radius() + std::min(radius() / 3, 3.0));
  }
  if (scale() < least_scale_for_text) return;
  const QString number = QString::number(node.state);
  const QRectF box(centre.x() - 60, centre.y() - 20, 120, 40);
  // A long number gets a strip of the node's colour to stand on.
  QRectF strip(0, 0, painter.fontMetrics().horizontalAdvance(number) + 5, painter.fontMetrics().height());
  strip.moveCenter(centre);
  painter.setPen(Qt::NoPen);
  painter.setBrush(class_colour(scene_.class_of(node.state)));
  if (strip.width() > 2 * radius()) painter.drawRoundedRect(strip, 5, 5);
  painter.setPen(ink);
  painter.drawText(box, Qt::AlignCenter, number);
  painter.setPen(palette.color(QPalette::Text));
  if (node.has_more) painter.drawText(box.translated(radius() + 5, 2 - radius()), Qt::AlignCenter, "+");
}

void GraphDrawing::paint_labels(QPainter& painter, const std::vector<Arrow>& arrows,
                                std::vector<QRectF> taken, const QPalette& palette) const {
  constexpr std::size_t most_arrows = 240;
  const bool has_room = scale() >= least_scale_for_text;
  for (const Arrow& arrow : arrows | std::views::reverse | std::views::take(most_arrows)) {
    if (arrow.role == Role::other && !has_room) break;
    const QString text = labels_text(scene_.graph().system, arrow.link->labels, painter.fontMetrics());
    QRectF box(QPointF(), painter.fontMetrics().size(0, text) + QSize(8, 1));
    for (const double share : {0.5, 0.36, 0.64, 0.24, 0.76}) {
      box.moveCenter(arrow.path.pointAtPercent(share) -
                     QPointF(0, arrow.link->from == arrow.link->to ? box.height() / 2 : 0));
      if (std::ranges::any_of(taken, [&box](const QRectF& other) { return other.intersects(box); })) continue;
      taken.push_back(box);
      painter.setPen(Qt::NoPen);
      painter.setBrush(palette.base());
      painter.drawRoundedRect(box, 4, 4);
      painter.setPen(arrow.role == Role::other ? palette.color(QPalette::Text)
                                               : colour_of(arrow.role, palette));
      painter.drawText(box, Qt::AlignCenter, text);
      break;
    }
  }
}

void GraphDrawing::paint(QPainter& painter, const QRectF& area, const QPalette& palette) const {
  painter.setRenderHint(QPainter::Antialiasing);
  const std::vector<Arrow> arrows = arrows_in(area);
  // The more there are, the fainter, or they would be one blot.
  const auto faintness =
      static_cast<float>(std::clamp(5 / std::sqrt(static_cast<double>(arrows.size()) + 1), 0.13, 0.7));
  for (const Arrow& arrow : arrows) {
    QColor colour = colour_of(arrow.role, palette);
    if (arrow.role == Role::other) colour.setAlphaF(faintness);
    paint_arrow(painter, arrow, colour);
  }
  std::vector<QRectF> taken;
  for (const lts::Layout::Node& node : scene_.layout->nodes) {
    const QRectF box(place_of(node) - QPointF(radius(), radius()), QSizeF(2, 2) * radius());
    if (!box.intersects(area)) continue;
    paint_node(painter, node, palette);
    taken.push_back(box.adjusted(-3, -3, 3, 3));
  }
  paint_labels(painter, arrows, std::move(taken), palette);
}

}  // namespace urchin::ui
