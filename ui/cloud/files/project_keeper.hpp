#pragma once

#include <QLockFile>
#include <QTimer>

#include "core/project/manifest.hpp"
#include "ui/cloud/files/recovery.hpp"
#include "ui/cloud/files/saved_view.hpp"

namespace urchin::ui {

/// Saves the project, knows whether it has work that would be lost, and keeps that work against a crash.
class ProjectKeeper : public QObject {
  Q_OBJECT

 public:
  /// With an empty `recovery_root`, nothing is kept against a crash.
  ProjectKeeper(QWidget& owner, ProjectSession& session, const CloudActions& actions, JobRunner& jobs,
                const SavedView& view, const std::filesystem::path& recovery_root);

  [[nodiscard]] QString title() const;
  [[nodiscard]] bool has_unsaved_work() const;
  [[nodiscard]] Recovery& recovery() { return recovery_; }

  /// The session has another project, from that file or from none.
  void start_project(ProjectFile file, bool is_saved);
  /// That version can be had again without the project: it was made unasked, or its only cloud is exported.
  void count_as_safe(const project::Project& version);

  /// `done` runs once the file has been written.
  void save_as(const std::filesystem::path& path, const ProjectSession::Done& done = {});
  /// Calls `proceed` once any unsaved work has been saved or given up, which may be never.
  void secure_work(const ProjectSession::Done& proceed);

 Q_SIGNALS:
  /// The title, or whether there is unsaved work.
  void changed();
  void saved(const std::filesystem::path& path);

 private:
  void save(const ProjectSession::Done& done);
  void ask_to_save(const ProjectSession::Done& done);
  void follow_changes();

  QWidget& owner_;
  ProjectSession& session_;
  JobRunner& jobs_;
  const SavedView& view_;
  ProjectFile file_;
  std::shared_ptr<const project::Step> last_safe_step_;
  Recovery recovery_;
};

}  // namespace urchin::ui
