#include "gpu/cloud/inspection.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/cloud/editing/kernels.hpp"

namespace urchin::cloud {

std::optional<std::uint32_t> pick(const Draft& draft, const Sight& sight, float x, float y,
                                  float point_scale) {
  const std::uint32_t slot = URCHIN_DISPATCH(draft.model->device(), slot_at, draft, sight, x, y, point_scale);
  return slot == no_slot ? std::nullopt : std::optional(slot);
}

Probe probe(const Draft& draft, std::uint32_t slot) {
  const Model& model = *draft.model;
  const NormalsResult& result = model.normals;
  Probe found{.slot = slot,
              .point = result.points.download_at(slot),
              .plane = model.has_normals ? result.planes.download_at(slot) : Plane(),
              .marks = draft.marks->download_at(slot),
              .radius = model.radii.download_at(slot)};
  if (mark::has(found.marks, mark::flipped)) found.plane.normal = Vec3{0, 0, 0} - found.plane.normal;
  const TiledLayout layout = result.neighbours.layout;
  for (std::uint32_t rank = 0; rank < layout.k; ++rank) {
    const std::uint32_t other = result.neighbours.table.download_at(layout.at(slot, rank));
    if (!mark::has(draft.marks->download_at(other), mark::deleted))
      found.neighbours.push_back(result.points.download_at(other).position);
  }
  if (!model.earlier.empty()) found.earlier = model.earlier.download_at(slot);
  if (!result.forest || !found.plane.defined()) return found;
  float stored = 0;
  model.device().download(&stored, ConfidenceView(model).array_for(found.marks) + slot, sizeof(stored));
  found.confidence = mark::has(found.marks, mark::decided) ? 1 : std::abs(stored);
  found.component = result.forest->components.download_at(slot);
  found.patch = model.patches.components.download_at(slot);
  found.path = URCHIN_DISPATCH(model.device(), trace_path, draft, slot);
  return found;
}

float Region::doubt() const {
  // A round patch of n points has about 3.5 sqrt(n) on its edge. Parts that merely touch share a quarter of
  // that.
  const float on_seam = static_cast<float>(seam) / (3.5F * std::sqrt(static_cast<float>(points)));
  const float worst =
      std::max({(0.6F - confidence) / 0.4F, (opposition - 0.4F) / 0.4F, (on_seam - 0.25F) / 0.5F});
  return decided ? 0 : std::clamp(worst, 0.0F, 1.0F);
}

Review review(const Draft& draft) {
  constexpr float least_doubt = 0.25F;
  if (!draft.model->oriented()) return {};
  Review found = URCHIN_DISPATCH(draft.model->device(), gather_review, draft);
  for (auto* const regions : {&found.components, &found.patches}) {
    std::erase_if(*regions, [](const Region& region) { return region.points == 0; });
    std::ranges::stable_sort(*regions, std::greater(), &Region::points);
  }

  // The largest patch is what the others are right or wrong against, so what opposes it is their doubt.
  std::vector<std::pair<float, std::uint32_t>> doubts;
  for (const Region& patch : found.patches) {
    Region judged = patch;
    if (&patch == found.patches.data()) {
      judged.opposition = 0;
      judged.seam = 0;
    }
    const float doubt = judged.doubt();
    if (doubt >= least_doubt)
      doubts.emplace_back(-doubt * doubt * std::sqrt(static_cast<float>(patch.points)), patch.number);
  }
  std::ranges::sort(doubts);
  for (const auto& [weight, number] : doubts) found.doubtful_patches.push_back(number);
  return found;
}

}  // namespace urchin::cloud
