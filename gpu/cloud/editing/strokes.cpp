// Lines, thinned for one camera.

#include <cmath>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// Lines just outside the picture come into it when the camera next moves.
constexpr float margin_in_pixels = 150;
constexpr float shortest_in_pixels = 6;

struct EarnsLines {
  DraftView view;
  Sight sight;
  const Fork* forks;  ///< Only for the tree.
  float gap;
  const Vec3* ends = nullptr;  ///< Only for lines to elsewhere.

  constexpr bool operator()(uint32_t slot) const {
    const Spot spot = view.spot(slot, sight);
    if (!sight.frames(spot, margin_in_pixels)) return false;
    if (ends != nullptr) {
      const float squared_pixels =
          squared_distance(ends[slot], view.position(slot)) * spot.scale * spot.scale;
      if (!is_finite(ends[slot]) || squared_pixels < shortest_in_pixels * shortest_in_pixels) return false;
    }
    const float spacing = spacing_per_radius * view.radius(slot) * spot.scale;
    // The points that this one may stand for: its branch, or its share of the curve, which halves
    // with each level of detail so that lines stay where they are as the camera comes closer.
    const uint32_t share = forks != nullptr ? forks[slot].branch_size() : (slot + 1) & ~slot;
    if (forks != nullptr && (forks[slot].parent == slot || !view.is_shown(forks[slot].parent))) return false;
    return static_cast<float>(share) * spacing * spacing >= gap * gap;
  }
};

/// The slots that earn lines, once the gap is wide enough to leave `most` of them.
Buffer<uint32_t> slots_that_earn(const Model& model, EarnsLines earns, std::size_t most) {
  for (std::size_t count = 0; (count = gpu::count_where(model.device(), model.size(), earns)) > most;) {
    const float excess = static_cast<float>(count) / static_cast<float>(std::max<std::size_t>(most, 1));
    // Trunks thin out far more slowly than samples do.
    earns.gap *= 1.1F * (earns.forks != nullptr ? excess : std::sqrt(excess));
  }
  return gpu::indices_where(model.device(), model.size(), earns);
}

}  // namespace

template <>
Buffer<Stroke> thinned_strokes<gpu::this_backend>(const Draft& draft, Lines lines, const Sight& sight,
                                                  float gap, std::size_t most) {
  const Model& model = *draft.model;
  Device& device = model.device();
  const DraftView view(draft);
  const TiledLayout layout{model.neighbour_count};
  const uint32_t each = lines == Lines::links ? layout.k : 1;
  const Fork* forks = model.forks.data();
  if (each == 0 || (lines == Lines::tree && model.forks.empty())) return {};

  const Buffer<uint32_t> slot_buffer =
      slots_that_earn(model, {view, sight, lines == Lines::tree ? forks : nullptr, gap}, most / each);
  const uint32_t* chosen = slot_buffer.data();
  const auto neighbourhood = lines == Lines::links ? model.neighbourhood() : nullptr;
  const uint32_t* table = neighbourhood ? neighbourhood->neighbours.table.data() : nullptr;
  return gpu::tabulate<Stroke>(device, slot_buffer.size() * each, [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t slot = chosen[index / each];
    if (lines == Lines::normals) {
      const Vec3 root = view.position(slot);
      const float length = std::max(1.2F * view.radius(slot), 1.7F * gap / sight.spot_of(root).scale);
      return Stroke{root, view.radius(slot), root + view.normal(slot) * length, view.radius(slot)};
    }
    const uint32_t other = lines == Lines::tree ? forks[slot].parent : table[layout.at(slot, index % each)];
    return view.stroke(slot, view.is_shown(other) ? other : slot);
  });
}

template <>
Buffer<Stroke> reaching_strokes<gpu::this_backend>(const Draft& draft, const Buffer<Vec3>& ends,
                                                   const Sight& sight, float gap, std::size_t most) {
  const DraftView view(draft);
  const Vec3* end = ends.data();
  const Buffer<uint32_t> slot_buffer = slots_that_earn(*draft.model, {view, sight, nullptr, gap, end}, most);
  const uint32_t* chosen = slot_buffer.data();
  return gpu::tabulate<Stroke>(
      draft.model->device(), slot_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
        const uint32_t slot = chosen[index];
        const Vec3 root = view.position(slot);
        const float lift = 2 * view.radius(slot);
        return Stroke{root, lift, end[slot], lift + std::max(dot(end[slot] - root, sight.forward), 0.0F)};
      });
}

template <>
Buffer<Stroke> edge_strokes<gpu::this_backend>(const Draft& draft, const Buffer<Edge>& edges,
                                               const Sight& sight, std::size_t most) {
  Device& device = draft.model->device();
  const DraftView view(draft);
  const Edge* edge = edges.data();
  const Buffer<uint32_t> index_buffer =
      gpu::indices_where(device, edges.size(), [=] URCHIN_PORTABLE(uint32_t index) {
        return view.is_shown(edge[index].to) &&
               sight.frames(view.spot(edge[index].from, sight), margin_in_pixels);
      });
  const uint32_t* seen = index_buffer.data();
  const std::size_t stride = stride_for(index_buffer.size(), most);
  return gpu::tabulate<Stroke>(device, index_buffer.size() / stride, [=] URCHIN_PORTABLE(uint32_t index) {
    const Edge link = edge[seen[index * stride]];
    return view.stroke(link.from, link.to);
  });
}

}  // namespace urchin::cloud
