#pragma once

#include <QImage>
#include <QStringList>
#include <QWidget>
#include <filesystem>
#include <functional>
#include <vector>

#include "ui/job_runner.hpp"

namespace urchin::ui {

/// How the user wants every workspace to run.
struct Settings {
  bool compute_on_open = false;
  std::string columns{};  ///< For the first text file opened: what its columns hold, as "_,x,y,z".
  bool interop = true;    ///< False sends results through the host even where they need not go.
};

/// A built-in example on the start page.
struct SampleCard {
  QString title;
  QString description;
  std::function<QImage(QSize)> picture;  ///< Runs on a worker thread.
  std::function<void()> open;            ///< Opens it and computes.
};

struct ExportFormat {
  QString name;
  QString extension;  ///< Without the dot.
};

/// One subject's page of the main window. It does its slow work through the window's JobRunner.
class Workspace : public QWidget {
  Q_OBJECT

 public:
  [[nodiscard]] virtual QString subject() const = 0;
  /// With the dot, in lower case.
  [[nodiscard]] virtual QStringList extensions() const = 0;
  [[nodiscard]] virtual std::vector<SampleCard> samples() = 0;

  /// What is on show stays until the new file has loaded.
  virtual void open(const std::filesystem::path& path) = 0;

  /// Empty while there is nothing to export.
  [[nodiscard]] virtual std::vector<ExportFormat> export_formats() const = 0;
  /// Without an extension.
  [[nodiscard]] virtual std::filesystem::path suggested_export() const = 0;
  virtual void export_to(const std::filesystem::path& path, std::size_t format) = 0;

  /// Commands for the View menu.
  [[nodiscard]] virtual QList<QAction*> view_actions() const = 0;

  /// Whether the screen has caught up with the document.
  [[nodiscard]] virtual bool drawn() const = 0;

 Q_SIGNALS:
  void opened(const QString& title);
  void export_requested();
  void said(const QString& message);
  void failed(const QString& message);
  /// A file did not open for this reason, and a dialog now asks the user to settle it.
  void asked(const QString& problem);
  /// Which device holds what is on show, and how it reaches the screen; empty with no result.
  void path_changed(const QString& summary, const QString& detail);
};

}  // namespace urchin::ui
