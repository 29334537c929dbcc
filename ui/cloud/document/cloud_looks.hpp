#pragma once

#include "ui/cloud/colours/colour_map.hpp"
#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// How the current cloud is drawn: the user's style, and the colour map that follows from it on a worker.
class CloudLooks : public QObject {
  Q_OBJECT

 public:
  explicit CloudLooks(ProjectSession& session);

  [[nodiscard]] const CloudStyle& style() const { return style_; }
  [[nodiscard]] const ColourSource& source() const { return source_; }
  [[nodiscard]] const std::vector<Colouring>& colourings() const { return offered_; }
  /// Of the current model. It may lag behind an edit.
  [[nodiscard]] const ColourMap& colour_map() const { return colour_map_; }
  [[nodiscard]] ValueRange range() const {
    return colour_map_.colouring == style_.colouring ? style_.range.value_or(colour_map_.range)
                                                     : colour_map_.range;
  }
  /// Null unless a shape has been picked on the current model.
  [[nodiscard]] const std::shared_ptr<const cloud::ShapeSimilarity>& similarity() const {
    return similarity_;
  }
  [[nodiscard]] bool shows_similarity() const {
    return colour_map_.colouring.kind == Colouring::Kind::similarity;
  }
  [[nodiscard]] bool catching_up() const { return worker_.busy(); }

  /// The one that was chosen or, until the user has seen the cloud and chosen, that which suits it.
  [[nodiscard]] Colouring wanted_colouring() const;
  /// Drawn in place of the current draft; absent unless a result is on its way.
  [[nodiscard]] const std::optional<cloud::Draft>& foreseen() const { return foreseen_; }

  void foresee(std::optional<cloud::Draft> draft);
  /// The user's choice, which comes with its usual range.
  void colour_by(const Colouring& colouring);
  /// For a cloud that has just been opened: its own colours come first, until its normals are computed.
  void prefer_own_colours();
  /// For all but the colouring.
  void restyle(const std::function<void(CloudStyle&)>& change);
  /// Colours by it. Null goes back to the colouring before.
  void show_similarity(std::shared_ptr<const cloud::ShapeSimilarity> similarity);

 Q_SIGNALS:
  /// The style or the colour map.
  void changed();
  void colourings_changed();
  void similarity_changed();

 private:
  void replace_model();
  void follow_project();
  void list_colourings();
  void drop_similarity();
  void start_colour_map();

  ProjectSession& session_;
  ColourSource source_;
  std::shared_ptr<const project::DistancesRecord> shown_distances_;
  bool is_new_model_ = false;
  bool prefers_own_colours_ = false;
  std::optional<cloud::Draft> foreseen_;
  CloudStyle style_;
  std::vector<Colouring> offered_;
  ColourMap colour_map_;
  std::shared_ptr<const cloud::ShapeSimilarity> similarity_;
  Colouring before_similarity_;
  JobRunner worker_;
};

}  // namespace urchin::ui
