#include "ui/cloud/comparison.hpp"

#include <limits>
#include <utility>

#include "core/cloud/guides.hpp"
#include "gpu/cloud/drawing.hpp"
#include "gpu/nearest/nearest.hpp"

namespace urchin::ui {

std::shared_ptr<const Comparison> compare_with(const CloudDocument& document,
                                               std::shared_ptr<const CloudDocument> reference,
                                               const Placement& placement, Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  auto comparison = std::make_unique<Comparison>(std::move(reference));
  const cloud::PointCloud& other = comparison->reference->cloud;
  Notes& notes = comparison->notes = comparison->reference->notes;
  comparison->matches = nearest::find_nearest(gpu::Crew(placement), nearest::set_of(other),
                                              nearest::set_of(document.cloud), {}, progress, notes);
  comparison->distances =
      std::move(distance_fields(comparison->matches, other, document.cloud, notes).front());
  comparison->milliseconds = milliseconds_since(start);

  progress.stage("arrange", [&] {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const RawVector<Vec3> positions = cloud::localise(other, document.local, progress).points;
    comparison->nearest_points.reserve(document.cloud.size());
    for (const std::uint32_t match : comparison->matches.rows)
      comparison->nearest_points.push_back(match == nearest::no_match ? Vec3{nan, nan, nan}
                                                                      : positions[match]);
    comparison->drawn_reference = cloud::fresh_draft(
        model_to_look_at(positions, comparison->is_signed() ? cloud::unit_normals(other) : RawVector<Vec3>(),
                         placement, progress, notes));
  });
  return freed_aside(std::move(comparison));
}

nearest::Statistics statistics_of(const Comparison& comparison, const CloudState& state) {
  const RawVector<std::uint8_t> marks = row_marks_of(state);
  return nearest::statistics_of(marks.size(), [&](std::size_t row) {
    return cloud::mark::has(marks[row], cloud::mark::deleted) ? std::numeric_limits<double>::quiet_NaN()
                                                              : comparison.distances.at(row);
  });
}

Gauge gauge_of(const Comparison& comparison, const CloudState& state) {
  return {statistics_of(comparison, state),
          cloud::vectors_by_slot(*state.draft.model, comparison.nearest_points)};
}

}  // namespace urchin::ui
