#include "ui/cloud/commands/operation_commands.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <algorithm>

#include "core/text.hpp"
#include "gpu/project/command_text.hpp"
#include "gpu/project/recipe.hpp"
#include "ui/cloud/commands/preview_dialog.hpp"
#include "ui/cloud/panels/normals_panel.hpp"
#include "ui/cloud/view/cloud_view.hpp"
#include "ui/dialogs.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// These have commands or panels of their own. Every other operation gets a place in the menu, and a dialog.
constexpr std::array<std::string_view, 8> own_commands{"normals", "mesh",   "flip",      "delete",
                                                       "side",    "rename", "duplicate", "remove"};

}  // namespace

OperationCommands::OperationCommands(CloudDocument& document, const CloudActions& actions, CloudView& view,
                                     NormalsPanel& panel)
    : document_(document), session_(document.session), actions_(actions), view_(view), panel_(panel) {
  connect_history();
  connect_edits();
  connect_comparing();
  list_operations();
  connect(actions.duplicate, &QAction::triggered, this, [this] { take("duplicate"); });
  connect(actions.remove, &QAction::triggered, this, [this] { take("remove"); });
  connect(actions.apply_recipe, &QAction::triggered, this, [this] {
    ask_which_to_open(view_, plain_name(*actions_.apply_recipe), session_.item().source.path.parent_path(),
                      {name_filter(tr("Recipes"), {".json"})},
                      [this](const std::filesystem::path& path) { follow_recipe(path); });
  });
}

void OperationCommands::connect_history() {
  // Only the open menu names the steps; the list of keys should not.
  const auto name_steps = [this](QString undone, QString redone) {
    actions_.undo->setText(tr("&Undo %1").arg(undone.replace('&', "&&")).trimmed());
    actions_.redo->setText(tr("&Redo %1").arg(redone.replace('&', "&&")).trimmed());
  };
  const project::History& history = session_.history();
  connect(actions_.edit_menu, &QMenu::aboutToShow, this, [name_steps, &history] {
    const auto title_at = [&history](std::size_t place) {
      return to_qt(printable(history.versions().at(place).steps.back()->title));
    };
    name_steps(history.can_undo() ? title_at(history.place()) : QString(),
               history.can_redo() ? title_at(history.place() + 1) : QString());
  });
  connect(actions_.edit_menu, &QMenu::aboutToHide, this, [name_steps] { name_steps({}, {}); });
  connect(actions_.undo, &QAction::triggered, this,
          [this, &history] { session_.go_to(history.place() - 1); });
  connect(actions_.redo, &QAction::triggered, this,
          [this, &history] { session_.go_to(history.place() + 1); });
}

void OperationCommands::connect_edits() {
  connect(actions_.compute, &QAction::triggered, this, [this] { compute(); });
  connect(actions_.compute_afresh, &QAction::triggered, this, [this] { compute({{"sides", "forget"}}); });
  connect(actions_.pin_facing, &QAction::triggered, this, [this] { pin(true); });
  connect(actions_.pin_as_it_is, &QAction::triggered, this, [this] { pin(false); });
  connect(actions_.pin_locally, &QAction::triggered, this, &OperationCommands::pin_locally);
  connect(actions_.flip, &QAction::triggered, this, [this] { take("flip"); });
  connect(actions_.face_camera, &QAction::triggered, this, &OperationCommands::face_camera);
  connect(actions_.delete_points, &QAction::triggered, this, [this] { take("delete"); });
  connect(actions_.copy_command, &QAction::triggered, this, &OperationCommands::copy_command);
}

void OperationCommands::connect_comparing() {
  connect(actions_.reference_menu, &QMenu::aboutToShow, this, [this] {
    actions_.reference_menu->clear();
    for (const auto& other : session_.project().items) {
      if (other->id == session_.item().id) continue;
      actions_.reference_menu->addAction(to_qt(printable(other->name)).replace('&', "&&"), this,
                                         [this, id = other->id] { compare(session_.item().id, id); });
    }
    actions_.reference_menu->addSeparator();
    actions_.reference_menu->addAction(actions_.compare);
  });
  connect(actions_.swap_clouds, &QAction::triggered, this,
          [this] { compare(session_.item().distances->reference, session_.item().id); });
  connect(actions_.stop_comparing, &QAction::triggered, this, [this] {
    project::Arguments fields;
    for (const std::string& name : session_.item().distances->fields) fields.push_back({"field", name});
    take("drop", fields);
  });
}

void OperationCommands::list_operations() {
  QAction* const first_fixed = actions_.operations_menu->actions().front();
  for (const project::Declaration& declaration : project::catalogue()) {
    if (std::ranges::count(own_commands, declaration.name) > 0) continue;
    const bool asks =
        declaration.takes_reference || declaration.takes_several || !declaration.make()->options().empty();
    auto* action = new QAction(to_qt(declaration.title) + (asks ? "…" : ""), actions_.operations_menu);
    action->setObjectName(to_qt(declaration.name) + "Operation");
    action->setToolTip(plain_tooltip(to_qt(declaration.help)));
    connect(action, &QAction::triggered, this,
            [this, asks, &declaration] { asks ? ask_for(declaration) : take(declaration.name); });
    actions_.operations_menu->insertAction(first_fixed, action);
    listed_.emplace_back(action, &declaration);
  }
}

void OperationCommands::ask_for(const project::Declaration& declaration) {
  if (preview_) preview_->reject();
  if (!declaration.previews) {
    (new OperationDialog(view_.window(), declaration, session_,
                         declaration.takes_rows ? document_.selector.rows() : project::RowSet()))
        ->open();
    return;
  }
  preview_ = new PreviewDialog(view_, declaration, session_);
  preview_->show();
}

bool OperationCommands::is_previewing() const {
  return preview_ && preview_->isVisible() && preview_->is_pending();
}

OperationCommands::~OperationCommands() { delete preview_; }

void OperationCommands::take(std::string_view operation, const project::Arguments& arguments) {
  session_.attempt([&] {
    if (session_.busy()) throw Error("another job is under way");
    const project::Call call = project::call_of(operation, arguments);
    session_.perform(call, {session_.item().id, nullptr,
                            call.declaration->takes_rows ? document_.selector.rows() : project::RowSet()});
  });
}

void OperationCommands::face_camera() {
  const Sight sight = view_.camera().sight();
  const Vec3 back = sight.forward * -1;
  take("face",
       {sight.perspective
            ? project::Argument{"viewpoint", project::text_of(session_.local().to_world(sight.eye))}
            : project::Argument{"direction", project::text_of(project::Position{back.x, back.y, back.z})}});
}

void OperationCommands::compute(const project::Arguments& more, const ProjectSession::Done& done) {
  session_.attempt([&] {
    project::Arguments arguments = panel_.form().arguments();
    for (const project::Argument& added : more) {
      std::erase_if(arguments, [&added](const project::Argument& old) {
        return old.name == "pin" && added.name == "pin" &&
               cloud::parse_pin(old.text).row == cloud::parse_pin(added.text).row;
      });
      arguments.push_back(added);
    }
    session_.perform(project::call_of("normals", arguments), {session_.item().id}, [this, done] {
      report_normals();
      if (done) done();
    });
  });
}

void OperationCommands::report_normals() {
  const std::size_t chosen = document_.selector.tally().decided;
  QString report = (session_.model().oriented ? tr("Oriented the normals of %1")
                                              : tr("Estimated the normals of %1, not oriented"))
                       .arg(to_qt(counted(session_.item().kept_rows(), "point")));
  if (chosen > 0) {
    report += tr(", keeping the %1 that you chose; Shift+F5 would not").arg(to_qt(counted(chosen, "side")));
  } else if (session_.model().faces_scanner) {
    report += tr(". They face the scanner, so a room is orange from outside; B looks into it");
  }
  Q_EMIT session_.said(report);
}

void OperationCommands::pin(bool facing_camera) {
  const cloud::Probe& probe = *document_.selector.probe();
  const Vec3 normal = probe.plane.normal;
  const bool turns =
      facing_camera && dot(normal, view_.camera().sight().towards_eye(probe.point.position)) < 0;
  compute({{"pin", project::text_of(cloud::Pin{probe.point.row, turns ? Vec3{0, 0, 0} - normal : normal})}});
}

void OperationCommands::pin_locally() {
  const cloud::Probe& probe = *document_.selector.probe();
  if (dot(probe.plane.normal, view_.camera().sight().towards_eye(probe.point.position)) >= 0) {
    Q_EMIT session_.said(tr("That point faces you already"));
    return;
  }
  // Finding the patches keeps the selection, but not the point's slot.
  document_.selector.select(cloud::part::Point{probe.slot});
  session_.analyse([this] {
    session_.attempt([this] {
      for (const cloud::Surfel& pinned : cloud::sample_of(session_.draft(), cloud::Among::selected, 1))
        document_.selector.inspect(pinned.slot);
    });
    if (!document_.selector.probe()) return;
    view_.select_around_probe(Tool::patch);
    take("flip");
  });
}

void OperationCommands::compare(project::ItemId item, project::ItemId reference) {
  const auto other = session_.project().find(reference);
  if (other) session_.perform(project::call_of("nearest", {target_in(*other)}), {item, other});
}

void OperationCommands::follow_recipe(const std::filesystem::path& path) {
  const auto plan = [path, before = session_.project(),
                     shown = session_.visibility()](project::Context& context) {
    const project::Recipe recipe = project::read_recipe(path);
    recipe.prepare(context.progress);
    return Target{
        about_file(path, [&] { return project::follow(recipe, before, shown.current, context).project; }),
        shown};
  };
  session_.run(tr("Following %1").arg(to_qt(path.filename().string())), plan,
               ProjectSession::Entry::next_version, [this, earlier = session_.project().steps.size()] {
                 Q_EMIT session_.said(
                     tr("Took %1").arg(to_qt(counted(session_.project().steps.size() - earlier, "step"))));
               });
}

void OperationCommands::copy_command() {
  session_.attempt([this] {
    const project::Item& item = session_.item();
    project::Arguments arguments = panel_.form().arguments();
    const bool orients = std::ranges::count(arguments, project::Argument{"orient", "none"}) == 0;
    if (panel_.exports_extras())
      arguments.push_back({"extra", orients ? "component,confidence,curvature" : "curvature"});
    QGuiApplication::clipboard()->setText(
        to_qt(project::command_for(project::call_of("normals", arguments), item, session_.placement())));
    QString report = tr("Copied the command.");
    if (const std::filesystem::path input = project::input_of_command(item); input != item.source.path)
      report += tr(" Export the cloud as %1 first.").arg(to_qt(printable(input.string())));
    if (!item.chosen.empty() || !item.deleted.empty() || !item.transform.is_identity())
      report += tr(" It repeats the pins, but not flips, deletions or a transform; a recipe does.");
    Q_EMIT session_.said(report);
  });
}

void OperationCommands::offer() const {
  const CloudActions& all = actions_;
  const bool idle = !session_.busy();
  const cloud::Tally& tally = document_.selector.tally();
  const auto& probe = document_.selector.probe();
  const bool has_several = session_.project().items.size() > 1;
  enable(idle, {all.compute, all.rename, all.duplicate, all.apply_recipe, all.reference_menu->menuAction()});
  enable(idle && has_several, {all.remove});
  enable(idle && !session_.display().faces, {all.mesh});
  enable(document_.previewer.applies(), {all.mesh_preview});
  enable(idle && tally.decided > 0, {all.compute_afresh});
  enable(idle && tally.selected > 0, {all.delete_points});
  enable(idle && tally.selected > 0 && session_.model().has_normals, {all.flip, all.face_camera});
  enable(idle && probe && probe->plane.defined(), {all.pin_facing, all.pin_as_it_is});
  enable(idle && probe && probe->plane.defined() && session_.model().oriented, {all.pin_locally});
  enable(idle && session_.history().can_undo(), {all.undo});
  enable(idle && session_.history().can_redo(), {all.redo});
  enable(idle && session_.item().distances, {all.stop_comparing});
  enable(idle && document_.gauge.reference(), {all.swap_clouds});
  for (const auto& [action, declaration] : listed_) {
    action->setEnabled(idle &&
                       (has_several || (!declaration->takes_reference && !declaration->takes_several)) &&
                       (!declaration->takes_rows || tally.selected > 0));
  }
}

}  // namespace urchin::ui
