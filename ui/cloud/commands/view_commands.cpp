#include "ui/cloud/commands/view_commands.hpp"

#include <QVector3D>

#include "ui/widgets.hpp"

namespace urchin::ui {

ViewCommands::ViewCommands(CloudDocument& document, const CloudActions& actions, CloudView& view,
                           ShapeFinder& finder, RegionPanel& regions)
    : document_(document), session_(document.session), actions_(actions), view_(view), regions_(regions) {
  connect_selecting();
  connect_looking();
  connect(&view, &CloudView::shape_picked, &finder, &ShapeFinder::find);
  connect(&session_, &ProjectSession::model_replaced, this, [this] { needed_analysis_ = false; });
  connect(&document.looks, &CloudLooks::changed, this, &ViewCommands::analyse_if_needed);
  connect(&document.reviewer, &Reviewer::review_changed, this, [this] {
    if (document_.reviewer.review() && due_visit_ != 0) regions_.visit_doubt(std::exchange(due_visit_, 0));
  });
}

void ViewCommands::analyse_if_needed() {
  if (!session_.is_open() || session_.busy()) return;
  const CloudStyle& style = document_.looks.style();
  const cloud::Model& model = session_.model();
  const bool needs_regions =
      style.tree || style.colouring.kind == Colouring::Kind::patch ||
      std::ranges::any_of(std::span(actions_.tools).subspan(1, 3), &QAction::isChecked);
  const bool needed = (style.links && model.has_normals) || (needs_regions && model.oriented);
  if (!std::exchange(needed_analysis_, needed) && needed) session_.analyse();
}

void ViewCommands::choose_tool(Tool tool) {
  view_.set_tool(tool);
  if (tool == Tool::similar) {
    Q_EMIT session_.said(tr("Click a bolt, an edge or a dent to see all that is shaped like it"));
  } else if (tool == Tool::rectangle || tool == Tool::lasso) {
    Q_EMIT session_.said(tr(
        "Drag around points to select them. Ctrl adds, Ctrl+Shift takes away, and the right button turns"));
  } else if (tool == Tool::viewpoint) {
    Q_EMIT session_.said(
        tr("Click a floor or a wall, on the side that was scanned. Drag a viewpoint to move it, and "
           "right-click to remove it"));
  } else if (tool == Tool::ruler) {
    Q_EMIT session_.said(tr("Click two points for a distance, and a third for an angle"));
  } else if (tool == Tool::section) {
    Q_EMIT session_.said(tr("Drag a line across the cloud; from above is best"));
  } else {
    Q_EMIT session_.said(tr("Click to select. Ctrl adds, and Ctrl+Shift takes away"));
  }
  analyse_if_needed();
}

void ViewCommands::visit_doubt(int step) {
  session_.analyse([this, step] {
    if (document_.reviewer.review()) {
      regions_.visit_doubt(step);
    } else {
      due_visit_ = step;
    }
  });
}

void ViewCommands::connect_selecting() {
  for (std::size_t index = 0; index < actions_.tools.size(); ++index)
    connect(actions_.tools.at(index), &QAction::triggered, this,
            [this, index] { choose_tool(static_cast<Tool>(index)); });
  connect(actions_.through, &QAction::toggled, &view_, &CloudView::set_through);

  const auto selecting = [this](const cloud::Part& part, cloud::Selecting how = cloud::Selecting::replace) {
    return [this, part, how] {
      document_.selector.inspect(std::nullopt);
      document_.selector.select(part, how);
    };
  };
  connect(actions_.select_all, &QAction::triggered, this, selecting(cloud::part::All()));
  connect(actions_.select_none, &QAction::triggered, this,
          selecting(cloud::part::All(), cloud::Selecting::subtract));
  connect(actions_.invert, &QAction::triggered, this, selecting(cloud::part::Unselected()));
  connect(actions_.select_outliers, &QAction::triggered, this,
          [this, select = selecting(cloud::part::Outliers())] { session_.analyse(select); });
  connect(actions_.next_doubt, &QAction::triggered, this, [this] { visit_doubt(1); });
  connect(actions_.previous_doubt, &QAction::triggered, this, [this] { visit_doubt(-1); });
  connect(actions_.find_regions, &QAction::triggered, this, [this] { session_.analyse(); });
}

void ViewCommands::connect_looking() {
  connect(actions_.fit, &QAction::triggered, &view_, &CloudView::fit);
  connect(actions_.frame_selection, &QAction::triggered, this, [this] { view_.frame_selection(); });
  for (const QAction* const action : actions_.viewpoints) {
    connect(action, &QAction::triggered, this, [this, side = action->data().value<QVector3D>()] {
      view_.look_from({side.x(), side.y(), side.z()});
    });
  }
  follow_switch(*actions_.orthographic, *this, [this](bool on) {
    view_.move_camera([on](Camera& camera) { camera.set_perspective(!on); });
  });
  follow_switch(*actions_.eye_dome, *this, [this](bool on) { view_.set_eye_dome(on); });
  follow_switch(*actions_.axes, *this, [this](bool on) { view_.show_axes(on); });
  follow_switch(*actions_.legend, *this, [this](bool on) { view_.show_legend(on); });
  follow_switch(*actions_.nearest_links, *this, [this](bool on) {
    document_.looks.restyle([on](CloudStyle& style) { style.nearest_links = on; });
  });

  connect(actions_.reference_points, &QAction::toggled, this, [this](bool on) {
    const auto reference = document_.gauge.reference();
    if (!reference || session_.busy() || session_.is_shown(reference->id) == on) return;
    Visibility wanted = session_.visibility();
    if (wanted.hidden.erase(reference->id) == 0) wanted.hidden.insert(reference->id);
    session_.show(wanted);
  });
}

void ViewCommands::offer() const {
  const CloudActions& all = actions_;
  const cloud::Model& model = session_.model();
  const bool idle = !session_.busy();
  const bool may_analyse = model.analysed() || idle;
  const auto reference = document_.gauge.reference();
  enable(idle, {all.select_none});  // Esc cancels a job
  enable(document_.selector.tally().selected > 0, {all.frame_selection});
  enable(model.has_normals, {all.normals, all.links});
  enable(model.has_normals && may_analyse, {all.select_outliers});
  enable(model.oriented && !model.analysed() && idle, {all.find_regions});
  enable(model.oriented, {all.tree, all.patch_colours, all.tools[1], all.tools[2], all.tools[3]});
  enable(model.oriented && may_analyse, {all.next_doubt, all.previous_doubt});
  enable(model.has_regions(), {all.doubtful_links});
  enable(!model.confidence.empty(), {all.component_colours, all.confidence_colours});
  enable(reference != nullptr, {all.nearest_links});
  enable(reference && idle, {all.reference_points});
  if (idle) all.reference_points->setChecked(reference && session_.is_shown(reference->id));
}

}  // namespace urchin::ui
