#include "ui/cloud/files/project_opener.hpp"

#include <QLocale>
#include <QMessageBox>
#include <QPushButton>

#include "core/project/project_file.hpp"
#include "core/project/recovery_folder.hpp"
#include "core/text.hpp"
#include "ui/cloud/files/column_chooser.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

/// Why a file did not open.
struct ProjectOpener::Refusal {
  QString problem;
  std::optional<cloud::TextPreview> preview{};  ///< If naming its columns might help.
};

namespace {

using Role = ProjectOpener::Request::Role;

/// `target` with the one cloud of `file` in that role.
Target with_cloud(Target target, const project::Project& file, Role role, project::Context& context) {
  const project::ItemId current = target.visibility.current;
  project::Project& all = target.project;
  if (file.items.size() != 1)
    throw Error("a reference is one cloud, and this project has " + grouped(file.items.size()));
  all.merge(file);
  const project::ItemId added = all.items.back()->id;
  if (role == Role::reread) {
    const std::string name = all.find(current)->name;
    all = perform(all, project::call_of("remove"), {current}, context).project;
    all = perform(all, project::call_of("rename", {{"name", name}}), {added}, context).project;
  }
  if (role == Role::reference) {
    all = perform(all, project::call_of("nearest", {target_in(*all.find(added))}), {current, all.find(added)},
                  context)
              .project;
    target.visibility.hidden.insert(added);
  } else {
    target.visibility.current = added;
    target.visibility.hidden.erase(added);
  }
  return target;
}

std::optional<cloud::TextPreview> preview_if_table(const std::filesystem::path& path,
                                                   const Progress& progress, QString& problem) {
  try {
    cloud::TextPreview preview =
        cloud::takes_columns(path) ? cloud::preview_text(path, progress) : cloud::TextPreview();
    if (preview.guess.size() >= 3) return preview;
  } catch (const FileError& error) {
    problem = message_of(error);  // there is no table to show, which says more
  }
  return std::nullopt;
}

}  // namespace

ProjectOpener::ProjectOpener(QWidget& owner, ProjectSession& session, JobRunner& jobs, ProjectKeeper& keeper,
                             const SavedView& view)
    : owner_(owner), session_(session), jobs_(jobs), keeper_(keeper), view_(view) {
  connect(&jobs, &JobRunner::idle, this, &ProjectOpener::open_next);
  connect(&jobs, &JobRunner::cancelled, this, [this] { waiting_.clear(); });
  connect(&jobs, &JobRunner::failed, this, [this](const QString& message) {
    if (!waiting_.empty() || !failures_.empty()) failures_ << message;
  });
}

void ProjectOpener::open(const std::vector<Request>& requests) {
  waiting_.insert(waiting_.end(), requests.begin(), requests.end());
  open_next();
}

void ProjectOpener::open_next() {
  if (jobs_.busy() || is_choosing_) return;
  if (waiting_.empty()) {
    if (!failures_.empty()) Q_EMIT session_.failed(std::exchange(failures_, {}).join('\n'));
    return;
  }
  const Request request = waiting_.front();
  waiting_.pop_front();
  const bool is_project = project::is_project_file(request.path) && request.role != Role::reference;
  if (!is_project && request.role != Role::first) {
    open_cloud(request);
    return;
  }
  // The files behind it belong to the new project, and so wait for the answer too.
  keeper_.secure_work([this, request, is_project, others = std::exchange(waiting_, {})] {
    if (is_project) {
      open_project(
          tr("Opening %1").arg(to_qt(request.path.filename().string())),
          [path = request.path](Progress& progress) { return project::read_project(path, progress); },
          [this, path = request.path] {
            keeper_.start_project(ProjectFile::as_it_is(path), true);
            Q_EMIT opened(path);
          });
    } else {
      open_cloud(request);
    }
    waiting_ = others;
  });
}

void ProjectOpener::open_cloud(const Request& request) {
  const bool is_first = request.role == Role::first || !session_.is_open();
  const auto refusal = std::make_shared<std::optional<Refusal>>();
  const auto plan = [request, refusal, role = is_first ? Role::first : request.role,
                     before = is_first ? Target() : Target{session_.project(), session_.visibility()}](
                        project::Context& context) -> std::optional<Target> {
    Progress& progress = context.progress;
    project::SavedProject file;
    try {
      Notes notes;  // the step keeps them
      file = progress.stage(
          "read", [&] { return project::read_as_project(request.path, request.reading, progress, notes); });
    } catch (const FileError& error) {
      Refusal& why = refusal->emplace(message_of(error));
      why.preview = preview_if_table(request.path, progress, why.problem);
      return std::nullopt;
    }
    return about_file(request.path, [&] { return with_cloud(before, file.project, role, context); });
  };
  session_.run(tr("Opening %1").arg(to_qt(request.path.filename().string())), plan,
               is_first ? ProjectSession::Entry::new_project : ProjectSession::Entry::next_version,
               [this, request, refusal, is_first] {
                 *refusal ? report_refusal(request, **refusal) : report_cloud(request, is_first);
               });
}

void ProjectOpener::report_cloud(const Request& request, bool is_first) {
  if (is_first) keeper_.start_project({}, true);
  Q_EMIT opened(request.path);
  if (request.role == Role::reference && !is_first) {
    Q_EMIT session_.said(to_qt(session_.project().steps.back()->title));
    return;
  }
  view_.frame_new_cloud(is_first);
  const QString hint = session_.model().has_normals
                           ? tr("Press Compute to replace the file's normals with new ones")
                           : tr("Press Compute to give this cloud oriented normals");
  Q_EMIT session_.said(hint);
  Q_EMIT cloud_added();
}

void ProjectOpener::pass_role_on(const Request& failed) {
  if (failed.role == Role::first && !waiting_.empty()) waiting_.front().role = Role::first;
}

void ProjectOpener::report_refusal(const Request& request, const Refusal& refusal) {
  Q_EMIT session_.said({});
  if (!refusal.preview) {
    failures_ << refusal.problem;
    pass_role_on(request);
    return;
  }
  Q_EMIT asked(refusal.problem);
  show_chooser(request, *refusal.preview, refusal.problem);
}

void ProjectOpener::show_chooser(const Request& request, const cloud::TextPreview& preview,
                                 const QString& problem) {
  auto* chooser = new ColumnChooser(owner_.window(), request.path, preview, request.reading, problem);
  is_choosing_ = true;
  connect(chooser, &QDialog::finished, this, [this, chooser, request](int result) {
    is_choosing_ = false;
    if (result == QDialog::Accepted) {
      waiting_.push_front({request.path, chooser->options(), request.role});
    } else {
      pass_role_on(request);
    }
    open_next();
  });
  chooser->open();
}

void ProjectOpener::review_columns() {
  jobs_.start(
      tr("Reading the first rows"), JobRunner::Kind::replaceable,
      [this, source = session_.item().source](const Progress& progress) {
        return [this, source, preview = cloud::preview_text(source.path, progress)] {
          Q_EMIT session_.said(preview.guess.empty() ? tr("A grid has no columns to choose") : QString());
          if (!preview.guess.empty()) show_chooser({source.path, source.reading, Role::reread}, preview, {});
        };
      });
}

void ProjectOpener::open_sample(const cloud::Sample& sample) {
  const auto plan = [&sample](project::Context& context) {
    Target target;
    target.project.open(context.progress.stage("generate", [&] { return project::item_of(sample); }), {});
    return target;
  };
  keeper_.secure_work([this, plan, &sample] {
    session_.run(tr("Opening %1").arg(to_qt(sample.title)), plan, ProjectSession::Entry::new_project,
                 [this] { report_cloud({}, true); });
  });
}

void ProjectOpener::open_project(const QString& title, const Load& load, const ProjectSession::Done& done) {
  const auto view = std::make_shared<QJsonObject>();
  const auto plan = [load, view](project::Context& context) {
    project::SavedProject saved = context.progress.stage("read", [&] { return load(context.progress); });
    *view = SavedView::parse(saved.view);
    return Target{std::move(saved.project), SavedView::visibility_in(*view)};
  };
  session_.run(title, plan, ProjectSession::Entry::new_project, [this, view, done] {
    Q_EMIT session_.said({});
    done();
    view_.restore(*view);
  });
}

void ProjectOpener::recover(const AbandonedWork& work) {
  keeper_.secure_work([this, work] {
    open_project(
        tr("Recovering %1").arg(work.title),
        [folder = work.folder->path()](Progress& progress) {
          return project::recover_project(folder, progress);
        },
        [this, work] {
          keeper_.recovery().take_over(work.folder);
          keeper_.start_project(work.file, false);
          Q_EMIT opened({});
          Q_EMIT session_.said(tr("Recovered; Ctrl+S saves it"));
        });
  });
}

void ProjectOpener::offer_recovery() {
  const std::optional<AbandonedWork> found = keeper_.recovery().find_abandoned();
  if (!found) return;
  auto* box = new QMessageBox(owner_.window());
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setWindowTitle(tr("Recover unsaved work"));
  box->setTextFormat(Qt::PlainText);
  box->setText(tr("Urchin stopped before your work on %1 was saved. It was kept as it stood at %2.")
                   .arg(found->title, QLocale().toString(found->time, QLocale::ShortFormat)));
  QPushButton* const take = box->addButton(tr("Recover it"), QMessageBox::AcceptRole);
  QPushButton* const drop = box->addButton(tr("Discard it"), QMessageBox::DestructiveRole);
  box->addButton(tr("Ask next time"), QMessageBox::RejectRole)->setObjectName("later");
  take->setObjectName("recover");
  drop->setObjectName("discardRecovered");
  box->setDefaultButton(take);
  connect(take, &QPushButton::clicked, this, [this, work = *found] { recover(work); }, Qt::QueuedConnection);
  connect(
      drop, &QPushButton::clicked, this,
      [this, folder = found->folder] {
        folder->remove();
        offer_recovery();
      },
      Qt::QueuedConnection);
  box->open();
}

}  // namespace urchin::ui
