#include "ui/main_window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QVBoxLayout>
#include <algorithm>

#include "gpu/device.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QString dropped_file(const QMimeData& data) {
  const QList<QUrl> urls = data.urls();
  return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow()
    : pages_(new QStackedWidget),
      start_page_(new StartPage),
      banner_(new Banner),
      device_label_(plain_label({}, "device")),
      job_status_(new JobStatus(jobs_)) {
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

  connect(start_page_, &StartPage::open_requested, this, &MainWindow::ask_to_open);
  connect(this, &MainWindow::failed, banner_, &Banner::show_error);
  connect(&jobs_, &JobRunner::failed, this, [this](const QString& message) {
    close_when_idle_ = false;  // a failed export leaves the result here, to be saved elsewhere
    Q_EMIT failed(message);
  });
  connect(&jobs_, &JobRunner::started, this, [this] {
    close_when_idle_ = false;
    banner_->hide();
    update_actions();
  });
  connect(&jobs_, &JobRunner::idle, this, [this] {
    update_actions();
    if (close_when_idle_) close();
  });
}

void MainWindow::add_menus() {
  QMenu* const file = menuBar()->addMenu(tr("&File"));
  file->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::ask_to_open);
  file->addMenu(tr("Open a &Sample"))->setObjectName("samples");
  file->addSeparator();
  export_action_ = file->addAction(tr("&Export…"), Qt::CTRL | Qt::Key_E, this, &MainWindow::ask_to_export);
  export_action_->setObjectName("export");
  file->addSeparator();
  file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
  view_menu_ = menuBar()->addMenu(tr("&View"));
  menuBar()->addMenu(tr("&Help"))->addAction(tr("&About Urchin"), this, [this] {
    QMessageBox::about(this, tr("About Urchin"),
                       tr("<b>Urchin %1</b><p>Oriented normals for point clouds. MIT licence.</p>")
                           .arg(QApplication::applicationVersion()));
  });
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
      if (device_label_->text().isEmpty()) show_path({}, {});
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
          [this, workspace](const QString& title) { show_page(workspace, title); });
  connect(workspace, &Workspace::said, job_status_, &JobStatus::say);
  connect(workspace, &Workspace::failed, this, &MainWindow::failed);
  connect(workspace, &Workspace::asked, this, &MainWindow::asked);
  connect(workspace, &Workspace::export_requested, this, &MainWindow::ask_to_export);
  connect(workspace, &Workspace::path_changed, this, &MainWindow::show_path);
}

void MainWindow::show_path(const QString& summary, const QString& detail) {
  device_label_->setText(summary.isEmpty() ? best_device_.first : summary);
  device_label_->setToolTip(plain_tooltip(summary.isEmpty() ? best_device_.second : detail));
}

void MainWindow::open(const std::filesystem::path& path) {
  const QString extension = to_qt(path.extension().string()).toLower();
  const auto claimant = std::ranges::find_if(
      workspaces_, [&](const Workspace* workspace) { return workspace->extensions().contains(extension); });
  (claimant == workspaces_.end() ? workspaces_.at(0) : *claimant)->open(path);
}

bool MainWindow::settled() const {
  return !jobs_.busy() && !device_label_->text().isEmpty() &&
         (current() != nullptr ? current()->drawn() : start_page_->drawn());
}

Workspace* MainWindow::current() const { return qobject_cast<Workspace*>(pages_->currentWidget()); }

void MainWindow::show_page(QWidget* page, const QString& title) {
  pages_->setCurrentWidget(page);
  setWindowTitle(title.isEmpty() ? "Urchin" : title + " – Urchin");
  view_menu_->clear();
  if (current() != nullptr) view_menu_->addActions(current()->view_actions());
  view_menu_->setEnabled(!view_menu_->isEmpty());
  update_actions();
}

void MainWindow::update_actions() {
  export_action_->setEnabled(!jobs_.busy() && current() != nullptr && !current()->export_formats().empty());
}

void MainWindow::ask_to_open() {
  QStringList filters;
  for (const Workspace* workspace : workspaces_) {
    filters << QString("%1 (*%2)").arg(workspace->subject(), workspace->extensions().join(" *"));
  }
  filters << tr("All files (*)");
  auto* dialog = new QFileDialog(this, tr("Open"), {}, filters.join(";;"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) { open(to_path(file)); });
  dialog->open();
}

void MainWindow::ask_to_export() {
  Workspace* const workspace = current();
  const std::vector<ExportFormat> formats = workspace->export_formats();
  QStringList filters;
  for (const ExportFormat& format : formats)
    filters << QString("%1 (*.%2)").arg(format.name, format.extension);

  const QString suggestion = to_qt(workspace->suggested_export().string()) + '.' + formats.front().extension;
  auto* dialog = new QFileDialog(this, tr("Export"), suggestion, filters.join(";;"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(formats.front().extension);
  const auto chosen = [dialog, filters] {
    return static_cast<std::size_t>(std::max<qsizetype>(filters.indexOf(dialog->selectedNameFilter()), 0));
  };
  connect(dialog, &QFileDialog::filterSelected, this,
          [dialog, formats, chosen] { dialog->setDefaultSuffix(formats[chosen()].extension); });
  connect(dialog, &QFileDialog::fileSelected, workspace,
          [workspace, chosen](const QString& file) { workspace->export_to(to_path(file), chosen()); });
  dialog->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  jobs_.cancel_replaceable();
  close_when_idle_ = jobs_.has_job_that_must_finish();
  event->setAccepted(!close_when_idle_);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!dropped_file(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) { open(to_path(dropped_file(*event->mimeData()))); }

}  // namespace urchin::ui
