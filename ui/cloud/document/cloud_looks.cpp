#include "ui/cloud/document/cloud_looks.hpp"

#include <algorithm>

namespace urchin::ui {

CloudLooks::CloudLooks(ProjectSession& session) : session_(session) {
  connect(&worker_, &JobRunner::failed, &session, &ProjectSession::failed);
  connect(&session, &ProjectSession::model_replaced, this, &CloudLooks::replace_model);
  connect(&session, &ProjectSession::model_changed, this, &CloudLooks::similarity_changed);
  connect(&session, &ProjectSession::project_changed, this, &CloudLooks::follow_project);
}

void CloudLooks::replace_model() {
  if (source_.display.geometry != session_.display().geometry) style_.range.reset();
  const project::History& history = session_.history();
  source_ = {session_.display(), with_previous_normals(history, session_.item()),
             with_file_normals(history, session_.item())};
  is_new_model_ = true;
  foreseen_.reset();
  drop_similarity();
  offered_ = colourings_for(source_);
  colour_map_ = colour_map_for(source_, offered_.front());
}

void CloudLooks::follow_project() {
  const std::shared_ptr<const project::Item> before = std::exchange(source_.display, session_.display()).item;
  const project::Item& item = session_.item();
  const bool has_other_fields = before->columns != item.columns;
  if (item.distances && item.distances->step + 1 == session_.project().steps.size() &&
      item.distances != shown_distances_) {
    style_.colouring = colouring_for(*item.distances);
    prefers_own_colours_ = false;
    style_.range.reset();
  }
  shown_distances_ = item.distances;
  list_colourings();
  if (has_other_fields) colour_map_ = colour_map_for(source_, colourings_for(source_).front());
  const bool is_edited = before.get() != &item && changes_with_edits(style_.colouring);
  if (std::exchange(is_new_model_, false) || has_other_fields || is_edited) start_colour_map();
}

void CloudLooks::list_colourings() {
  offered_ = colourings_for(source_);
  if (similarity_) offered_.insert(offered_.begin() + 1, {Colouring::Kind::similarity});
  Q_EMIT colourings_changed();
}

void CloudLooks::drop_similarity() {
  similarity_.reset();
  if (style_.colouring.kind != Colouring::Kind::similarity) return;
  style_.colouring = before_similarity_;
  style_.range.reset();
}

void CloudLooks::show_similarity(std::shared_ptr<const cloud::ShapeSimilarity> similarity) {
  if (!similarity) {
    drop_similarity();
    colour_map_ = colour_map_for(source_, offered_.front());
  } else if (style_.colouring.kind != Colouring::Kind::similarity) {
    before_similarity_ = wanted_colouring();
    style_.colouring = {Colouring::Kind::similarity};
    prefers_own_colours_ = false;
    style_.range.reset();
  }
  similarity_ = std::move(similarity);
  list_colourings();
  start_colour_map();
  Q_EMIT similarity_changed();
}

Colouring CloudLooks::wanted_colouring() const {
  const Colouring own{Colouring::Kind::file_colours};
  const bool shows_own =
      prefers_own_colours_ && !session_.model().computed && std::ranges::count(offered_, own) > 0;
  return shows_own ? own : style_.colouring;
}

void CloudLooks::prefer_own_colours() {
  prefers_own_colours_ = true;
  if (wanted_colouring() != style_.colouring) start_colour_map();
}

void CloudLooks::colour_by(const Colouring& colouring) {
  const bool is_other = session_.is_open() && colouring != wanted_colouring();
  prefers_own_colours_ = false;
  style_.colouring = colouring;
  if (!is_other) return;
  style_.range.reset();
  start_colour_map();
}

void CloudLooks::foresee(std::optional<cloud::Draft> draft) {
  if (std::exchange(foreseen_, std::move(draft)) != foreseen_) Q_EMIT changed();
}

void CloudLooks::start_colour_map() {
  const auto is_offered = [this](const Colouring& colouring) {
    return std::ranges::count(offered_, colouring) > 0;
  };
  Colouring colouring = wanted_colouring();
  // Distances are distances, with a sign or without.
  if (is_distance(colouring.kind) && session_.item().distances)
    colouring = style_.colouring = colouring_for(*session_.item().distances);
  if (!is_offered(colouring) || (colouring.kind == Colouring::Kind::patch && !session_.model().has_regions()))
    colouring = offered_.front();

  const bool by_similarity = colouring.kind == Colouring::Kind::similarity;
  if (by_similarity || !needs_values(colouring.kind)) {
    worker_.cancel_replaceable();
    colour_map_ = by_similarity ? colour_map_of(similarity_) : colour_map_for(source_, colouring);
    Q_EMIT changed();
    return;
  }
  worker_.start({}, JobRunner::Kind::replaceable,
                [this, source = source_, colouring](const Progress& /*progress*/) {
                  return [this, found = colour_map_for(source, colouring)] {
                    colour_map_ = found;
                    Q_EMIT changed();
                  };
                });
}

void CloudLooks::restyle(const std::function<void(CloudStyle&)>& change) {
  change(style_);
  if (session_.is_open()) Q_EMIT changed();
}

}  // namespace urchin::ui
