#include "ui/cloud/document/reviewer.hpp"

namespace urchin::ui {

Reviewer::Reviewer(ProjectSession& session, std::function<bool()> draws_neighbours)
    : session_(session), draws_neighbours_(std::move(draws_neighbours)) {
  due_.setInterval(std::chrono::seconds(1));
  pause_.setInterval(std::chrono::minutes(1));
  connect(&due_, &QTimer::timeout, this, &Reviewer::start_due_review);
  connect(&pause_, &QTimer::timeout, this, [this] {
    if (!catching_up()) release_caches();
  });
  connect(&worker_, &JobRunner::failed, &session, &ProjectSession::failed);
  connect(&session, &ProjectSession::model_replaced, this, [this] { review_.reset(); });
  connect(&session, &ProjectSession::model_changed, this, &Reviewer::review_changed);
  connect(&session, &ProjectSession::project_changed, this, [this] {
    worker_.cancel_replaceable();
    due_.start();
    pause_.start();
  });
}

void Reviewer::start_due_review() {
  if (!due_.isActive()) return;
  due_.stop();
  worker_.start({}, JobRunner::Kind::replaceable, [this, draft = session_.draft()](const Progress& /*progress*/) {
    return [this, found = std::make_shared<const cloud::Review>(cloud::review(draft))] {
      const bool is_first = review_ == nullptr;
      review_ = found;
      Q_EMIT review_changed();
      if (is_first) release_caches();  // most results are only looked at
    };
  });
}

void Reviewer::release_caches() {
  auto displays = session_.displays();
  if (draws_neighbours_()) displays.erase(session_.visibility().current);
  worker_.start({}, JobRunner::Kind::replaceable, [displays, all = session_.project()](const Progress& progress) {
    for (const auto& item : all.items) item->bring_to_host(progress);
    for (const auto& [id, display] : displays) project::release_cache(display);
    return [] {};
  });
}

}  // namespace urchin::ui
