#pragma once

#include <QMainWindow>
#include <QStackedWidget>
#include <filesystem>
#include <list>
#include <map>
#include <set>
#include <vector>

#include "ui/banner.hpp"
#include "ui/job_runner.hpp"
#include "ui/job_status.hpp"
#include "ui/start_page.hpp"
#include "ui/workspace.hpp"

namespace urchin::ui {

/// The frame around the workspaces: menus, the start page, errors and the status bar.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();

  /// The first workspace's.
  [[nodiscard]] JobRunner& jobs() { return runners_.front(); }
  /// For another workspace, so that no job of one waits for or cancels a job of the other.
  JobRunner& add_runner();

  /// Takes ownership. The first workspace also gets the files whose extension none claims.
  void add_workspace(Workspace* workspace);

  [[nodiscard]] Workspace& workspace_for(const std::filesystem::path& path) const;
  void open(const std::filesystem::path& path) const;
  /// They must all be for one workspace.
  void open_all(const std::vector<std::filesystem::path>& paths);

  /// No job is running, and the screen shows the outcome of the last.
  [[nodiscard]] bool settled() const;

 Q_SIGNALS:
  void failed(const QString& message);
  void asked(const QString& problem);

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  [[nodiscard]] bool busy() const;
  void add_menus();
  void name_device();
  void show_path();
  void resume_closing();
  void add_theme_menu();
  void show_page(QWidget* page, const QString& title);
  [[nodiscard]] QString title_of(const Workspace* workspace);
  void show_title();
  void list_documents();
  void list_recent_files();
  void ask_to_open();
  [[nodiscard]] Workspace* current() const;

  QStackedWidget* pages_;
  StartPage* start_page_;
  Banner* banner_;
  QLabel* device_label_;
  QMenu* file_menu_ = nullptr;
  QMenu* recent_menu_ = nullptr;
  QMenu* documents_menu_ = nullptr;
  QMenu* theme_menu_ = nullptr;
  QAction* file_menu_end_ = nullptr;
  std::map<const QWidget*, QString> titles_;
  std::vector<Workspace*> workspaces_;
  std::set<const Workspace*> visited_;
  std::pair<QString, QString> best_device_;  ///< Its name and a remark, shown while there is no result.
  std::map<const QWidget*, std::pair<QString, QString>> paths_;  ///< The same, of each page's result.
  bool close_when_idle_ = false;
  bool resuming_ = false;  ///< This request to close carries on an earlier one, whose answers hold.
  std::set<const Workspace*> may_close_;  ///< The user has settled what becomes of their unsaved work.
  // Members go before child widgets do, so no job outlives what its completion refers to.
  QThreadPool surveyor_;
  std::list<JobRunner> runners_;
  JobStatus* job_status_;
};

}  // namespace urchin::ui
