#pragma once

#include <QLabel>
#include <QWidget>

#include "ui/job_runner.hpp"

namespace urchin::ui {

/// The running job's name, stage and progress, and Cancel; between jobs, the last message.
class JobStatus : public QWidget {
  Q_OBJECT

 public:
  explicit JobStatus(JobRunner& jobs);

  void say(const QString& message);

 private:
  QLabel* text_;
};

}  // namespace urchin::ui
