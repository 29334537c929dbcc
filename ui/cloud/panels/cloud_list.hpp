#pragma once

#include <QTreeWidget>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// The project's clouds: a box to show each, its name and its size. The chosen row is the current cloud.
class CloudList : public QTreeWidget {
  Q_OBJECT

 public:
  CloudList(ProjectSession& session, const CloudActions& actions);

  /// Also for when a change that a click asked for has not come about.
  void list_clouds();

 Q_SIGNALS:
  void fit_requested();

 protected:
  /// A click on a box shows or hides, and does not choose.
  [[nodiscard]] QItemSelectionModel::SelectionFlags selectionCommand(const QModelIndex& index,
                                                                     const QEvent* event) const override;

 private:
  void take_edit(const QTreeWidgetItem& row);
  void show_menu(QPoint place);

  ProjectSession& session_;
  const CloudActions& actions_;
};

}  // namespace urchin::ui
