#include "gpu/cloud/inspection.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "gpu/cloud/editing/kernels.hpp"

namespace urchin::cloud {
namespace {

/// By their distances, which needs no table of neighbours. Those that are deleted are left out.
std::vector<Vec3> neighbours_of(const Draft& draft, std::uint32_t slot) {
  const Model& model = *draft.model;
  const RawVector<std::uint32_t> slots =
      URCHIN_DISPATCH(model.device(), slots_around, model, slot).download();
  // Any number may tie for the last place, as on a grid.
  const std::size_t looked_at = std::min<std::size_t>(slots.size(), std::size_t{4} * model.neighbour_count);
  std::vector<std::pair<Point, bool>> around;
  around.reserve(looked_at);
  for (const std::uint32_t other : std::span(slots).first(looked_at))
    around.emplace_back(model.points.download_at(other),
                        mark::has(draft.marks->download_at(other), mark::deleted));
  std::ranges::sort(around, {}, [centre = model.points.download_at(slot).position](const auto& entry) {
    return std::pair(squared_distance(centre, entry.first.position), entry.first.row);
  });
  around.resize(std::min<std::size_t>(around.size(), model.neighbour_count));
  std::vector<Vec3> positions;
  for (const auto& [point, deleted] : around) {
    if (!deleted) positions.push_back(point.position);
  }
  return positions;
}

}  // namespace

std::optional<std::uint32_t> pick(const Draft& draft, const Sight& sight, float x, float y,
                                  float point_scale) {
  const std::uint32_t slot = URCHIN_DISPATCH(draft.model->device(), slot_at, draft, sight, x, y, point_scale);
  return slot == no_slot ? std::nullopt : std::optional(slot);
}

Probe probe(const Draft& draft, std::uint32_t slot) {
  const Model& model = *draft.model;
  Probe found{.slot = slot,
              .point = model.points.download_at(slot),
              .plane = model.has_normals ? model.planes.download_at(slot) : Plane(),
              .marks = draft.marks->download_at(slot),
              .radius = model.footprints.download_at(slot).radius()};
  if (mark::has(found.marks, mark::flipped)) found.plane.normal = Vec3{0, 0, 0} - found.plane.normal;
  if (model.analysed()) found.neighbours = neighbours_of(draft, slot);
  if (model.confidence.empty() || !found.plane.defined()) return found;

  float stored = 0;
  model.device().download(&stored, ConfidenceView(model).array_for(found.marks) + slot, sizeof(stored));
  found.confidence = mark::has(found.marks, mark::decided) ? 1 : std::abs(stored);
  if (!model.has_regions()) return found;
  found.component = model.forest.components.download_at(slot);
  found.patch = model.patches.components.download_at(slot);
  found.path = URCHIN_DISPATCH(model.device(), trace_path, draft, slot);
  return found;
}

// The thresholds were chosen on real scenes with known sides; docs/mending.md says how well they do.
bool Region::may_be_wrong(std::size_t total) const {
  constexpr float least_share = 0.001F;
  constexpr float large_share = 0.01F;
  constexpr float wholly_opposed = 0.9F;
  constexpr float mostly_opposed = 0.5F;
  constexpr float partly_opposed = 0.12F;
  constexpr float unsure = 0.55F;
  constexpr float very_unsure = 0.45F;
  // A round patch of n points has about 3.5 sqrt(n) on its edge. With a longer seam than this it is foliage.
  constexpr float longest_seam = 1.4F;
  const float share = static_cast<float>(points) / static_cast<float>(total);
  if (decided || share < least_share) return false;
  const bool is_smooth = static_cast<float>(seam) < longest_seam * std::sqrt(static_cast<float>(points));
  return (opposition >= wholly_opposed && share >= large_share) ||
         (opposition >= mostly_opposed && confidence < unsure) ||
         (opposition >= partly_opposed && confidence < very_unsure && is_smooth);
}

Review review(const Draft& draft) {
  if (!draft.model->has_regions()) return {};
  Review found = URCHIN_DISPATCH(draft.model->device(), gather_review, draft);
  for (auto* const regions : {&found.components, &found.patches}) {
    std::erase_if(*regions, [](const Region& region) { return region.points == 0; });
    std::ranges::stable_sort(*regions, std::greater(), &Region::points);
  }

  // The largest patch is what the others are right or wrong against.
  for (const Region& patch : found.patches | std::views::drop(1)) {
    if (patch.may_be_wrong(draft.model->size())) found.doubtful_patches.push_back(patch.number);
  }
  return found;
}

}  // namespace urchin::cloud
