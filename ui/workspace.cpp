#include "ui/workspace.hpp"

#include <QDockWidget>
#include <QToolBar>

namespace urchin::ui {

QToolBar& Workspace::add_toolbar(const std::function<void(QToolBar&)>& fill) {
  QToolBar& bar = *addToolBar(tr("Toolbar"));
  bar.setObjectName("toolbar");
  bar.setMovable(false);
  bar.setIconSize({20, 20});
  fill(bar);
  bar.ensurePolished();
  bar.setMinimumWidth(bar.sizeHint().width());  // its overflow would unfold behind the view
  return bar;
}

void Workspace::list_panels(QMenu& menu, const QList<QDockWidget*>& docks, const QToolBar& bar) {
  for (const QDockWidget* const dock : docks) menu.addAction(dock->toggleViewAction());
  menu.addAction(bar.toggleViewAction());
  menu.addSeparator();
  menu.addAction(tr("&Reset the Layout"), this, [this, first = saveState()] { restoreState(first); });
}

}  // namespace urchin::ui
