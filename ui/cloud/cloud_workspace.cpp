#include "ui/cloud/cloud_workspace.hpp"

#include <QDockWidget>
#include <QLineEdit>
#include <QTimer>
#include <QVBoxLayout>

#include "core/io/extension.hpp"
#include "core/io/input_file.hpp"
#include "core/io/npy.hpp"
#include "core/project/project_file.hpp"
#include "core/text.hpp"
#include "ui/cloud/forms/report_dialog.hpp"
#include "ui/cloud/panels/cloud_list.hpp"
#include "ui/cloud/panels/distance_panel.hpp"
#include "ui/cloud/panels/history_panel.hpp"
#include "ui/cloud/panels/mesh_panel.hpp"
#include "ui/cloud/panels/normals_panel.hpp"
#include "ui/cloud/panels/point_panel.hpp"
#include "ui/cloud/panels/side_question.hpp"
#include "ui/cloud/panels/similar_panel.hpp"
#include "ui/cloud/view/sample_picture.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

CloudWorkspace::CloudWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("cloud", runner, given),
      document_(runner),
      finder_(document_, runner),
      actions_(*this),
      view_(new CloudView(document_, given.interop, given.drawing_path)),
      list_(new CloudList(document_.session, actions_)),
      history_(new HistoryPanel(document_.session)),
      panel_(new NormalsPanel(document_, actions_)),
      display_(new DisplayPanel(document_, *view_, actions_)),
      regions_(new RegionPanel(document_, *view_, actions_)),
      question_(new SideQuestion(document_.session)),
      saved_view_(document_, actions_, *view_, *display_),
      keeper_(*this, document_.session, actions_, runner, saved_view_, given.recovery_folder),
      opener_(*this, document_.session, runner, keeper_, saved_view_),
      exporter_(document_, actions_, runner, *panel_),
      operations_(document_, actions_, *view_, *panel_),
      view_commands_(document_, actions_, *view_, finder_, *regions_),
      tool_commands_(document_, actions_, *view_, panel_->form(), [this] { operations_.compute(); }) {
  document_.session.placement = [this] { return settings().placement_on(panel_->backend()); };
  lay_out();
  connect_files();
  connect_document();
  ensurePolished();  // now, and not in the middle of the first load
}

CloudWorkspace::~CloudWorkspace() { dismantle(document_.session); }

void CloudWorkspace::lay_out() {
  setCentralWidget(new QWidget);
  auto* middle = new QVBoxLayout(centralWidget());
  middle->setContentsMargins(0, 0, 0, 0);
  middle->setSpacing(0);
  middle->addWidget(question_);
  middle->addWidget(view_, 1);
  const QToolBar& bar = add_toolbar([this](QToolBar& empty) { actions_.fill(empty); });

  const QList left{dock_for(list_, tr("Clouds"), "cloudsDock"), dock_for(panel_, tr("Normals"), "cloudDock"),
                   dock_for(regions_, tr("Regions"), "regionsDock")};
  const QList right{dock_for(display_, tr("Display"), "displayDock"),
                    dock_for(new PointPanel(document_, *view_), tr("Point"), "pointDock"),
                    dock_for(history_, tr("History"), "historyDock")};
  for (QDockWidget* const dock : left) addDockWidget(Qt::LeftDockWidgetArea, dock);
  for (QDockWidget* const dock : right) addDockWidget(Qt::RightDockWidgetArea, dock);
  QDockWidget* const distances =
      dock_for(new DistancePanel(document_, actions_), tr("Distances"), "distancesDock");
  QDockWidget* const similar =
      dock_for(new SimilarPanel(document_, finder_, *view_), tr("Similar"), "similarDock");
  QDockWidget* const meshing = dock_for(new MeshPanel(document_, actions_), tr("Mesh"), "meshDock");
  for (QDockWidget* const dock : {distances, similar, meshing}) {
    addDockWidget(Qt::LeftDockWidgetArea, dock);
    tabifyDockWidget(left.back(), dock);
    dock->hide();
  }
  resizeDocks(left + right, QList<int>(6, panel_->minimumWidth()), Qt::Horizontal);
  resizeDocks(left + right, {60, 440, 250, 330, 260, 160}, Qt::Vertical);
  list_panels(left + right + QList{distances, similar, meshing}, bar);
  // Enter gives the keys back to the view, or the next command's letter would be typed into the field.
  for (const QLineEdit* const field : findChildren<QLineEdit*>())
    connect(field, &QLineEdit::returnPressed, view_, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);

  const auto bring_up = [](QDockWidget* dock) {
    dock->show();
    dock->raise();
  };
  connect(actions_.tools.at(static_cast<std::size_t>(Tool::similar)), &QAction::triggered, this,
          [=] { bring_up(similar); });
  connect(&document_.session, &ProjectSession::project_changed, this,
          [=, this, seen = std::weak_ptr<const project::DistancesRecord>()]() mutable {
            const auto& record = document_.session.item().distances;
            if (std::exchange(seen, record).lock() != record && record) bring_up(distances);
          });
  connect(actions_.mesh_preview, &QAction::triggered, this, [=] { bring_up(meshing); });
  connect(&document_.session, &ProjectSession::model_changed, this, [=, this] {
    // Later, since a dock cannot be raised before the workspace is shown.
    if (document_.session.display().faces) QTimer::singleShot(0, this, [=] { bring_up(meshing); });
  });
  connect(this, &QMainWindow::tabifiedDockWidgetActivated, this, [this, similar](const QDockWidget* dock) {
    if (dock == similar && document_.looks.similarity())
      document_.looks.show_similarity(document_.looks.similarity());
  });
}

void CloudWorkspace::connect_files() {
  using Role = ProjectOpener::Request::Role;
  const auto folder = [this] { return document_.session.suggested_path().parent_path(); };
  connect(actions_.new_project, &QAction::triggered, this, [this, folder] {
    ask_for_files(*this, plain_name(*actions_.new_project), folder(), {name_filter(subject(), extensions())},
                  [this](const std::vector<std::filesystem::path>& paths) {
                    std::vector<ProjectOpener::Request> requests;
                    requests.reserve(paths.size());
                    for (const auto& path : paths)
                      requests.push_back({path, {}, requests.empty() ? Role::first : Role::added});
                    opener_.open(requests);
                  });
  });
  connect(actions_.compare, &QAction::triggered, this, [this, folder] {
    ask_which_to_open(
        *this, plain_name(*actions_.compare), folder(), {name_filter(subject(), extensions())},
        [this](const std::filesystem::path& path) { opener_.open({{path, {}, Role::reference}}); });
  });
  connect(actions_.export_picture, &QAction::triggered, this, [this] {
    ask_where_to_save(*this, plain_name(*actions_.export_picture), document_.session.suggested_path(),
                      {{"PNG", "png"}}, [this](const std::filesystem::path& path, std::size_t /*format*/) {
                        export_picture(path, [this] { return view_->image(); });
                      });
  });
  connect(actions_.export_report, &QAction::triggered, this, &CloudWorkspace::ask_for_report);
  connect(panel_, &NormalsPanel::columns_requested, &opener_, &ProjectOpener::review_columns);
  connect(&opener_, &ProjectOpener::opened, this, [this](const std::filesystem::path& path) {
    Q_EMIT opened(keeper_.title(), path);
    layout()->activate();  // the view must have its size before the cloud is fitted to it
  });
  connect(&opener_, &ProjectOpener::cloud_added, this, &CloudWorkspace::follow_opening);
  connect(&opener_, &ProjectOpener::asked, this, &Workspace::asked);
  connect(&keeper_, &ProjectKeeper::saved, this,
          [this](const std::filesystem::path& path) { Q_EMIT opened(keeper_.title(), path); });
  connect(&keeper_, &ProjectKeeper::changed, this, [this] { Q_EMIT retitled(keeper_.title()); });
  connect(&exporter_, &CloudExporter::cloud_exported, this, [this](const project::Project& version) {
    if (version.items.size() == 1) keeper_.count_as_safe(version);
  });
}

void CloudWorkspace::ask_for_report() {
  auto* dialog = new ReportDialog(window(), to_qt(printable(document_.session.item().name)), view_->size());
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    const auto take = [this, options = dialog->options()] {
      return report_picture(*view_, legend_for(document_.looks.colour_map(), document_.looks.range()),
                            options);
    };
    ask_where_to_save(*this, dialog->windowTitle(), document_.session.suggested_path(), {{"PNG", "png"}},
                      [this, take](const std::filesystem::path& path, std::size_t /*format*/) {
                        export_picture(path, take);
                      });
  });
  dialog->open();
}

void CloudWorkspace::connect_document() {
  const ProjectSession& session = document_.session;
  connect(&session, &ProjectSession::marks_changed, this, &CloudWorkspace::offer_commands);
  connect(&document_.selector, &Selector::probe_changed, this, &CloudWorkspace::offer_commands);
  connect(&session, &ProjectSession::model_changed, this, [this] { Q_EMIT path_changed({}, {}); });
  connect(&session, &ProjectSession::said, this, &Workspace::said);
  connect(&session, &ProjectSession::failed, this, &Workspace::failed);
  connect(view_, &SceneView::completed, this, &CloudWorkspace::report_path);
  connect(view_, &SceneView::failed, this, &Workspace::failed);
  connect(list_, &CloudList::fit_requested, view_, &CloudView::fit_current);
  connect(&jobs(), &JobRunner::idle, list_, &CloudList::list_clouds);
  connect(&jobs(), &JobRunner::idle, history_, &HistoryPanel::list_steps);
  follow_jobs([this] { offer_commands(); });
}

QStringList CloudWorkspace::extensions() const {
  QStringList all{to_qt(project::project_extension)};
  for (const std::string_view extension : cloud::readable_extensions()) all << to_qt(extension);
  all << ".gz";
  return all;
}

/// An array is a cloud if it has three columns, or the user has named them; else it holds descriptors.
bool CloudWorkspace::claims(const std::filesystem::path& path) const {
  if (extension_of(path) != ".npy" || !settings().columns.empty()) return Workspace::claims(path);
  try {
    const InputFile file(path);
    std::string head(std::min<std::size_t>(file.size(), 1U << 16U), '\0');
    file.read(0, head);
    Notes unused;
    return npy_layout(head, file.size(), most_fields, unused).columns == 3;
  } catch (const Error&) {
    return false;  // opening it will give the cause
  }
}

std::vector<SampleCard> CloudWorkspace::samples() {
  std::vector<SampleCard> cards;
  for (const cloud::Sample& sample : cloud::samples()) {
    cards.push_back({.title = to_qt(sample.title),
                     .description = to_qt(sample.description),
                     .picture = [&sample](QSize size) { return sample_picture(sample, size); },
                     .open = [this, &sample] { opener_.open_sample(sample); }});
  }
  return cards;
}

void CloudWorkspace::open_all(const std::vector<std::filesystem::path>& paths) {
  if (std::ranges::count_if(paths, project::is_project_file) > 1) {
    Q_EMIT failed(tr("One project can be open at a time."));
    return;
  }
  std::vector<ProjectOpener::Request> requests;
  for (const std::filesystem::path& path : paths)
    requests.emplace_back(path).reading.set_columns(settings().columns);
  std::ranges::stable_partition(requests, project::is_project_file, &ProjectOpener::Request::path);
  if (!settings().reference.empty())
    requests.push_back({settings().reference, {}, ProjectOpener::Request::Role::reference});
  settings().columns.clear();
  settings().reference.clear();
  opener_.open(requests);
}

void CloudWorkspace::follow_opening() {
  const ProjectSession& session = document_.session;
  if (!session.item().source.is_sample && !settings().compute_on_open) return;
  operations_.compute({}, [this, &session, was_safe = !has_unsaved_work()] {
    if (was_safe) keeper_.count_as_safe(session.project());
  });
}

void CloudWorkspace::offer_commands() {
  if (!document_.session.is_open()) return;
  enable(!busy(), {actions_.save, actions_.save_as, actions_.compare});
  question_->setEnabled(!busy());
  operations_.offer();
  view_commands_.offer();
  tool_commands_.offer();
  exporter_.offer();
}

void CloudWorkspace::report_path() {
  const TransferRoute& route = view_->route();
  if (route.direct_bytes + route.uploaded_bytes == 0) return;
  const auto [summary, detail] = view_->describe_route(document_.session.model().device(), tr("The cloud"));
  Q_EMIT path_changed(summary, detail);
}

QList<QMenu*> CloudWorkspace::own_menus() const {
  return {actions_.edit_menu, actions_.select_menu, actions_.operations_menu, actions_.compare_menu};
}

MouseHelp CloudWorkspace::mouse_help() const {
  return {{tr("Drag"), tr("Turn, or draw a rectangle or lasso")},
          {tr("Right drag"), tr("Turn")},
          {tr("Right click"), tr("A menu for that point")},
          {tr("Shift-drag"), tr("Move; so does the middle button")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Click"), tr("Inspect and select")},
          {tr("Double-click"), tr("Set the pivot")},
          {tr("With Ctrl"), tr("Add to the selection")},
          {tr("With Ctrl+Shift"), tr("Take from the selection")}};
}

bool CloudWorkspace::drawn() const {
  return view_->complete() && !document_.catching_up() && !finder_.busy() && !operations_.is_previewing();
}

}  // namespace urchin::ui
