#include "ui/cloud/commands/tool_commands.hpp"

#include "ui/widgets.hpp"

namespace urchin::ui {

ToolCommands::ToolCommands(CloudDocument& document, const CloudActions& actions, CloudView& view,
                           OptionForm& form, std::function<void()> compute)
    : document_(document),
      actions_(actions),
      view_(view),
      ruler_(view, document.session),
      walker_(view),
      viewpoints_(document, view, form, std::move(compute)) {
  connect_seeing();
  connect(&view, &CloudView::menu_requested, this, &ToolCommands::show_menu);
  connect(actions.select_none, &QAction::triggered, &ruler_, &Ruler::clear);
  connect(&view, &CloudView::used, this, [this](Tool tool, QPointF place) {
    if (tool == Tool::ruler) ruler_.add_point(place);
    if (tool == Tool::viewpoint) viewpoints_.place_at(place);
  });
  connect(&view, &CloudView::line_drawn, this, [this](const QLineF& line) {
    view_.cut_section(line);
    actions_.orthographic->setChecked(true);
    actions_.tools.front()->trigger();
    Q_EMIT document_.session.said(
        tr("The Display panel moves the section and sets its thickness; S ends it"));
  });
}

void ToolCommands::connect_seeing() {
  follow_switch(*actions_.scale_bar, *this, [this](bool on) { view_.show_scale(on); });
  follow_switch(*actions_.hide_backs, *this,
                [this](bool on) { view_.move_camera([on](Camera& camera) { camera.set_hides_backs(on); }); });
  connect(actions_.walk, &QAction::toggled, this, [this](bool on) {
    view_.set_walking(on);
    view_.setFocus();
    Q_EMIT document_.session.said(on ? tr("Drag to look. Walk with the arrows or W, A, S and D, rise with E "
                                          "and Q, and hurry with Shift. G leaves")
                                     : QString());
  });
  const Concealer* const concealer = &document_.concealer;
  connect(actions_.hide, &QAction::triggered, concealer, &Concealer::hide_selection);
  connect(actions_.isolate, &QAction::triggered, concealer, &Concealer::isolate_selection);
  connect(actions_.show_all, &QAction::triggered, concealer, &Concealer::show_all);
}

void ToolCommands::show_menu(QPointF place) {
  auto* menu = new QMenu(&view_);
  menu->setObjectName("viewMenu");
  menu->setAttribute(Qt::WA_DeleteOnClose);
  if (const auto marker = viewpoints_.marker_at(place)) {
    menu->addAction(tr("Remove This Viewpoint"), this, [this, own = *marker] { viewpoints_.remove(own); });
  } else if (view_.position_at(place, document_.session.item().id)) {
    if (document_.selector.tally().selected <= 1) view_.click(place, {});
    menu->addAction(view_.is_walking() ? tr("Go There") : tr("Turn About This Point"), &view_,
                    [&view = view_, place] { view.pivot_at(place); });
    menu->addAction(tr("Place a Viewpoint Here"), this, [this, place] { viewpoints_.place_at(place); });
    menu->addAction(tr("Measure From Here"), this, [this, place] {
      actions_.tools.at(static_cast<std::size_t>(Tool::ruler))->trigger();
      ruler_.clear();
      ruler_.add_point(place);
    });
  }
  const CloudActions& all = actions_;
  for (const QList<QAction*>& group :
       {QList{all.flip, all.face_camera, all.pin_locally, all.pin_facing, all.delete_points},
        QList{all.hide, all.isolate, all.show_all, all.frame_selection},
        QList{all.fit, all.viewpoint_menu->menuAction(), all.hide_backs, all.walk}}) {
    menu->addSeparator();
    for (QAction* const action : group) {
      if (action->isEnabled()) menu->addAction(action);
    }
  }
  menu->popup(view_.mapToGlobal(place).toPoint());
}

void ToolCommands::offer() const {
  const cloud::Tally& tally = document_.selector.tally();
  const ProjectSession& session = document_.session;
  enable(tally.selected > 0, {actions_.hide, actions_.isolate});
  enable(tally.hidden > 0, {actions_.show_all});
  enable(session.model().has_normals || session.display().faces || actions_.hide_backs->isChecked(),
         {actions_.hide_backs});
}

}  // namespace urchin::ui
