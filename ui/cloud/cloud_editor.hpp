#pragma once

#include <QObject>
#include <QTimer>
#include <functional>
#include <memory>
#include <optional>

#include "gpu/cloud/inspection.hpp"
#include "ui/cloud/edit_history.hpp"
#include "ui/cloud/view/colour_map.hpp"
#include "ui/job_runner.hpp"

namespace urchin::ui {

/// The open cloud, and all that the panels and the view show of it. Selections and edits happen at
/// once, on the device; the review and the colour map follow from workers of their own.
class CloudEditor : public QObject {
  Q_OBJECT

 public:
  CloudEditor();

  [[nodiscard]] bool is_open() const { return document_ != nullptr; }
  [[nodiscard]] const std::shared_ptr<const CloudDocument>& document() const { return document_; }
  [[nodiscard]] const EditHistory& history() const { return history_; }
  [[nodiscard]] const CloudState& state() const { return history_.state(); }
  [[nodiscard]] const cloud::Draft& draft() const { return state().draft; }
  [[nodiscard]] const cloud::Model& model() const { return *draft().model; }
  /// With the rows that were deleted before the last computation.
  [[nodiscard]] const cloud::Tally& tally() const { return tally_; }
  [[nodiscard]] const CloudStyle& style() const { return style_; }
  /// Null unless there is a second cloud.
  [[nodiscard]] const std::shared_ptr<const Comparison>& comparison() const { return comparison_; }
  [[nodiscard]] std::vector<Colouring> colourings() const;
  /// Null unless a shape has been picked on the current model.
  [[nodiscard]] const std::shared_ptr<const cloud::ShapeSimilarity>& similarity() const {
    return similarity_;
  }
  [[nodiscard]] bool shows_similarity() const {
    return colour_map_.colouring.kind == Colouring::Kind::similarity;
  }

  // These are of the current model, or null. All but the first may lag behind an edit.
  [[nodiscard]] const std::shared_ptr<const cloud::Probe>& probe() const { return probe_; }
  [[nodiscard]] const std::shared_ptr<const cloud::Review>& review() const { return review_; }
  [[nodiscard]] const std::shared_ptr<const Gauge>& gauge() const { return gauge_; }
  [[nodiscard]] const ColourMap& colour_map() const { return colour_map_; }
  [[nodiscard]] ValueRange range() const {
    return colour_map_.colouring == style_.colouring ? style_.range.value_or(colour_map_.range)
                                                     : colour_map_.range;
  }
  [[nodiscard]] bool catching_up() const {
    return review_due_.isActive() || reviewer_.busy() || colour_mapper_.busy() || gauger_.busy();
  }

  void open(std::shared_ptr<const CloudDocument> document, CloudState state);
  /// Colours by its distances. Null ends the comparison.
  void compare(std::shared_ptr<const Comparison> comparison);
  /// Colours by it. Null goes back to the colouring before.
  void show_similarity(std::shared_ptr<const cloud::ShapeSimilarity> similarity);
  void restyle(const std::function<void(CloudStyle&)>& change);

  // These report a failure, such as a full device, through `failed`, and then change nothing.

  void inspect(std::optional<std::uint32_t> slot);
  void select(const cloud::Part& part, cloud::Selecting how = cloud::Selecting::replace);
  /// `draft` differs from the current one in its selection only.
  void reselect(cloud::Draft draft);
  void edit(cloud::Edit kind, const Sight& sight);
  /// For a model that `has_answers`.
  void answer(cloud::SeenFrom word);
  void add_computation(const QString& name, CloudState computed, bool by_hand);
  void step(EditHistory::Direction direction, const std::shared_ptr<const CloudResult>& rebuilt = nullptr);
  /// For other work on the device. Says whether it succeeded.
  bool attempt(const std::function<void()>& work);

  void mark_saved();

  /// A review would hold up the frame that shows an edit, so it waits for this call, or for a moment.
  void start_due_review();

 Q_SIGNALS:
  void model_changed();
  /// The selection or the edits. It also follows `model_changed`.
  void marks_changed();
  /// Of a model that `has_answers`; by undoing too.
  void answer_changed(cloud::SeenFrom word);
  void probe_changed();
  void review_changed();
  void comparison_changed();
  void gauge_changed();
  void similarity_changed();
  /// The style or the colour map.
  void looks_changed();
  void said(const QString& message);
  void failed(const QString& message);

 private:
  void follow_history();
  void count_marks();
  void drop_similarity();
  void start_colour_map();
  void start_gauge();
  void fall_back_to_plain_colour_map();

  std::shared_ptr<const CloudDocument> document_;
  EditHistory history_;
  std::weak_ptr<const cloud::Model> announced_;
  cloud::Tally tally_;
  CloudStyle style_;
  std::shared_ptr<const cloud::Probe> probe_;
  std::shared_ptr<const cloud::Review> review_;
  std::shared_ptr<const Comparison> comparison_;
  std::shared_ptr<const Gauge> gauge_;
  std::shared_ptr<const cloud::ShapeSimilarity> similarity_;
  Colouring before_similarity_;
  ColourMap colour_map_;
  QTimer review_due_;
  JobRunner reviewer_;
  JobRunner colour_mapper_;
  JobRunner gauger_;
};

}  // namespace urchin::ui
