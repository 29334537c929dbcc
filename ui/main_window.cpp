#include "ui/main_window.hpp"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <QVBoxLayout>
#include <algorithm>

#include "gpu/device.hpp"
#include "ui/parameter_form.hpp"
#include "ui/recent_files.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// None unless all are files.
std::vector<std::filesystem::path> dropped_files(const QMimeData& data) {
  std::vector<std::filesystem::path> files;
  for (const QUrl& url : data.urls()) {
    if (files.emplace_back(path_of_url(url)).empty()) return {};
  }
  return files;
}

QList<QMenu*> menus_of(const Workspace& workspace) {
  QList<QMenu*> menus = workspace.own_menus();
  menus.append(workspace.view_menu());
  return menus;
}

}  // namespace

MainWindow::MainWindow()
    : pages_(new QStackedWidget),
      start_page_(new StartPage),
      banner_(new Banner),
      device_label_(plain_label({}, "device")),
      job_status_(new JobStatus) {
  auto* centre = new QWidget;
  auto* column = new QVBoxLayout(centre);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  column->addWidget(banner_);
  column->addWidget(pages_, 1);
  setCentralWidget(centre);
  pages_->addWidget(start_page_);

  statusBar()->setSizeGripEnabled(false);
  statusBar()->addWidget(job_status_, 1);
  statusBar()->addPermanentWidget(device_label_);
  add_menus();
  show_page(start_page_, {});
  name_device();
  setAcceptDrops(true);
  resize(QSize(1360, 860).boundedTo(screen()->availableSize()));
  restoreGeometry(QSettings().value("geometry").toByteArray());
  list_recent_files();

  connect(start_page_, &StartPage::open_requested, this, &MainWindow::ask_to_open);
  connect(start_page_, &StartPage::file_chosen, this, &MainWindow::open);
  connect(this, &MainWindow::failed, banner_, &Banner::show_error);
  add_runner();
}

JobRunner& MainWindow::add_runner() {
  JobRunner& runner = runners_.emplace_back();
  job_status_->watch(runner);
  connect(&runner, &JobRunner::failed, this, [this](const QString& message) {
    close_when_idle_ = false;  // a failed export leaves the result here, to be saved elsewhere
    Q_EMIT failed(message);
  });
  connect(&runner, &JobRunner::started, this, [this] {
    close_when_idle_ = false;
    banner_->retire();
  });
  connect(&runner, &JobRunner::idle, this, [this] {
    if (close_when_idle_) resume_closing();
  });
  return runner;
}

bool MainWindow::busy() const { return std::ranges::any_of(runners_, &JobRunner::busy); }

void MainWindow::add_menus() {
  file_menu_ = menuBar()->addMenu(tr("&File"));
  file_menu_->addAction(line_icon("open"), tr("&Open…"), QKeySequence::Open, this, &MainWindow::ask_to_open);
  recent_menu_ = file_menu_->addMenu(tr("Open &Recent"));
  recent_menu_->setObjectName("recent");
  file_menu_->addMenu(tr("Open a &Sample"))->setObjectName("samples");
  file_menu_->addSeparator();
  file_menu_end_ = file_menu_->addSeparator();
  file_menu_->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
  documents_menu_ = menuBar()->addMenu(tr("&Window"));
  documents_menu_->setObjectName("documents");
  connect(documents_menu_, &QMenu::aboutToShow, this, &MainWindow::list_documents);
  add_theme_menu();
  QMenu* const help = menuBar()->addMenu(tr("&Help"));
  help->addAction(tr("&Mouse and Keys"), Qt::Key_F1, this, [this] {
    show_shortcuts(*this, *menuBar(), current() != nullptr ? current()->mouse_help() : MouseHelp());
  });
  help->addAction(tr("&About Urchin"), this, [this] {
    QMessageBox::about(this, tr("About Urchin"),
                       tr("<b>Urchin %1</b><p>From scans to oriented normals, meshes and measurements. "
                          "MIT licence.</p>")
                           .arg(QApplication::applicationVersion()));
  });
}

void MainWindow::add_theme_menu() {
  theme_menu_ = menuBar()->addMenu(tr("&Theme"));
  auto* themes = new QActionGroup(this);
  for (const auto& [theme, name] : {std::pair{Theme::dark, tr("&Dark")},
                                    {Theme::light, tr("&Light")},
                                    {Theme::system, tr("&As the Desktop")}}) {
    QAction* const action = theme_menu_->addAction(name, this, [own = theme] { choose_theme(own); });
    action->setObjectName(plain_name(*action));
    action->setCheckable(true);
    action->setChecked(theme == chosen_theme());
    themes->addAction(action);
  }
}

/// Each workspace keeps its document while another is on show.
void MainWindow::list_documents() {
  documents_menu_->clear();
  for (Workspace* const workspace : workspaces_) {
    if (!visited_.contains(workspace)) continue;
    QAction* const action =
        documents_menu_->addAction(title_of(workspace).replace('&', "&&"), this, [this, workspace] {
          banner_->hide();  // what was said was about another document
          job_status_->follow(workspace->jobs());
          show_page(workspace, titles_[workspace]);
        });
    action->setCheckable(true);
    action->setChecked(workspace == current());
  }
}

void MainWindow::list_recent_files() {
  const std::vector<std::filesystem::path> files = recent_files();
  start_page_->show_recent(files);
  // One of them may be the action that is running.
  for (QAction* const action : recent_menu_->actions()) {
    recent_menu_->removeAction(action);
    action->deleteLater();
  }
  for (const std::filesystem::path& file : files)
    recent_menu_->addAction(to_qt(file.string()).replace('&', "&&"), this, [this, file] { open(file); });
  recent_menu_->addSeparator();
  recent_menu_->addAction(tr("&Clear the List"), this, [this] {
    forget_recent_files();
    list_recent_files();
  });
  recent_menu_->setEnabled(!files.empty());
}

/// Starting the CUDA driver takes too long for the GUI thread.
void MainWindow::name_device() {
  surveyor_.start([this] {
    const gpu::DeviceSurvey& survey = gpu::survey_devices();
    const QString name = to_qt(survey.preferred().name);
    const QString detail = survey.why_no_cuda.empty()
                               ? QString()
                               : tr("CUDA is not available: %1.").arg(to_qt(survey.why_no_cuda));
    QMetaObject::invokeMethod(this, [this, name, detail] {
      best_device_ = {name, detail};
      if (!detail.isEmpty()) withhold_card(*this, detail);
      show_path();
    });
  });
}

void MainWindow::add_workspace(Workspace* workspace) {
  workspaces_.push_back(workspace);
  pages_->addWidget(workspace);
  for (const SampleCard& sample : workspace->samples()) {
    start_page_->add_sample(sample);
    findChild<QMenu*>("samples")->addAction(sample.title, this, sample.open);
  }
  connect(workspace, &Workspace::opened, this,
          [this, workspace](const QString& title, const std::filesystem::path& path) {
            show_page(workspace, title);
            if (path.empty()) return;
            remember_file(path);
            list_recent_files();
          });
  connect(workspace, &Workspace::unsaved_work_changed, this, &MainWindow::show_title);
  connect(workspace, &Workspace::retitled, this, [this, workspace](const QString& title) {
    titles_[workspace] = title;
    show_title();
  });
  connect(workspace, &Workspace::said, job_status_, &JobStatus::say);
  connect(workspace, &Workspace::failed, this, &MainWindow::failed);
  connect(workspace, &Workspace::asked, this, &MainWindow::asked);
  connect(workspace, &Workspace::open_requested, this, &MainWindow::ask_to_open);
  connect(workspace, &Workspace::path_changed, this,
          [this, workspace](const QString& summary, const QString& detail) {
            paths_[workspace] = {summary, detail};
            show_path();
          });
}

void MainWindow::show_path() {
  const auto& own = paths_[pages_->currentWidget()];
  const auto& [summary, detail] = own.first.isEmpty() ? best_device_ : own;
  device_label_->setText(summary);
  device_label_->setToolTip(plain_tooltip(detail));
}

Workspace& MainWindow::workspace_for(const std::filesystem::path& path) const {
  const auto claimant =
      std::ranges::find_if(workspaces_, [&](const Workspace* workspace) { return workspace->claims(path); });
  return *(claimant == workspaces_.end() ? workspaces_.at(0) : *claimant);
}

void MainWindow::open(const std::filesystem::path& path) const { workspace_for(path).open(path); }

void MainWindow::open_all(const std::vector<std::filesystem::path>& paths) {
  if (paths.empty()) return;
  Workspace& opener = workspace_for(paths.front());
  if (std::ranges::all_of(paths, [&](const auto& path) { return &workspace_for(path) == &opener; })) {
    opener.open_all(paths);
  } else {
    Q_EMIT failed(tr("These files are of different kinds. Open one kind at a time."));
  }
}

bool MainWindow::settled() const {
  return !busy() && !device_label_->text().isEmpty() &&
         (current() != nullptr ? current()->drawn() : start_page_->drawn());
}

Workspace* MainWindow::current() const { return qobject_cast<Workspace*>(pages_->currentWidget()); }

void MainWindow::show_page(QWidget* page, const QString& title) {
  if (const Workspace* const before = current(); before != nullptr) {
    for (QAction* const action : before->file_actions()) file_menu_->removeAction(action);
    file_menu_->removeAction(before->export_menu()->menuAction());
    for (const QMenu* const menu : menus_of(*before)) menuBar()->removeAction(menu->menuAction());
  }
  pages_->setCurrentWidget(page);
  show_path();
  if (Workspace* const now = current(); now != nullptr) {
    // Not sooner, or a dock that was left floating would appear with nothing to show.
    if (visited_.insert(now).second)
      now->restoreState(QSettings().value(now->objectName() + "/docks").toByteArray());
    file_menu_->insertActions(file_menu_end_, now->file_actions());
    file_menu_->insertMenu(file_menu_end_, now->export_menu());
    for (QMenu* const menu : menus_of(*now)) menuBar()->insertMenu(documents_menu_->menuAction(), menu);
  }
  titles_[page] = title;
  documents_menu_->menuAction()->setVisible(visited_.size() > 1);
  show_title();
}

QString MainWindow::title_of(const Workspace* workspace) {
  return titles_[workspace] + (workspace->has_unsaved_work() ? tr(" (edited)") : "");
}

void MainWindow::show_title() {
  setWindowTitle(current() == nullptr ? "Urchin" : title_of(current()) + " – Urchin");
}

void MainWindow::ask_to_open() {
  QStringList filters;
  QStringList extensions;
  for (const Workspace* const workspace : workspaces_) {
    filters << name_filter(workspace->subject(), workspace->extensions());
    extensions << workspace->extensions();
  }
  extensions.removeDuplicates();
  filters.prepend(name_filter(tr("All that Urchin reads"), extensions));
  const std::vector<std::filesystem::path> recent = recent_files();
  ask_for_files(*this, tr("Open"), recent.empty() ? "" : recent.front().parent_path(), filters,
                [this](const std::vector<std::filesystem::path>& paths) { open_all(paths); });
}

void MainWindow::resume_closing() {
  resuming_ = true;
  close();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!std::exchange(resuming_, false)) may_close_.clear();
  event->ignore();
  if (std::ranges::any_of(runners_, &JobRunner::has_job_that_must_finish)) {
    std::ranges::for_each(runners_, &JobRunner::cancel_replaceable);
    close_when_idle_ = true;
    return;
  }
  close_when_idle_ = false;
  for (Workspace* const workspace : workspaces_) {
    if (!workspace->has_unsaved_work() || may_close_.contains(workspace)) continue;
    show_page(workspace, titles_[workspace]);
    workspace->secure_work([this, workspace] {
      may_close_.insert(workspace);
      resume_closing();
    });
    return;
  }
  std::ranges::for_each(runners_, &JobRunner::cancel_replaceable);
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  for (const Workspace* workspace : visited_)
    settings.setValue(workspace->objectName() + "/docks", workspace->saveState());
  event->accept();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_files(*event->mimeData()).empty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) { open_all(dropped_files(*event->mimeData())); }

}  // namespace urchin::ui
