#include "ui/cloud/document/reviewer.hpp"

namespace urchin::ui {

Reviewer::Reviewer(ProjectSession& session, std::function<bool()> draws_neighbours)
    : session_(session), draws_neighbours_(std::move(draws_neighbours)) {
  due_.setInterval(std::chrono::seconds(1));
  pause_.setSingleShot(true);
  connect(&due_, &QTimer::timeout, this, &Reviewer::start_due_review);
  connect(&pause_, &QTimer::timeout, this, &Reviewer::release_caches);
  for (const JobRunner* const runner : {&worker_, &releaser_})
    connect(runner, &JobRunner::failed, &session, &ProjectSession::failed);
  connect(&session, &ProjectSession::model_replaced, this, [this] { review_.reset(); });
  connect(&session, &ProjectSession::model_changed, this, &Reviewer::review_changed);
  connect(&session, &ProjectSession::project_changed, this, [this] {
    worker_.cancel_replaceable();
    due_.start();
    // Most results are only looked at, but one edit is likely to be followed by more.
    pause_.start(review_ ? std::chrono::seconds(60) : std::chrono::seconds(1));
  });
}

void Reviewer::start_due_review() {
  if (!due_.isActive()) return;
  due_.stop();
  worker_.start({}, JobRunner::Kind::replaceable,
                [this, draft = session_.draft()](const Progress& /*progress*/) {
                  return [this, found = std::make_shared<const cloud::Review>(cloud::review(draft))] {
                    review_ = found;
                    Q_EMIT review_changed();
                  };
                });
}

void Reviewer::release_caches() {
  if (catching_up()) {
    pause_.start();
    return;
  }
  auto displays = session_.displays();
  if (draws_neighbours_()) displays.erase(session_.visibility().current);
  releaser_.start({}, JobRunner::Kind::replaceable,
                  [displays, all = session_.project()](const Progress& progress) {
                    for (const auto& item : all.items) item->bring_to_host(progress);
                    for (const auto& [id, display] : displays) project::release_cache(display);
                    return [] {};
                  });
}

}  // namespace urchin::ui
