#include "ui/job_status.hpp"

#include <QHBoxLayout>
#include <QShortcut>

#include "ui/widgets.hpp"

namespace urchin::ui {

JobStatus::JobStatus()
    : text_(plain_label({}, "jobText")), bar_(new QProgressBar), cancel_(new QPushButton(tr("Cancel"))) {
  bar_->setRange(0, 1000);
  bar_->setTextVisible(false);
  bar_->setFixedSize(160, 6);
  cancel_->setObjectName("cancel");
  cancel_->setToolTip(tr("Stop this job (Esc)"));
  connect(cancel_, &QPushButton::clicked, this, [this] { followed_->cancel(); });
  // The workspace on show may have a use for the key too, while another's job runs.
  new QShortcut(Qt::Key_Escape, cancel_, cancel_, &QPushButton::click, cancel_, &QPushButton::click);
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 0, 0, 0);
  row->setSpacing(12);
  row->addWidget(cancel_);
  row->addWidget(bar_);
  row->addWidget(text_, 1);
  setFixedHeight(30);
  show_controls(false);
}

void JobStatus::show_controls(bool visible) {
  bar_->setVisible(visible);
  cancel_->setVisible(visible);
}

void JobStatus::follow(JobRunner& jobs) {
  followed_ = &jobs;
  say({});
  bar_->setValue(0);
  show_controls(jobs.busy());
}

void JobStatus::watch(JobRunner& jobs) {
  connect(&jobs, &JobRunner::started, this, [this, &jobs](const QString& title) {
    follow(jobs);
    say(title);
  });
  connect(&jobs, &JobRunner::progressed, this,
          [this, &jobs](const QString& title, const QString& stage, double fraction) {
            if (followed_ != &jobs) return;
            say(title + ": " + stage);
            bar_->setValue(static_cast<int>(fraction * bar_->maximum()));
          });
  connect(&jobs, &JobRunner::cancelled, this, [this] { say(tr("Cancelled")); });
  connect(&jobs, &JobRunner::failed, this, [this] { say({}); });
  connect(&jobs, &JobRunner::idle, this, [this] { show_controls(followed_->busy()); });
}

void JobStatus::say(const QString& message) { text_->setText(message); }

}  // namespace urchin::ui
