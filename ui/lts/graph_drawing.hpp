#pragma once

#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <optional>

#include "ui/lts/lts_document.hpp"

namespace urchin::ui {

/// Hues a golden angle apart, so that classes with nearby numbers differ most.
[[nodiscard]] QColor class_colour(std::uint32_t number);

/// A label as it can be shown on one line.
[[nodiscard]] QString label_text(const std::string& label);

/// A scene at one place and size. Any thread may use it.
class GraphDrawing {
 public:
  /// Below this many pixels to a unit, there is room for no text.
  static constexpr double least_scale_for_text = 26;

  /// Where the layout's origin is, and the pixels to its units across and down.
  struct Frame {
    QPointF origin;
    QPointF scales;
  };

  GraphDrawing(const LtsScene& scene, const Frame& frame);
  /// All of it, as large as fits within `area`.
  GraphDrawing(const LtsScene& scene, const QRectF& area);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] double scale() const { return std::min(frame_.scales.x(), frame_.scales.y()); }
  [[nodiscard]] QPointF place_of(const lts::Layout::Node& node) const {
    return frame_.origin + QPointF(node.x * frame_.scales.x(), node.y * frame_.scales.y());
  }
  [[nodiscard]] double radius() const;
  [[nodiscard]] std::optional<std::uint32_t> state_at(QPointF place) const;

  /// Labels go where they have room, first those of the trace and of the chosen state.
  void paint(QPainter& painter, const QRectF& area, const QPalette& palette) const;

 private:
  enum class Role : std::uint8_t { other, arriving, leaving, sought, traced };

  struct Arrow {
    QPainterPath path;
    const lts::Layout::Link* link;
    Role role;
  };

  [[nodiscard]] QPainterPath path_of(const lts::Layout::Link& link) const;
  [[nodiscard]] std::vector<Arrow> arrows_in(const QRectF& area) const;
  void paint_arrow(QPainter& painter, const Arrow& arrow, const QColor& colour) const;
  void paint_node(QPainter& painter, const lts::Layout::Node& node, const QPalette& palette) const;
  void paint_labels(QPainter& painter, const std::vector<Arrow>& arrows, std::vector<QRectF> taken,
                    const QPalette& palette) const;
  [[nodiscard]] static QColor colour_of(Role role, const QPalette& palette);

  const LtsScene& scene_;
  Frame frame_;
};

}  // namespace urchin::ui
