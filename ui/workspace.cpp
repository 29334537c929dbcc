#include "ui/workspace.hpp"

#include <QDockWidget>
#include <QTimer>
#include <QToolBar>

#include "core/io/extension.hpp"
#include "ui/png_writer.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

Placement Settings::placement_on(BackendChoice backend) const {
  Placement where = placement;
  where.backend = backend;
  if (backend == BackendChoice::cpu) where.devices.clear();  // they name cards
  return where;
}

Placement Settings::one_worker_on(BackendChoice backend) const {
  Placement where = placement_on(backend);
  if (where.devices.size() > 1) where.devices.resize(1);
  return where;
}

Workspace::Workspace(const char* name, JobRunner& jobs, Settings settings)
    : jobs_(jobs),
      settings_(std::move(settings)),
      export_menu_(new QMenu(tr("&Export"), this)),
      view_menu_(new QMenu(tr("&View"), this)) {
  setObjectName(name);
  setWindowFlags(Qt::Widget);
  resize(1360, 780);  // at the default size, the docks would be squeezed before they are first shown
  export_menu_->setIcon(line_icon("export"));
}

void Workspace::open_all(const std::vector<std::filesystem::path>& paths) {
  if (paths.size() == 1) {
    open(paths.front());
  } else {
    Q_EMIT failed(tr("%1 open one file at a time.").arg(subject()));
  }
}

void Workspace::dismantle(const QObject& document) {
  document.disconnect();
  qDeleteAll(findChildren<QDockWidget*>());
  delete centralWidget();
}

void Workspace::follow_jobs(const std::function<void()>& update) {
  connect(&jobs_, &JobRunner::started, this, update);
  connect(&jobs_, &JobRunner::idle, this, update);
}

void Workspace::export_file(const std::filesystem::path& path,
                            const std::vector<std::filesystem::path>& inputs,
                            const std::function<void(OutputFile&, const Progress&)>& write,
                            const std::function<void()>& afterwards) {
  jobs_.start(tr("Exporting %1").arg(to_qt(path.filename().string())), JobRunner::Kind::must_finish,
              [this, path, inputs, write, afterwards](Progress& progress) {
                for (const std::filesystem::path& input : inputs) require_apart(path, input);
                OutputFile file(path);
                progress.stage("write", [&] { write(file, progress); });
                file.commit();
                return [this, path, afterwards] {
                  Q_EMIT said(tr("Exported %1").arg(to_qt(path.string())));
                  if (afterwards) afterwards();
                };
              });
}

void Workspace::export_picture(const std::filesystem::path& path, const std::function<QImage()>& take) {
  if (!drawn()) Q_EMIT said(tr("The picture will be exported once it is drawn"));
  export_when_drawn(path, take);
}

void Workspace::export_when_drawn(const std::filesystem::path& path, const std::function<QImage()>& take) {
  if (!drawn()) {
    if (isVisible()) {
      QTimer::singleShot(50, this, [this, path, take] { export_when_drawn(path, take); });
    } else {
      Q_EMIT failed(
          tr("%1 was not exported: its view was hidden before it was drawn.").arg(to_qt(path.string())));
    }
    return;
  }
  try {
    export_file(path, {}, [picture = take()](OutputFile& file, const Progress& /*progress*/) {
      write_png(file, picture);
    });
  } catch (const std::exception& error) {
    Q_EMIT failed(message_of(error));
  }
}

QToolBar& Workspace::add_toolbar(const std::function<void(QToolBar&)>& fill) {
  QToolBar& bar = *addToolBar(tr("Toolbar"));
  bar.setObjectName("toolbar");
  bar.setMovable(false);
  bar.setIconSize({20, 20});
  bar.setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
  auto* open = new QAction(line_icon("open"), tr("Open (Ctrl+O)"), this);
  connect(open, &QAction::triggered, this, &Workspace::open_requested);
  add_buttons(bar, {{open, "Open"}, {export_menu_->menuAction(), "Export"}});
  for (QAction* const action : file_actions()) {
    if (!action->icon().isNull()) bar.insertAction(export_menu_->menuAction(), action);
  }
  fill(bar);
  bar.ensurePolished();
  bar.setMinimumWidth(bar.sizeHint().width());  // its overflow would unfold behind the view
  return bar;
}

void Workspace::list_panels(const QList<QDockWidget*>& docks, const QToolBar& bar) {
  view_menu_->addSeparator();
  QMenu& menu = *view_menu_->addMenu(tr("Pan&els"));
  for (const QDockWidget* const dock : docks) menu.addAction(dock->toggleViewAction());
  menu.addAction(bar.toggleViewAction());
  menu.addSeparator();
  menu.addAction(tr("&Reset the Layout"), this, [this, first = saveState()] { restoreState(first); });
}

bool Workspace::claims(const std::filesystem::path& path) const {
  return extensions().contains(to_qt(extension_of(path)));
}

}  // namespace urchin::ui
