#pragma once

#include "core/nearest/matches.hpp"
#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// What the current cloud's last comparison comes to, worked out on a worker of its own.
class DistanceGauge : public QObject {
  Q_OBJECT

 public:
  explicit DistanceGauge(ProjectSession& session);

  /// Null if there is no comparison, or its reference is not in the project.
  [[nodiscard]] std::shared_ptr<const project::Item> reference() const;
  /// Of the points that are not deleted. It may lag behind an edit.
  [[nodiscard]] const nearest::Statistics& statistics() const { return statistics_; }
  /// By slot of the current model, in its frame; NaN where there is none. Null without a `reference`.
  [[nodiscard]] const std::shared_ptr<const gpu::Buffer<Vec3>>& nearest_points() const {
    return nearest_points_;
  }
  [[nodiscard]] bool catching_up() const { return worker_.busy(); }

 Q_SIGNALS:
  void changed();

 private:
  void follow_project();

  ProjectSession& session_;
  // What the two results are of.
  std::shared_ptr<const project::DistancesRecord> record_;
  std::shared_ptr<const project::Item> reference_;

  nearest::Statistics statistics_;
  std::shared_ptr<const gpu::Buffer<Vec3>> nearest_points_;
  JobRunner worker_;
};

}  // namespace urchin::ui
