#pragma once

#include <QTimer>

#include "gpu/cloud/inspection.hpp"
#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// Keeps the review of the current cloud up to date, on a worker of its own. A review is what needs the table
/// of neighbours most, so this also hands that back to the card when reviews pause.
class Reviewer : public QObject {
  Q_OBJECT

 public:
  /// `draws_neighbours` says whether the view needs the table.
  Reviewer(ProjectSession& session, std::function<bool()> draws_neighbours);

  /// Of the current model, or null. It may lag behind an edit.
  [[nodiscard]] const std::shared_ptr<const cloud::Review>& review() const { return review_; }
  [[nodiscard]] bool catching_up() const { return due_.isActive() || worker_.busy(); }

  /// Whether the card has given back all that it need not hold.
  [[nodiscard]] bool has_released() const { return !pause_.isActive() && !releaser_.busy(); }

  /// A review would hold up the frame that shows an edit, so it waits for this call, or for a moment.
  void start_due_review();

 Q_SIGNALS:
  void review_changed();

 private:
  void release_caches();

  ProjectSession& session_;
  std::function<bool()> draws_neighbours_;
  std::shared_ptr<const cloud::Review> review_;
  QTimer due_;
  QTimer pause_;
  JobRunner worker_;
  JobRunner releaser_;
};

}  // namespace urchin::ui
