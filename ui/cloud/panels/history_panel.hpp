#pragma once

#include <QListWidget>

#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// Every step, with those that have been undone in grey. A click goes back or forward to just after one.
class HistoryPanel : public QListWidget {
  Q_OBJECT

 public:
  explicit HistoryPanel(ProjectSession& session);

  /// Also for when a move that a click asked for has not come about.
  void list_steps();

 private:
  void go_to_step(int row);

  ProjectSession& session_;
};

}  // namespace urchin::ui
