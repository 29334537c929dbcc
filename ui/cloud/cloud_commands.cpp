// How the workspace is laid out, what its commands do, and when each is on offer.

#include <QClipboard>
#include <QGuiApplication>

#include <QVector3D>

#include "ui/cloud/cloud_workspace.hpp"
#include "ui/cloud/command_text.hpp"
#include "ui/cloud/panels/display_panel.hpp"
#include "ui/cloud/panels/distance_panel.hpp"
#include "ui/cloud/panels/normals_panel.hpp"
#include "ui/cloud/panels/point_panel.hpp"
#include "ui/cloud/panels/region_panel.hpp"
#include "ui/cloud/panels/side_question.hpp"
#include "ui/cloud/panels/similar_panel.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

void CloudWorkspace::lay_out() {
  setCentralWidget(new QWidget);
  auto* middle = new QVBoxLayout(centralWidget());
  middle->setContentsMargins(0, 0, 0, 0);
  middle->setSpacing(0);
  middle->addWidget(question_);
  middle->addWidget(view_, 1);
  const QToolBar& bar = add_toolbar([this](QToolBar& empty) { actions_.fill(empty); });

  const QList docks{dock_for(panel_, tr("Cloud"), "cloudDock"),
                    dock_for(regions_, tr("Regions"), "regionsDock"),
                    dock_for(new DisplayPanel(editor_, *view_, actions_), tr("Display"), "displayDock"),
                    dock_for(new PointPanel(editor_, *view_), tr("Point"), "pointDock")};
  for (QDockWidget* const dock : docks)
    addDockWidget(docks.indexOf(dock) < 2 ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, dock);
  distances_dock_ = dock_for(new DistancePanel(editor_, actions_), tr("Distances"), "distancesDock");
  similar_dock_ = dock_for(new SimilarPanel(editor_, finder_, *view_), tr("Similar"), "similarDock");
  for (QDockWidget* const dock : {distances_dock_, similar_dock_}) {
    addDockWidget(Qt::LeftDockWidgetArea, dock);
    tabifyDockWidget(docks[1], dock);
    dock->hide();
  }
  connect(this, &QMainWindow::tabifiedDockWidgetActivated, this, [this](const QDockWidget* dock) {
    if (dock == similar_dock_ && editor_.similarity()) editor_.show_similarity(editor_.similarity());
  });
  resizeDocks(docks, QList<int>(4, panel_->minimumWidth()), Qt::Horizontal);
  resizeDocks(docks, {470, 280, 362, 388}, Qt::Vertical);
  list_panels(docks + QList{distances_dock_, similar_dock_}, bar);

  for (const auto change : {&CloudEditor::marks_changed, &CloudEditor::probe_changed,
                            &CloudEditor::review_changed, &CloudEditor::comparison_changed})
    connect(&editor_, change, this, &CloudWorkspace::update_actions);
  connect(&editor_, &CloudEditor::model_changed, this, [this] {
    panel_->form().show_options(editor_.state().result->recipe->options,
                                editor_.document()->path.parent_path());
    Q_EMIT path_changed({}, {});
  });
  // So that the next computation, and the copied command, keep to the answer.
  connect(&editor_, &CloudEditor::answer_changed, &panel_->form(), &NormalsForm::show_seen_from);
  connect(&editor_, &CloudEditor::said, this, &Workspace::said);
  connect(&editor_, &CloudEditor::failed, this, &Workspace::failed);
  connect(view_, &SceneView::completed, this, &CloudWorkspace::report_path);
  connect(view_, &SceneView::failed, this, &Workspace::failed);
  follow_jobs([this] { update_actions(); });
}

void CloudWorkspace::connect_file_commands() {
  connect(panel_, &NormalsPanel::columns_requested, this, &CloudWorkspace::review_columns);
  for (std::size_t index = 0; index < actions_.exports.size(); ++index)
    connect(actions_.exports.at(index), &QAction::triggered, this,
            [this, index] { ask_to_export(static_cast<Exported>(index)); });
  connect(actions_.export_picture, &QAction::triggered, this, [this] {
    ask_where_to_save(*this, plain_name(*actions_.export_picture),
                      std::filesystem::path(editor_.document()->path).replace_extension(), {{"PNG", "png"}},
                      [this](const std::filesystem::path& path, std::size_t /*format*/) {
                        export_picture(path, [this] { return view_->image(); });
                      });
  });
  connect(actions_.copy_command, &QAction::triggered, this, &CloudWorkspace::copy_command);
}

void CloudWorkspace::connect_edit_commands() {
  // Only the open menu names the steps; the list of keys should not.
  const auto name_steps = [this](const QString& undone, const QString& redone) {
    actions_.undo->setText(tr("&Undo %1").arg(undone).trimmed());
    actions_.redo->setText(tr("&Redo %1").arg(redone).trimmed());
  };
  connect(actions_.edit_menu, &QMenu::aboutToShow, this, [name_steps, &stack = editor_.history().stack()] {
    name_steps(stack.undoText(), stack.redoText());
  });
  connect(actions_.edit_menu, &QMenu::aboutToHide, this, [name_steps] { name_steps({}, {}); });
  connect(actions_.undo, &QAction::triggered, this, [this] { step(EditHistory::Direction::undo); });
  connect(actions_.redo, &QAction::triggered, this, [this] { step(EditHistory::Direction::redo); });
  connect(actions_.compute, &QAction::triggered, this, [this] { compute(HandSides::keep); });
  connect(actions_.compute_afresh, &QAction::triggered, this, [this] { compute(HandSides::forget); });
  connect(actions_.pin_facing, &QAction::triggered, this, [this] { pin(true); });
  connect(actions_.pin_as_it_is, &QAction::triggered, this, [this] { pin(false); });
  for (std::size_t index = 0; index < actions_.edits.size(); ++index) {
    connect(actions_.edits.at(index), &QAction::triggered, this,
            [this, index] { editor_.edit(static_cast<cloud::Edit>(index), view_->camera().sight()); });
  }
}

void CloudWorkspace::choose_tool(Tool tool) {
  view_->set_tool(tool);
  if (tool == Tool::similar) {
    similar_dock_->show();
    similar_dock_->raise();
    Q_EMIT said(tr("Click a bolt, an edge or a dent to see all that is shaped like it"));
    return;
  }
  const bool outlines = tool == Tool::rectangle || tool == Tool::lasso;
  Q_EMIT said(outlines ? tr("Drag around points to select them. Ctrl adds, Ctrl+Shift takes away, and "
                            "the right button turns")
                       : tr("Click to select. Ctrl adds, and Ctrl+Shift takes away"));
}

void CloudWorkspace::connect_select_commands() {
  for (std::size_t index = 0; index < actions_.tools.size(); ++index)
    connect(actions_.tools.at(index), &QAction::triggered, this,
            [this, index] { choose_tool(static_cast<Tool>(index)); });
  connect(view_, &CloudView::shape_picked, &finder_, &ShapeFinder::find);
  connect(actions_.through, &QAction::toggled, view_, &CloudView::set_through);
  const auto selects = [this](QAction* action, const cloud::Part& part, cloud::Selecting how) {
    connect(action, &QAction::triggered, this, [this, part, how] {
      editor_.inspect(std::nullopt);
      editor_.select(part, how);
    });
  };
  selects(actions_.select_all, cloud::part::All(), cloud::Selecting::replace);
  selects(actions_.select_none, cloud::part::All(), cloud::Selecting::subtract);
  selects(actions_.invert, cloud::part::Unselected(), cloud::Selecting::replace);
  selects(actions_.select_outliers, cloud::part::Outliers(), cloud::Selecting::replace);
  connect(actions_.next_doubt, &QAction::triggered, this, [this] { regions_->visit_doubt(1); });
  connect(actions_.previous_doubt, &QAction::triggered, this, [this] { regions_->visit_doubt(-1); });
}

void CloudWorkspace::connect_view_commands() {
  connect(actions_.fit, &QAction::triggered, view_, &CloudView::fit);
  connect(actions_.frame_selection, &QAction::triggered, view_, &CloudView::frame_selection);
  for (const QAction* const action : actions_.viewpoints) {
    connect(action, &QAction::triggered, this, [this, side = action->data().value<QVector3D>()] {
      view_->look_from({side.x(), side.y(), side.z()});
    });
  }
  follow_switch(*actions_.orthographic, *view_, [this](bool on) {
    view_->move_camera([on](Camera& camera) { camera.set_perspective(!on); });
  });
  follow_switch(*actions_.eye_dome, *view_, [this](bool on) { view_->set_eye_dome(on); });
  follow_switch(*actions_.axes, *view_, [this](bool on) { view_->show_axes(on); });
  follow_switch(*actions_.legend, *view_, [this](bool on) { view_->show_legend(on); });
}

/// A job works from the state that it started with, so nothing may change that meanwhile.
void CloudWorkspace::update_actions() {
  if (!editor_.is_open()) return;
  const CloudActions& all = actions_;
  const cloud::Model& model = editor_.model();
  const QUndoStack& stack = editor_.history().stack();
  const bool has_normals = model.has_normals;
  const bool selected = editor_.tally().selected > 0;
  const auto offer = [](bool on, std::initializer_list<QAction*> actions) {
    for (QAction* const action : actions) action->setEnabled(on);
  };
  offer(!busy(), {all.compute, all.compare, all.exports[0], all.select_none});  // Esc cancels a job
  offer(!busy() && editor_.tally().decided > 0, {all.compute_afresh});
  offer(!busy() && selected, {all.exports[1], all.edits[2]});
  offer(!busy() && selected && has_normals, {all.edits[0], all.edits[1]});
  offer(!busy() && model.computed, {all.exports[2]});
  offer(!busy() && model.oriented(), {all.exports[3]});
  offer(!busy() && editor_.probe() && editor_.probe()->plane.defined(), {all.pin_facing, all.pin_as_it_is});
  offer(!busy() && stack.canUndo(), {all.undo});
  offer(!busy() && stack.canRedo(), {all.redo});
  offer(!busy() && editor_.comparison(), {all.swap_clouds, all.stop_comparing, all.exports[4]});
  offer(editor_.comparison() != nullptr, {all.nearest_links, all.reference_points});
  question_->setEnabled(!busy());
  offer(selected, {all.frame_selection});
  offer(has_normals, {all.normals});
  offer(model.computed, {all.links, all.select_outliers});
  offer(model.oriented(), {all.tree, all.doubtful_links, all.component_colours, all.confidence_colours,
                           all.patch_colours, all.tools[1], all.tools[2], all.tools[3]});
  offer(model.oriented() && editor_.review(), {all.next_doubt, all.previous_doubt});
  Q_EMIT unsaved_work_changed();
}

void CloudWorkspace::copy_command() {
  editor_.attempt([this] {
    const CloudDocument& document = *editor_.document();
    const NormalsForm& form = panel_->form();
    QGuiApplication::clipboard()->setText(
        to_qt(command_for(document, form.options(), placement(), panel_->exports_extras())));
    QString report = tr("Copied the command.");
    if (document.is_sample)
      report += tr(" Export the sample as %1.ply first.").arg(to_qt(document.path.string()));
    if (editor_.tally().decided + editor_.tally().deleted > 0)
      report += tr(" It repeats the pins, but not flips or deletions.");
    Q_EMIT said(report);
  });
}

void CloudWorkspace::report_path() {
  const TransferRoute& route = view_->route();
  if (route.direct_bytes + route.uploaded_bytes == 0) return;
  const auto [summary, detail] = view_->describe_route(editor_.model().device(), tr("The cloud"));
  Q_EMIT path_changed(summary, detail);
}

QList<QMenu*> CloudWorkspace::own_menus() const {
  return {actions_.edit_menu, actions_.select_menu, actions_.compare_menu};
}

MouseHelp CloudWorkspace::mouse_help() const {
  return {{tr("Drag"), tr("Turn, or draw a rectangle or lasso")},
          {tr("Right drag"), tr("Turn")},
          {tr("Shift-drag"), tr("Move; so does the middle button")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Click"), tr("Inspect and select")},
          {tr("Double-click"), tr("Set the pivot")},
          {tr("With Ctrl"), tr("Add to the selection")},
          {tr("With Ctrl+Shift"), tr("Take from the selection")}};
}

}  // namespace urchin::ui
