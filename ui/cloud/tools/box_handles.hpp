#pragma once

#include <QObject>
#include <QPointer>
#include <array>
#include <optional>

#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// A box over the view, with a handle on each face that drags it along its axis.
class BoxHandles : public QObject {
  Q_OBJECT

 public:
  /// The low corner and the high one, in the project's coordinates.
  using Corners = std::array<project::Position, 2>;

  BoxHandles(CloudView& view, QObject* parent);
  ~BoxHandles() override;

  /// Absent to show none.
  void show(const std::optional<Corners>& corners);
  [[nodiscard]] bool is_held() const { return held_.has_value(); }
  /// Faces count x, y and z of the low corner, and then of the high one.
  [[nodiscard]] std::optional<QPointF> handle_of(std::size_t face) const;

 Q_SIGNALS:
  void dragged(const urchin::ui::BoxHandles::Corners& corners);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void draw();
  void drag_to(QPointF place);

  QPointer<CloudView> view_;
  std::optional<Corners> corners_;
  std::optional<std::size_t> held_;
  QPointF last_;
};

}  // namespace urchin::ui
