#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QWidget>

#include "ui/job_runner.hpp"

namespace urchin::ui {

/// The running job's name, stage and progress, and Cancel; between jobs, the last message.
class JobStatus : public QWidget {
  Q_OBJECT

 public:
  JobStatus();

  /// It will follow that runner whenever that starts a job.
  void watch(JobRunner& jobs);
  void follow(JobRunner& jobs);

  void say(const QString& message);

 private:
  void show_controls(bool visible);

  QLabel* text_;
  QProgressBar* bar_;
  QPushButton* cancel_;
  JobRunner* followed_ = nullptr;
};

}  // namespace urchin::ui
