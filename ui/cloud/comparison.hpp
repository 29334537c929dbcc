#pragma once

#include <memory>

#include "core/nearest/matches.hpp"
#include "ui/cloud/cloud_jobs.hpp"

namespace urchin::ui {

/// The distances from every row of the open cloud to a second cloud, the reference. It never changes.
struct Comparison {
  std::shared_ptr<const CloudDocument> reference;
  nearest::Matches matches{};
  Field distances{};                 ///< Signed if the reference has normals.
  RawVector<Vec3> nearest_points{};  ///< By row, in the open cloud's frame; NaN where there is none.
  cloud::Draft drawn_reference{};    ///< In that frame too.
  double milliseconds = 0;
  Notes notes{};

  [[nodiscard]] bool is_signed() const { return reference->has_normals; }
};

[[nodiscard]] std::shared_ptr<const Comparison> compare_with(const CloudDocument& document,
                                                             std::shared_ptr<const CloudDocument> reference,
                                                             const Placement& placement, Progress& progress);

/// What a comparison comes to for one state of the open cloud.
struct Gauge {
  nearest::Statistics statistics;    ///< Of the points that are not deleted.
  gpu::Buffer<Vec3> nearest_points;  ///< By slot.
};

[[nodiscard]] nearest::Statistics statistics_of(const Comparison& comparison, const CloudState& state);
[[nodiscard]] Gauge gauge_of(const Comparison& comparison, const CloudState& state);

}  // namespace urchin::ui
