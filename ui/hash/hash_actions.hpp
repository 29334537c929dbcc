#pragma once

#include <QAction>
#include <QMenu>
#include <QToolBar>
#include <array>

namespace urchin::ui {

class Workspace;

/// Every command of the descriptor workspace. What each does is the workspace's to connect.
struct HashActions {
  explicit HashActions(Workspace& owner);

  void fill(QToolBar& bar) const;

  QMenu* codes_menu;

  std::array<QAction*, 4> exports{};  ///< By HashExport.
  QAction* hash = nullptr;
  QAction* open_planes = nullptr;
  QAction* open_index = nullptr;
  QAction* open_queries = nullptr;
  QAction* open_truth = nullptr;
  QAction* fit = nullptr;
  QAction* frame_matches = nullptr;
  QAction* clear = nullptr;
};

}  // namespace urchin::ui
