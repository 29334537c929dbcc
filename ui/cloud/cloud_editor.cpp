#include "ui/cloud/cloud_editor.hpp"

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

CloudEditor::CloudEditor() {
  review_due_.setInterval(1000);
  connect(&review_due_, &QTimer::timeout, this, &CloudEditor::start_due_review);
  for (const JobRunner* const runner : {&reviewer_, &colour_mapper_, &gauger_})
    connect(runner, &JobRunner::failed, this, &CloudEditor::failed);
}

bool CloudEditor::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    Q_EMIT failed(message_of(error));
  }
  return false;
}

void CloudEditor::open(std::shared_ptr<const CloudDocument> document, CloudState state) {
  document_ = std::move(document);
  comparison_.reset();
  style_.range.reset();
  history_.start_from(std::move(state));
  attempt([this] { follow_history(); });
  Q_EMIT comparison_changed();
}

void CloudEditor::compare(std::shared_ptr<const Comparison> comparison) {
  comparison_ = std::move(comparison);
  gauge_.reset();
  style_.range.reset();
  if (comparison_) style_.colouring = colouring_for(*comparison_);
  fall_back_to_plain_colour_map();
  Q_EMIT comparison_changed();
  Q_EMIT looks_changed();
  Q_EMIT probe_changed();
  start_colour_map();
  start_gauge();
}

std::vector<Colouring> CloudEditor::colourings() const {
  std::vector<Colouring> offered = colourings_for(*document_, model(), comparison_.get());
  if (similarity_) offered.insert(offered.begin() + 1, {Colouring::Kind::similarity});
  return offered;
}

void CloudEditor::drop_similarity() {
  similarity_.reset();
  if (style_.colouring.kind != Colouring::Kind::similarity) return;
  style_.colouring = before_similarity_;
  style_.range.reset();
}

void CloudEditor::show_similarity(std::shared_ptr<const cloud::ShapeSimilarity> similarity) {
  if (!similarity) {
    drop_similarity();
    fall_back_to_plain_colour_map();
  } else if (style_.colouring.kind != Colouring::Kind::similarity) {
    before_similarity_ = std::exchange(style_.colouring, {Colouring::Kind::similarity});
    style_.range.reset();
  }
  similarity_ = std::move(similarity);
  start_colour_map();
  Q_EMIT similarity_changed();
}

void CloudEditor::fall_back_to_plain_colour_map() {
  colour_map_ = colour_map_for(*document_, state(), nullptr, colourings().front());
}

void CloudEditor::start_gauge() {
  gauger_.cancel_replaceable();
  if (!comparison_) return;
  gauger_.start({}, JobRunner::Kind::replaceable,
                [this, comparison = comparison_, state = state()](const Progress& /*progress*/) {
                  return [this, found = std::make_shared<const Gauge>(gauge_of(*comparison, state))] {
                    gauge_ = found;
                    Q_EMIT gauge_changed();
                  };
                });
}

void CloudEditor::count_marks() {
  tally_ = cloud::tally_of(draft());
  tally_.deleted += state().result->recipe->left_out.size();
}

void CloudEditor::follow_history() {
  const bool new_model = announced_.lock() != draft().model;
  if (new_model) {
    announced_ = draft().model;
    probe_.reset();
    review_.reset();
    gauge_.reset();
    drop_similarity();
    fall_back_to_plain_colour_map();
  }
  const cloud::SeenFrom earlier_answer = new_model ? cloud::SeenFrom::unknown : tally_.seen_from;
  tally_ = {};
  attempt([this] { count_marks(); });
  if (new_model) {
    Q_EMIT model_changed();
    Q_EMIT review_changed();
    Q_EMIT similarity_changed();
  }
  if (tally_.seen_from != earlier_answer) Q_EMIT answer_changed(tally_.seen_from);
  Q_EMIT marks_changed();
  inspect(probe_ ? std::optional(probe_->slot) : std::nullopt);
  reviewer_.cancel_replaceable();
  review_due_.start();
  if (new_model || changes_with_edits(style_.colouring.kind)) start_colour_map();
  start_gauge();
}

void CloudEditor::start_due_review() {
  if (!review_due_.isActive()) return;
  review_due_.stop();
  reviewer_.start({}, JobRunner::Kind::replaceable, [this, draft = draft()](const Progress& /*progress*/) {
    return [this, found = std::make_shared<const cloud::Review>(cloud::review(draft))] {
      review_ = found;
      Q_EMIT review_changed();
    };
  });
}

void CloudEditor::start_colour_map() {
  const std::vector<Colouring> offered = colourings();
  const Colouring colouring =
      std::ranges::count(offered, style_.colouring) > 0 ? style_.colouring : offered.front();
  const bool by_similarity = colouring.kind == Colouring::Kind::similarity;
  if (by_similarity || !needs_values(colouring.kind)) {
    colour_mapper_.cancel_replaceable();
    colour_map_ =
        by_similarity ? colour_map_of(similarity_) : colour_map_for(*document_, state(), nullptr, colouring);
    Q_EMIT looks_changed();
    return;
  }
  colour_mapper_.start({}, JobRunner::Kind::replaceable,
                       [this, document = document_, state = state(), comparison = comparison_,
                        colouring](const Progress& /*progress*/) {
                         return [this,
                                 colour_map = colour_map_for(*document, state, comparison.get(), colouring)] {
                           colour_map_ = colour_map;
                           Q_EMIT looks_changed();
                         };
                       });
}

void CloudEditor::restyle(const std::function<void(CloudStyle&)>& change) {
  const Colouring before = style_.colouring;
  change(style_);
  if (!is_open()) return;
  if (style_.colouring == before) {
    Q_EMIT looks_changed();
    return;
  }
  style_.range.reset();
  start_colour_map();
}

void CloudEditor::inspect(std::optional<std::uint32_t> slot) {
  attempt([&] {
    probe_ = slot ? std::make_shared<const cloud::Probe>(cloud::probe(draft(), *slot)) : nullptr;
    if (probe_ && cloud::mark::has(probe_->marks, cloud::mark::deleted)) probe_.reset();
    Q_EMIT probe_changed();
  });
}

void CloudEditor::select(const cloud::Part& part, cloud::Selecting how) {
  attempt([&] { reselect(cloud::select(draft(), part, how)); });
}

void CloudEditor::reselect(cloud::Draft draft) {
  attempt([&] {
    history_.set_selection(std::move(draft));
    count_marks();
    Q_EMIT marks_changed();
    Q_EMIT said(tally_.selected == 0 ? tr("Nothing is selected")
                                     : tr("%1 selected").arg(to_qt(counted(tally_.selected, "point"))));
  });
}

void CloudEditor::edit(cloud::Edit kind, const Sight& sight) {
  const std::array names{tr("Flip %1"), tr("Turn %1 to the camera"), tr("Delete %1")};
  const std::array reports{tr("Flipped %1"), tr("Turned %1 to the camera"), tr("Deleted %1")};
  const QString count = to_qt(counted(tally_.selected, "point"));
  const auto index = static_cast<std::size_t>(kind);
  attempt([&] {
    if (!history_.add_edit(names.at(index).arg(count), cloud::edit(draft(), kind, sight))) {
      Q_EMIT said(tr("That changes nothing"));
      return;
    }
    follow_history();
    Q_EMIT said(reports.at(index).arg(count));
  });
}

void CloudEditor::answer(cloud::SeenFrom word) {
  const bool inside = word == cloud::SeenFrom::inside;
  attempt([&] {
    if (!history_.add_edit(inside ? tr("Seen from inside") : tr("Seen from outside"),
                           cloud::answer(draft(), word)))
      return;
    follow_history();
    Q_EMIT said(inside ? tr("The normals face the inside, so a room is orange from outside; S cuts it open")
                       : tr("The normals face the outside"));
  });
}

void CloudEditor::add_computation(const QString& name, CloudState computed, bool by_hand) {
  attempt([&] {
    history_.add_computation(name, std::move(computed), by_hand);
    follow_history();
  });
}

void CloudEditor::step(EditHistory::Direction direction, const std::shared_ptr<const CloudResult>& rebuilt) {
  const QUndoStack& stack = history_.stack();
  const QString report = direction == EditHistory::Direction::undo
                             ? tr("Undone: %1").arg(stack.undoText())
                             : tr("Done again: %1").arg(stack.redoText());
  attempt([&] {
    history_.step(direction, rebuilt);
    follow_history();
    Q_EMIT said(report);
  });
}

void CloudEditor::mark_saved() { history_.mark_saved(); }

}  // namespace urchin::ui
