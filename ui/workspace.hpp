#pragma once

#include <QImage>
#include <QMainWindow>
#include <QStringList>
#include <filesystem>
#include <functional>
#include <vector>

#include "core/io/output_file.hpp"
#include "core/placement.hpp"
#include "ui/dialogs.hpp"
#include "ui/drawing_path.hpp"
#include "ui/job_runner.hpp"

namespace urchin::ui {

/// How the user wants every workspace to run.
struct Settings {
  bool compute_on_open = false;
  std::string columns{};  ///< For the first text files opened: what their columns hold, as "_,x,y,z".
  bool interop = true;    ///< False sends results through the host even where they need not go.
  DrawingPath drawing_path = DrawingPath::automatic;
  Placement placement{};              ///< Its back end is the form's to choose.
  std::filesystem::path reference{};  ///< What to compare the first cloud with; may be empty.
  std::filesystem::path font{};       ///< What to read the first page with; may be empty.

  std::filesystem::path recovery_folder{};  ///< Where unsaved work is kept against a crash; may be empty.

  /// The placement, on the back end that a form has chosen.
  [[nodiscard]] Placement placement_on(BackendChoice backend) const;
  /// The same for work that cannot be shared out: only its first worker.
  [[nodiscard]] Placement one_worker_on(BackendChoice backend) const;
};

/// A built-in example on the start page.
struct SampleCard {
  QString title;
  QString description;
  std::function<QImage(QSize)> picture;  ///< Runs on a worker thread.
  std::function<void()> open;            ///< Opens it and computes.
};

/// One subject's page of the main window, with a toolbar and docks of its own, whose places are kept
/// under its object name. It does its slow work through a JobRunner of its own.
class Workspace : public QMainWindow {
  Q_OBJECT

 public:
  Workspace(const char* name, JobRunner& jobs, Settings settings);

  [[nodiscard]] virtual QString subject() const = 0;
  /// With the dot, in lower case.
  [[nodiscard]] virtual QStringList extensions() const = 0;
  /// Whether the file is for this workspace. By default its extension tells.
  [[nodiscard]] virtual bool claims(const std::filesystem::path& path) const;
  [[nodiscard]] virtual std::vector<SampleCard> samples() = 0;

  /// What is on show stays until the new file has loaded.
  virtual void open(const std::filesystem::path& path) = 0;
  /// Most workspaces hold one file, and refuse several.
  virtual void open_all(const std::vector<std::filesystem::path>& paths);

  [[nodiscard]] virtual bool has_unsaved_work() const { return false; }
  /// Calls `proceed` once any unsaved work has been saved or given up, which may be never.
  virtual void secure_work(const std::function<void()>& proceed) { proceed(); }

  /// Every workspace has these two, and fills them. The first goes into the File menu.
  [[nodiscard]] QMenu* export_menu() const { return export_menu_; }
  [[nodiscard]] QMenu* view_menu() const { return view_menu_; }
  /// For the File menu, before Export.
  [[nodiscard]] virtual QList<QAction*> file_actions() const { return {}; }
  /// For the menu bar, before View.
  [[nodiscard]] virtual QList<QMenu*> own_menus() const { return {}; }
  [[nodiscard]] virtual MouseHelp mouse_help() const = 0;

  /// Whether the screen has caught up with the document.
  [[nodiscard]] virtual bool drawn() const = 0;

  // For its commands.
  [[nodiscard]] JobRunner& jobs() const { return jobs_; }
  [[nodiscard]] Settings& settings() { return settings_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] bool busy() const { return jobs_.busy(); }
  /// Writes a file on the worker, and says so. It may not be one of the `inputs`.
  void export_file(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs,
                   const std::function<void(OutputFile&, const Progress&)>& write,
                   const std::function<void()>& afterwards = {});

 Q_SIGNALS:
  /// `path` is empty for a sample.
  void opened(const QString& title, const std::filesystem::path& path);
  void retitled(const QString& title);
  void open_requested();
  void unsaved_work_changed();
  void said(const QString& message);
  void failed(const QString& message);
  /// A file did not open for this reason, and a dialog now asks the user to settle it.
  void asked(const QString& problem);
  /// Which device holds what is on show, and how it reaches the screen; empty with no result.
  void path_changed(const QString& summary, const QString& detail);

 protected:
  /// Calls `update` whenever the runner starts a job, or has none left.
  void follow_jobs(const std::function<void()>& update);

  /// As PNG, once all is drawn.
  void export_picture(const std::filesystem::path& path, const std::function<QImage()>& take);

  /// It starts with Open and Export.
  QToolBar& add_toolbar(const std::function<void(QToolBar&)>& fill);
  /// Ends the View menu with a switch for each, and a way back to the layout as it is now.
  void list_panels(const QList<QDockWidget*>& docks, const QToolBar& bar);

  /// For a destructor. The view and the panels refer to the document, so they must go before it.
  void dismantle(const QObject& document);

 private:
  void export_when_drawn(const std::filesystem::path& path, const std::function<QImage()>& take);

  JobRunner& jobs_;
  Settings settings_;
  QMenu* export_menu_;
  QMenu* view_menu_;
};

}  // namespace urchin::ui
