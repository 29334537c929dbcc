#pragma once

#include <memory>
#include <optional>

#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

/// Answers a pick with a similarity for the document. The first pick, and each new radius, waits for a job
/// that describes every point. An edit ends it all.
class ShapeFinder : public QObject {
  Q_OBJECT

 public:
  ShapeFinder(CloudDocument& document, JobRunner& jobs);

  /// In local units. These two need an open cloud.
  [[nodiscard]] float radius() const { return chosen_radius_.value_or(radii_.usual); }
  [[nodiscard]] const cloud::ShapeRadii& radii() const { return radii_; }
  [[nodiscard]] bool busy() const { return matcher_.busy(); }

  void find(std::uint32_t slot);
  void set_radius(float radius);
  /// Gives up the descriptors, and the heatmap.
  void close();

 Q_SIGNALS:
  void radius_changed();

 private:
  void forget();
  void follow_model();
  void follow_edits();
  void describe();
  void match();

  CloudDocument& document_;
  JobRunner& jobs_;
  std::weak_ptr<const project::Geometry> geometry_;
  cloud::ShapeRadii radii_{1, 1, 1};
  std::optional<float> chosen_radius_;
  std::optional<std::uint32_t> picked_;
  std::shared_ptr<const cloud::Shapes> shapes_;
  /// The radius of the job that is under way; it expires with the job.
  std::weak_ptr<const float> describing_;
  bool waiting_ = false;  ///< For another job to end.
  JobRunner matcher_;
};

}  // namespace urchin::ui
