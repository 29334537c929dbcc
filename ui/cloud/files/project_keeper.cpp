#include "ui/cloud/files/project_keeper.hpp"

#include <algorithm>
#include <ranges>

#include "core/io/extension.hpp"
#include "core/project/project_file.hpp"
#include "core/text.hpp"
#include "ui/dialogs.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

ProjectKeeper::ProjectKeeper(QWidget& owner, ProjectSession& session, const CloudActions& actions,
                             JobRunner& jobs, const SavedView& view,
                             const std::filesystem::path& recovery_root)
    : owner_(owner),
      session_(session),
      jobs_(jobs),
      view_(view),
      recovery_(recovery_root, [this]() -> std::optional<UnsavedWork> {
        if (!has_unsaved_work()) return std::nullopt;
        return UnsavedWork{{session_.project(), SavedView::text_of(view_.capture())}, title(), file_};
      }) {
  connect(&session, &ProjectSession::project_changed, this, &ProjectKeeper::follow_changes);
  connect(&recovery_, &Recovery::failed, &session, &ProjectSession::failed);
  connect(actions.save, &QAction::triggered, this, [this] { save({}); });
  connect(actions.save_as, &QAction::triggered, this, [this] { ask_to_save({}); });
}

void ProjectKeeper::follow_changes() {
  recovery_.update_soon();
  Q_EMIT changed();
}

QString ProjectKeeper::title() const {
  if (!file_.path.empty()) return to_qt(printable(file_.path.filename().string()));
  const auto& items = session_.project().items;
  const QString first = items.empty() ? QString() : to_qt(printable(items.front()->name));
  return items.size() > 1 ? tr("%1 and %2 more").arg(first, to_qt(grouped(items.size() - 1))) : first;
}

bool ProjectKeeper::has_unsaved_work() const {
  const auto& steps = session_.project().steps;
  if (steps.empty() || steps.back() == last_safe_step_) return false;
  // Without a project file, clouds that were only opened are still in their own.
  const auto safe = std::ranges::find(std::views::reverse(steps), last_safe_step_);
  return !file_.path.empty() || std::any_of(steps.rbegin(), safe, [](const auto& step) {
    return step->operation != project::opening;
  });
}

void ProjectKeeper::start_project(ProjectFile file, bool is_saved) {
  const auto& steps = session_.project().steps;
  file_ = std::move(file);
  last_safe_step_ = is_saved && !steps.empty() ? steps.back() : nullptr;
  follow_changes();
}

void ProjectKeeper::count_as_safe(const project::Project& version) {
  if (!file_.path.empty()) return;
  last_safe_step_ = version.steps.back();
  follow_changes();
}

void ProjectKeeper::save(const ProjectSession::Done& done) {
  if (file_.has_changed())
    Q_EMIT session_.failed(
        tr("%1 has changed on the disk since this work began. Replace it, or choose another name.")
            .arg(title()));
  file_.path.empty() || file_.has_changed() ? ask_to_save(done) : save_as(file_.path, done);
}

void ProjectKeeper::ask_to_save(const ProjectSession::Done& done) {
  ask_where_to_save(owner_, tr("Save the Project"),
                    file_.path.empty() ? project::suggested_path(*session_.project().items.front())
                                       : std::filesystem::path(file_.path).replace_extension(),
                    {{tr("Urchin project"), "urchin"}},
                    [this, done](const std::filesystem::path& path, std::size_t /*format*/) {
                      // "site.v2" means "site.v2.urchin", but the dialog has not asked about replacing that.
                      const std::filesystem::path completed =
                          path.string() + std::string(project::project_extension);
                      const bool is_another_format =
                          std::ranges::count(cloud::readable_extensions(), extension_of(path)) > 0;
                      std::error_code absent;
                      save_as(project::is_project_file(path) || is_another_format ||
                                      std::filesystem::exists(completed, absent)
                                  ? path
                                  : completed,
                              done);
                    });
}

void ProjectKeeper::save_as(const std::filesystem::path& path, const ProjectSession::Done& done) {
  const project::SavedProject version{session_.project(), SavedView::text_of(view_.capture())};
  const auto finish = [this, path, done, steps = version.project.steps] {
    file_ = ProjectFile::as_it_is(path);
    last_safe_step_ = steps.empty() ? nullptr : steps.back();
    Q_EMIT saved(file_.path);
    follow_changes();
    Q_EMIT session_.said(tr("Saved %1").arg(to_qt(file_.path.string())));
    if (done) done();
  };
  jobs_.start(tr("Saving %1").arg(to_qt(path.filename().string())), JobRunner::Kind::must_finish,
              [path, version, finish](Progress& progress) {
                if (!project::is_project_file(path))
                  throw FileError(path, "a project's name ends in .urchin; Export writes the other formats");
                OutputFile file(path);
                progress.stage("write",
                               [&] { about_file(path, [&] { write_project(file, version, progress); }); });
                commit_together({&file}, progress);
                return JobRunner::Completion(finish);
              });
}

void ProjectKeeper::secure_work(const ProjectSession::Done& proceed) {
  if (!has_unsaved_work()) {
    proceed();
    return;
  }
  jobs_.cancel_replaceable();  // or the work might change while the question stands
  ask_about_unsaved_work(
      owner_, tr("Your work on %1 has not been saved.").arg(title()),
      file_.path.empty() ? tr("Save…") : tr("Save"), [this, proceed] { save(proceed); }, proceed);
}

}  // namespace urchin::ui
