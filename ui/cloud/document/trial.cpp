#include "ui/cloud/document/trial.hpp"

#include <QPointer>

#include "ui/widgets.hpp"

namespace urchin::ui {

Trial::Trial(ProjectSession& session) : session_(session) {
  waiting_.setSingleShot(true);
  waiting_.setInterval(std::chrono::milliseconds(200));
  connect(&waiting_, &QTimer::timeout, this, &Trial::start);
  connect(&session, &ProjectSession::project_changed, this, [this] {
    if (running_ || !shown_ || session_.project().steps.back() == shown_) return;
    shown_.reset();
    Q_EMIT overtaken();
  });
  connect(&session.jobs(), &JobRunner::idle, this, [this] {
    if (!std::exchange(running_, false)) return;
    take_back();
    Q_EMIT ended(tr("That was stopped."));
  });
}

void Trial::propose(project::Call call, project::Operands operands) {
  proposal_.emplace(std::move(call), std::move(operands));
  waiting_.start();
}

void Trial::start() {
  if (!proposal_) return;
  if (session_.busy()) {
    waiting_.start();
    return;
  }
  const project::History& history = session_.history();
  const auto failure = std::make_shared<QString>();
  const auto plan = [before = history.versions().at(history.place() - (shown_ ? 1 : 0)),
                     visibility = session_.visibility(), proposal = *proposal_,
                     failure](project::Context& context) -> std::optional<Target> {
    try {
      return target_after(project::perform(before, proposal.first, proposal.second, context), visibility);
    } catch (const Error& error) {
      *failure = message_of(error);
    }
    return std::nullopt;
  };
  running_ = true;
  session_.run(to_qt(proposal_->first.declaration->title), plan,
               shown_ ? ProjectSession::Entry::instead_of_last : ProjectSession::Entry::next_version,
               [this, alive = QPointer(this), failure] {
                 if (!alive) return;
                 running_ = false;
                 if (failure->isEmpty()) {
                   shown_ = session_.project().steps.back();
                 } else {
                   take_back();
                 }
                 Q_EMIT session_.said({});
                 if (!waiting_.isActive()) Q_EMIT ended(*failure);
               });
}

void Trial::take_back() {
  if (std::exchange(shown_, nullptr)) session_.forget_last();
}

void Trial::withdraw() {
  waiting_.stop();
  if (std::exchange(running_, false)) session_.jobs().cancel_replaceable();
  take_back();
}

}  // namespace urchin::ui
