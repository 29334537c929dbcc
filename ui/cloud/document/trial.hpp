#pragma once

#include <QTimer>

#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// A step that is on show, and that the user has yet to accept. It is the last of the history meanwhile, and
/// each new try takes its place.
class Trial : public QObject {
  Q_OBJECT

 public:
  explicit Trial(ProjectSession& session);

  /// Soon, so that a slider or a typist does not start a job at every change.
  void propose(project::Call call, project::Operands operands);
  /// Takes back what is on show, and what is waiting to be.
  void withdraw();

  [[nodiscard]] bool is_pending() const { return waiting_.isActive() || running_; }
  /// Null unless a step is on show.
  [[nodiscard]] const project::Step* step() const { return shown_.get(); }

 Q_SIGNALS:
  /// The latest proposal is on show; or it has failed, for that cause, and none is.
  void ended(const QString& failure);
  /// The user has undone it, or gone on from it.
  void overtaken();

 private:
  void start();
  void take_back();

  ProjectSession& session_;
  std::optional<std::pair<project::Call, project::Operands>> proposal_;
  std::shared_ptr<const project::Step> shown_;
  QTimer waiting_;
  bool running_ = false;
};

}  // namespace urchin::ui
