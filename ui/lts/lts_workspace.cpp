#include "ui/lts/lts_workspace.hpp"

#include <QActionGroup>

#include "core/lts/aut_reader.hpp"
#include "core/lts/writers.hpp"
#include "core/text.hpp"
#include "ui/device_status.hpp"
#include "ui/lts/graph_view.hpp"
#include "ui/lts/state_panel.hpp"
#include "ui/lts/system_panel.hpp"
#include "ui/lts/trace_panel.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

const std::shared_ptr<const SystemFile>& sample_file() {
  static const auto file = std::make_shared<const SystemFile>("Three jobs", lts::sample_system());
  return file;
}

QImage graph_picture(QSize size) {
  Progress progress;
  LtsScene scene = first_scene({sample_file()}, {}, {BackendChoice::cpu}, progress);
  scene.chosen.reset();
  // Too small for text, whatever the screen.
  const QRectF area(0, 0, 180, 180.0 * size.height() / size.width());
  QImage image(size, QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.scale(size.width() / area.width(), size.width() / area.width());
  QPalette palette(Qt::gray);
  palette.setColor(QPalette::PlaceholderText, QColor(0x8C96A8));
  GraphDrawing(scene, area).paint(painter, area, palette);
  return image;
}

}  // namespace

LtsWorkspace::LtsWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("lts", runner, given), view_(new GraphView(document_)), panel_(new SystemPanel(document_)) {
  setCentralWidget(view_);
  const QToolBar& bar = add_toolbar([this](QToolBar& empty) {
    add_commands(empty);
    add_trace_commands(empty);
  });
  auto* const trace_panel = new TracePanel(document_);
  const QList docks{dock_for(panel_, tr("System"), "systemDock"),
                    dock_for(new StatePanel(document_), tr("State"), "stateDock"),
                    dock_for(trace_panel, tr("Trace"), "traceDock")};
  addDockWidget(Qt::LeftDockWidgetArea, docks[0]);
  addDockWidget(Qt::RightDockWidgetArea, docks[1]);
  tabifyDockWidget(docks[1], docks[2]);
  docks[1]->raise();
  connect(trace_panel, &TracePanel::trace_shown, docks[2], [dock = docks[2]] {
    dock->show();
    dock->raise();
  });
  resizeDocks(docks.first(2), QList<int>(2, panel_->minimumWidth()), Qt::Horizontal);
  list_panels(docks, bar);
  connect(panel_, &SystemPanel::options_changed, this, &LtsWorkspace::reduce_again);
  connect(&document_, &LtsDocument::failed, this, &Workspace::failed);
}

LtsWorkspace::~LtsWorkspace() { dismantle(document_); }

void LtsWorkspace::add_commands(QToolBar& bar) {
  const std::array exports{
      command(*export_menu(), "exportQuotient", "Export the &Quotient…", "Ctrl+E", "A state for each class",
              "export"),
      command(*export_menu(), "exportSystem", "Export the &System…", "", "With its transitions sorted"),
      command(*export_menu(), "exportClasses", "Export the &Classes…", "Ctrl+Shift+E",
              "Each state's class, as CSV"),
      command(*export_menu(), "exportGraph", "Export a &Picture…", "Ctrl+P", "The view, as PNG")};
  for (std::size_t index = 0; index < exports.size(); ++index) {
    connect(exports.at(index), &QAction::triggered, this,
            [this, index, title = plain_name(*exports.at(index))] {
              ask_to_export(static_cast<Export>(index), title);
            });
  }

  const std::array sides{
      command(*view_menu(), "showSystem", "&System", "1", "Every state, coloured by its class", "branch"),
      command(*view_menu(), "showQuotient", "&Quotient", "2", "One state for each class", "component")};
  add_buttons(bar, {{sides[0], "System"}, {sides[1], "Quotient"}});
  auto* one_side = new QActionGroup(this);
  for (std::size_t index = 0; index < sides.size(); ++index) {
    one_side->addAction(sides.at(index))->setCheckable(true);
    connect(sides.at(index), &QAction::triggered, this,
            [this, index] { document_.turn_to(static_cast<LtsSide>(index)); });
  }
  connect(&document_, &LtsDocument::changed, this,
          [this, sides] { sides.at(static_cast<std::size_t>(document_.scene().side))->setChecked(true); });

  view_menu()->addSeparator();
  QAction* const fit =
      command(*view_menu(), "fitGraph", "&Fit to Window", "F", "Show all that is drawn", "fit");
  const QAction* const initial =
      command(*view_menu(), "chooseInitial", "Choose the &Initial State", "I", "Go back to the start");
  QAction* const clear =
      command(*view_menu(), "chooseNoState", "Choose &Nothing", "Esc", "Draw every transition alike");
  connect(fit, &QAction::triggered, view_, &GraphView::fit);
  connect(initial, &QAction::triggered, this, [this] {
    if (const lts::System& system = document_.scene().graph().system; system.states > 0)
      document_.choose(system.initial);
  });
  connect(clear, &QAction::triggered, this, [this] { document_.choose(std::nullopt); });
  add_buttons(bar, {{fit, "Fit"}});
  follow_jobs([this, exports, clear] {
    for (QAction* const action : exports) action->setEnabled(!busy());
    clear->setEnabled(!busy());  // Esc cancels a job
  });
}

void LtsWorkspace::add_trace_commands(QToolBar& bar) {
  QAction* const compare = command(*check_menu_, "compareSystems", "&Compare With…", "Ctrl+K",
                                   "Whether another system is bisimilar, and if not, why", "compare");
  QAction* const other = command(*check_menu_, "showOther", "Show the &Other System", "X",
                                 "That this one was compared with", "flip");
  QAction* const deadlock = command(*check_menu_, "findDeadlock", "Find a &Deadlock", "D",
                                    "The shortest trace to a state that nothing leaves", "doubt");
  const QAction* const search = command(*check_menu_, "searchLabels", "&Search the Labels", "Ctrl+F",
                                        "And find the shortest trace to one");
  connect(compare, &QAction::triggered, this, [this, compare] {
    const auto file = document_.scene().reduced->file;
    ask_which_to_open(
        *this, plain_name(*compare), file->path.parent_path(), {name_filter(subject(), extensions())},
        [this, file](const std::filesystem::path& path) { show_systems({file}, {path}, panel_->method()); });
  });
  connect(other, &QAction::triggered, &document_, &LtsDocument::swap_systems);
  connect(deadlock, &QAction::triggered, this, [this] { document_.trace_to(std::nullopt); });
  connect(search, &QAction::triggered, panel_, &SystemPanel::start_search);
  connect(&document_, &LtsDocument::layout_changed, this,
          [this, other] { other->setEnabled(document_.scene().other != nullptr); });
  add_buttons(bar, {{deadlock, "Deadlock"}, {compare, "Compare"}, {other, "Other"}});
}

std::vector<SampleCard> LtsWorkspace::samples() {
  const auto open = [this] { show_systems({sample_file()}, {}, {panel_->method().equivalence}); };
  return {{tr("Three jobs"), tr("Their turns at one lock, reduced by bisimulation"), graph_picture, open}};
}

MouseHelp LtsWorkspace::mouse_help() const {
  return {{tr("Drag"), tr("Move")},
          {tr("Wheel"), tr("Zoom towards the pointer")},
          {tr("Click"), tr("Choose a state")},
          {tr("Double-click a transition"), tr("Follow it")}};
}

void LtsWorkspace::open(const std::filesystem::path& path) { open_all({path}); }

void LtsWorkspace::open_all(const std::vector<std::filesystem::path>& paths) {
  if (paths.size() > 2) {
    Q_EMIT failed(tr("Open one transition system, or two to compare them."));
    return;
  }
  show_systems({}, paths, {panel_->method().equivalence});  // the hidden actions were those of other systems
}

void LtsWorkspace::reduce_again() {
  const LtsScene& scene = document_.scene();
  if (!scene.reduced) return;
  show_systems(scene.other ? Files{scene.reduced->file, scene.other->file} : Files{scene.reduced->file}, {},
               panel_->method());
}

void LtsWorkspace::show_systems(const Files& files, const std::vector<std::filesystem::path>& paths,
                                const LtsMethod& method) {
  const auto finish = [this](const LtsScene& scene) {
    const ReducedSystem& reduced = *scene.reduced;
    document_.show(scene);
    Q_EMIT opened(to_qt(reduced.file->path.filename().string()),
                  reduced.file == sample_file() ? std::filesystem::path() : reduced.file->path);
    const auto [device, detail] = device_status(reduced.device, tr("The system was reduced there."));
    Q_EMIT path_changed(device, detail);
    const std::uint32_t classes = reduced.quotient.system.states;
    const QString states = to_qt(counted(reduced.system.system.states, "state"));
    Q_EMIT said(classes == reduced.system.system.states
                    ? tr("Already minimal, with %1").arg(states)
                    : tr("Reduced %1 to %2. The keys 1 and 2 show the system and its quotient")
                          .arg(states, to_qt(grouped(classes))));
    if (scene.other) Q_EMIT said(tr("The key X shows the other system"));
    view_->setFocus();
  };
  jobs().start(paths.empty() ? tr("Reducing") : tr("Opening %1").arg(to_qt(paths.back().filename().string())),
               JobRunner::Kind::replaceable,
               [=, where = settings().one_worker_on(panel_->backend())](Progress& progress) {
                 Files all = files;
                 for (const std::filesystem::path& path : paths) {
                   all.push_back(std::make_shared<const SystemFile>(
                       path, progress.stage("read", [&] { return lts::read_aut(path, progress); })));
                 }
                 return [finish, scene = first_scene(all, method, where, progress)] { finish(scene); };
               });
}

void LtsWorkspace::ask_to_export(Export what, const QString& title) {
  const ExportFormat aut{"Aldebaran", "aut"};
  const ExportFormat dot{"Graphviz", "dot"};
  const std::array<std::vector<ExportFormat>, 4> formats{
      {{aut, dot}, {dot, aut}, {{"CSV", "csv"}}, {{"PNG", "png"}}}};
  constexpr std::array endings{"-quotient", "", "-classes", ""};
  const auto index = static_cast<std::size_t>(what);
  const auto export_to = [this, what, reduced = document_.scene().reduced](const std::filesystem::path& path,
                                                                           std::size_t /*format*/) {
    if (what == Export::picture) {
      export_picture(path, [this] { return view_->grab().toImage(); });
      return;
    }
    const auto& other = document_.scene().other;
    export_file(path, {reduced->file->path, other ? other->file->path : ""},
                [what, reduced](OutputFile& file, const Progress& progress) {
                  if (what == Export::quotient) write_system(file, reduced->quotient.whole(), progress);
                  if (what == Export::system) write_system(file, reduced->system.whole(), progress);
                  if (what == Export::classes) lts::write_classes(file, reduced->classes, progress);
                });
  };
  ask_where_to_save(
      *this, title,
      std::filesystem::path(document_.scene().reduced->file->path).replace_extension() += endings.at(index),
      formats.at(index), export_to);
}

}  // namespace urchin::ui
