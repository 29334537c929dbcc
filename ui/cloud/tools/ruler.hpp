#pragma once

#include <vector>

#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// Measures between points of any clouds: two give a distance, and a third the angle at the second.
class Ruler : public QObject {
  Q_OBJECT

 public:
  Ruler(CloudView& view, ProjectSession& session);

  /// A fourth point starts afresh.
  void add_point(QPointF place);
  void clear();

 private:
  /// From one of its points to another, in the cloud's unit of length.
  [[nodiscard]] std::array<double, 3> leg(std::size_t from, std::size_t to) const;
  [[nodiscard]] QString distance_text(std::size_t to) const;
  [[nodiscard]] QString angle_text() const;
  [[nodiscard]] QString report() const;
  void draw();

  CloudView& view_;
  ProjectSession& session_;
  std::vector<project::Position> places_;
};

}  // namespace urchin::ui
