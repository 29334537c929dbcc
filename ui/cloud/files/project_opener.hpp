#pragma once

#include <deque>

#include "core/cloud/samples.hpp"
#include "ui/cloud/files/project_keeper.hpp"

namespace urchin::ui {

/// Brings clouds into the project, and opens others in its place. What is on show stays until that has
/// worked.
class ProjectOpener : public QObject {
  Q_OBJECT

 public:
  struct Request {
    enum class Role : std::uint8_t {
      added,
      first,      ///< Of a new project.
      reference,  ///< The current cloud is compared with it.
      reread      ///< It takes the current cloud's place.
    };

    std::filesystem::path path;
    cloud::ReadOptions reading{};
    Role role = Role::added;
  };

  ProjectOpener(QWidget& owner, ProjectSession& session, JobRunner& jobs, ProjectKeeper& keeper,
                const SavedView& view);

  /// Files wait their turn, and one that fails does not stop the others. A project file replaces the project.
  void open(const std::vector<Request>& requests);
  void open_sample(const cloud::Sample& sample);
  /// Shows how the current cloud's text file was read, and reads it again if that is changed.
  void review_columns();
  /// If a program has left unsaved work behind.
  void offer_recovery();

 Q_SIGNALS:
  /// Before the view is set up. `path` is empty for a sample, and for recovered work.
  void opened(const std::filesystem::path& path);
  /// After that, for a cloud that was added or started a project.
  void cloud_added();
  /// A text file did not open for this reason, and a dialog now asks the user to settle it.
  void asked(const QString& problem);

 private:
  struct Refusal;
  using Load = std::function<project::SavedProject(Progress&)>;

  void open_next();
  void open_cloud(const Request& request);
  void open_project(const QString& title, const Load& load, const ProjectSession::Done& done);
  void report_cloud(const Request& request, bool is_first);
  /// If a file that was to start a new project does not open, the next one does that.
  void pass_role_on(const Request& failed);
  void report_refusal(const Request& request, const Refusal& refusal);
  void show_chooser(const Request& request, const cloud::TextPreview& preview, const QString& problem);
  void recover(const AbandonedWork& work);

  QWidget& owner_;
  ProjectSession& session_;
  JobRunner& jobs_;
  ProjectKeeper& keeper_;
  const SavedView& view_;
  std::deque<Request> waiting_;
  bool is_choosing_ = false;  ///< They wait for the chooser of columns.
  QStringList failures_;      ///< Told once the last file is through, since the next job would hide them.
};

}  // namespace urchin::ui
