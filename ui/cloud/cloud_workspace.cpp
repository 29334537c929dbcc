// The workspace's jobs: opening, computing, undoing and exporting.

#include "ui/cloud/cloud_workspace.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ui/cloud/command_text.hpp"
#include "ui/cloud/files/column_chooser.hpp"
#include "ui/cloud/panels/normals_panel.hpp"
#include "ui/cloud/panels/region_panel.hpp"
#include "ui/cloud/panels/side_question.hpp"
#include "ui/cloud/view/cloud_view.hpp"
#include "ui/cloud/view/sample_picture.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

CloudWorkspace::CloudWorkspace(JobRunner& runner, const Settings& given)
    : Workspace("cloud", runner, given),
      finder_(editor_, runner),
      actions_(*this),
      view_(new CloudView(editor_, given.interop)),
      panel_(new NormalsPanel(editor_, actions_)),
      regions_(new RegionPanel(editor_, *view_)),
      question_(new SideQuestion(editor_)) {
  lay_out();
  connect_file_commands();
  connect_edit_commands();
  connect_select_commands();
  connect_view_commands();
  connect_compare_commands();
  ensurePolished();  // now, and not in the middle of the first load
}

CloudWorkspace::~CloudWorkspace() { dismantle(editor_); }

QStringList CloudWorkspace::extensions() const {
  QStringList all;
  for (const std::string_view extension : cloud::readable_extensions()) all << to_qt(extension);
  return all;
}

std::vector<SampleCard> CloudWorkspace::samples() {
  std::vector<SampleCard> cards;
  for (const cloud::Sample& sample : cloud::samples()) {
    cards.push_back({.title = to_qt(sample.title),
                     .description = to_qt(sample.description),
                     .picture = [&sample](QSize size) { return sample_picture(sample, size); },
                     .open = [this, &sample] { open_sample(sample); }});
  }
  return cards;
}

void CloudWorkspace::secure_work(const std::function<void()>& proceed) {
  if (!has_unsaved_work()) {
    proceed();
    return;
  }
  jobs().cancel_replaceable();  // or the work might be replaced while the question stands
  ask_about_unsaved_work(
      *this, tr("Your edits to %1 have not been exported.").arg(to_qt(editor_.document()->title)),
      [this, proceed] { ask_to_export(Exported::cloud, proceed); }, proceed);
}

void CloudWorkspace::open(const std::filesystem::path& path) {
  secure_work([this, path] {
    cloud::ReadOptions options;
    options.set_columns(std::exchange(settings().columns, {}));
    due_reference_ = std::exchange(settings().reference, {});
    open_with(path, options);
  });
}

Placement CloudWorkspace::placement() const { return settings().placement_on(panel_->form().backend()); }

/// Runs on the worker.
JobRunner::Completion CloudWorkspace::arrange(const Document& document, const Placement& where,
                                              Progress& progress) {
  const CloudState state =
      follow_recipe(*document, std::make_shared<const Recipe>(Recipe{.placement = where}), progress);
  return [this, document, state] {
    actions_.clip->setChecked(false);
    editor_.open(document, state);
    Q_EMIT opened(to_qt(document->title), document->is_sample ? std::filesystem::path() : document->path);
    layout()->activate();  // the view must have its size before the cloud is fitted to it
    view_->show_from_best_corner();
    view_->setFocus();
    Q_EMIT said(document->has_normals ? tr("Press Compute to replace the file's normals with new ones")
                                      : tr("Press Compute to give this cloud oriented normals"));
  };
}

void CloudWorkspace::follow_opening() {
  if (!due_reference_.empty() && !editor_.document()->is_sample) {
    compare(std::exchange(due_reference_, {}));
  } else if (editor_.document()->is_sample || settings().compute_on_open) {
    compute(HandSides::keep);
  }
}

void CloudWorkspace::open_with(const std::filesystem::path& path, const cloud::ReadOptions& options) {
  const auto work = [this, path, options, where = placement()](Progress& progress) -> JobRunner::Completion {
    Document document;
    try {
      document = load_document(path, options, progress);
    } catch (const FileError& error) {
      if (!cloud::is_delimited_text(path)) throw;
      // If there is no table to show, this throws the reason for that instead.
      return [this, path, options, preview = cloud::preview_text(path, progress),
              problem = to_qt(error.what())] {
        Q_EMIT said({});
        Q_EMIT asked(problem);
        show_chooser(path, preview, options, problem);
      };
    }
    return [this, open = arrange(document, where, progress)] {
      open();
      follow_opening();
    };
  };
  jobs().start(tr("Opening %1").arg(to_qt(path.filename().string())), JobRunner::Kind::replaceable, work);
}

void CloudWorkspace::open_sample(const cloud::Sample& sample) {
  secure_work([this, &sample] {
    jobs().start(tr("Opening %1").arg(to_qt(sample.title)), JobRunner::Kind::replaceable,
                 [this, &sample, where = placement()](Progress& progress) {
                   return [this, open = arrange(generate_document(sample, progress), where, progress)] {
                     open();
                     follow_opening();
                   };
                 });
  });
}

void CloudWorkspace::review_columns() {
  jobs().start(tr("Reading the first rows"), JobRunner::Kind::replaceable,
               [this, document = editor_.document()](const Progress& progress) {
                 return [this, document, preview = cloud::preview_text(document->path, progress)] {
                   Q_EMIT said({});
                   show_chooser(document->path, preview, document->options, {});
                 };
               });
}

void CloudWorkspace::show_chooser(const std::filesystem::path& path, const cloud::TextPreview& preview,
                                  const cloud::ReadOptions& options, const QString& problem) {
  auto* chooser = new ColumnChooser(window(), path, preview, options, problem);
  connect(chooser, &QDialog::accepted, this, [this, chooser, path, problem] {
    const auto reopen = [this, path, chosen = chooser->options()] { open_with(path, chosen); };
    // A file that failed has been asked about already.
    problem.isEmpty() ? secure_work(reopen) : reopen();
  });
  chooser->open();
}

void CloudWorkspace::compute(HandSides sides, const std::optional<cloud::Pin>& new_pin) {
  cloud::NormalsOptions options;
  if (!editor_.attempt([&] { options = panel_->form().options(); })) return;
  if (new_pin) {
    std::erase_if(options.pins, [&new_pin](const cloud::Pin& pin) { return pin.row == new_pin->row; });
    options.pins.push_back(*new_pin);
  }
  const auto& before = editor_.state().result->recipe->options;
  const bool new_pins = !options.pins.empty() && (!before || before->pins != options.pins);
  const auto finish = [this, new_pins](const CloudState& computed) {
    editor_.add_computation(new_pins ? tr("Pin and propagate") : tr("Compute"), computed, new_pins);
    if (editor_.state().result != computed.result) return;
    const cloud::NormalsResult& normals = editor_.model().normals;
    QString report = (normals.forest ? tr("Oriented %1") : tr("Estimated %1, not oriented"))
                         .arg(to_qt(counted(normals.rows - normals.invalid_normals, "normal")));
    if (editor_.tally().decided > 0)
      report += tr(", keeping the %1 that you chose; Shift+F5 would not")
                    .arg(to_qt(counted(editor_.tally().decided, "side")));
    const bool face_a_scanner =
        normals.reasoning && (normals.reasoning->inward || normals.reasoning->sensor_points > 0);
    if (face_a_scanner && editor_.tally().decided == 0)
      report += tr(". They face the scanner, so a room is orange from outside; S cuts it open");
    Q_EMIT said(report);
  };
  jobs().start(
      new_pins ? tr("Propagating from the pins") : tr("Computing normals"), JobRunner::Kind::replaceable,
      [document = editor_.document(), state = editor_.state(), options, where = placement(), sides,
       finish](Progress& progress) {
        return [finish, computed = compute_after(*document, state, options, where, sides, progress)] {
          finish(computed);
        };
      });
}

void CloudWorkspace::pin(bool facing_camera) {
  const cloud::Probe& probe = *editor_.probe();
  const Vec3 normal = probe.plane.normal;
  const bool turns =
      facing_camera && dot(normal, view_->camera().sight().towards_eye(probe.point.position)) < 0;
  // As text has it, so that the form and the command line give this very pin.
  compute(HandSides::keep,
          cloud::parse_pin(text_of(cloud::Pin{probe.point.row, turns ? Vec3{0, 0, 0} - normal : normal})));
}

void CloudWorkspace::step(EditHistory::Direction direction) {
  const std::shared_ptr<const Recipe> recipe = editor_.history().needed_for(direction);
  if (!recipe) {
    editor_.step(direction);
    return;
  }
  jobs().start(
      tr("Restoring a result"), JobRunner::Kind::replaceable,
      [this, document = editor_.document(), state = editor_.state(), recipe, direction](Progress& progress) {
        const CloudState rebuilt = direction == EditHistory::Direction::redo
                                       ? recompute_after(*document, state, recipe, progress)
                                       : follow_recipe(*document, recipe, progress);
        return [this, direction, result = rebuilt.result] { editor_.step(direction, result); };
      });
}

void CloudWorkspace::ask_to_export(Exported what, const std::function<void()>& afterwards) {
  ask_where_to_save(*this, plain_name(*actions_.exports.at(static_cast<std::size_t>(what))),
                    suggested_name(*editor_.document(), editor_.state(), what), formats_for(what),
                    [this, what, afterwards](const std::filesystem::path& path, std::size_t format) {
                      export_to(path, what, format, afterwards);
                    });
}

void CloudWorkspace::export_to(const std::filesystem::path& path, Exported what, std::size_t format,
                               const std::function<void()>& afterwards) {
  const ExportRequest request{what, path, format, panel_->exports_extras(), editor_.comparison()};
  const auto finish = [this, request, afterwards, result = editor_.state().result](const Notes& notes) {
    // A computation that was under way may have ended in between.
    if (request.what == Exported::cloud && editor_.state().result == result) editor_.mark_saved();
    panel_->add_notes(notes);
    Q_EMIT said(tr("Exported %1").arg(to_qt(request.path.string())));
    if (afterwards) afterwards();
  };
  jobs().start(tr("Exporting %1").arg(to_qt(path.filename().string())), JobRunner::Kind::must_finish,
               [document = editor_.document(), state = editor_.state(), request, finish](Progress& progress) {
                 return
                     [finish, notes = export_state(*document, state, request, progress)] { finish(notes); };
               });
}

bool CloudWorkspace::drawn() const { return view_->complete() && !editor_.catching_up() && !finder_.busy(); }

}  // namespace urchin::ui
